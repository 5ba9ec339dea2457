"""Estimates an effect from the observations alone, by plugging their frequencies into a formula."""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causelog.fitting.observations import MISSING, Observations, code_of
from causelog.model.causal_model import CausalModel, Node
from causelog.prose import Prose, code, counted, listed

_RESAMPLES = 2000
_MOST_CELLS = 1 << 15
_CELLS_AT_ONCE = 1 << 21
_PRIOR_RUNS = 2
"""Spread over all cells, so that a stratum without events still has an interval."""
_TAILS = 0.025, 0.975

type _Array = NDArray[np.float64]
type Risks = Callable[[_Array], tuple[_Array, _Array]]
"""From a batch of joint distributions to the risk with and without the cause, in each."""


class EffectEstimate(NamedTuple):
    """An effect as the observations give it, with 95% intervals."""

    risks: tuple[float, float]
    """With the cause and without it."""
    difference: float
    difference_interval: tuple[float, float]
    ratio: float | None
    """`None` if the effect never occurs without the cause."""
    ratio_interval: tuple[float, float] | None
    rows: int
    rows_left_out: int
    """Those of experiments, and those that lack one of the variables."""


def estimate_effect(
    model: CausalModel,
    observations: Observations,
    variables: Mapping[Node, Sequence[int]],
    risks: Risks,
) -> EffectEstimate | Prose:
    """The estimate, or why there is none. `variables` has the states along each axis of a joint."""
    if unseen := [node for node in variables if (observations.column(node) == MISSING).all()]:
        return f"nothing was observed of {listed(code(model.show(node)) for node in unseen)}"
    if prod(map(len, variables.values())) > _MOST_CELLS:
        return f"its variables have more than {_MOST_CELLS:,} combinations of values"
    counts = _joint_counts(observations, variables)
    if (rows := round(counts.sum())) < 2:
        found = counted(rows, "run observes", "runs observe")
        return f"{found} all its variables outside an experiment"
    treated, untreated = (float(risk[0]) for risk in risks(counts[None] / rows))
    if np.isnan(treated + untreated):
        return "it needs a combination of values that no row has"
    high, low = _resampled(counts, risks)
    difference = treated - untreated
    ratio = treated / untreated if untreated else None
    with np.errstate(divide="ignore", invalid="ignore"):
        return EffectEstimate(
            (treated, untreated),
            difference,
            _interval(high - low, difference),
            ratio,
            None if ratio is None else _interval(high / low, ratio),
            rows,
            observations.runs - rows,
        )


def _joint_counts(observations: Observations, variables: Mapping[Node, Sequence[int]]) -> _Array:
    # An experiment on any variable may shift the distribution of these.
    is_usable = np.ones(len(observations), np.bool_)
    for rows in observations.interventions.values():
        is_usable &= ~rows
    cells = np.zeros(len(observations), np.intp)
    for node, states in variables.items():
        column, is_known = observations.column(node), np.zeros_like(is_usable)
        cells *= len(states)
        for rank, state in enumerate(states):
            cells[chosen := column == code_of(state)] += rank
            is_known |= chosen
        is_usable &= is_known
    shape = tuple(map(len, variables.values()))
    counts = np.bincount(cells[is_usable], observations.counts[is_usable], prod(shape))
    return counts.astype(np.float64).reshape(shape)


def _resampled(counts: _Array, risks: Risks) -> _Array:
    """The Bayesian bootstrap, which unlike the plain one never empties a stratum."""
    generator = np.random.default_rng(0)
    concentrations = counts.ravel() + _PRIOR_RUNS / counts.size
    batch = min(_CELLS_AT_ONCE // counts.size, _RESAMPLES)
    joints = (generator.dirichlet(concentrations, batch) for _ in range(0, _RESAMPLES, batch))
    return np.hstack([risks(joint.reshape(batch, *counts.shape)) for joint in joints])


def _interval(values: _Array, estimate: float) -> tuple[float, float]:
    low, high = np.nanquantile(values, _TAILS, method="nearest").tolist()
    return min(low, estimate), max(high, estimate)
