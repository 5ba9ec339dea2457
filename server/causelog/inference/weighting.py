"""Estimates by likelihood weighting, with intervals that allow for heavy runs that never came up.

An estimate depends on its target, the evidence and the seed alone: each coin has a random stream of
its own, and the number of runs follows from the evidence.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from hashlib import blake2b
from math import log, sqrt
from typing import Any

import numpy as np

from causelog.inference.circuits import And, Mixture, Problem, Wire, gate_of
from causelog.inference.estimates import Estimate, Method, Strategy
from causelog.inference.log_probabilities import CERTAIN, NEVER
from causelog.inference.sampling import Batch, Streams, batch_size
from causelog.inference.simplification import trimmed
from causelog.limits import Budget

_DEEPEST_WEIGHT = 4
_MOST_ENUMERATED = 12
_Z_95 = 1.959964
_FEWEST_SAMPLES = 100
"""With fewer effective samples, the interval itself cannot be trusted."""
_FEWEST_HEAVY_RUNS = 20
"""The runs must together outweigh so many of the heaviest that could occur."""
_MOST_ROUNDS_TO_REFINE = 10
_GATE_RUNS_IN_A_SECOND = 20_000_000
"""Cautious. It turns `limits.seconds` into a number of runs that no clock changes."""


def weighted_estimates(
    problem: Problem, strategy: Strategy, coin_name: Callable[[int], str], budget: Budget
) -> Iterator[tuple[Wire, Estimate]]:
    """For the targets that the samples can bound. `coin_name` tells instances apart."""
    evidence = problem._replace(targets=())
    private = _Likelihood(evidence, evidence.uses()).weighed
    # What a target reads has to be tossed, so those that read the same private gates share runs.
    reads = {number: frozenset([number]) for number in private}
    for number in problem.uses() if private else ():
        if number not in private:
            inputs = map(gate_of, problem.gates[number].inputs)
            reads[number] = frozenset().union(*(reads[n] for n in inputs if n))
    groups: dict[frozenset[int], list[Wire]] = {}
    for wire in problem.targets:
        groups.setdefault(reads.get(gate_of(wire), frozenset()), []).append(wire)
    for targets in groups.values():
        part = trimmed(problem._replace(targets=targets))
        found = _estimates(part, strategy, _streams(strategy.seed, coin_name), budget.renewed())
        yield from zip(targets, found, strict=False)


def _streams(seed: int, coin_name: Callable[[int], str]) -> Streams:
    generators: dict[int, np.random.Generator] = {}
    namesakes: Counter[str] = Counter()

    def stream(gate: And | Mixture) -> np.random.Generator:
        if id(gate) not in generators:
            if isinstance(gate, And):
                assert gate.instance is not None
                name = coin_name(gate.instance)
            else:
                name = min((r.draw.name for own in gate.members for r in own if r.draw), default="")
            namesakes[name] += 1
            digest = blake2b(ascii((seed, name, namesakes[name])).encode()).digest()
            generators[id(gate)] = np.random.default_rng(int.from_bytes(digest[:16]))
        return generators[id(gate)]

    return stream


class _Likelihood:
    """The probability of the required wires in a run. Coins that only they read are not tossed."""

    def __init__(self, problem: Problem, uses: dict[int, int]) -> None:
        self._gates, self._required = problem.gates, problem.required
        self.weighed: set[int] = set()
        self._tossed: dict[Wire, list[int]] = {}
        """For each required wire, the gates whose values its probability depends on."""
        for wire in problem.required:
            queue = [(gate_of(wire), _DEEPEST_WEIGHT)]
            for number, depth in queue:
                if depth and uses[number] == 1 and isinstance(gate := problem.gates[number], And):
                    self.weighed.add(number)
                    queue += ((gate_of(inner), depth - 1) for inner in gate.inputs)
            self._tossed[wire] = sorted({number for number, _ in queue} - self.weighed)

    def logs(self, batch: Batch) -> Any:
        return sum(self._chances(wire, batch.__getitem__)[0] for wire in self._required)

    def log_bound(self) -> float:
        """No run weighs more."""
        total = 0.0
        for wire, tossed in self._tossed.items():
            if len(tossed) <= _MOST_ENUMERATED:
                cases = np.arange(1 << len(tossed))
                values = {number: cases >> bit & 1 for bit, number in enumerate(tossed)}
                total += np.max(self._chances(wire, values.__getitem__)[0])
        return total

    def _chances(self, wire: Wire, value: Callable[[int], Any]) -> tuple[Any, Any]:
        gate = self._gates[number := gate_of(wire)]
        if number in self.weighed and isinstance(gate, And):
            true, false = gate.chance or CERTAIN
            for holds, fails in (self._chances(inner, value) for inner in gate.inputs):
                true, false = true + holds, np.logaddexp(false, true + fails)
        else:
            is_true = value(number)
            true, false = np.where(is_true, 0.0, NEVER), np.where(is_true, NEVER, 0.0)
        return (true, false) if wire >= 0 else (false, true)


def _estimates(
    problem: Problem, strategy: Strategy, streams: Streams, budget: Budget
) -> list[Estimate]:
    """For all the targets, or for none."""
    likelihood, wanted = _Likelihood(problem, problem.uses()), strategy.samples
    if (heaviest := likelihood.log_bound()) == NEVER:
        return []
    size, cost = batch_size(problem), len(problem._replace(targets=()).uses()) + 1
    affordable = budget.limits.seconds * _GATE_RUNS_IN_A_SECOND // cost
    # Each row has the sum of the weights and of their squares: of all runs, then for each target.
    sums, runs, effective = np.zeros((len(problem.targets) + 1, 2)), 0, 0.0
    while not runs or runs < affordable:
        step = max(wanted, min(runs, _GATE_RUNS_IN_A_SECOND // cost))
        for start in range(0, step, size):
            batch = Batch(problem, count := min(size, step - start), streams, budget)
            logs = np.broadcast_to(likelihood.logs(batch) - heaviest, count)
            weights = np.exp(np.outer(logs, [1, 2]))
            sums += [weights.sum(axis=0), *(batch[wire] @ weights for wire in problem.targets)]
            budget.check()
        runs += step
        total, squares = sums[0].tolist()
        effective = total**2 / squares if total > 1e-100 else 0.0
        enough = wanted if runs < _MOST_ROUNDS_TO_REFINE * wanted else sqrt(wanted) * 10
        if effective >= min(enough, wanted) and total >= min(4 * sqrt(wanted), wanted):
            break
    if effective < min(_FEWEST_SAMPLES, wanted) or total < min(_FEWEST_HEAVY_RUNS, wanted):
        return []
    unseen = float(squares < total * (1 - 1e-9))  # Wilson covers weights that are all 0 or 1.
    return [_estimate(hits, own, total, squares, unseen) for hits, own in sums[1:].tolist()]


def _estimate(
    hits: float, hit_squares: float, total: float, squares: float, unseen: float
) -> Estimate:
    """Each end allows for one more run, of weight `unseen`, on its side (Fay and Feuer, 1997)."""
    share, samples, _ = _wilson(hits, hit_squares, total, squares)
    low = _wilson(hits, hit_squares, total + unseen, squares + unseen)[2][0]
    high = _wilson(hits + unseen, hit_squares + unseen, total + unseen, squares + unseen)[2][1]
    interval = max(min(low, share), 0.0), min(max(high, share), 1.0)
    return Estimate(log(share) if share else NEVER, Method.SAMPLED, interval, round(samples))


def _wilson(
    hits: float, hit_squares: float, total: float, squares: float
) -> tuple[float, float, tuple[float, float]]:
    """The share of the weight, the effective number of samples, and Wilson's 95% interval."""
    share, samples = min(hits / total, 1.0), total**2 / squares
    # The heavy runs may be just those in which the target holds, and then there are fewer still.
    variance = (hit_squares * (1 - share) ** 2 + (squares - hit_squares) * share**2) / total**2
    if variance > 0 and 0 < share < 1 - 1e-12:
        samples = min(samples, share * (1 - share) / variance)
    padding = _Z_95**2 / samples
    centre = (share + padding / 2) / (1 + padding)
    radius = sqrt(padding * share * (1 - share) + padding**2 / 4) / (1 + padding)
    return share, samples, (centre - radius, centre + radius)
