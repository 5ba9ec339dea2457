"""Finds contradictions among comparisons, by reading each as a bound on a difference."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from causelog.lifted.theory import LiftedGoal
from causelog.program.patterns import Pattern, Structure

_OPPOSITES = {"<": ">=", ">=": "<", ">": "=<", "=<": ">", "=\\=": "=:="}
_ZERO = None


class _Bound(NamedTuple):
    """`high - low` is at most `most`, or less than that if it is strict."""

    low: Hashable
    high: Hashable
    most: int
    is_strict: bool


def are_contradictory(goals: Iterable[LiftedGoal]) -> bool:
    """Whether the bounds go round in a circle that gains. Other goals are ignored."""
    bounds = [bound for goal in goals if goal.is_builtin for bound in _bounds(goal)]
    # Bellman-Ford, where each strict bound takes off an infinitesimal.
    distance = {vertex: (0, 0) for bound in bounds for vertex in bound[:2]}
    for _ in range(len(distance) + 1):
        is_settled = True
        for low, high, most, is_strict in bounds:
            whole, tiny = distance[low]
            if (shorter := (whole + most, tiny - is_strict)) < distance[high]:
                distance[high], is_settled = shorter, False
        if is_settled:
            return False
    return True


def _bounds(goal: LiftedGoal) -> Iterator[_Bound]:
    name = goal.predicate.name.removeprefix("@")
    match _OPPOSITES.get(name) if goal.negated else name, goal.arguments:
        case "<" | "=<" | ">" | ">=" as sign, (left, right):
            lesser, greater = (left, right) if "<" in sign else (right, left)
            if name == goal.predicate.name:
                yield from _at_most(lesser, greater, "=" not in sign)
            else:  # The standard order of terms is a scale of its own.
                yield _Bound((None, greater), (None, lesser), 0, "=" not in sign)
        case "is" | "=:=", (left, right):
            yield from _equal(left, right)
        case "succ", (before, after):
            yield from _equal(after, Structure("+", (before, 1)))
        case "plus", (left, right, total):
            yield from _equal(total, Structure("+", (left, right)))
        case "between", (first, last, number):
            yield from _at_most(first, number, False)
            yield from _at_most(number, last, False)


def _equal(left: Pattern, right: Pattern) -> Iterator[_Bound]:
    yield from _at_most(left, right, False)
    yield from _at_most(right, left, False)


def _at_most(lesser: Pattern, greater: Pattern, is_strict: bool) -> Iterator[_Bound]:
    weights: dict[Hashable, int] = {}
    for term, weight in (*_summands(lesser, 1), *_summands(greater, -1)):
        weights[term] = weights.get(term, 0) + weight
    offset = weights.pop(_ZERO, 0)
    unknowns = {weight: term for term, weight in weights.items() if weight}
    if unknowns.keys() <= {1, -1} and len(unknowns) == sum(map(bool, weights.values())):
        yield _Bound(unknowns.get(-1, _ZERO), unknowns.get(1, _ZERO), -offset, is_strict)


def _summands(expression: Pattern, sign: int) -> Iterator[tuple[Hashable, int]]:
    """Whatever is no sum or integer counts as an unknown of its own."""
    match expression:
        case int():
            yield _ZERO, sign * expression
        case Structure("+" | "-" as name, (left, right)) | ("+" | "-" as name, left, right):
            yield from _summands(left, sign)
            yield from _summands(right, sign if name == "+" else -sign)
        case _:
            yield expression, sign
