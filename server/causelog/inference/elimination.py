"""Variable elimination over many-valued factors, with a pass back that gives every marginal.

Each array has a last axis for the rows of a batch of evidence, which keeps NumPy's inner loop long.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, reduce
from math import prod
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from causelog.inference.ordering import Sizes, elimination_order
from causelog.limits import Budget

type Array = Any
type Likelihoods = Mapping[int, Array]
"""For each observed variable, a weight for each state: 1 and 0 to allow it or rule it out.

The shape is `(states,)`, or `(rows, states)` for a batch.
"""

_CELLS_BETWEEN_CHECKS = 1 << 16
_CELLS_OF_A_CALL = 256
_CELLS_OF_A_LARGE_TABLE = 4096


class _Slot(NamedTuple):
    """Where a factor or a message goes."""

    variable: int
    """The first of its scope to be eliminated."""
    shape: tuple[int, ...]
    """Lines it up with that variable's bucket."""
    spare_axes: tuple[int, ...]
    """Those of the bucket that it lacks."""


class EliminationPlan:
    """An order, and the shapes that follow from it. One plan serves any tables and any evidence."""

    def __init__(self, sizes: Sizes, scopes: Sequence[Sequence[int]], order: list[int]) -> None:
        self.sizes, self.scopes = sizes, scopes
        rank = {variable: position for position, variable in enumerate(order)}.__getitem__
        members = {variable: {variable} for variable in order}
        for scope in scopes:
            members[min(scope, key=rank)].update(scope)
        self.buckets: dict[int, list[int]] = {}
        """In order: each variable, then those that share a table with it when its turn comes."""
        for variable in order:
            self.buckets[variable] = bucket = sorted(members.pop(variable), key=rank)
            if bucket[1:]:
                members[bucket[1]].update(bucket[1:])
        self.cells = sum(prod(map(sizes.__getitem__, own)) for own in self.buckets.values())
        """The memory that one row of evidence needs, in floats."""
        self.messages = {
            v: self._slot(own[1], own[1:]) for v, own in self.buckets.items() if own[1:]
        }
        self.slots = [self._slot(min(scope, key=rank), scope) for scope in scopes]
        self.axes = [np.argsort(list(map(rank, scope))).tolist() for scope in scopes]

    def _slot(self, variable: int, scope: Sequence[int]) -> _Slot:
        bucket = self.buckets[variable]
        shape = [self.sizes[other] if other in scope else 1 for other in bucket]
        spare_axes = [axis for axis, other in enumerate(bucket) if other not in scope]
        return _Slot(variable, (*shape, -1), tuple(spare_axes))


def most_cells(budget: Budget) -> int:
    return (budget.limits.inference_megabytes << 20) // np.float64().itemsize


def plan_elimination(
    sizes: Sizes, scopes: Sequence[Sequence[int]], most_cells: int, budget: Budget
) -> EliminationPlan | None:
    """For factors over these scopes, unless it needs too many cells. No scope is empty."""
    order = elimination_order(sizes, scopes, most_cells, budget)
    return None if order is None else EliminationPlan(sizes, scopes, order)


class _Arithmetic(NamedTuple):
    times: np.ufunc
    plus: np.ufunc
    over: np.ufunc
    least: float
    """Stands for 0 in a divisor, so that 0 / 0 is 0."""
    encode: Callable[[Array], Array]
    decode: Callable[[Array], Array]
    log: Callable[[Array], Array]


_PLAIN = _Arithmetic(np.multiply, np.add, np.divide, 5e-324, np.asarray, np.asarray, np.log)
_LOGS = _Arithmetic(np.add, np.logaddexp, np.subtract, -1e300, np.log, np.exp, np.asarray)


class FactorProduct:
    """A plan with a table for each scope. A table has an axis for each variable of its scope.

    One that differs between the rows of a batch has a last axis for those.
    """

    def __init__(self, plan: EliminationPlan, tables: Iterable[Array], are_logs: bool = False):
        self.plan, self._are_logs = plan, are_logs
        self._tables = [
            np.transpose(table, [*axes, *range(len(axes), np.ndim(table))]).reshape(slot.shape)
            for table, axes, slot in zip(tables, plan.axes, plan.slots, strict=True)
        ]

    def beliefs(
        self, evidence: Likelihoods, budget: Budget, wanted: Iterable[int] | None = None
    ) -> Beliefs:
        """About the wanted variables, or all. Logarithms are taken only if a product underflows."""
        kept = set(self.plan.buckets if wanted is None else wanted)
        try:
            with np.errstate(under="raise", divide="ignore"):
                return Beliefs(self.plan, self._plain, evidence, kept, _PLAIN, budget)
        except FloatingPointError:
            with np.errstate(under="ignore", divide="ignore"):
                logs = self._tables if self._are_logs else list(map(np.log, self._tables))
                return Beliefs(self.plan, logs, evidence, kept, _LOGS, budget)

    @cached_property
    def _plain(self) -> list[Array]:
        return list(map(np.exp, self._tables)) if self._are_logs else self._tables


