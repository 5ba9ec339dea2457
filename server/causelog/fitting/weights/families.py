"""Writes the part of a model that observations bear on as an acyclic network of narrow families.

Extra vertices, which nobody observes, stand for a coin that several variables share, for part of
a wide mechanism, and for the rounds in which a positive cycle reaches its least model.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import count
from math import prod
from typing import NamedTuple

import numpy as np

from causelog.fitting.observations import MISSING, Observations
from causelog.fitting.weights.outcomes import Outcomes
from causelog.fitting.weights.polynomials import CoinFaces
from causelog.graphs import is_cyclic, reachable, strongly_connected
from causelog.model.atoms import GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.model.instances import Instance, by_coin
from causelog.program.continuous.formulas import Quantity
from causelog.program.continuous.measures import is_measure
from causelog.prose import Prose, code, listed

_MOST_ON_A_CYCLE = 12
_MOST_SETTINGS = 64
"""Of the unknown parents of one family, unless it is written as a table."""


class Requirement(NamedTuple):
    """That a vertex has, or lacks, the state with this code."""

    vertex: Node
    state: int
    is_positive: bool


class Toss(NamedTuple):
    """A coin, which is active when its requirements hold."""

    requirements: tuple[Requirement, ...]
    faces: CoinFaces


class VertexFamily(NamedTuple):
    """A vertex and the coins that decide it."""

    vertex: Node
    width: int
    tosses: list[Toss]
    original: Node | None
    """The variable whose interventions apply to it."""

    @property
    def parents(self) -> list[Node]:
        return list({r.vertex: None for toss in self.tosses for r in toss.requirements})


class Omission(NamedTuple):
    """A part of the model whose likelihood is not computed."""

    vertex: Node
    reason: Prose
    is_continuous: bool = False


class FamilyBuilder:
    """A network of families while it is written."""

    def __init__(
        self,
        model: CausalModel,
        observations: Observations,
        outcomes: Outcomes,
        unknown_states: Callable[[Node], int],
    ) -> None:
        """`unknown_states` counts those of a vertex that was handed out, or is 1 if it is known."""
        self._model, self._outcomes, self._unknown_states = model, outcomes, unknown_states
        self._fresh = count(len(model.atoms))
        self._coins: dict[Node, list[list[Instance]]] = {}
        self._coin_vertices: dict[int, Node] = {}
        self._requirements: dict[GroundLiteral, Requirement] = {}
        self._faces: dict[tuple[int, float | None], CoinFaces] = {}
        self.omissions: list[Omission] = []
        never = _never_seen(model, observations)
        instances = model.instances.chosen(list(map(never.isdisjoint, model.instances.causes)))
        graph: dict[Node, dict[Node, None]] = {vertex: {} for vertex in observations.positions}
        for coin in by_coin(instances):
            causes = {self._requirement(cause).vertex: None for cause in coin[0].causes}
            for vertex in {self._requirement(instance.head).vertex for instance in coin}:
                self._coins.setdefault(vertex, []).append(coin)
                graph.setdefault(vertex, {}).update(causes)
        relevant = reachable(graph, observations.positions)
        self._graph = {vertex: graph.get(vertex, {}) for vertex in sorted(relevant)}

    def __iter__(self) -> Iterator[VertexFamily]:
        """Parents come first. What depends on an omitted vertex is omitted too."""
        omitted: set[Node] = set()
        for group in strongly_connected(self._graph):
            if omitted and any(not omitted.isdisjoint(self._graph[vertex]) for vertex in group):
                omitted.update(group)
            elif omission := self._omission(group):
                self.omissions.append(omission)
                omitted.update(group)
            else:
                yield from self._families(group)

    def _omission(self, group: list[Node]) -> Omission | None:
        model, first = self._model, min(group)
        predicate = model.atoms.predicates[first]
        if type(predicate) is Quantity or is_measure(predicate):
            return Omission(first, "it depends on a continuous variable", is_continuous=True)
        if not is_cyclic(group, self._graph):
            return None
        names = listed((code(model.show(vertex)) for vertex in sorted(group)), most=3)
        if len(group) > _MOST_ON_A_CYCLE:
            return Omission(first, f"the cycle of {names} has over {_MOST_ON_A_CYCLE} variables")
        for instance in (i for vertex in group for coin in self._coins[vertex] for i in coin):
            inside = [
                cause for cause in instance.causes if self._requirement(cause).vertex in group
            ]
            if inside and min(instance.head, *inside) < 0:
                return Omission(first, f"the cycle of {names} passes a negation")
        return None

    def _families(self, group: list[Node]) -> Iterator[VertexFamily]:
        inside = set(group) if is_cyclic(group, self._graph) else set()
        tosses: dict[Node, list[Toss]] = {vertex: [] for vertex in group}
        for vertex in group:
            for coin in self._coins.get(vertex, ()):
                yield from self._add_tosses(tosses[vertex], vertex, coin, inside)
        earlier: dict[Node, Node] = {}
        for rounds_left in reversed(range(len(group))):
            names = {vertex: next(self._fresh) if rounds_left else vertex for vertex in group}
            for vertex, name in names.items():
                own = list(_reading(tosses[vertex], inside, earlier)) if inside else tosses[vertex]
                width = len(self._model.atoms_of(vertex))
                yield from self._narrowed(VertexFamily(name, width, own, vertex))
            earlier = names

    def _add_tosses(
        self, tosses: list[Toss], vertex: Node, coin: list[Instance], cycle: Collection[Node]
    ) -> Iterator[VertexFamily]:
        """A coin that more than one family reads becomes a vertex of its own, which is yielded."""
        requirements = tuple(map(self._requirement, coin[0].causes))
        # The instances of a plain clause, of which there may be millions, all have the same faces.
        clause, atom, _, probability, number, _ = coin[0]
        is_plain = number is None and atom >= 0 and not cycle and vertex not in self._model.members
        key = is_plain and self._outcomes.is_uniform(self._model, clause) and (clause, probability)
        if key and (faces := self._faces.get(key)):
            tosses.append(Toss(requirements, faces))
            return
        heads = [self._requirement(instance.head) for instance in coin]
        width = len(self._model.atoms_of(vertex))
        bits = [1 << head.state - 1 + (0 if head.is_positive else width) for head in heads]
        outcomes = self._outcomes.of_coin(self._model, coin)
        is_shared = any(head.vertex != vertex for head in heads)
        if not is_shared and (len(cycle) < 2 or sum(map(bool, outcomes)) == 1):
            tosses.append(Toss(requirements, faces := _faces(bits, outcomes)))
            if key:
                self._faces[key] = faces
            return
        if (own := self._coin_vertices.get(id(coin))) is None:
            own = self._coin_vertices[id(coin)] = next(self._fresh)
            faces = _faces([1 << rank for rank in range(len(coin))], outcomes)
            # A shared coin waits for no cause, since another of its heads may lie on a cycle.
            outside = () if is_shared else tuple(r for r in requirements if r.vertex not in cycle)
            yield VertexFamily(own, len(coin), [Toss(outside, faces)], None)
        for state, (head, bit) in enumerate(zip(heads, bits, strict=True), 1):
            if head.vertex == vertex:
                needed = (r for r in requirements if is_shared or r.vertex in cycle)
                tosses.append(Toss((*needed, Requirement(own, state, True)), ((bit, ()),)))

    def _narrowed(self, family: VertexFamily) -> Iterator[VertexFamily]:
        """A wide noisy-or of unknown parents becomes a chain, each link adding a few coins."""
        width, tosses = family.width, family.tosses
        if not tosses[1:] or self._settings(family.parents) <= max(_MOST_SETTINGS, 4 * len(tosses)):
            yield family
            return
        inhibitors = [toss for toss in tosses if any(bits >> width for bits, _ in toss.faces)]
        if inhibitors and width > 1:  # Two values could then be chosen along the way.
            yield family
            return
        link: list[Toss] = []
        parents: set[Node] = set()
        for toss in (toss for toss in tosses if toss not in inhibitors):
            own = {requirement.vertex for requirement in toss.requirements}
            if self._settings(parents | own) > max(_MOST_SETTINGS // 4, self._settings(parents)):
                vertex = next(self._fresh)
                yield VertexFamily(vertex, width, link, None)
                link = [
                    Toss((Requirement(vertex, rank + 1, True),), ((1 << rank, ()),))
                    for rank in range(width)
                ]
                parents = set()
            link.append(toss)
            parents.update(vertex for vertex in own if self._unknown_states(vertex) > 1)
        yield family._replace(tosses=link + inhibitors)

    def _settings(self, vertices: Iterable[Node]) -> int:
        return prod(map(self._unknown_states, vertices))

    def _requirement(self, literal: GroundLiteral) -> Requirement:
        if (found := self._requirements.get(literal)) is None:
            vertex = self._model.node_of(atom := atom_of(literal))
            state = self._model.atoms_of(vertex).index(atom) + 1
            found = self._requirements[literal] = Requirement(vertex, state, literal >= 0)
        return found


def _never_seen(model: CausalModel, observations: Observations) -> set[GroundLiteral]:
    """Literals that are false in every row. Leaving out what needs them breaks most cycles."""
    codes = observations.codes
    is_constant = (codes == codes[:, :1]).all(axis=1) & (codes[:, 0] != MISSING)
    states = np.where(is_constant, codes[:, 0], MISSING).tolist()
    return {
        ~atom if state == states[position] else atom
        for vertex, position in observations.positions.items()
        if states[position] != MISSING
        for state, atom in enumerate(model.atoms_of(vertex), 1)
    }


def _faces(bits: list[int], outcomes: Sequence[tuple[int, ...]]) -> CoinFaces:
    return tuple([face for face in zip([*bits, 0], outcomes, strict=True) if face[1]])


def _reading(tosses: list[Toss], cycle: set[Node], earlier: dict[Node, Node]) -> Iterator[Toss]:
    """As they read the round before. Nothing on the cycle is true before the first."""
    for requirements, faces in tosses:
        if earlier or cycle.isdisjoint(r.vertex for r in requirements):
            renamed = (r._replace(vertex=earlier.get(r.vertex, r.vertex)) for r in requirements)
            yield Toss(tuple(renamed), faces)
