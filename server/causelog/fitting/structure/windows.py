"""The exact search over orders, for a few variables while all others keep their parents.

This is dynamic programming over subsets (Silander and Myllymäki, 2006), run forwards and backwards.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causelog.fitting.structure.masks import Mask
from causelog.fitting.structure.scores import Floats

type Indexes = NDArray[np.intp]


class Options(NamedTuple):
    """The parent sets that one orbit can choose from, the best first."""

    parents: list[Mask]
    scores: Floats
    orbits: Indexes
    """Column `i` has the orbits of the `i`th set, padded with -1."""


class Window:
    """The best orders of a few variables."""

    def __init__(self, options: Sequence[Options], needs: Indexes, earlier: Sequence[Mask]) -> None:
        """Here a mask is a subset of the window. `needs` has, for each orbit and then for -1, what
        must come before its children, and `earlier` what must come before each place anyway.
        """
        self._options, self._size = options, len(options)
        self._needs = [
            np.bitwise_or.reduce(needs[own.orbits], axis=0) | before
            for own, before in zip(options, earlier, strict=True)
        ]
        self._local = np.full((1 << self._size, self._size), -np.inf)
        """The best score of each place, given the subset that comes before it."""
        for place, own in enumerate(options):
            np.maximum.at(self._local[:, place], self._needs[place], own.scores)
        for bit in range(self._size):
            halves = self._local.reshape(-1, 2, self._size << bit)
            np.maximum(halves[:, 1], halves[:, 0], out=halves[:, 1])
        self._first = np.zeros(1 << self._size)
        """The best score of each subset, if it comes first."""
        local = self._local.ravel()
        for layer in _layers(self._size)[1:]:
            self._first[layer.subsets] = (self._first[layer.smaller] + local[layer.last]).max(
                axis=0
            )

    @property
    def best_score(self) -> float:
        return float(self._first[-1])

    def best(self) -> list[Mask]:
        """The parents of each place."""
        return self._chosen(self._first_order((1 << self._size) - 1))

    def best_with(self, place: int, among: NDArray[np.bool_], after: Mask = 0) -> list[Mask] | None:
        """The best choice in which this place takes one of these options, and follows `after`."""
        subsets = np.arange(1 << self._size)
        around = self._first + self._rest[subsets | 1 << place]
        around[subsets >> place & 1 == 1] = -np.inf
        reach = around.copy()
        for bit in range(self._size):
            halves = reach.reshape(-1, 2, 1 << bit)
            np.maximum(halves[:, 0], halves[:, 1], out=halves[:, 0])
        needs = self._needs[place] | after
        totals = np.where(among, self._options[place].scores + reach[needs], -np.inf)
        if totals[option := int(totals.argmax())] == -np.inf:
            return None
        before = int(np.where(subsets & needs[option] == needs[option], around, -np.inf).argmax())
        order = [*self._first_order(before), place, *self._rest_order(before | 1 << place)]
        chosen = self._chosen(order)
        chosen[place] = self._options[place].parents[option]
        return chosen

    @cached_property
    def _rest(self) -> Floats:
        """The best score of the other places, if each subset comes first."""
        rest, local = np.zeros(1 << self._size), self._local.ravel()
        for layer in _layers(self._size)[-2::-1]:
            rest[layer.subsets] = (rest[layer.larger] + local[layer.next]).max(axis=0)
        return rest

    def _first_order(self, subset: Mask) -> list[int]:
        order: list[int] = []
        while subset:
            steps = ((p, subset ^ 1 << p) for p in range(self._size) if subset >> p & 1)
            place, subset = max(steps, key=lambda s: self._first[s[1]] + self._local[s[1], s[0]])
            order.append(place)
        return order[::-1]

    def _rest_order(self, subset: Mask) -> list[int]:
        order: list[int] = []
        while left := [place for place in range(self._size) if not subset >> place & 1]:
            totals = [self._rest[subset | 1 << p] + self._local[subset, p] for p in left]
            order.append(left[totals.index(max(totals))])
            subset |= 1 << order[-1]
        return order

    def _chosen(self, order: list[int]) -> list[Mask]:
        chosen, before = [0] * self._size, 0
        for place in order:
            option = int((self._needs[place] & ~before == 0).argmax())
            chosen[place] = self._options[place].parents[option]
            before |= 1 << place
        return chosen


class _Layer(NamedTuple):
    """The subsets of one size. The other arrays have a row for each place to remove or add."""

    subsets: Indexes
    smaller: Indexes
    last: Indexes
    """Where the removed place's score stands in the flat table."""
    larger: Indexes
    next: Indexes


@cache
def _layers(size: int) -> list[_Layer]:
    everything, layers = np.arange(1 << size), []
    for count in range(size + 1):
        subsets = everything[np.bitwise_count(everything) == count]
        has = subsets[:, None] >> np.arange(size) & 1
        inside = np.nonzero(has)[1].reshape(len(subsets), count).T.copy()
        outside = np.nonzero(1 - has)[1].reshape(len(subsets), size - count).T.copy()
        smaller, larger = subsets ^ 1 << inside, subsets | 1 << outside
        layers.append(
            _Layer(subsets, smaller, smaller * size + inside, larger, subsets * size + outside)
        )
    return layers
