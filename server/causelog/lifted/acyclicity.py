"""Proves that no legal database gives a cycle, by ruling out ever more of the arrows."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from causelog.graphs import is_cyclic, strongly_connected
from causelog.lifted.columns import ArgumentChoice, columns, equal_positions
from causelog.lifted.lifted_graph import Arrow, LiftedGraph
from causelog.lifted.orders import StrictOrder, find_certificate, orders_of
from causelog.lifted.refutation import Refuter
from causelog.lifted.theory import Goals, equations
from causelog.program.clauses import is_auxiliary
from causelog.program.unification import fresh_variable
from causelog.prose import Prose, code, listed
from causelog.values import Predicate

_MOST_PAIRS = 5_000
_MOST_PATHS = 2_000
_MOST_KEPT_ARGUMENTS = 8


class Acyclicity:
    """An attempt to prove that there is no cycle."""

    def __init__(self, graph: LiftedGraph, refuter: Refuter) -> None:
        self._graph, self._refuter = graph, refuter
        self._reasons: dict[Prose, None] = {}

    @property
    def proof(self) -> Prose:
        """Only meaningful once `suspects` has ended without any."""
        return "; ".join(islice(self._reasons, 3)) + (
            "; and likewise for the other loops" if len(self._reasons) > 3 else ""
        ) or ("no predicate is among its own causes")

    def suspects(self) -> Iterator[list[Predicate]]:
        """Each group of vertices in which a cycle could not be ruled out."""
        graph = self._graph
        for group in strongly_connected(graph.parents):
            if is_cyclic(group, graph.parents):
                inside = set(group)
                ends = [(s, target) for target in group for s in graph.parents[target]]
                arrows = [a for end in ends if end[0] in inside for a in graph.arrows(*end)]
                if not self._rules_out(arrows):
                    yield group

    @cached_property
    def _orders(self) -> list[StrictOrder]:
        return orders_of(self._refuter)

    def _rules_out(self, arrows: list[Arrow]) -> bool:
        pending = _loops(arrows)
        while pending:
            self._refuter.budget.check()
            loop = pending.pop()
            if not any(map(self._counts, loop)):
                continue
            if certificate := find_certificate(loop, self._orders, self._position_of):
                self._reasons[certificate.sentence] = None
                pending += _loops(certificate.remaining)
                continue
            if (parts := self._chainable(loop)) != [loop]:
                pending += parts
            elif self._may_close(loop):
                return False
            names = sorted({arrow.target for arrow in loop if not is_auxiliary(arrow.target)})
            through = listed(map(code, names), most=3)
            self._reasons[f"the clauses of a loop through {through} cannot all apply"] = None
        return True

    def _counts(self, arrow: Arrow) -> bool:
        """A cycle of definitions alone is no fault, unless it passes a negation."""
        return arrow.is_negative or not self._graph.is_definition(arrow.target)

    def _position_of(self, vertex: Predicate, argument: int) -> int:
        kept = self._graph.merged.get(vertex)
        return kept[argument][vertex] if kept else argument

    def _chainable(self, loop: list[Arrow]) -> list[list[Arrow]]:
        """The loops that remain when an arrow is only followed by those that fit its effect."""
        leaving = _by_source([arrow.renamed() for arrow in loop])
        if sum(len(leaving[arrow.target]) for arrow in loop) > _MOST_PAIRS:
            return [loop]
        following = {
            number: [
                other
                for other, then in leaving[first.target].items()
                if not self._refuter.refutes(
                    first.condition + then.condition + equations(first.effect, then.cause)
                )
            ]
            for number, first in enumerate(loop)
        }
        parts = (part for part in strongly_connected(following) if is_cyclic(part, following))
        return [[loop[number] for number in sorted(part)] for part in parts]

    def _may_close(self, loop: list[Arrow]) -> bool:
        """Whether the conditions of some simple round of arrows can hold together.

        A ground cycle may go round several times, so the arrows share only the arguments that every
        arrow of the loop keeps.
        """
        links = ((a.source, a.target, equal_positions(a.cause, a.effect)) for a in loop)
        kept: list[ArgumentChoice] = list(islice(columns(links), _MOST_KEPT_ARGUMENTS))
        shared = [fresh_variable() for _ in kept]

        def condition(arrow: Arrow) -> Goals:
            arrow = arrow.renamed()
            own = (arrow.cause[column[arrow.source]] for column in kept)
            return arrow.condition + equations(own, shared)

        leaving = _by_source(loop)
        paths = [([a.source, a.target], condition(a)) for a in loop if self._counts(a)]
        for _ in range(_MOST_PATHS):
            if not paths:
                return False
            path, goals = paths.pop()
            if not self._refuter.refutes(goals):
                if path[-1] == path[0]:
                    return True
                onward = (a for a in leaving[path[-1]].values() if a.target not in path[1:])
                paths += [([*path, a.target], goals + condition(a)) for a in onward]
        return True


def _by_source(arrows: list[Arrow]) -> dict[Predicate, dict[int, Arrow]]:
    leaving: dict[Predicate, dict[int, Arrow]] = {}
    for number, arrow in enumerate(arrows):
        leaving.setdefault(arrow.source, {})[number] = arrow
    return leaving


def _loops(arrows: list[Arrow]) -> list[list[Arrow]]:
    """The arrows inside each strongly connected set of vertices."""
    targets = {v: [a.target for a in own.values()] for v, own in _by_source(arrows).items()}
    group_of = {v: n for n, group in enumerate(strongly_connected(targets)) for v in group}
    loops: dict[int, list[Arrow]] = {}
    for arrow in arrows:
        if group_of[arrow.source] == group_of.get(arrow.target):
            loops.setdefault(group_of[arrow.source], []).append(arrow)
    return list(loops.values())
