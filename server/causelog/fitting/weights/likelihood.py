"""The likelihood of observations as a function of the weights, with its expected counts."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple

import numpy as np

from causelog.fitting.weights.outcomes import Outcomes
from causelog.fitting.weights.polynomials import CERTAIN, CellArrays, Vector
from causelog.fitting.weights.tallying import (
    IncompleteRows,
    NetworkShape,
    ObservedModel,
    Tallies,
    Unexplained,
    distinct_columns,
)
from causelog.graphs import Partition
from causelog.inference.elimination import Beliefs, EliminationPlan, FactorProduct
from causelog.limits import Budget

_CELLS_OF_A_BATCH = 1 << 19
_CELLS_OF_A_CALL = 2000
"""What one call to NumPy costs, as a number of cells."""


class WeightBlocks(NamedTuple):
    """A division of the free weights into blocks. What depends on no free weight is in the last."""

    of_outcomes: Vector
    of_cells: Vector
    size: int


class Expectation(NamedTuple):
    """The result of EM's first step."""

    log_likelihoods: Vector
    """For each block."""
    outcomes: Vector
    """How often each came up, as expected given the observations."""
    cells: Vector
    """How often each applied."""


class _Batch(NamedTuple):
    """Distinct rows of networks of one shape."""

    plan: EliminationPlan
    cells: list[Vector]
    """For each factor a table of them, with a last axis for the rows if those differ."""
    evidence: dict[int, Vector]
    counts: Vector

    def beliefs(self, log_cells: Vector, budget: Budget) -> Beliefs:
        tables = [log_cells[cells] for cells in self.cells]
        return FactorProduct(self.plan, tables, are_logs=True).beliefs(self.evidence, budget)


