"""Three nodes that are pairwise adjacent. A few witnesses stand for what can be billions."""

from collections.abc import Callable, Iterator
from itertools import chain

from causelog.causal.cycles import Loop
from causelog.limits import Budget
from causelog.model.causal_model import NO_PARENTS, CausalModel, Edge

type Triangle = tuple[Edge, Edge, Edge]


def find_triangles(
    model: CausalModel, loops: list[Loop], is_forced: Callable[[Edge], bool], budget: Budget
) -> Iterator[Triangle]:
    """If any triangle has an edge that is not forced, one such triangle is among them."""
    parents = model.parents
    shown: set[tuple[int, ...]] = set()  # The clauses of edges in a triangle that is left open.
    for last, causes in parents.items():
        if len(causes) < 2:
            continue
        siblings = causes.keys()
        for middle, clauses in causes.items():
            if middle == last or (earlier := parents.get(middle)) is None or clauses in shown:
                continue
            if len(earlier) > 64:
                budget.check()
            if siblings.isdisjoint(earlier.keys()):
                continue
            if firsts := (earlier.keys() & siblings) - {middle, last}:
                options = (((f, middle), (middle, last), (f, last)) for f in sorted(firsts))
                found = next(options)
                left_open = next(
                    (t for t in chain([found], options) if not all(map(is_forced, t))), None
                )
                if left_open:
                    shown.add(clauses)
                yield left_open or found
    for loop in loops:
        yield from _round_trips(model, loop, shown, budget)


def _round_trips(
    model: CausalModel, loop: Loop, shown: set[tuple[int, ...]], budget: Budget
) -> Iterator[Triangle]:
    """Cycles of three, in which no node has both others as parents."""
    inside = set(loop.vertices)
    for last in loop.vertices if len(inside) > 2 else ():
        budget.check()
        children = inside.intersection(model.children.get(last, ())) - {last}
        for middle, clauses in model.parents.get(last, NO_PARENTS).items():
            if clauses in shown:
                continue
            firsts = (model.parents.get(middle, NO_PARENTS).keys() & children) - {middle}
            if firsts and middle != last:
                first = min(firsts)
                shown.add(clauses)
                yield (first, middle), (middle, last), (last, first)
