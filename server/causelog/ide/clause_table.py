"""The clause reports of one file, in a form that is cheap to send between processes."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable

from causelog.explain.report import ClauseReport
from causelog.source import Span


class ClauseTable:
    """Places are kept in arrays, and clauses that say the same share one report."""

    def __init__(self, path: str, clauses: Iterable[ClauseReport] = ()) -> None:
        own = sorted((c for c in clauses if c.span.path == path), key=lambda c: c.span.start)
        self._path = path
        self._starts = array("q", [clause.span.start for clause in own])
        self._ends = array("q", [clause.span.end for clause in own])
        shared: dict[object, ClauseReport] = {}
        self._reports = [shared.setdefault(clause[1:], clause) for clause in own]
        self._claims = array("q", [index for index, c in enumerate(own) if c.has_causes])

    def claims(self) -> Iterable[tuple[ClauseReport, Span]]:
        """The clauses that have causes."""
        return map(self._entry, self._claims)

    def last_starting_by(self, offset: int) -> tuple[ClauseReport, Span] | None:
        index = bisect_right(self._starts, offset)
        return self._entry(index - 1) if index else None

    def _entry(self, index: int) -> tuple[ClauseReport, Span]:
        return self._reports[index], Span(self._path, self._starts[index], self._ends[index])
