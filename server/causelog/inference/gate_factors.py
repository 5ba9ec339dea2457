"""Writes a circuit without loops as a product of small tables of logarithms."""

from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from causelog.inference.circuits import And, Problem, Sampler, Wire, gate_of
from causelog.inference.elimination import Beliefs, FactorProduct, most_cells, plan_elimination
from causelog.inference.log_probabilities import CERTAIN, NEVER
from causelog.inference.simplification import Impossible
from causelog.limits import Budget

type LogTable = Any
"""An array with one axis of length 2 for each variable of its scope: false, then true."""

_MOST_PARENTS = 4
"""A gate with more becomes a chain, which keeps a wide noisy-or linear."""
_IS_TRUE, _IS_FALSE = np.array([NEVER, 0.0]), np.array([0.0, NEVER])


class Factor(NamedTuple):
    """A table over some variables."""

    scope: tuple[int, ...]
    table: LogTable


def aligned(table: LogTable, scope: Sequence[int], wider: Sequence[int]) -> LogTable:
    """Ready to broadcast. Both scopes have the same order."""
    if not scope or len(scope) == len(wider):
        return table
    return table.reshape([2 if variable in scope else 1 for variable in wider])


class _Chances(NamedTuple):
    """That a wire is true and that it is false, given the variables of the scope."""

    scope: tuple[int, ...]
    true: LogTable
    false: LogTable

    def conjoin(self, other: _Chances) -> _Chances:
        scope = tuple(sorted({*self.scope, *other.scope}))
        true = aligned(self.true, self.scope, scope)
        false = aligned(self.false, self.scope, scope)
        return _Chances(
            scope,
            true + aligned(other.true, other.scope, scope),
            np.logaddexp(false, true + aligned(other.false, other.scope, scope)),
        )


class Factors:
    """A gate that only one other reads is summed out on the spot, and gets no variable."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.factors: list[Factor] = []
        self.variables: dict[int, int] = {}
        """For the gate of each target."""
        self._fresh = count()
        self._chances: dict[int, _Chances] = {}
        targets = set(map(gate_of, problem.targets))
        for number, uses in problem.uses().items():
            gate = problem.gates[number]
            assert isinstance(gate, And)
            if not number % 256:
                budget.check()
            chances = self._conjunction(gate)
            if uses > 1 or number in targets:
                chances = self._as_variable(chances)
                self.variables[number] = chances.scope[0]
            self._chances[number] = chances
        for wire in problem.required:
            scope, true, _ = self._read(wire)
            if scope:
                self.factors.append(Factor(scope, true))

    def _read(self, wire: Wire) -> _Chances:
        if wire >= 0:
            return self._chances[wire]
        scope, true, false = self._chances[~wire]
        return _Chances(scope, false, true)

    def _conjunction(self, gate: And) -> _Chances:
        parts = sorted(map(self._read, gate.inputs), key=lambda part: part.scope[::-1])
        is_wide = len({variable for part in parts for variable in part.scope}) > _MOST_PARENTS
        so_far = (
            _Chances((), *(gate.chance or CERTAIN)) if gate.chance or not parts else parts.pop(0)
        )
        for part in parts:
            mine, theirs = set(so_far.scope), set(part.scope)
            if is_wide and not (mine <= theirs or theirs <= mine):
                so_far = self._as_variable(so_far) if len(mine) > 1 else so_far
                part = self._as_variable(part) if len(theirs) > 1 else part
            so_far = so_far.conjoin(part)
        return so_far

    def _as_variable(self, chances: _Chances) -> _Chances:
        variable = next(self._fresh)
        table = np.array([chances.false, chances.true])
        self.factors.append(Factor((variable, *chances.scope), table))
        return _Chances((variable,), _IS_TRUE, _IS_FALSE)


def by_elimination(problem: Problem, budget: Budget) -> list[float] | None:
    """The logarithm of each target's probability, unless the tables would be too large."""
    if (found := _beliefs(problem, budget)) is None:
        return None
    beliefs, targets = found
    return [float(beliefs.log_marginal(variable)[state]) for variable, state in targets]


def posterior_of_targets(problem: Problem, budget: Budget) -> Sampler | None:
    if (found := _beliefs(problem, budget)) is None:
        return None
    beliefs, targets = found

    def draw(count: int, generator: np.random.Generator) -> list[LogTable]:
        states = beliefs.draw(count, generator)
        return [states[variable] == state for variable, state in targets]

    return draw


def _beliefs(problem: Problem, budget: Budget) -> tuple[Beliefs, list[tuple[int, int]]] | None:
    """With the variable of each target, and the state in which the target holds."""
    factors = Factors(problem, budget)
    scopes, tables = [f.scope for f in factors.factors], [f.table for f in factors.factors]
    sizes = {variable: 2 for scope in scopes for variable in scope}
    if (plan := plan_elimination(sizes, scopes, most_cells(budget), budget)) is None:
        return None
    targets = [(factors.variables[gate_of(wire)], int(wire >= 0)) for wire in problem.targets]
    beliefs = FactorProduct(plan, tables, are_logs=True).beliefs({}, budget, dict(targets))
    if beliefs.log_evidence == NEVER:
        raise Impossible
    return beliefs, targets
