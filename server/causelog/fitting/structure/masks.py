"""Sets of variables as bit masks, and graphs made of them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

type Mask = int
type Dag = tuple[Mask, ...]
"""The parents of each variable."""


@lru_cache(maxsize=1 << 14)
def members(mask: Mask) -> tuple[int, ...]:
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return tuple(found)


def mask_of(variables: Iterable[int]) -> Mask:
    return union(1 << variable for variable in variables)


def union(masks: Iterable[Mask]) -> Mask:
    total = 0
    for mask in masks:
        total |= mask
    return total


def edges_of(graph: Dag) -> Iterator[tuple[int, int]]:
    return ((cause, effect) for effect, causes in enumerate(graph) for cause in members(causes))


def children_in(graph: Dag) -> list[Mask]:
    children = [0] * len(graph)
    for cause, effect in edges_of(graph):
        children[cause] |= 1 << effect
    return children


def neighbours_in(graph: Dag) -> list[Mask]:
    return [own | others for own, others in zip(graph, children_in(graph), strict=True)]


def ancestors(graph: Dag, variable: int) -> Mask:
    found, fresh = 0, graph[variable]
    while fresh:
        found |= fresh
        fresh = union(graph[ancestor] for ancestor in members(fresh)) & ~found
    return found
