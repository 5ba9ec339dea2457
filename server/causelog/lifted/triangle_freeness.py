"""Proves that no legal database gives a triangle, by refuting each way to join three arrows."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

from causelog.graphs import strongly_connected
from causelog.lifted.acyclicity import Acyclicity
from causelog.lifted.lifted_graph import Arrow, LiftedGraph
from causelog.lifted.refutation import Refuter
from causelog.lifted.theory import Goals, comparison, equations
from causelog.program.patterns import structure
from causelog.program.unification import Arguments, fresh_variable
from causelog.prose import Prose, code, listed
from causelog.values import Predicate

_MOST_ROUTES = 32
_LONGEST_ROUTE = 30
_SHORTCUT = ((0, 1), (1, 2), (0, 2))
_ROUND = ((0, 1), (1, 2), (2, 0))


class TriangleFreeness:
    """An attempt to prove that there is no triangle."""

    def __init__(self, graph: LiftedGraph, refuter: Refuter, acyclicity: Acyclicity) -> None:
        self._graph, self._refuter, self._acyclicity = graph, refuter, acyclicity
        self._behind = self._nodes_behind()
        self._routes_found: dict[tuple[Predicate, Predicate], list[Arrow]] = {}
        self._refuted: dict[Predicate, None] = {}

    @property
    def proof(self) -> Prose:
        """Only meaningful once `suspects` has ended without any."""
        if not self._refuted:
            return "no three atoms have predicates that are each linked to the other two"
        among = listed(map(code, self._refuted), most=3)
        return f"no three edges among {among} fit together, given their arguments and conditions"

    def suspects(self) -> Iterator[list[Predicate]]:
        """Each three vertices among which a triangle could not be ruled out."""
        parents = {v: own for v, own in self._behind.items() if not self._graph.is_definition(v)}
        for last, causes in parents.items():
            for middle in causes:
                self._refuter.budget.check()
                for first in parents.get(middle, ()):
                    shapes = [_SHORTCUT] if first in causes else []
                    if last in parents.get(first, ()) and self._may_have_cycles:
                        shapes.append(_ROUND)
                    corners = [first, middle, last]
                    if any(self._may_form(corners, shape) for shape in shapes):
                        yield corners
                    elif shapes:
                        self._refuted |= dict.fromkeys(corners)

    @cached_property
    def _may_have_cycles(self) -> bool:
        return any(self._acyclicity.suspects())

    def _nodes_behind(self) -> dict[Predicate, dict[Predicate, None]]:
        """The parents of each vertex, with definitions bypassed and without noise."""
        graph = self._graph
        defined = {v: causes for v, causes in graph.parents.items() if graph.is_definition(v)}
        behind: dict[Predicate, dict[Predicate, None]] = {}
        nodes = [[vertex] for vertex in graph.parents if vertex not in defined]
        for group in strongly_connected(defined) + nodes:
            self._refuter.budget.check()
            found: dict[Predicate, None] = {}
            for cause in (cause for vertex in group for cause in graph.parents[vertex]):
                if graph.is_definition(cause):
                    found |= behind.get(cause, {})
                elif cause not in graph.program.noise or cause in graph.merged:
                    found[cause] = None
            behind |= dict.fromkeys(group, found)
        return behind

    def _may_form(self, corners: list[Predicate], shape: tuple[tuple[int, int], ...]) -> bool:
        atoms = list(map(self._any_atom, corners))
        distinct = tuple(
            comparison("=", *_as_terms(atoms[i], atoms[j])).opposite
            for i, j in combinations(range(3), 2)
            if corners[i] == corners[j] and corners[i] not in self._graph.merged
        )

        def extends(goals: Goals, sides: tuple[tuple[int, int], ...]) -> bool:
            if not sides:
                return True
            i, j = sides[0]
            for route in map(Arrow.renamed, self._routes(corners[i], corners[j], 0)):
                ends = equations(atoms[i] + atoms[j], route.cause + route.effect)
                joined = goals + route.condition + ends
                if not self._refuter.refutes(joined) and extends(joined, sides[1:]):
                    return True
            return False

        return self._refuter.is_exhausted or extends(distinct, shape)

    def _routes(self, source: Predicate, target: Predicate, length: int) -> list[Arrow]:
        """The arrows from a node to a vertex, through any definitions."""
        if (source, target) not in self._routes_found:
            routes = list(self._joined_routes(source, target, length))
            if len(routes) > _MOST_ROUTES and self._graph.is_definition(target):
                routes = [self._any_route(source, target)]
            self._routes_found[source, target] = routes
        return self._routes_found[source, target]

    def _joined_routes(self, source: Predicate, target: Predicate, length: int) -> Iterator[Arrow]:
        graph = self._graph
        for via in graph.parents[target]:
            if via == source:
                yield from graph.arrows(source, target)
            elif graph.is_definition(via) and source in self._behind.get(via, ()):
                is_endless = via in graph.theory.recursive or length > _LONGEST_ROUTE
                starts = (
                    [self._any_route(source, via)]
                    if is_endless
                    else self._routes(source, via, length + 1)
                )
                for last in graph.arrows(via, target):
                    for start in map(Arrow.renamed, starts):
                        goals = (
                            start.condition + last.condition + equations(start.effect, last.cause)
                        )
                        yield Arrow(source, start.cause, target, last.effect, goals)

    def _any_route(self, source: Predicate, target: Predicate) -> Arrow:
        return Arrow(source, self._any_atom(source), target, self._any_atom(target), ())

    def _any_atom(self, vertex: Predicate) -> Arguments:
        kept = self._graph.merged.get(vertex, range(vertex.arity))
        return tuple(fresh_variable() for _ in kept)


def _as_terms(first: Arguments, second: Arguments) -> Arguments:
    return first + second if len(first) == 1 else (structure("", first), structure("", second))