class Likelihood:
    """Its logarithm is a sum over blocks, so each block is maximised as if it were alone.

    What no weights could explain is left out, and listed in `tallies.unexplained`.
    """

    def __init__(self, data: Iterable[ObservedModel], outcomes: Outcomes, budget: Budget) -> None:
        self.tallies = tallies = Tallies(outcomes, budget)
        self.budget = budget
        for observed in data:
            tallies.add(observed)
        self.start, self.is_free = np.array(outcomes.weights), np.array(outcomes.is_free, bool)
        self.distributions = np.array(outcomes.distributions, np.intp)
        self.cells = CellArrays(tallies.cells, len(self.start))
        self.known_counts = np.zeros(len(self.cells))
        self.known_counts[list(tallies.counts)] = list(tallies.counts.values())
        with np.errstate(divide="ignore", invalid="ignore"):
            log_cells = self.cells.logs(self.start)[0]
        self._batches = [
            batch
            for shape, parts in tallies.incomplete.items()
            for batch in self._batches_of(shape, parts, log_cells)
        ]
        self.work = self.cells.size + 30 * _CELLS_OF_A_CALL
        """A measure of what one `expectation` costs: about a hundred million a second."""
        for plan, cells, _, counts in self._batches:
            self.work += plan.cells * len(counts) + 10 * _CELLS_OF_A_CALL * len(cells)
        self._divide()

    @property
    def has_unknowns(self) -> bool:
        return bool(self._batches)

    def expectation(self, weights: Vector) -> Expectation:
        self.budget.check()
        with np.errstate(divide="ignore", invalid="ignore"):
            logs = self.cells.logs(weights)
            totals, counts = (
                self._totals(logs[0], self.known_counts, self.blocks),
                self.known_counts,
            )
            for batch, blocks in zip(self._batches, self._blocks_of_rows, strict=True):
                beliefs = batch.beliefs(logs[0], self.budget)
                terms = np.where(batch.counts > 0, batch.counts * beliefs.log_evidence, 0)
                totals = totals + np.bincount(blocks, terms, self.blocks.size)
                for factor, cells in enumerate(batch.cells):
                    by_row = cells.ndim > len(batch.plan.scopes[factor])
                    expected = beliefs.expected_counts(factor, batch.counts, by_row)
                    counts = counts + np.bincount(cells.ravel(), expected.ravel(), len(counts))
            return Expectation(totals, self.cells.expected_outcomes(logs, counts), counts)

    def completed(self, counts: Vector, weights: Vector) -> Expectation:
        """As if each cell had been seen to apply so many times. Its blocks are `mechanisms`."""
        self.budget.check()
        with np.errstate(divide="ignore", invalid="ignore"):
            logs = self.cells.logs(weights)
            totals = self._totals(logs[0], counts, self.mechanisms)
            return Expectation(totals, self.cells.expected_outcomes(logs, counts), counts)

    @staticmethod
    def _totals(log_cells: Vector, counts: Vector, blocks: WeightBlocks) -> Vector:
        terms = np.where(counts > 0, counts * log_cells, 0)
        return np.bincount(blocks.of_cells, terms, blocks.size)

    def _batches_of(
        self, shape: NetworkShape, parts: list[IncompleteRows], log_cells: Vector
    ) -> Iterator[_Batch]:
        plan, known = self.tallies.plans[shape], list(self.tallies.tables)
        assert plan
        tables = np.hstack([part.tables for part in parts])
        firsts, groups = distinct_columns(tables)
        counts = np.bincount(groups, np.concatenate([part.counts for part in parts]))
        step = max(_CELLS_OF_A_BATCH // plan.cells, 1)

        def gathered(numbers: Vector, scope: Iterable[int]) -> Vector:
            places, kinds = distinct_columns(numbers[None])
            stacked = np.array([known[number] for number in numbers[places]], np.intp)
            return stacked.T[:, kinds].reshape(*(shape.sizes[v] for v in scope), -1)

        for first in range(0, len(counts), step):
            lines = tables[:, firsts[first : first + step]]
            cells = [
                gathered(line, scope) if np.ptp(line) else gathered(line[:1], scope)[..., 0]
                for line, scope in zip(lines, shape.scopes, strict=False)
            ]
            evidence = {
                variable: 1.0 * (gathered(line, [variable]) == CERTAIN).T
                for variable, line in enumerate(lines[len(cells) :])
            }
            batch = _Batch(plan, cells, evidence, counts[first : first + step])
            batch.counts[batch.beliefs(log_cells, self.budget).log_evidence == -inf] = 0
            yield batch
        if not counts.all():
            ends = np.cumsum([len(part.rows) for part in parts])
            for part, is_lost in zip(parts, np.split(counts[groups] == 0, ends), strict=False):
                if len(rows := part.rows[is_lost & (part.counts > 0)]):
                    self.tallies.unexplained.append(Unexplained(part.source, part.vertex, rows))

    def _divide(self) -> None:
        """Weights share a mechanism if a cell has both, and a block if a network does."""
        distributions = self.distributions.tolist()
        free = set(self.distributions[self.is_free].tolist())
        linked: Partition[int] = Partition()
        owners = [-1] * len(self.cells)
        for cell, outcome in self.cells.outcomes_of_cells():
            if (distribution := distributions[outcome]) in free:
                if owners[cell] < 0:
                    owners[cell] = distribution
                linked.join(owners[cell], distribution)
        of_cells = np.array(owners)

        def numbering() -> tuple[Vector, WeightBlocks]:
            numbers: dict[int, int] = {}
            found = {d: numbers.setdefault(linked.find(d), len(numbers)) for d in sorted(free)}
            lookup = np.full(len(distributions) + 1, len(numbers))
            lookup[list(found)] = list(found.values())
            return lookup, WeightBlocks(
                lookup[self.distributions], lookup[of_cells], len(numbers) + 1
            )

        self.mechanisms = numbering()[1]
        owners_of_rows = []
        for batch in self._batches:
            scopes = zip(batch.cells, batch.plan.scopes, strict=True)
            tables = [
                of_cells[c].reshape(-1, c.shape[-1] if c.ndim > len(s) else 1) for c, s in scopes
            ]
            of_rows = np.full(len(batch.counts), -1)
            for table in tables:
                of_rows = np.maximum(of_rows, table.max(axis=0))
            owners_of_rows.append(of_rows)
            for table in tables:
                for owner in np.flatnonzero(np.bincount(of_rows + 1)).tolist():
                    members = table[:, of_rows + 1 == owner] if table.shape[1] > 1 else table
                    for member in set(members[members >= 0].tolist()):
                        linked.join(owner - 1, member)
        lookup, self.blocks = numbering()
        self._blocks_of_rows = [lookup[of_rows] for of_rows in owners_of_rows]
