"""Chooses the order in which variables are eliminated."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import prod

from causelog.limits import Budget

_MOST_NEIGHBOURS = 40
_CELLS_WORTH_A_SEARCH = 2000
"""Per variable: below this, another order costs more to find than it saves."""

type Sizes = Mapping[int, int]
"""The number of states of each variable."""
type _Graph = dict[int, set[int]]
type _Score = Callable[[_Graph, Sizes, int], int]


def elimination_order(
    sizes: Sizes, scopes: Iterable[Sequence[int]], most_cells: int, budget: Budget
) -> list[int] | None:
    """The best of a few greedy orders, unless each needs too many cells in all."""
    graph: _Graph = {}
    for scope in scopes:
        for variable in scope:
            graph.setdefault(variable, set()).update(scope)
    best = None
    for score in _cells, _age, _fill:
        neighbours = {variable: others - {variable} for variable, others in graph.items()}
        if found := _greedy(neighbours, sizes, score, most_cells, budget):
            best, most_cells = found
            if most_cells <= _CELLS_WORTH_A_SEARCH * len(graph):
                break
    return best


def _cells(graph: _Graph, sizes: Sizes, variable: int) -> int:
    if len(others := graph[variable]) > _MOST_NEIGHBOURS:
        return len(others) << 200
    return prod(map(sizes.__getitem__, others))


def _age(graph: _Graph, sizes: Sizes, variable: int) -> int:
    """Causes first. This sweeps a grid or a time series, where the local rules do badly."""
    return variable


def _fill(graph: _Graph, sizes: Sizes, variable: int) -> int:
    """The edges that its elimination adds, each weighted by the sizes of its ends."""
    if len(others := graph[variable]) > _MOST_NEIGHBOURS:
        return len(others) << 200
    return sum([sizes[one] * (len(others - graph[one]) - 1) for one in others])


def _greedy(
    graph: _Graph, sizes: Sizes, score: _Score, most_cells: int, budget: Budget
) -> tuple[list[int], int] | None:
    scores = {variable: score(graph, sizes, variable) for variable in graph}
    heap = [(value, variable) for variable, value in scores.items()]
    heapify(heap)
    order: list[int] = []
    cells = 0
    while graph:
        value, variable = heappop(heap)
        if variable not in graph or scores[variable] != value:
            continue
        cells += sizes[variable] * _cells(graph, sizes, variable)
        if cells > most_cells:
            return None
        if not len(order) % 256:
            budget.check()
        order.append(variable)
        others = graph.pop(variable)
        for other in others:
            graph[other] |= others
            graph[other] -= {other, variable}
        for other in others:
            if (value := score(graph, sizes, other)) != scores[other]:
                scores[other] = value
                heappush(heap, (value, other))
    return order, cells
