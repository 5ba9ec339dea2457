"""Runs a circuit on many random worlds at once. Each gate's value is one bit for each world."""

from collections.abc import Callable, Iterator, Sequence
from math import exp
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causelog.inference.circuits import And, Input, Mixture, Problem, Sampler, Wire, gate_of
from causelog.inference.diagrams import posterior_of_coins
from causelog.inference.evaluation import CircuitEvaluation
from causelog.inference.gate_factors import posterior_of_targets
from causelog.inference.mixtures import MixtureRun, Numbers, packed, unpacked
from causelog.inference.simplification import folded, trimmed
from causelog.limits import Budget

_BITS_IN_A_BATCH = 1 << 28
_CELLS_IN_A_BATCH = 1 << 23
_LARGEST_BATCH = 1 << 16
_LARGEST_POSTERIOR_BATCH = 1 << 13

type Streams = Callable[[And | Mixture], np.random.Generator]
"""The source of random numbers for a gate."""


class Batch:
    """Independent runs of a circuit, whatever its required wires say."""

    def __init__(
        self,
        problem: Problem,
        size: int,
        streams: Streams,
        budget: Budget,
        inputs: Sequence[NDArray[np.bool_]] = (),
    ) -> None:
        def toss(number: int) -> int:
            gate = problem.gates[number]
            if isinstance(gate, Input):
                return packed(inputs[gate.position] ^ gate.is_negated)
            assert isinstance(gate, And) and gate.chance
            return packed(streams(gate).random(size) < exp(gate.chance[0]))

        def mix(gate: Mixture, values: list[Any]) -> list[Any]:
            return MixtureRun(gate, values, size, streams(gate)).outputs(budget.check)

        self._required, self._size = problem.required, size
        self._values = CircuitEvaluation(problem.gates, -1, toss, budget.check, mix)

    def __getitem__(self, wire: Wire) -> NDArray[np.bool_]:
        return unpacked(self._values[wire], self._size)

    def numbers(self, wire: Wire) -> Numbers:
        values: Numbers = self._values[wire]
        return values

    def accepted(self) -> NDArray[np.bool_]:
        required = [self._values[wire] for wire in self._required]
        return unpacked(self._values.intersection(required), self._size)


def batch_size(problem: Problem) -> int:
    values = sum(len(gate.members) for gate in problem.gates if type(gate) is Mixture)
    return max(min(_BITS_IN_A_BATCH // (len(problem.gates) + 16 * values), _LARGEST_BATCH), 64)


def from_posterior(problem: Problem, budget: Budget) -> tuple[Problem, Sampler] | None:
    """Trades the discrete evidence for inputs that an exact engine draws. Raises `Impossible`."""
    continuous = problem.behind(Mixture)
    discrete = [wire for wire in problem.required if gate_of(wire) not in continuous]
    if not discrete:
        return None
    rest = problem._replace(required=[w for w in problem.required if gate_of(w) in continuous])
    evidence = Problem(problem.gates, (), discrete)
    inside = list(evidence.uses())
    if all(type(problem.gates[number]) is And for number in inside):
        border = sorted(rest.with_inputs(inside).uses().keys() & inside)
        if sampler := posterior_of_targets(folded(evidence._replace(targets=border)), budget):
            return rest.with_inputs(border), sampler
    if found := posterior_of_coins(trimmed(evidence), budget.renewed()):
        return rest.with_inputs(inside[coin - 1] for coin in found[0]), found[1]
    return None


def draw(
    problem: Problem,
    sampler: Sampler | None,
    wanted: int,
    seed: int | None,
    budget: Budget,
    numeric: int = 0,
) -> Iterator[tuple[NDArray[np.bool_], list[Numbers]]]:
    """Blocks of rows with a column for each target, from the runs that fit the evidence.

    The sampler gives the inputs. The last `numeric` targets are values, which get an array each.
    Raises `OverBudget` if one budget passes with next to no such run.
    """
    generator = np.random.default_rng(seed)
    size = min(batch_size(problem), max(_CELLS_IN_A_BATCH // max(len(problem.targets), 1), 64))
    size = min(size, _LARGEST_POSTERIOR_BATCH) if sampler else size
    truths = problem.targets[: len(problem.targets) - numeric]
    found = 0
    while wanted:
        count = size if problem.required else min(size, wanted)
        inputs = sampler(count, generator) if sampler else ()
        batch = Batch(problem, count, lambda gate: generator, budget, inputs)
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
