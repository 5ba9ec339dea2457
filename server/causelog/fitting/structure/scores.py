"""The fit of a variable's full probability table, for any choice of parents."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import batched
from operator import and_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causelog.fitting.structure.masks import Mask, members, union

type Floats = NDArray[np.float64]

_MAX_CELLS = 1 << 17
_BATCH_ELEMENTS = 1 << 17
"""Keeps the keys of one batch in the processor's cache."""
_WORTH_MERGING = 12
"""With this many families to count, merging equal rows first pays."""
_MAX_MERGED_COLUMNS = 24
_MOST_SCREENED_CELLS = 512


@dataclass(frozen=True, eq=False)
class Sample:
    """Complete rows. Each variable's values are numbered from 0, and all of them occur."""

    codes: NDArray[np.integer]
    """Indexed by variable and row."""
    counts: Floats
    left_alone: Mapping[int, NDArray[np.bool_]] = field(default_factory=dict)
    """For each variable that an experiment set, the other rows."""

    @cached_property
    def levels(self) -> list[int]:
        return [int(top) + 1 for top in self.codes.max(axis=1, initial=0)]

    @cached_property
    def size(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def indicators(self) -> NDArray[np.float32]:
        """A row for each value of each variable, with a 1 wherever it has that value."""
        own = zip(self.codes, self.levels, strict=True)
        return np.concatenate([row == np.arange(n)[:, None] for row, n in own], dtype=np.float32)

    @property
    def penalty(self) -> float:
        """What BIC charges for one parameter."""
        return math.log(max(self.size, 1)) / 2

    def counts_for(self, child: int) -> Floats:
        """A row that set a variable says nothing about its mechanism."""
        rows = self.left_alone.get(child)
        return self.counts if rows is None else self.counts * rows

    def thinned(self, most_rows: int) -> Sample:
        if len(self.counts) <= most_rows:
            return self
        rows = np.sort(np.random.default_rng(0).permutation(len(self.counts))[:most_rows])
        left_alone = {variable: own[rows] for variable, own in self.left_alone.items()}
        return Sample(self.codes[:, rows], self.counts[rows], left_alone)


class FamilyFit(NamedTuple):
    """How well one set of parents explains a variable."""

    likelihood: float
    """The greatest log-likelihood."""
    parameters: float
    bdeu: float
    """The log marginal likelihood under a uniform prior that weighs as much as one row."""

    def penalised(self, penalty: float) -> float:
        return self.likelihood - penalty * self.parameters

    def plus(self, other: FamilyFit) -> FamilyFit:
        return FamilyFit(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


TOO_LARGE = FamilyFit(-math.inf, 0, -math.inf)


class _Rows(NamedTuple):
    """Some columns of a sample, as seen for one child."""

    child: int
    columns: Mask
    positions: dict[int, int]
    codes: NDArray[np.integer]
    counts: Floats


class FamilyFits:
    """Fits families in batches, and remembers each. `check` may raise to stop the work."""

    def __init__(self, sample: Sample, check: Callable[[], None] = lambda: None) -> None:
        self.sample, self.check = sample, check
        self._known: list[dict[Mask, FamilyFit]] = [{} for _ in sample.levels]
        self._most_cells = min(_MAX_CELLS, 4 * int(sample.size) + 64)
        self._merged: _Rows | None = None

    def one(self, child: int, parents: Mask) -> FamilyFit:
        return self.of(child, [parents])[0]

    def of(self, child: int, parent_sets: Sequence[Mask]) -> list[FamilyFit]:
        known, levels = self._known[child], self.sample.levels
        fresh: dict[Mask, int] = {}
        for parents in parent_sets:
            if parents not in known:
                cells = math.prod([levels[p] for p in members(parents)], start=levels[child])
                if cells > self._most_cells:
                    known[parents] = TOO_LARGE
                else:
                    fresh[parents] = cells
        if fresh:
            rows = self._rows(child, union(fresh) | 1 << child, len(fresh))
            step = _BATCH_ELEMENTS // max(len(rows.counts), *fresh.values()) + 1
            for batch in batched(fresh, step, strict=False):
                self.check()
                cells_of = np.array([fresh[parents] for parents in batch])
                tables = _tables(rows, levels, batch, cells_of)
                known.update(zip(batch, _fits(tables, levels[child], cells_of), strict=True))
        return [known[parents] for parents in parent_sets]

    def can_screen(self, child: int, parents: Mask) -> bool:
        """Whether `with_each` has small enough tables to count."""
        levels = self.sample.levels
        return math.prod(levels[v] for v in (child, *members(parents))) <= _MOST_SCREENED_CELLS

    def with_each(self, child: int, parents: Mask, others: Sequence[int]) -> list[FamilyFit]:
        """For these parents and each of the others. One product of matrices counts them all."""
        self.check()
        sample, levels = self.sample, self.sample.levels
        keys, cells = np.zeros(len(sample.counts), np.intp), 1
        for variable in child, *members(parents):
            keys, cells = keys + sample.codes[variable] * np.intp(cells), cells * levels[variable]
        seen, kinds = np.unique(keys, return_inverse=True)
        weights = np.zeros((len(keys), len(seen)), np.float32)
        weights[np.arange(len(keys)), kinds] = sample.counts_for(child)
        tables = np.zeros((sum(levels), cells))
        tables[:, seen] = sample.indicators @ weights
        sizes = np.array(levels) * cells
        fits = list(_fits(tables.ravel(), levels[child], sizes))
        return [fits[other] if sizes[other] <= self._most_cells else TOO_LARGE for other in others]

    def _rows(self, child: int, columns: Mask, families: int) -> _Rows:
        sample, merged = self.sample, self._merged
        if merged and merged.child == child and not columns & ~merged.columns:
            return merged
        counts, own = sample.counts_for(child), members(columns)
        if families < max(_WORTH_MERGING, 2 * len(own)) or len(own) > _MAX_MERGED_COLUMNS:
            return _Rows(child, columns, {v: v for v in own}, sample.codes, counts)
        firsts, groups = equal_rows((sample.codes[v], sample.levels[v]) for v in own)
        codes = np.array([sample.codes[variable][firsts] for variable in own])
        positions = {variable: position for position, variable in enumerate(own)}
        self._merged = _Rows(child, columns, positions, codes, _summed(groups, counts))
        return self._merged


def equal_rows(
    columns: Iterable[tuple[NDArray[np.integer | np.bool_], int]],
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For columns with their numbers of values: one row of each kind, and each row's kind."""
    keys, size = np.zeros(1, np.int64), 1
    for column, levels in columns:
        if size * levels >= 1 << 62:
            keys = np.unique(keys, return_inverse=True)[1]
            size = len(keys)
        keys, size = keys * levels + column, size * levels
    kinds, groups = np.unique(keys, return_inverse=True)
    examples = np.empty(len(kinds), np.intp)
    examples[groups] = np.arange(len(groups))
    return examples, groups


def _summed(keys: NDArray[np.integer], weights: Floats | None, size: int = 0) -> Floats:
    return np.asarray(np.bincount(keys, weights, size), np.float64)


def _tables(
    rows: _Rows, levels: list[int], parent_sets: Sequence[Mask], cells: NDArray[np.intp]
) -> Floats:
    """The tables of counts, one after another. The child's value changes fastest."""
    shared = reduce(and_, parent_sets)
    base, stride = np.zeros(len(rows.counts), np.int32), 1
    for variable in rows.child, *members(shared):
        base += rows.codes[rows.positions[variable]] * np.int32(stride)
        stride *= levels[variable]
    others = [members(parents & ~shared) for parents in parent_sets]
    columns = np.zeros((max(map(len, others)), len(others)), np.intp)
    strides = np.zeros(columns.shape, np.int32)
    for family, own in enumerate(others):
        own_stride = stride
        for place, variable in enumerate(own):
            columns[place, family], strides[place, family] = rows.positions[variable], own_stride
            own_stride *= levels[variable]
    keys = base + (np.cumsum(cells) - cells).astype(np.int32)[:, None]
    for chosen, factors in zip(columns, strides, strict=True):
        keys += rows.codes[chosen] * factors[:, None]
    weights = None if (rows.counts == 1).all() else np.tile(rows.counts, len(others))
    return _summed(keys.ravel(), weights, int(cells.sum()))


def _fits(tables: Floats, values: int, cells: NDArray[np.intp]) -> Iterable[FamilyFit]:
    def sums(counts: Floats, sizes: NDArray[np.intp]) -> tuple[Floats, Floats]:
        filled = np.flatnonzero(counts)
        family = np.searchsorted(np.cumsum(sizes), filled, side="right")
        seen, prior = counts[filled], 1 / sizes
        gammas = _log_gamma(seen + prior[family]) - _log_gamma(prior)[family]
        entropies = _summed(family, seen * np.log(seen), len(sizes))
        return entropies, _summed(family, gammas, len(sizes))

    contexts = cells // values
    joint, given = sums(tables, cells), sums(tables.reshape(-1, values).sum(axis=1), contexts)
    columns = joint[0] - given[0], contexts * (values - 1.0), joint[1] - given[1]
    return map(FamilyFit, *(column.tolist() for column in columns), strict=True)


def _log_gamma(x: Floats) -> Floats:
    """Stirling's series after a shift by four, which is good to 1e-8."""
    y = x + 4
    square = 1 / (y * y)
    series = (1 / 12 - square * (1 / 360 - square / 1260)) / y + math.log(2 * math.pi) / 2
    return np.asarray((y - 0.5) * np.log(y) - y + series - np.log(x * (x + 1) * (x + 2) * (x + 3)))
