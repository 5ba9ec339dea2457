"""Decides which statements of an earlier text still stand after an edit."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from causelog.source import common_ends
from causelog.syntax.operators import STANDARD, Operators
from causelog.syntax.statement_table import StatementTable

# Whether a dot is a full stop depends on up to two characters after it.
_LOOKAHEAD = 2


class Barrier(NamedTuple):
    """A place that is read afresh every time: a broken clause, or a change of operators."""

    start: int
    operators_after: Operators


class Reading(NamedTuple):
    """What reading a text has found so far."""

    table: StatementTable
    barriers: list[Barrier]


class Reuse:
    """The statements of an earlier text that a new one can take over."""

    def __init__(self, old: Reading, text: str) -> None:
        self._old = old
        self._shift = len(text) - len(old.table.text)
        self._edit_start, unchanged = common_ends(old.table.text, text)
        self._edit_end = len(text) - unchanged

    def next_chance(self, offset: int) -> int:
        """How far to read afresh before `copy` is worth another try."""
        return self._edit_end - 1 if self._edit_start <= offset < self._edit_end else offset

    def copy(self, offset: int, operators: Operators, into: Reading) -> int:
        """Copy the statements from `offset` on that still stand, and return their end."""
        table, barriers = self._old
        starts = table.starts
        if offset >= self._edit_end:
            shift, last = self._shift, len(starts)
        else:
            shift, last = 0, bisect_right(starts, self._edit_start - _LOOKAHEAD) - 1
        first = bisect_left(starts, offset - shift)
        if first >= last or starts[first] != offset - shift:
            return offset
        passed = bisect_left(barriers, starts[first], key=lambda barrier: barrier.start)
        if passed < len(barriers):
            last = min(last, bisect_left(starts, barriers[passed].start))
        old_operators = barriers[passed - 1].operators_after if passed else STANDARD
        if first == last or operators != old_operators:
            return offset
        into.table.extend(table, slice(first, last), shift)
        return into.table.starts[-1] + into.table.lengths[-1]
