"""Finds a small part of impossible evidence that is impossible by itself."""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import comb

from causelog.limits import OverBudget

_MOST_SUBSETS = 2000


def smallest_conflict(
    count: int, is_impossible: Callable[[Sequence[int]], bool]
) -> tuple[list[int], bool]:
    """Among `range(count)`, and whether no smaller one exists. The test may raise `OverBudget`."""
    conflict = list(range(count))
    try:
        conflict = _needed([], conflict, is_impossible)
        for size in range(1, len(conflict)):
            if comb(count, size) > _MOST_SUBSETS:
                return conflict, False
            if smaller := next(filter(is_impossible, combinations(range(count), size)), None):
                return list(smaller), True
    except OverBudget:
        return conflict, False
    return conflict, True


def _needed(
    kept: list[int], candidates: list[int], is_impossible: Callable[[Sequence[int]], bool]
) -> list[int]:
    """Junker's QuickXplain: the candidates that `kept` needs to be impossible, none spare."""
    if kept and is_impossible(kept):
        return []
    if len(candidates) == 1:
        return candidates
    first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
    from_second = _needed(kept + first, second, is_impossible)
    return _needed(kept + from_second, first, is_impossible) + from_second
