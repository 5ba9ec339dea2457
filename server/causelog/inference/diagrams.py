"""Exact answers by weighing the set of worlds in which each target holds.

Unlike elimination, this copes with loops and with wide logic that has few distinct cases.
"""

from collections.abc import Callable
from math import exp
from typing import Any, NamedTuple

from causelog.inference.circuits import And, Problem, Sampler, gate_of
from causelog.inference.evaluation import CircuitEvaluation, Worlds
from causelog.inference.log_probabilities import NEVER, Chance, log_sum
from causelog.inference.simplification import Impossible
from causelog.limits import Budget

_MOST_TABULATED_COINS = 20
_MOST_TABULATED_BITS = 1 << 27
_NODES_IN_A_MEGABYTE = 1 << 14
_MOST_CAPACITY = 1 << 31
_MOST_LEVELS = 8000  # The library recurses once for each, on the native stack.


class _Diagram(NamedTuple):
    coins: dict[int, Chance]
    """By gate, in the order of the levels."""
    roots: list[Worlds]
    """The evidence, and then each target together with it."""
    ends: dict[Worlds, float]
    """The empty set and the full one, with the logarithms of their weights."""
    split: Callable[[Worlds], tuple[int, Worlds, Worlds]]
    """The level of the first coin that a set tests, and the set after heads and after tails."""


def is_small(problem: Problem) -> bool:
    """Whether its diagram can be a truth table, which spares importing any library."""
    coins = sum(1 for gate in problem.gates if type(gate) is And and gate.chance)
    return coins <= _MOST_TABULATED_COINS and len(problem.gates) << coins <= _MOST_TABULATED_BITS


def by_decision_diagrams(problem: Problem, budget: Budget) -> list[float] | None:
    """The logarithm of each target's probability, unless the diagrams would be too large."""
    if (diagram := _diagram(problem, budget)) is None:
        return None
    weights = _weights(diagram, budget.renewed())
    evidence, *targets = diagram.roots
    return [weights[target] - weights[evidence] for target in targets]


def posterior_of_coins(problem: Problem, budget: Budget) -> tuple[list[int], Sampler] | None:
    """The coins that the required wires depend on, and a way to toss them so that those hold."""
    import numpy as np

    if (diagram := _diagram(problem._replace(targets=()), budget)) is None:
        return None
    weights, chances = _weights(diagram, budget.renewed()), list(diagram.coins.values())
    numbers = {node: number for number, node in enumerate(weights)}
    rows = [(-1, 0, 0, 0.0)] * len(diagram.ends)
    for node in list(weights)[len(rows) :]:
        level, heads, tails = diagram.split(node)
        share = exp(chances[level][0] + weights[heads] - max(weights[node], -1e300))
        rows.append((level, numbers[heads], numbers[tails], share))
    levels, after_heads, after_tails, shares = map(np.array, zip(*rows, strict=True))

    def draw(count: int, generator: np.random.Generator) -> list[Any]:
        nodes, tosses = np.full(count, numbers[diagram.roots[0]]), []
        for level, (prior, _) in enumerate(chances):
            is_tested = levels[nodes] == level
            up = generator.random(count) < np.where(is_tested, shares[nodes], exp(prior))
            nodes = np.where(is_tested, np.where(up, after_heads[nodes], after_tails[nodes]), nodes)
            tosses.append(up)
        return tosses

    return list(diagram.coins), draw


def _diagram(problem: Problem, budget: Budget) -> _Diagram | None:
    return (_truth_tables if is_small(problem) else _shared_nodes)(problem, budget)


def _truth_tables(problem: Problem, budget: Budget) -> _Diagram:
    """A set is its level, and an integer with a bit for each outcome of the remaining coins."""
    coins = _coins(problem)
    worlds = 1 << len(coins)
    columns, column = dict.fromkeys(range(len(problem.gates)), 0), (1 << worlds) - 1
    for depth, number in enumerate(coins, 1):
        column ^= column >> (worlds >> depth)
        columns[number] = column

    def split(node: tuple[int, int]) -> tuple[int, Worlds, Worlds]:
        level, table = node
        half = worlds >> (level + 1)
        return level, (level + 1, table >> half), (level + 1, table & ((1 << half) - 1))

    sets = _roots(problem, CircuitEvaluation(problem.gates, -1, columns.__getitem__, budget.check))
    ends = {(len(coins), 0): NEVER, (len(coins), 1): 0.0}
    return _Diagram(coins, [(0, table & ((1 << worlds) - 1)) for table in sets], ends, split)


def _shared_nodes(problem: Problem, budget: Budget) -> _Diagram | None:
    from oxidd.bdd import BDDManager
    from oxidd.util import DDMemoryError

    coins = _coins(problem)
    if len(coins) > _MOST_LEVELS:
        return None
    capacity = min(budget.limits.inference_megabytes * _NODES_IN_A_MEGABYTE, _MOST_CAPACITY)
    manager = BDDManager(capacity, min(capacity >> 2, len(coins) ** 3 * 4 + 1024), 1)
    variables = dict(zip(coins, map(manager.var, manager.add_vars(len(coins))), strict=True))

    def check() -> None:
        """Stops short of the first garbage collection, so the count of nodes bounds the work."""
        budget.check()
        if manager.gc_count() or manager.approx_num_inner_nodes() > 0.9 * capacity:
            raise DDMemoryError

    try:
        sets = _roots(
            problem, CircuitEvaluation(problem.gates, manager.true(), variables.get, check)
        )
    except DDMemoryError:
        return None
    ends = {manager.false(): NEVER, manager.true(): 0.0}
    return _Diagram(coins, sets, ends, lambda node: (node.node_var(), *node.cofactors()))


def _coins(problem: Problem) -> dict[int, Chance]:
    """In depth-first order, which keeps related coins together and puts causes first."""
    coins: dict[int, Chance] = {}
    seen: set[int] = set()
    stack = [(gate_of(wire), False) for wire in reversed([*problem.required, *problem.targets])]
    while stack:
        number, has_inputs = stack.pop()
        gate = problem.gates[number]
        if has_inputs:
            if isinstance(gate, And) and gate.chance:
                coins[number] = gate.chance
        elif number not in seen:
            seen.add(number)
            stack += [(number, True), *((gate_of(wire), False) for wire in reversed(gate.inputs))]
    return coins


def _roots(problem: Problem, values: CircuitEvaluation) -> list[Worlds]:
    evidence = values.intersection([values[wire] for wire in problem.required])
    return [evidence, *(values[wire] & evidence for wire in problem.targets)]


def _weights(diagram: _Diagram, budget: Budget) -> dict[Worlds, float]:
    """The logarithm of the probability of each set below the roots. Raises `Impossible`."""
    chances, weights, stack = list(diagram.coins.values()), dict(diagram.ends), list(diagram.roots)
    while stack:
        if (node := stack[-1]) in weights:
            stack.pop()
            continue
        level, heads, tails = diagram.split(node)
        after_heads, after_tails = weights.get(heads), weights.get(tails)
        if after_heads is None or after_tails is None:
            stack += heads, tails
        else:
            up, down = chances[level]
            weights[node] = log_sum(up + after_heads, down + after_tails)
            if not len(weights) % 4096:
                budget.check()
    if weights[diagram.roots[0]] == NEVER:
        raise Impossible
    return weights
