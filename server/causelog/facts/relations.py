"""Sets of rows with hash indexes."""

from collections.abc import Iterable
from itertools import filterfalse
from operator import itemgetter
from typing import Any

from causelog.values import Row

type Positions = tuple[int, ...]
type Index = dict[Any, list[Row]]
"""Keyed by one value, or by a tuple of several."""


class Relation:
    """Rows keep the order in which they were added, so every result is reproducible."""

    __slots__ = ("_distinct", "_indexes", "rows")

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.rows: dict[Row, None] = dict.fromkeys(rows)
        self._indexes: dict[Positions, Index] = {}
        self._distinct: dict[Positions, int] = {}

    def add(self, candidates: dict[Row, None]) -> list[Row]:
        """Return the rows that are new."""
        new = list(filterfalse(self.rows.__contains__, candidates) if self.rows else candidates)
        self.rows.update(candidates)
        for positions, index in self._indexes.items():
            extend_index(index, positions, new)
        return new

    def clear(self) -> None:
        self.rows.clear()
        for index in self._indexes.values():
            index.clear()

    def index(self, positions: Positions) -> Index:
        """The rows by their values in these positions. Rows that are added later join it."""
        if positions not in self._indexes:
            self._indexes[positions] = extend_index({}, positions, self.rows)
        return self._indexes[positions]

    def matching(self, positions: Positions, values: Row) -> list[Row]:
        """The rows with these values in these positions."""
        if not positions:
            return list(self.rows)
        if len(positions) == len(next(iter(self.rows), ())):
            return [values] if values in self.rows else []
        return list(self.index(positions).get(values if values[1:] else values[0], ()))

    def rows_per_key(self, positions: Positions) -> float:
        """Only for a relation that has stopped growing."""
        if not positions or not self.rows:
            return len(self.rows)
        if positions not in self._distinct:
            self._distinct[positions] = len(set(map(itemgetter(*positions), self.rows)))
        return len(self.rows) / self._distinct[positions]


def extend_index(index: Index, positions: Positions, rows: Iterable[Row]) -> Index:
    key_of = itemgetter(*positions)
    for row in rows:
        key = key_of(row)
        if key in index:
            index[key].append(row)
        else:
            index[key] = [row]
    return index
