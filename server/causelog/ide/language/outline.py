"""The shape of a file: where each predicate is defined, and what can be folded."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple

from causelog.ide.language.index import FileIndex
from causelog.ide.language.mentions import Use
from causelog.ide.language.vocabulary import is_block_edge
from causelog.source import Span
from causelog.syntax import ParsedFile
from causelog.values import Predicate

MOST_FOLDS = 2000
_LINE_COMMENTS = re.compile(r"%[^\r\n]*+(?:(?:\r\n?|\n)[ \t]*+%[^\r\n]*+)*+")
_BLOCK_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_BLOCK_EDGE = re.compile(r":-\s*(?:(begin_|if\()|end_|endif\b)|(?:(begin)|end)\(\s*model\(")


class Symbol(NamedTuple):
    """A predicate in the outline."""

    predicate: Predicate
    name: Span
    """In its first head."""
    extent: Span
    """All its clauses if they stand together, and otherwise the first."""
    clauses: int


class Fold(NamedTuple):
    """Lines that can be folded away."""

    first_line: int
    last_line: int
    is_comment: bool


def symbols(file: FileIndex) -> list[Symbol]:
    return _symbols(file, file.parsed)


@lru_cache(maxsize=1)  # An editor asks for the symbols and the folds of each text.
def _symbols(file: FileIndex, parsed: ParsedFile) -> list[Symbol]:
    statements = parsed.statements
    number_of = dict(zip(reversed(statements), count(len(statements) - 1, -1), strict=False))
    found = []
    for predicate, uses in file.uses.items():
        numbers: list[int] = []
        for use, defining in uses.items():
            numbers += map(number_of.__getitem__, defining) if use.defines else ()
        if numbers and not is_block_edge(predicate):
            low, high = min(numbers), max(numbers)
            first, last = (
                file.passage(low),
                file.passage(high if high - low < len(numbers) else low),
            )
            head = next(m for m in first.mentions if m.predicate == predicate and m.use.defines)
            if head.within is None or head.within.name in ("in", "bg"):
                extent = Span(file.source.path, first.start, last.end)
                found.append(Symbol(predicate, file.span(first, head), extent, len(numbers)))
    return sorted((s for s in found if s.predicate.arity >= 0), key=lambda symbol: symbol.name)


def folds(file: FileIndex) -> list[Fold]:
    """At most one from each line, which is the longest."""
    code = [*_blocks(file), *(symbol.extent for symbol in symbols(file)), *_long_clauses(file)]
    by_line: dict[int, Fold] = {}
    for spans, is_comment in (code, False), (_comments(file), True):
        for span in spans:
            first, last = (file.source.position(offset).line for offset in (span.start, span.end))
            if last > (by_line[first].last_line if first in by_line else first):
                by_line[first] = Fold(first, last, is_comment)
    return sorted(by_line.values())[:MOST_FOLDS]


def _blocks(file: FileIndex) -> Iterator[Span]:
    edges = {
        statement
        for predicate, uses in file.uses.items()
        if is_block_edge(predicate)
        for use in (Use.FACT, Use.CALL)
        for statement in uses.get(use, ())
    }
    opened = []
    for passage in map(file.passage, islice(file.numbers(edges), 2 * MOST_FOLDS) if edges else ()):
        if edge := _BLOCK_EDGE.match(passage.statement.text):
            if edge.lastindex:
                opened.append(passage.start)
            elif opened:
                yield Span(file.source.path, opened.pop(), passage.end)


def _long_clauses(file: FileIndex) -> Iterator[Span]:
    long = {each for each in file.with_terms if "\n" in each.text or "\r" in each.text}
    for passage in map(file.passage, islice(file.numbers(long), MOST_FOLDS) if long else ()):
        yield Span(file.source.path, passage.start, passage.end)


def _comments(file: FileIndex) -> Iterator[Span]:
    """Those that start their line. Two plain searches are far quicker than reading every token."""
    source = file.parsed.source
    for pattern in _LINE_COMMENTS, _BLOCK_COMMENT:
        offset = 0
        for _ in range(MOST_FOLDS):
            if not (comment := pattern.search(source.text, offset)):
                break
            line, column = source.position(start := comment.start())
            offset = start + 1
            if not source.line(line)[:column].strip() and file.is_between_clauses(start):
                offset = comment.end()
                yield Span(source.path, start, offset)
