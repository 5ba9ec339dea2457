"""The facts of one predicate as they were read, with the way back to their text."""

from array import array
from collections.abc import Callable, Iterator
from itertools import repeat

from causelog.source import Span
from causelog.syntax import ParsedFile
from causelog.values import Row


class FactTable:
    """Rows with repeats. Plain facts come before the rest, until the table is sorted.

    A span is only made for the few facts that need one. The others keep their statement's number.
    """

    __slots__ = ("_numbers", "_origins", "rows")

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._origins: list[Span | ParsedFile] = []
        self._numbers = array("i")

    def __iter__(self) -> Iterator[tuple[Row, Span]]:
        places = zip(self._origins, self._numbers, strict=True)
        spans = (own if isinstance(own, Span) else own.span_of(number) for own, number in places)
        return zip(self.rows, spans, strict=True)

    def add(self, row: Row, span: Span) -> None:
        self.rows.append(row)
        self._origins.append(span)
        self._numbers.append(0)

    def add_statements(self, parsed: ParsedFile, numbers: array[int]) -> None:
        """The plain facts that are these statements of a file."""
        self.rows += map(parsed.table.rows.__getitem__, numbers)
        self._origins += repeat(parsed, len(numbers))
        self._numbers += numbers

    def extend(self, other: FactTable) -> None:
        self.rows += other.rows
        self._origins += other._origins
        self._numbers += other._numbers

    def sort(self, order: Callable[[Span], tuple[float, ...]]) -> None:
        facts = sorted(self, key=lambda fact: order(fact[1]))
        self.rows, self._origins = [row for row, _ in facts], [span for _, span in facts]
