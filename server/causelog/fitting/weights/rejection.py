"""Tests the written weights against observations, by a likelihood ratio for each mechanism."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import log
from typing import NamedTuple

import numpy as np

from causelog.fitting.observations import MISSING, Observations
from causelog.fitting.weights.likelihood import Expectation, Likelihood
from causelog.fitting.weights.maximisation import Climb, climb_of
from causelog.fitting.weights.outcomes import Outcomes, StartingWeights, with_remainder
from causelog.fitting.weights.polynomials import Vector
from causelog.fitting.weights.starts import start_of
from causelog.fitting.weights.tallying import ObservedModel
from causelog.graphs import Components
from causelog.limits import Budget
from causelog.model.causal_model import CausalModel, Node
from causelog.program.clauses import Clause

FALSE_ALARMS = 0.01
"""The most that a true program risks in one check, however many weights it has."""
_SPARSE_TABLES = 1.2
"""With few rows to a cell, the ratio runs this much above its degrees of freedom."""
_ROUNDS = 12
_WORK_ON_DOUBTS, _WORK_ON_REJECTIONS = 30_000_000, 300_000_000
_MOST_ROWS_WITH_GAPS = 20_000


class WeightTest(NamedTuple):
    """What the observations say of the written weights."""

    rejected: Mapping[int, tuple[float, ...]]
    """By the index of a clause: the fitted weight of each head, and last that of none."""
    untested: tuple[tuple[CausalModel, Node], ...]
    """A variable of each connected part that has a cycle, or too much that is unobserved."""

    def poorly_fitted(self, model: CausalModel) -> set[Node]:
        if not self.rejected:
            return set()
        return model.effects(map(self.rejected.__contains__, model.instances.clauses))

    def untested_nodes(self, model: CausalModel) -> set[Node]:
        parts = (vertex for own, vertex in self.untested if own is model)
        if not (starts := list(parts)):
            return set()
        linked = Components(model.wiring, len(model.atoms))
        return {node for part in linked.around(starts) for node in part}


def check_weights(data: Sequence[ObservedModel], budget: Budget) -> WeightTest:
    """Pools all the databases of one program. Raises `OverBudget` and `Cancelled`."""
    clauses = data[0].model.program.clauses
    if not any(isinstance(p, float) and 0 < p < 1 for c in clauses for p in c.probabilities):
        return WeightTest({}, ())
    outcomes = Outcomes(lambda index: _as_written(clauses[index]))
    thinned = (ObservedModel(model, _thinned(observations)) for model, observations in data)
    likelihood = Likelihood(thinned, outcomes, budget)
    untested = tuple((model, omission.vertex) for model, omission in likelihood.tallies.omissions)
    if not outcomes.of_clauses:
        return WeightTest({}, untested)
    # What is still to be learned could be anything, and so could the fit of its block.
    unknown = [
        own[0] for (c, _), own in outcomes.of_clauses.items() if None in clauses[c].probabilities
    ]
    blocks = likelihood.blocks.of_outcomes
    is_tested = likelihood.is_free & (likelihood.start > 0) & ~np.isin(blocks, blocks[unknown])
    weights, is_rejected = _fitted(likelihood, is_tested)
    rejected = {
        index: tuple(weights[own].tolist())
        for (index, _), own in sorted(outcomes.of_clauses.items())
        if is_rejected[own[0]] and (abs(weights[own] - likelihood.start[own]) > 1e-9).any()
    }
    return WeightTest(rejected, untested)


def _fitted(likelihood: Likelihood, is_tested: Vector) -> tuple[Vector, Vector]:
    """Each mechanism's best weights while the others stay, and whether its own are rejected.

    One round of EM serves them all. What it gains is exact if nothing is unknown, and else too low.
    """
    start, mechanisms = likelihood.start, likelihood.mechanisms
    written = likelihood.expectation(start)
    completed = partial(likelihood.completed, written.cells)
    climb = Climb(completed, mechanisms, likelihood.distributions, is_tested)
    weights, best, _ = climb.peak(start, 10 * _ROUNDS, 1e-12)
    gains = best.log_likelihoods - completed(start).log_likelihoods
    used = 1.0 * (is_tested & (climb.totals(written.outcomes) > 0))
    shares = used * (1 - 1 / np.maximum(climb.totals(used), 1))  # One less than its outcomes.
    freedom: Vector = np.bincount(mechanisms.of_outcomes, shares, mechanisms.size)
    threshold = log(FALSE_ALARMS / max(int(np.count_nonzero(freedom)), 1))
    spent = 0
    for number in _with_unknowns(likelihood, written, _log_tail(gains, freedom), freedom):
        is_rejected = _log_tail(gains[number], freedom[number]) < threshold
        spent += 3 * _ROUNDS * likelihood.work
        if spent > (_WORK_ON_REJECTIONS if is_rejected else _WORK_ON_DOUBTS):
            break
        own = is_tested & (mechanisms.of_outcomes == number)
        peak = climb_of(likelihood, own).peak(np.where(own, weights, start), _ROUNDS)
        gains[number] = (peak.expectation.log_likelihoods - written.log_likelihoods).sum()
        weights = np.where(own, peak.weights, weights)
    return weights, (_log_tail(gains, freedom) < threshold)[mechanisms.of_outcomes]


def _with_unknowns(
    likelihood: Likelihood, written: Expectation, tails: Vector, freedom: Vector
) -> Iterator[int]:
    """The mechanisms whose counts are partly inferred, the most suspect first."""
    inferred = likelihood.mechanisms.of_cells[written.cells > likelihood.known_counts]
    yield from sorted({n for n in inferred.tolist() if freedom[n]}, key=lambda n: (tails[n], n))


def _log_tail(gains: Vector, freedom: Vector) -> Vector:
    """Chernoff's bound for a chi-squared tail. For one weight it holds at any number of rows."""
    shape = np.maximum(freedom, 1) * _SPARSE_TABLES / 2
    ratio = np.maximum(gains, 1e-300) / shape
    return np.where(ratio > 1, shape * (1 + np.log(ratio) - ratio), -ratio * 1e-9)


def _as_written(clause: Clause) -> StartingWeights | None:
    if None in clause.probabilities:
        return start_of(clause, None, fits_numbers=False)
    weights = [weight for weight in clause.probabilities if isinstance(weight, float)]
    if not weights or len(weights) < len(clause.probabilities):
        return None
    return StartingWeights(with_remainder(weights), (True,) * (len(weights) + 1))


def _thinned(observations: Observations) -> Observations:
    """Rows with gaps are summed out one by one, so of a long table only every so many are read."""
    step = -(-len(observations) // _MOST_ROWS_WITH_GAPS)
    if step < 2 or not (observations.codes == MISSING).any():
        return observations
    return replace(
        observations,
        codes=observations.codes[:, ::step],
        counts=observations.counts[::step],
        interventions={node: rows[::step] for node, rows in observations.interventions.items()},
        denials={atom: rows[::step] for atom, rows in observations.denials.items()},
        places=observations.places[::step],
        impossible={},
    )
