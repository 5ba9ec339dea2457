"""The edges and directed paths that the user's knowledge forbids between ground variables."""

from collections.abc import Container, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from causelog.causal.knowledge.pragmas import Clock, Knowledge, Order, read_knowledge
from causelog.graphs import Adjacency, reverse
from causelog.model.atoms import Atom
from causelog.model.causal_model import CausalModel, Edge, Node
from causelog.program.patterns import Var, match_all
from causelog.source import Span
from causelog.values import Predicate, Value, is_number


class Ranking(NamedTuple):
    """One `order` or `time`: no directed path leads from a greater rank to a smaller."""

    ranks: Mapping[Node, float]
    span: Span

    def is_before(self, first: Node, second: Node) -> bool:
        ranks = self.ranks
        return first in ranks and second in ranks and ranks[first] < ranks[second]

    def backward_paths(self, children: Adjacency[Node]) -> Iterator[list[Node]]:
        """Paths that break it. They share no edge, and touch each component that has one."""
        came_from: dict[Node, Node] = {}
        for start in sorted(self.ranks, key=self.ranks.__getitem__, reverse=True):
            if start in came_from:
                continue
            came_from[start] = start
            queue, end = [start], None
            for node in queue:
                for child in children.get(node, ()):
                    if child not in came_from:
                        came_from[child] = node
                        queue.append(child)
                        if end is None and self.is_before(child, start):
                            end = child
            if end is not None:
                path = [end]
                while not self.is_before(end, path[-1]):
                    path.append(came_from[path[-1]])
                yield path[::-1]


@dataclass(frozen=True)
class Restrictions:
    """What no rival has. Each answer is the span of the pragma that says so, or `None`."""

    rankings: tuple[Ranking, ...] = ()
    randomized: Mapping[Node, Span] = field(default_factory=dict)
    same_direction: Span | None = None
    predicates: Mapping[Node, Predicate] = field(default_factory=dict)
    """With `same-direction`, that of each variable whose values all have the same one."""

    def __bool__(self) -> bool:
        return bool(self.rankings or self.randomized or self.same_direction)

    @property
    def are_local(self) -> bool:
        """Whether they only forbid single edges. Then an edge that stays open has a rival."""
        return not (self.rankings or self.same_direction)

    @property
    def pragmas(self) -> list[Span]:
        """Their spans, in the order of the text."""
        spans = {*(r.span for r in self.rankings), *self.randomized.values(), self.same_direction}
        return sorted(filter(None, spans))

    def only(self, pragmas: Container[Span]) -> Restrictions:
        has_same_direction = self.same_direction in pragmas
        return Restrictions(
            tuple(ranking for ranking in self.rankings if ranking.span in pragmas),
            {node: span for node, span in self.randomized.items() if span in pragmas},
            self.same_direction if has_same_direction else None,
            self.predicates if has_same_direction else {},
        )

    def forbids_path(self, source: Node, target: Node) -> Span | None:
        return next((r.span for r in self.rankings if r.is_before(target, source)), None)

    def forbids_edge(self, cause: Node, effect: Node) -> Span | None:
        return self.randomized.get(effect) or self.forbids_path(cause, effect)

    def allows(self, parents: Adjacency[Node]) -> bool:
        children = reverse(parents) if self.rankings else {}
        return not (
            any(parents.get(node) for node in self.randomized)
            or any(any(ranking.backward_paths(children)) for ranking in self.rankings)
            or any(self.opposed_edges(parents))
        )

    def parallel_edges(self, parents: Adjacency[Node]) -> dict[tuple[Predicate, ...], list[Edge]]:
        """The edges that `same-direction` ties together, by their two predicates."""
        groups: dict[tuple[Predicate, ...], list[Edge]] = {}
        predicates = self.predicates
        for effect, causes in parents.items() if predicates else ():
            if head := predicates.get(effect):
                for cause in causes:
                    if (own := predicates.get(cause, head)) != head:
                        groups.setdefault((own, head), []).append((cause, effect))
        return groups

    def opposed_edges(self, parents: Adjacency[Node]) -> Iterator[tuple[list[Edge], list[Edge]]]:
        """For each two predicates that break `same-direction`, the edges each way."""
        groups = self.parallel_edges(parents)
        while groups:
            predicates, edges = groups.popitem()
            if opposite := groups.get(predicates[::-1]):
                yield opposite, edges


def restrictions_of(model: CausalModel, knowledge: Knowledge | None = None) -> Restrictions:
    knowledge = knowledge or read_knowledge(model.program)
    rankings = [
        *(Ranking(_shared(model, _places(model, o)), o.span) for o in knowledge.orders),
        *(Ranking(_shared(model, _times(model, c)), c.span) for c in knowledge.clocks),
    ]
    atoms, spans = model.atoms, knowledge.randomized
    randomized = _shared(model, ((atom, True) for atom in sorted(atoms.of(spans))))
    return Restrictions(
        tuple(rankings),
        {node: spans[atoms.predicates[node]] for node in randomized},
        knowledge.same_direction,
        _shared(model, enumerate(atoms.predicates)) if knowledge.same_direction else {},
    )


def _places(model: CausalModel, order: Order) -> Iterator[tuple[Atom, float]]:
    for place, group in enumerate(order.groups):
        for predicate in group:
            yield from ((atom, place) for atom in model.atoms.ranges.get(predicate, ()))


def _times(model: CausalModel, clock: Clock) -> Iterator[tuple[Atom, float]]:
    for literal in clock.atoms:
        for atom in model.atoms.ranges.get(literal.predicate, ()):
            bindings: dict[Var, Value] = {}
            fits = match_all(literal.arguments, model.atoms.arguments[atom], bindings)
            if fits and is_number(time := bindings[clock.time]):
                yield atom, time + 0  # A plain number, so that 1 and 1.0 are the same time.


def _shared[Said: Hashable](
    model: CausalModel, statements: Iterable[tuple[Atom, Said]]
) -> dict[Node, Said]:
    """What a pragma says of each variable, where it says just one thing of all its values."""
    said: dict[Atom, Said] = {}
    ambiguous = {atom for atom, value in statements if said.setdefault(atom, value) != value}
    return {
        atom: value
        for atom, value in said.items()
        if model.node_of(atom) == atom
        and all(own not in ambiguous and said.get(own) == value for own in model.atoms_of(atom))
    }
