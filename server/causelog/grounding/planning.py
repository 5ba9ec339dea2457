"""Chooses the order of a join."""

from collections.abc import Collection, Container, Iterable, Sequence

from causelog.facts.relations import Positions, Relation
from causelog.grounding.goals import Compute, JoinGoal
from causelog.program.patterns import Pattern, Var, variables_in

_ASSUMED_SIZE = 1000
"""Of a relation that is still growing."""


def known_positions(arguments: Sequence[Pattern], bound: set[Var]) -> Positions:
    return tuple(i for i, a in enumerate(arguments) if bound.issuperset(variables_in([a])))


def patterns_of(goal: JoinGoal) -> tuple[Pattern, ...]:
    return goal.inputs + goal.outputs if isinstance(goal, Compute) else goal.arguments


def plan(
    goals: Collection[JoinGoal], seed: Iterable[Pattern], growing: Container[Relation]
) -> list[JoinGoal]:
    """Greedily take the goal that multiplies the rows least. The given order must be valid."""
    if len(goals) < 2:
        return list(goals)
    bound = set(variables_in(seed))
    pending = list(goals)
    ordered = []
    while pending:
        best, least = 0, float("inf")
        for rank, goal in enumerate(pending):
            growth = _growth(goal, rank == 0, bound, growing)
            if growth < least:
                best, least = rank, growth
            if growth == 0:
                break
        ordered.append(pending.pop(best))
        bound.update(variables_in(patterns_of(ordered[-1])))
    return ordered


def _growth(goal: JoinGoal, is_next: bool, bound: set[Var], growing: Container[Relation]) -> float:
    """The rows expected for each row so far: 0 for a test, and infinity if it cannot run yet."""
    if isinstance(goal, Compute):
        is_ready = bound.issuperset(variables_in(goal.inputs))
        return 0 if is_next or (is_ready and not goal.keeps_its_place) else float("inf")
    known = known_positions(goal.arguments, bound)
    if len(known) == len(goal.arguments):
        return 0
    if goal.negated:
        return float("inf")
    if goal.relation in growing:
        size = max(len(goal.relation.rows), _ASSUMED_SIZE)
        return float(size ** (1 - len(known) / len(goal.arguments)))
    return goal.relation.rows_per_key(known)
