"""Runs a circuit on many random worlds at once. Each gate's value is one bit for each world."""

from collections.abc import Callable, Iterator
from itertools import count
from math import exp, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from causelog.inference.circuits import And, Mixture, Problem, Wire, gate_of
from causelog.inference.evaluation import Evaluation
from causelog.inference.log_probabilities import CERTAIN, NEVER
from causelog.inference.mixtures import MixtureRun, Numbers, packed, unpacked
from causelog.limits import Budget, OverBudget

_BITS_IN_A_BATCH = 1 << 28
_CELLS_IN_A_BATCH = 1 << 23
_LARGEST_BATCH = 1 << 16
_DEEPEST_WEIGHT = 4
_Z_95 = 1.959964


class Frequency(NamedTuple):
    probability: float
    interval: tuple[float, float]
    """Wilson's 95% interval."""
    samples: int
    """The effective number, which unlikely evidence makes smaller than the number drawn."""


class Batch:
    """Independent runs of the program, whatever the required wires say."""

    def __init__(
        self, problem: Problem, size: int, generator: np.random.Generator, budget: Budget
    ) -> None:
        self._problem, self._size, self._generator = problem, size, generator

        def mix(gate: Mixture, inputs: list[Any]) -> list[Any]:
            return MixtureRun(gate, inputs, size, generator).outputs(budget.check)

        self._values = Evaluation(problem.gates, -1, self._toss, budget, mix)

    def __getitem__(self, wire: Wire) -> NDArray[np.bool_]:
        return unpacked(self._values[wire], self._size)

    def numbers(self, wire: Wire) -> Numbers:
        values: Numbers = self._values[wire]
        return values

    def accepted(self) -> NDArray[np.bool_]:
        required = [self._values[wire] for wire in self._problem.required]
        return unpacked(self._values.intersection(required), self._size)

    def log_likelihoods(self, uses: dict[int, int]) -> NDArray[np.float64]:
        """Of the required wires. The coins that only they read are weighed and not tossed."""

        def chances(wire: Wire, depth: int) -> tuple[Any, Any]:
            gate = self._problem.gates[gate_of(wire)]
            if depth and isinstance(gate, And) and uses[gate_of(wire)] == 1:
                true, false = gate.chance or CERTAIN
                for holds, fails in (chances(inner, depth - 1) for inner in gate.inputs):
                    true, false = true + holds, np.logaddexp(false, true + fails)
                return (true, false) if wire >= 0 else (false, true)
            holds = self[wire]
            return np.where(holds, 0.0, NEVER), np.where(holds, NEVER, 0.0)

        total = np.zeros(self._size)
        for wire in self._problem.required:
            total += chances(wire, _DEEPEST_WEIGHT)[0]
        return total

    def _toss(self, number: int) -> int:
        gate = self._problem.gates[number]
        assert isinstance(gate, And) and gate.chance
        return packed(self._generator.random(self._size) < exp(gate.chance[0]))


def draw(
    problem: Problem, wanted: int, seed: int | None, budget: Budget, numeric: int = 0
) -> Iterator[tuple[NDArray[np.bool_], list[Numbers]]]:
    """Blocks of rows with a column for each target, from the runs that fit the evidence.

    The last `numeric` targets are values, which get an array each.
    Raises `OverBudget` if one budget passes with next to no such run.
    """
    generator = np.random.default_rng(seed)
    size = min(_batch_size(problem), max(_CELLS_IN_A_BATCH // max(len(problem.targets), 1), 64))
    truths = problem.targets[: len(problem.targets) - numeric]
    found = 0
    while wanted:
        batch = Batch(problem, size if problem.required else min(size, wanted), generator, budget)
        budget.check()
        kept = np.flatnonzero(batch.accepted())[:wanted]
        chosen = kept if problem.required else slice(None)
        rows = np.empty((len(kept), len(truths)), np.bool_)
        for column, wire in enumerate(truths if len(kept) else ()):
            rows[:, column] = batch[wire][chosen]
        wanted -= len(rows)
        found += len(rows)
        yield rows, [batch.numbers(wire)[chosen] for wire in problem.targets[len(truths) :]]
        if found >= 64:
            budget, found = budget.renewed(), 0


def frequencies(
    problem: Problem, wanted: int, seed: int, budget: Budget, if_none_fits: Callable[[], None]
) -> list[Frequency]:
    """By likelihood weighting, until `wanted` effective samples are in or the budget is spent.

    The callback can end the search early, if no run of the first batch fits the evidence.
    """
    generator, uses = np.random.default_rng(seed), problem.uses()
    # Each row has the sum of the weights and of their squares: of all runs, then for each target.
    sums, scale, effective = np.zeros((len(problem.targets) + 1, 2)), NEVER, 0.0
    size = min(_batch_size(problem), wanted)
    for number in count():
        try:
            budget.check()
            batch = Batch(problem, size if number else min(size, 1024), generator, budget)
        except OverBudget:
            break
        logs = batch.log_likelihoods(uses)
        if (top := max(scale, logs.max())) == NEVER:
            if not number:
                if_none_fits()
            continue
        weights = np.exp(np.outer(logs - top, [1, 2]))
        sums *= np.exp(np.array([1, 2]) * (scale - top))
        sums += [weights.sum(axis=0), *(batch[wire] @ weights for wire in problem.targets)]
        scale, effective = top, sums[0, 0] ** 2 / sums[0, 1]
        if effective >= wanted:
            break
    if not effective:
        return [Frequency(0.0, (0.0, 1.0), 0)] * len(problem.targets)
    return [_frequency(*row, *sums[0].tolist()) for row in sums[1:].tolist()]


def _batch_size(problem: Problem) -> int:
    values = sum(len(gate.members) for gate in problem.gates if type(gate) is Mixture)
    return max(min(_BITS_IN_A_BATCH // (len(problem.gates) + 16 * values), _LARGEST_BATCH), 64)


def _frequency(hits: float, hit_squares: float, total: float, squares: float) -> Frequency:
    share, samples = min(hits / total, 1.0), total**2 / squares
    # The heavy runs may be just those in which the target holds, and then there are fewer still.
    variance = (hit_squares * (1 - share) ** 2 + (squares - hit_squares) * share**2) / total**2
    if variance > 0 and 0 < share < 1 - 1e-12:
        samples = min(samples, share * (1 - share) / variance)
    padding = _Z_95**2 / samples
    centre = (share + padding / 2) / (1 + padding)
    radius = sqrt(padding * share * (1 - share) + padding**2 / 4) / (1 + padding)
    interval = max(min(centre - radius, share), 0.0), min(max(centre + radius, share), 1.0)
    return Frequency(share, interval, round(samples))
