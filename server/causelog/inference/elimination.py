"""Variable elimination, with a pass back that gives every target for the price of one."""

from collections.abc import Iterable

import numpy as np

from causelog.inference.chances import NEVER, log_sum
from causelog.inference.circuits import Problem, gate_of
from causelog.inference.factors import Factor, Factors, Table, aligned
from causelog.inference.ordering import elimination_order
from causelog.inference.simplification import Impossible
from causelog.limits import Budget

_MOST_KEPT_CELLS = 1 << 25
_MOST_CELLS = 1 << 27
"""For one target, which needs no tables kept for the way back."""
_FLOOR = -1e300
"""Stands for `NEVER` in a divisor, so that 0 / 0 is 0."""


def by_elimination(problem: Problem, budget: Budget) -> list[float] | None:
    factors = Factors(problem, budget)
    targets = [factors.variables[gate_of(wire)] for wire in problem.targets]
    most_cells = _MOST_KEPT_CELLS if targets[1:] else _MOST_CELLS
    order = elimination_order((scope for scope, _ in factors.factors), most_cells, budget)
    if order is None:
        return None
    if len(targets) == 1:
        order.sort(key=targets.__contains__)
    place = {variable: position for position, variable in enumerate(order)}
    buckets: list[list[Factor]] = [[] for _ in order]
    for scope, table in factors.factors:
        places = [place[variable] for variable in scope]
        axes = sorted(range(len(scope)), key=places.__getitem__)
        buckets[min(places)].append(Factor(tuple(sorted(places)), table.transpose(axes)))
    marginals = _way_back(_way_up(buckets, {place[t] for t in targets}, budget), budget)
    return [
        marginals[place[target]][wire >= 0]
        for target, wire in zip(targets, problem.targets, strict=True)
    ]


def _way_up(buckets: list[list[Factor]], wanted: set[int], budget: Budget) -> list[Factor]:
    """For each variable on the way back, its distribution given those that outlast it."""
    conditionals = []
    for variable, bucket in enumerate(buckets):
        scope = tuple(sorted({other for factor in bucket for other in factor.scope}))
        if len(scope) > 10 or not variable % 256:
            budget.check()
        bucket.sort(key=lambda factor: -len(factor.scope))
        table = aligned(bucket[-1].table, bucket.pop().scope, scope)
        while bucket:
            table = table + aligned(bucket[-1].table, bucket.pop().scope, scope)
        message = np.logaddexp(table[0], table[1])
        if (scale := message.max()) == NEVER:
            raise Impossible
        if scope[1:]:
            buckets[scope[1]].append(Factor(scope[1:], message - scale))
        if variable in wanted:
            wanted.update(scope[1:2])
            conditionals.append(Factor(scope, table - np.maximum(message, _FLOOR)))
    return conditionals


def _way_back(conditionals: list[Factor], budget: Budget) -> dict[int, tuple[float, float]]:
    beliefs: dict[int, Factor] = {}
    marginals = {}
    while conditionals:
        scope, table = conditionals.pop()
        if len(scope) > 10 or not len(conditionals) % 256:
            budget.check()
        if scope[1:]:
            table = table + _summed_to(beliefs[scope[1]], scope)
        beliefs[scope[0]] = Factor(scope, table)
        false, true = _summed_to(beliefs[scope[0]], scope[:1]).tolist()
        total = log_sum(false, true)
        marginals[scope[0]] = false - total, true - total
    return marginals


def _summed_to(factor: Factor, kept: Iterable[int]) -> Table:
    table, axis = factor.table, 0
    for variable in factor.scope:
        if variable in kept:
            axis += 1
        else:
            before = (slice(None),) * axis
            table = np.logaddexp(table[(*before, 0)], table[(*before, 1)])
    return table
