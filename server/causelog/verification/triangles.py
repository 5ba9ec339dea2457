"""Three nodes that are pairwise adjacent. Each edge yields at most two, however many it is in."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from causelog.grounding.graph import NO_PARENTS, Edge, GroundGraph
from causelog.limits import Budget
from causelog.verification.cycles import Loop

Triangle: TypeAlias = tuple[Edge, Edge, Edge]


def find_triangles(
    graph: GroundGraph, loops: list[Loop], is_forced: Callable[[Edge], bool], budget: Budget
) -> Iterator[Triangle]:
    """If any triangle has an edge that is not forced, one such triangle is among them."""
    parents = graph.parents
    for count, (last, causes) in enumerate(parents.items()):
        if len(causes) < 2:
            continue
        if count % 64 == 0:
            budget.check()
        for middle in causes:
            if middle == last or middle not in parents:
                continue
            if firsts := (parents[middle].keys() & causes.keys()) - {middle, last}:
                telling = (
                    f for f in firsts if not is_forced((f, middle)) or not is_forced((f, last))
                )
                first = next(telling, min(firsts))
                yield (first, middle), (middle, last), (first, last)
    for loop in loops:
        yield from _round_trips(graph, loop, budget)


def _round_trips(graph: GroundGraph, loop: Loop, budget: Budget) -> Iterator[Triangle]:
    """Cycles of three, in which no node has both others as parents."""
    inside = set(loop.vertices)
    for last in loop.vertices if len(inside) > 2 else ():
        budget.check()
        children = inside.intersection(graph.children.get(last, ())) - {last}
        for middle in graph.parents.get(last, NO_PARENTS):
            firsts = (graph.parents.get(middle, NO_PARENTS).keys() & children) - {middle}
            if firsts and middle != last:
                first = min(firsts)
                yield (first, middle), (middle, last), (last, first)