class Beliefs:
    """The posterior of a product of factors. A row of impossible evidence has none."""

    def __init__(
        self,
        plan: EliminationPlan,
        tables: list[Array],
        evidence: Likelihoods,
        kept: set[int],
        arithmetic: _Arithmetic,
        budget: Budget,
    ) -> None:
        self._plan, self._arithmetic, self._budget = plan, arithmetic, budget
        self._unchecked = 0
        self._is_batch = any(np.ndim(weights) > 1 for weights in evidence.values())
        inputs: dict[int, list[Array]] = {variable: [] for variable in plan.buckets}
        for slot, table in zip(plan.slots, tables, strict=True):
            inputs[slot.variable].append(table)
        for variable, weights in evidence.items():
            shape = plan.sizes[variable], *[1] * (len(plan.buckets[variable]) - 1), -1
            inputs[variable].append(arithmetic.encode(weights).T.reshape(shape))
        self._joints: dict[int, Array] = {}
        self._log_evidence: Array = np.zeros(1)
        self._pass_back(self._pass_up(inputs, kept))

    @property
    def log_evidence(self) -> Array:
        """The logarithm of the probability of the evidence: a number, or one for each row."""
        return self._log_evidence if self._is_batch else self._log_evidence[0]

    def marginal(self, variable: int) -> Array:
        """Of shape `(states,)`, or `(rows, states)` for a batch."""
        return self._by_row(self._arithmetic.decode(self._summed(variable)))

    def log_marginal(self, variable: int) -> Array:
        with np.errstate(divide="ignore"):
            return self._by_row(self._arithmetic.log(self._summed(variable)))

    def expected_counts(self, factor: int, weights: Array, by_row: bool = False) -> Array:
        """How often each cell of a factor's table applies, if each row occurs `weights` times.

        `by_row` keeps the rows apart, on a last axis.
        """
        plan, arithmetic = self._plan, self._arithmetic
        (variable, _, spare_axes), axes = plan.slots[factor], plan.axes[factor]
        family = arithmetic.decode(arithmetic.plus.reduce(self._joints[variable], spare_axes))
        weights = np.where(self._log_evidence > -np.inf, weights, 0.0)
        if by_row:
            return (family * weights).transpose(*np.argsort(axes), -1)
        counts = family @ weights if family.shape[-1] > 1 else family[..., 0] * weights.sum()
        return counts.transpose(np.argsort(axes))

    def draw(self, count: int, generator: np.random.Generator) -> dict[int, Array]:
        """Independent runs for one row of evidence: the state of each wanted variable in each."""
        states: dict[int, Array] = {}
        for variable, joint in reversed(self._joints.items()):
            known = [states[other] for other in self._plan.buckets[variable][1:]]
            weights = self._arithmetic.decode(joint[:, *known, 0]).reshape(len(joint), -1)
            ends = weights.cumsum(axis=0)
            points = generator.random(count) * ends[-1]
            states[variable] = (ends[:-1] <= points).sum(
                axis=0, dtype=np.min_scalar_type(len(joint))
            )
        return states

    def _pass_up(self, inputs: dict[int, list[Array]], kept: set[int]) -> dict[int, Array]:
        times, plus, _, least, _, _, log = self._arithmetic
        slots, messages = self._plan.messages, {}
        for variable in self._plan.buckets:
            factors = inputs.pop(variable)
            if len(factors) > 2:
                factors.sort(key=attrgetter("size"))
            joint = reduce(times, factors)
            sent = message = plus.reduce(joint)
            if (slot := slots.get(variable)) is None:
                self._log_evidence = self._log_evidence + log(message)
            else:
                if plus is np.logaddexp:  # A logarithm far from 0 has few digits after the point.
                    scale = message.reshape(-1, message.shape[-1]).max(axis=0)
                    self._log_evidence = self._log_evidence + scale
                    sent = message - np.maximum(scale, least)
                inputs[slot.variable].append(sent.reshape(slot.shape))
            if variable in kept:
                self._joints[variable], messages[variable] = joint, message
                if slot:
                    kept.add(slot.variable)
            self._spend(joint.size)
        return messages

    def _pass_back(self, messages: dict[int, Array]) -> None:
        times, plus, over, least, *_ = self._arithmetic
        joints, slots = self._joints, self._plan.messages
        while messages:
            variable, message = messages.popitem()
            divisor = np.maximum(message, least)
            if slot := slots.get(variable):
                outside = _summed_out(plus, joints[slot.variable], slot.spare_axes)
                joints[variable] = times(joints[variable], over(outside, divisor))
            else:
                joints[variable] = over(joints[variable], divisor)
            self._spend(joints[variable].size)

    def _spend(self, cells: int) -> None:
        self._unchecked += cells + _CELLS_OF_A_CALL
        if self._unchecked > _CELLS_BETWEEN_CHECKS:
            self._unchecked = 0
            self._budget.check()

    def _summed(self, variable: int) -> Array:
        joint = self._joints[variable]
        return self._arithmetic.plus.reduce(joint.reshape(len(joint), -1, joint.shape[-1]), 1)

    def _by_row(self, table: Array) -> Array:
        if not self._is_batch:
            return table[:, 0]
        return np.broadcast_to(table.T, (len(self._log_evidence), len(table)))


def _summed_out(plus: np.ufunc, table: Array, axes: tuple[int, ...]) -> Array:
    """On a large table, NumPy is several times faster with one axis at a time."""
    if table.size < _CELLS_OF_A_LARGE_TABLE:
        return plus.reduce(table, axes)
    for gone, axis in enumerate(axes):
        table = plus.reduce(table, axis - gone)
    return table
