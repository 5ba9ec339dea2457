"""Forward and backward over the gates, listing only the states that can occur.

The k heads of a disjunction have k + 1 states here, and 2^k cells in a table of `elimination`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causelog.inference.circuits import And, Problem, gate_of
from causelog.inference.log_probabilities import NEVER, Chance, log_sum
from causelog.inference.simplification import Impossible
from causelog.limits import Budget

_MOST_STATES = 1 << 16
_MOST_KEPT_STATES = 1 << 23
_MOST_OPEN_GATES = 512

_Logs = NDArray[np.float64]


class _Split(NamedTuple):
    """These states tossed a coin. They stay for heads, and a copy is appended for tails."""

    states: NDArray[np.intp]
    chance: Chance


class _Merge(NamedTuple):
    """Where each state went, or -1 if it broke the evidence."""

    into: NDArray[np.int32]


class _Reading(NamedTuple):
    gate: int
    holds: NDArray[np.bool_]
    weights: _Logs


def by_sweeping(problem: Problem, budget: Budget) -> list[float] | None:
    unread, targets = problem.uses(), set(map(gate_of, problem.targets))
    required = set(problem.required)
    if any(~wire in required for wire in required):
        raise Impossible
    for wire in (*problem.targets, *problem.required):
        unread[gate_of(wire)] -= 1
    sweep = _Sweep()
    for number in unread:
        budget.check()
        gate = problem.gates[number]
        assert isinstance(gate, And)
        holds = sweep.add(number, gate)
        if number in targets:
            sweep.read(number, holds)
        for wire in {number, ~number} & required:
            sweep.require(holds if wire >= 0 else ~holds)
        for read in map(gate_of, gate.inputs):
            unread[read] -= 1
        sweep.close([g for g in (number, *map(gate_of, gate.inputs)) if not unread[g]])
        if sweep.is_too_large():
            return None
    chances = sweep.way_back()
    return [chances[gate_of(wire)][wire < 0] for wire in problem.targets]


class _Sweep:
    """A state is a column of values for the open gates: those that a later gate still reads."""

    def __init__(self) -> None:
        self._values = np.zeros((0, 1), np.bool_)
        self._weights = np.zeros(1)
        self._rows: dict[int, int] = {}
        self._free_rows: list[int] = []
        self._steps: list[_Split | _Merge | _Reading] = []
        self._kept, self._merged_at = 0, 1

    def add(self, number: int, gate: And) -> NDArray[np.bool_]:
        holds = np.ones(len(self._weights), np.bool_)
        for wire in gate.inputs:
            holds &= self._values[self._rows[gate_of(wire)]] == (wire >= 0)
        if gate.chance:
            (heads, tails), states = gate.chance, np.flatnonzero(holds)
            self._values = np.concatenate([self._values, self._values[:, states]], axis=1)
            self._weights = np.concatenate([self._weights, self._weights[states] + tails])
            self._weights[states] += heads
            holds = np.concatenate([holds, np.zeros(len(states), np.bool_)])
            self._record(_Split(states, gate.chance), len(states))
        if not self._free_rows:
            self._free_rows.append(len(self._values))
            self._values = np.vstack([self._values, holds])
        self._rows[number] = self._free_rows.pop()
        self._values[self._rows[number]] = holds
        return holds

    def read(self, number: int, holds: NDArray[np.bool_]) -> None:
        self._record(_Reading(number, holds, self._weights.copy()), len(holds))

    def require(self, holds: NDArray[np.bool_]) -> None:
        if not holds.any():
            raise Impossible
        self._values, self._weights = self._values[:, holds], self._weights[holds]
        self._weights -= self._weights.max()
        self._record(_Merge(np.where(holds, holds.cumsum() - 1, -1).astype(np.int32)), len(holds))

    def close(self, gates: list[int]) -> None:
        """States that only differed in these gates are merged, once there are enough of them."""
        self._free_rows += (self._rows.pop(gate) for gate in gates)
        if len(self._weights) > 1.5 * self._merged_at + 32:
            self._values[self._free_rows] = False
            packed = np.ascontiguousarray(np.packbits(self._values, axis=0).T)
            keys = packed.view(f"V{packed.shape[1]}").ravel()
            _, first, into = np.unique(keys, return_index=True, return_inverse=True)
            weights = np.full(len(first), NEVER)
            np.logaddexp.at(weights, into, self._weights)
            self._values, self._weights = self._values[:, first], weights
            self._merged_at = len(first)
            self._record(_Merge(into.astype(np.int32)), len(into))

    def is_too_large(self) -> bool:
        is_wide = self._merged_at > _MOST_STATES or len(self._rows) > _MOST_OPEN_GATES
        return is_wide or self._kept > _MOST_KEPT_STATES

    def way_back(self) -> dict[int, Chance]:
        """`ahead` is, for each state, the weight of the evidence that is still to come."""
        ahead, chances = np.zeros(len(self._weights)), {}
        for step in reversed(self._steps):
            if isinstance(step, _Merge):
                ahead = np.append(ahead - ahead.max(), NEVER)[step.into]
            elif isinstance(step, _Split):
                states, (heads, tails) = step
                ahead, copies = np.split(ahead, [len(ahead) - len(states)])
                ahead[states] = np.logaddexp(ahead[states] + heads, copies + tails)
            else:
                joint = step.weights + ahead
                true, false = (
                    float(np.logaddexp.reduce(joint[h])) for h in (step.holds, ~step.holds)
                )
                chances[step.gate] = true - log_sum(true, false), false - log_sum(true, false)
        return chances

    def _record(self, step: _Split | _Merge | _Reading, size: int) -> None:
        self._steps.append(step)
        self._kept += size
