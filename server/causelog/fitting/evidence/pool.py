"""The rows on which rivals are compared."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from causelog.fitting.evidence.memory import ContestMemory
from causelog.fitting.observations import MISSING, Codes
from causelog.fitting.structure.contest import DECISIVE_FOR, Contest
from causelog.fitting.structure.masks import Dag, members
from causelog.fitting.structure.scores import FamilyFits, Floats, Sample, equal_rows
from causelog.fitting.structure.space import GraphSpace
from causelog.model.causal_model import CausalModel, Node

_MOST_SPACES = 4


@dataclass(frozen=True, eq=False)
class Pool:
    """A table whose columns are variables of a model, or roles that many of them play."""

    model: CausalModel
    nodes: Sequence[Node | None]
    """For each column, the variable in its first row. `None` for a fact or a summary."""
    names: Sequence[str]
    codes: Codes
    counts: Floats
    left_alone: Mapping[int, NDArray[np.bool_]]
    graph: Dag
    """The program's own."""
    space: GraphSpace
    is_closed: bool
    """Each variable has all its parents among the columns, and one mechanism in all rows."""

    def complete(self) -> Pool:
        """Only the rows without a missing cell, so that all graphs are scored on the same ones."""
        is_complete = self.counts > 0
        for column in self.codes:
            is_complete &= column != MISSING
        if is_complete.all():
            return self
        return replace(
            self,
            codes=self.codes[:, is_complete],
            counts=_reweighted(self.codes, self.counts, is_complete),
            left_alone={column: own[is_complete] for column, own in self.left_alone.items()},
        )

    def contest(self, memory: ContestMemory, check: Callable[[], None]) -> Contest:
        """For a complete pool."""
        digest = hashlib.sha256(repr((self.codes.shape, list(self.left_alone))).encode())
        for array in self.codes, self.counts, *self.left_alone.values():
            digest.update(np.ascontiguousarray(array).data)
        known = memory.on_sample(digest.digest())
        if self.space not in known:
            fits = next((other.fits for other in known.values()), None)
            fits = fits or FamilyFits(_sample(self.codes, self.counts, self.left_alone))
            if len(known) == _MOST_SPACES:
                del known[next(iter(known))]
            known[self.space] = Contest(fits, self.space)
        known[self.space].fits.check = check
        return known[self.space]


def _reweighted(codes: Codes, counts: Floats, is_complete: NDArray[np.bool_]) -> Floats:
    """Where full columns foretell a blank, the complete rows stand in for the others like them.

    Dropping the others would select on those columns, and so link their causes.
    """
    full = [column for column in codes if MISSING not in column]
    if not is_complete.any():
        return counts[is_complete]
    sample = _sample(np.array([is_complete, *full], codes.dtype), counts, {})
    contest, parents = Contest(FamilyFits(sample), GraphSpace.unrestricted(len(full) + 1)), 0
    while gains := {c: contest.gain(0, parents, c) for c in range(1, len(full) + 1)}:
        if gains[best := max(gains, key=gains.__getitem__)] <= DECISIVE_FOR:
            break
        parents |= 1 << best
    if not parents:
        return counts[is_complete]
    _, strata = equal_rows((full[c - 1], int(full[c - 1].max()) + 1) for c in members(parents))
    own, kept = strata[is_complete], counts[is_complete]
    weights = np.bincount(strata, counts)[own] / np.bincount(own, kept)[own]
    # Unequal weights are worth fewer rows (Kish's effective sample size).
    return np.asarray(kept * weights * (kept @ weights) / (kept @ weights**2))


def _sample(codes: Codes, counts: Floats, left_alone: Mapping[int, NDArray[np.bool_]]) -> Sample:
    """Equal rows are merged, and values that never occur are skipped."""
    columns = [(own, int(own.max()) + 1) for own in (*codes, *left_alone.values())]
    rows, groups = equal_rows(columns)
    merged = np.empty((len(codes), len(rows)), codes.dtype)
    for position, column in enumerate(codes):
        merged[position] = (np.cumsum(np.bincount(column) > 0) - 1)[column[rows]]
    totals = np.bincount(groups, counts).astype(np.float64)
    return Sample(merged, totals, {column: own[rows] for column, own in left_alone.items()})
