"""Reads the example files of `problog lfi`: evidence, with a line of dashes between examples."""

import re
from bisect import bisect
from collections.abc import Iterator

from causelog.limits import OverBudget
from causelog.program.patterns import is_ground, pattern_of
from causelog.source import Source, Span
from causelog.syntax import ParsedFile
from causelog.syntax.statements import Statement
from causelog.values import GroundAtom, Value, atom_named_by

type Interpretation = dict[GroundAtom, bool]
"""One observed run of the program. An atom that it leaves out may have either value."""

_SEPARATOR = re.compile(r"(?<![^\r\n\ufeff])[ \t]*+---[^\r\n]*+")
# Only the first example decides, so that a later typo does not make every separator an error.
_OPENING = re.compile(
    r"(?:[\s\ufeff]|(?:%|---)[^\r\n]*+)*+"
    r"(?:(?:evidence|observe)\([^\r\n]*+(?:\s|%[^\r\n]*+)*+)++(?:---|\Z)"
)
_TRUTH_VALUES = {"true": True, "false": False}


def holds_examples(name: str) -> bool:
    """Whether a file of observations is Prolog, and so is read as data and not as a table."""
    return name.strip("'\"").lower().endswith((".pl", ".ev"))


def without_separators(source: Source) -> Source | None:
    """The examples as Prolog text with everything at its old offset, or `None` for other files."""
    is_named_so = source.path.lower().endswith(".ev")  # A single example has no separator.
    if not is_named_so and ("---" not in source.text or not _OPENING.match(source.text)):
        return None
    text, count = _SEPARATOR.subn(lambda line: " " * len(line[0]), source.text)
    return Source(source.path, text) if count or is_named_so else None


class ExampleReader:
    """A reader that collects one interpretation for each example."""

    def __init__(self) -> None:
        self.interpretations: list[Interpretation] = []
        self.unread: list[Span] = []

    def read(self, source: Source, parsed: ParsedFile) -> None:
        """`source` still has its separators."""
        separators = [line.start() for line in _SEPARATOR.finditer(source.text)]
        examples: list[Interpretation] = [{} for _ in range(len(separators) + 1)]
        for start, statement in zip(parsed.starts, parsed.statements, strict=True):
            try:
                examples[bisect(separators, start)].update(_observation(_value_of(statement)))
            except ValueError, OverBudget:
                self.unread.append(Span(source.path, start, start + len(statement.text)))
        self.interpretations += filter(None, examples)


def _value_of(statement: Statement) -> Value:
    if (fact := statement.fact) and fact.probability is None:
        return fact.predicate.name, *fact.row
    return pattern if is_ground(pattern := pattern_of(statement.term)) else None


def _observation(statement: Value) -> Iterator[tuple[GroundAtom, bool]]:
    """Nothing for a value such as `none`. Raises `ValueError` unless it is ground evidence."""
    match statement:
        case ("evidence" | "observe", ("\\+" | "not", atom)):
            yield atom_named_by(atom), False
        case ("evidence" | "observe", atom):
            yield atom_named_by(atom), True
        case ("evidence", atom, value):
            if value in _TRUTH_VALUES:
                yield atom_named_by(atom), _TRUTH_VALUES[value]
        case _:
            raise ValueError(statement)
