"""Exact answers by weighing the set of worlds in which each target holds.

Unlike elimination, this copes with loops and with wide logic that has few distinct cases.
"""

from collections.abc import Callable

from causelog.inference.circuits import And, Problem, gate_of
from causelog.inference.evaluation import Evaluation, Worlds
from causelog.inference.log_probabilities import NEVER, Chance, log_sum
from causelog.inference.simplification import Impossible
from causelog.limits import Budget

_MOST_TABULATED_COINS = 20
_MOST_TABULATED_BITS = 1 << 27
_MOST_NODES = 1 << 22
_MOST_LEVELS = 8000  # The library recurses once for each, on the native stack.

type _Split = Callable[[Worlds], tuple[Chance, Worlds, Worlds]]
"""The first coin that a set tests, and the set after heads and after tails."""


def by_truth_tables(problem: Problem, budget: Budget) -> list[float] | None:
    """For few coins. A set is an integer with a bit for each world, so nothing is imported."""
    coins = _coins(problem)
    worlds = 1 << min(len(coins), _MOST_TABULATED_COINS)
    if len(coins) > _MOST_TABULATED_COINS or worlds * len(problem.gates) > _MOST_TABULATED_BITS:
        return None
    chances = list(coins.values())
    columns, column = {}, (1 << worlds) - 1
    for depth, number in enumerate(coins, 1):
        column ^= column >> (worlds >> depth)
        columns[number] = column

    def split(node: tuple[int, int]) -> tuple[Chance, Worlds, Worlds]:
        depth, table = node
        half = worlds >> (depth + 1)
        return chances[depth], (depth + 1, table >> half), (depth + 1, table & ((1 << half) - 1))

    ends = {(len(coins), 0): NEVER, (len(coins), 1): 0.0}
    sets = _joint_sets(problem, Evaluation(problem.gates, -1, columns.__getitem__, budget))
    return _posteriors([(0, table & ((1 << worlds) - 1)) for table in sets], ends, split, budget)


def by_decision_diagrams(problem: Problem, budget: Budget) -> list[float] | None:
    from oxidd.bdd import BDDManager
    from oxidd.util import DDMemoryError

    coins = _coins(problem)
    if len(coins) > _MOST_LEVELS:
        return None
    chances = list(coins.values())
    manager = BDDManager(_MOST_NODES, _MOST_NODES >> 1, 1)
    variables = dict(zip(coins, map(manager.var, manager.add_vars(len(coins))), strict=True))

    def split(node: Worlds) -> tuple[Chance, Worlds, Worlds]:
        heads, tails = node.cofactors()
        return chances[node.node_var()], heads, tails

    try:
        values = Evaluation(problem.gates, manager.true(), variables.__getitem__, budget)
        sets = _joint_sets(problem, values)
    except DDMemoryError:
        return None
    return _posteriors(sets, {manager.false(): NEVER, manager.true(): 0.0}, split, budget)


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


def _joint_sets(problem: Problem, values: Evaluation) -> list[Worlds]:
    evidence = values.intersection([values[wire] for wire in problem.required])
    return [evidence, *(values[wire] & evidence for wire in problem.targets)]


def _posteriors(
    sets: list[Worlds], weights: dict[Worlds, float], split: _Split, budget: Budget
) -> list[float]:
    """The weight of each set relative to the first. `weights` starts with the two ends."""
    stack = list(sets)
    while stack:
        if (node := stack[-1]) in weights:
            stack.pop()
            continue
        (up, down), heads, tails = split(node)
        after_heads, after_tails = weights.get(heads), weights.get(tails)
        if after_heads is None or after_tails is None:
            stack += heads, tails
        else:
            weights[node] = log_sum(up + after_heads, down + after_tails)
            if not len(weights) % 4096:
                budget.check()
    if (total := weights[sets[0]]) == NEVER:
        raise Impossible
    return [weights[node] - total for node in sets[1:]]
