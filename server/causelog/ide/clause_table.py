"""The clause reports of one file, in a form that is cheap to send between processes."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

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
        self._first_rows, self._last_rows = array("q"), array("q")
        keys = [c.has_causes and (c.status, c.variable if c.is_row else c.span) for c in own]
        for key, run in groupby(range(len(own)), keys.__getitem__):
            if key:
                rows = list(run)
                self._first_rows.append(rows[0])
                self._last_rows.append(rows[-1])

    @property
    def edited_paths(self) -> set[str]:
        """The files that the clauses' fixes would change."""
        fixes = (fix for report in self._reports for fix in (*report.fixes, *report.beliefs))
        return {edit.span.path for fix in fixes for edit in fix.edits}

    def claims(self) -> Iterator[tuple[ClauseReport, Span]]:
        """The clauses with causes. Neighbouring rows of a table with one status are one claim."""
        return map(self._entry, self._first_rows, self._last_rows, strict=True)

    def last_starting_by(self, offset: int) -> tuple[ClauseReport, Span] | None:
        index = bisect_right(self._starts, offset)
        return self._entry(index - 1, index - 1) if index else None

    def _entry(self, first: int, last: int) -> tuple[ClauseReport, Span]:
        fullest = max(self._reports[first : last + 1], key=attrgetter("edges"))
        return fullest, Span(self._path, self._starts[first], self._ends[last])
