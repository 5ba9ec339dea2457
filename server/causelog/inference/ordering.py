"""Chooses the order in which variables are eliminated."""

from collections.abc import Callable, Iterable, Sequence
from heapq import heapify, heappop, heappush

from causelog.limits import Budget

MOST_NEIGHBOURS = 22
"""A table has two cells for each value of a variable's neighbours."""
_CELLS_WORTH_A_SEARCH = 2000
"""Per variable: below this, another order costs more to find than it saves."""

type _Graph = dict[int, set[int]]
type _Score = Callable[[_Graph, int], int]


def elimination_order(
    scopes: Iterable[Sequence[int]], most_cells: int, budget: Budget
) -> list[int] | None:
    """The best of three greedy orders, unless each needs too many cells in all."""
    graph: _Graph = {}
    for scope in scopes:
        for variable in scope:
            graph.setdefault(variable, set()).update(scope)
    best = None
    for score in _degree, _age, _fill:
        neighbours = {variable: others - {variable} for variable, others in graph.items()}
        if found := _greedy(neighbours, score, most_cells, budget):
            best, most_cells = found
            if most_cells <= _CELLS_WORTH_A_SEARCH * len(graph):
                break
    return best


def _degree(graph: _Graph, variable: int) -> int:
    return len(graph[variable])


def _age(graph: _Graph, variable: int) -> int:
    """Causes first. This sweeps a grid or a time series, where the local rules do badly."""
    return variable


def _fill(graph: _Graph, variable: int) -> int:
    others = graph[variable]
    if len(others) > MOST_NEIGHBOURS:
        return len(others) ** 2
    return sum(len(others - graph[other]) for other in others)


def _greedy(
    graph: _Graph, score: _Score, most_cells: int, budget: Budget
) -> tuple[list[int], int] | None:
    scores = {variable: score(graph, variable) for variable in graph}
    heap = [(value, variable) for variable, value in scores.items()]
    heapify(heap)
    order: list[int] = []
    cells = 0
    while graph:
        value, variable = heappop(heap)
        if variable not in graph or scores[variable] != value:
            continue
        others = graph.pop(variable)
        cells += 2 << len(others)
        if len(others) > MOST_NEIGHBOURS or cells > most_cells:
            return None
        if not len(order) % 256:
            budget.check()
        order.append(variable)
        for other in others:
            graph[other] |= others
            graph[other] -= {other, variable}
        for other in others:
            if (value := score(graph, other)) != scores[other]:
                scores[other] = value
                heappush(heap, (value, other))
    return order, cells
