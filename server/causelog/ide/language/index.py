"""What one file defines and mentions. An edit costs only the statements that it changed."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import compress, count, filterfalse
from typing import NamedTuple

from causelog.ide.document import Document
from causelog.ide.language.mentions import (
    Mention,
    Use,
    mention_of_fact,
    mentions_in,
    use_of_fact,
)
from causelog.ide.language.vocabulary import CLAUSE, DECLARATIONS, INDICATOR
from causelog.memory import collector_paused
from causelog.program.lfi import holds_examples
from causelog.program.loading import consulted_files
from causelog.program.pragmas import PRAGMAS_ABOUT_VARIABLES
from causelog.source import Source, Span, common_ends
from causelog.syntax import Compound, Constant, Statement, Term, parse
from causelog.syntax.sketches import sketch
from causelog.syntax.tokens import FULL_STOP
from causelog.values import Predicate, Value

LONGEST_SKETCH = 10_000
_PROMPT = re.compile(rf"\?-(?:[^%?*]|\*(?!/)){{1,2000}}?{FULL_STOP}")
# Prolog's `<` does not chain, so each group of an `order` is read by itself.
_GROUP = re.compile(r"(?:'[^']*+'|[^<])++")


class Passage(NamedTuple):
    """A statement, a broken clause, the argument of a pragma, or a query in a comment."""

    start: int
    statement: Statement
    mentions: list[Mention]
    is_broken: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.statement.text)


class FileIndex:
    """The predicates and constants of one document, with where each is written."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.parsed = parse(Source(document.path, ""))
        self.uses: dict[Predicate, dict[Use, dict[Statement, None]]] = {}
        """The statements that mention each predicate, apart from the asides."""
        self.constants: dict[tuple[Predicate, int], Counter[str]] = defaultdict(Counter)
        """The atoms that are written at each argument position."""
        self.asides: list[Passage] = []
        """The passages that are not statements. They are few, and read afresh after each edit."""
        self._copies: Counter[Statement] = Counter()
        self._mentions: dict[Statement, list[Mention]] = {}
        self._consulted: dict[Statement, list[str]] = {}
        self._sketches: dict[tuple[str, str], tuple[Statement, list[Mention]]] = {}

    @property
    def source(self) -> Source:
        return self.document.source

    @property
    def is_verbatim(self) -> bool:
        """False for a learner's log or examples, and for a file that is too large to read."""
        return self.parsed.source is self.source

    def refresh(self) -> None:
        if self.parsed is self.document.parsed:
            return
        old, new = self.parsed.statements, self.document.parsed.statements
        front, back = common_ends(old, new)
        old, new = old[front : len(old) - back], new[front : len(new) - back]
        self.parsed = self.document.parsed
        with collector_paused():
            for statement in dict.fromkeys(filterfalse(self._copies.__contains__, new)):
                self._add(statement)
            self._copies.update(new)
            for statement in old:
                self._copies[statement] -= 1
                if not self._copies[statement]:
                    del self._copies[statement]
                    self._remove(statement)
            earlier, self._sketches = self._sketches, {}
            self.asides = []
            for start, text, place, is_broken in self._aside_texts():
                found = self._sketches[text, place] = earlier.get((text, place)) or _read(
                    text, place
                )
                self.asides.append(Passage(start, *found, is_broken))

    @property
    def with_terms(self) -> Collection[Statement]:
        """All statements but the plain facts."""
        return self._mentions.keys()

    def named_files(self, offset: int | None = None) -> list[str]:
        """Those that it consults or reads as data, as written: all, or those at an offset."""
        pragmas = [
            pragma
            for pragma in self.parsed.pragmas
            if pragma.name == "data"
            or (pragma.name == "observations" and holds_examples(pragma.argument))
        ]
        directives: Iterable[Statement] = self._consulted
        if offset is not None:
            pragmas = [p for p in pragmas if p.span.start <= offset <= p.span.end]
            directives = [passage.statement for passage in self.passages(offset, offset)]
        consulted = [name for each in directives for name in self._consulted.get(each, ())]
        return consulted + [pragma.argument.strip("'\"") for pragma in pragmas]

    def named_tables(self) -> list[str]:
        named = (p.argument.strip("'\"") for p in self.parsed.pragmas if p.name == "observations")
        return [name for name in named if not holds_examples(name)]

    def mentions_of(self, statement: Statement) -> list[Mention]:
        if statement.fact and statement not in self._mentions:
            return [mention_of_fact(statement.text, statement.fact)]
        return self._mentions[statement]

    def passage(self, number: int) -> Passage:
        statement = self.parsed.statements[number]
        return Passage(self.parsed.starts[number], statement, self.mentions_of(statement))

    def passages(self, start: int, end: int) -> list[Passage]:
        """Those that touch a stretch of text."""
        starts = self.parsed.starts
        numbers = range(max(bisect_left(starts, start) - 1, 0), bisect_right(starts, end))
        near = [*self.asides, *map(self.passage, numbers)]
        return [passage for passage in near if passage.start <= end and start <= passage.end]

    def numbers(self, statements: Collection[Statement]) -> Iterator[int]:
        """Where these stand. Equal clauses share one statement, so it can stand in many places."""
        return compress(count(), map(statements.__contains__, self.parsed.statements))

    def span(self, passage: Passage, part: Mention | Term) -> Span:
        return Span(self.document.path, passage.start + part.start, passage.start + part.end)

    def is_between_clauses(self, offset: int) -> bool:
        number = bisect_right(self.parsed.starts, offset) - 1
        if number >= 0 and offset < self.passage(number).end:
            return False
        return not any(span.start <= offset < span.end for span in self.parsed.skipped)

    def _add(self, statement: Statement) -> None:
        if not statement.fact or statement.fact.predicate in DECLARATIONS:
            self._mentions[statement] = mentions_in(statement.text, statement.term)
            match statement.term:
                case Compound(":-" | "?-", (goal,)) if names := consulted_files(goal):
                    self._consulted[statement] = names
        for predicate, use, constants in self._entries(statement):
            self.uses.setdefault(predicate, {}).setdefault(use, {})[statement] = None
            for position, value in constants:
                if type(value) is str:
                    column = self.constants[predicate, position]
                    column[value] = column.get(value, 0) + 1

    def _remove(self, statement: Statement) -> None:
        for predicate, use, constants in self._entries(statement):
            uses = self.uses.get(predicate, {})
            uses.get(use, {}).pop(statement, None)
            if not uses.get(use):
                uses.pop(use, None)
            if not uses:
                self.uses.pop(predicate, None)
            for position, value in constants:
                if type(value) is str:
                    column = self.constants[predicate, position]
                    column[value] -= 1
                    if not column[value]:
                        del column[value]
                    if not column:
                        del self.constants[predicate, position]
        self._mentions.pop(statement, None)
        self._consulted.pop(statement, None)

    def _entries(
        self, statement: Statement
    ) -> list[tuple[Predicate, Use, Iterable[tuple[int, Value]]]]:
        if (fact := statement.fact) and statement not in self._mentions:
            return [(fact.predicate, use_of_fact(fact), enumerate(fact.row))]
        return [(m.predicate, m.use, _constants(m)) for m in self._mentions[statement]]

    def _aside_texts(self) -> Iterator[tuple[int, str, str, bool]]:
        text = self.parsed.source.text
        for name, argument, span in self.parsed.pragmas:
            for group in _GROUP.finditer(argument) if name in PRAGMAS_ABOUT_VARIABLES else ():
                yield span.end - len(argument) + group.start(), group[0], INDICATOR, False
        for prompt in _PROMPT.finditer(text):
            if all(map(self.is_between_clauses, (prompt.start(), prompt.end() - 1))):
                yield prompt.start(), prompt[0], CLAUSE, False
        for _, start, end in self.parsed.skipped:
            yield start, text[start : min(end, start + LONGEST_SKETCH)], CLAUSE, True


def _read(text: str, place: str) -> tuple[Statement, list[Mention]]:
    term = sketch(text)
    return Statement(text, None, term), mentions_in(text, term, place)


def _constants(mention: Mention) -> list[tuple[int, Value]]:
    if mention.within and mention.within.name in ("base", "mode"):  # These hold sorts and modes.
        return []
    return [(n, a.value) for n, a in enumerate(mention.arguments) if isinstance(a, Constant)]
