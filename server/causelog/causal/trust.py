"""Whether every rival program would give the same answer about an intervention."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from causelog.causal.objections import Objections
from causelog.graphs import reachable, restrict, reverse, strongly_connected
from causelog.inference.scenarios import alternatives, shown
from causelog.model.atoms import Atom
from causelog.model.causal_model import Edge, Node
from causelog.model.interventions import whole_settings
from causelog.model.shapes import State
from causelog.program.clauses import Literal
from causelog.prose import Prose, code
from causelog.source import Span

if TYPE_CHECKING:
    from causelog.causal.verification import Verification

_MOST_DOUBTS = 20


class Trust(StrEnum):
    """Whether every rival gives the same answer."""

    OBSERVATIONAL = "observational"
    VERIFIED = "verified"
    UNVERIFIED = "unverified"
    COUNTERFACTUAL = "counterfactual"


class Doubt(NamedTuple):
    """One reason why an answer is unverified."""

    reason: Prose
    span: Span | None = None
    """The first clause at fault."""


def not_random(literal: Literal) -> Doubt:
    return Doubt(f"{_name(literal)} is not random, so no run shows what changing it would do")


class Doubts:
    """What stands between the answers under some interventions and the word "verified"."""

    def __init__(
        self,
        verification: Verification,
        objections: Objections,
        interventions: Sequence[Literal],
        given: Sequence[Literal],
    ) -> None:
        self._verification, model = verification, verification.model
        self._model, self._objections, self._given = model, objections, given
        self._upstream: dict[Node, tuple[Doubt, ...]] = {}
        literals = list(map(model.program.without_value, interventions))
        named = {a: not lit.negated for lit in literals if (a := self._atom(lit)) is not None}
        self._settings = whole_settings(model, named)
        self.targets = {node: self._state(node) for node in map(model.node_of, named)}
        """Each intervened variable and its new state, unless that is none of its own."""
        self._shared = [doubt for literal in literals for doubt in self._of_intervention(literal)]
        self._shared += (
            Doubt(*own) for node in self.targets for own in objections.to_setting(node)
        )

    def about(self, query: Sequence[Literal]) -> tuple[Doubt, ...]:
        if block := self._verification.blocks.everything:
            return (Doubt(*block),)
        literals = alternatives([*query, *self._given])
        vertices = [self._model.node_of(a) for a in map(self._atom, literals) if a is not None]
        unseen = (doubt for literal in literals for doubt in self._of_unobserved(literal))
        return _distinct(chain(self._shared, unseen, self._of_ancestors(vertices)))

    def open_edges(self, node: Node) -> list[Edge]:
        model = self._model
        edges = [(parent, node) for parent in model.parents.get(node, ())]
        edges += [(node, child) for child in model.children.get(node, ())]
        return [edge for edge in edges if not self._verification.is_forced(edge)]

    def _state(self, node: Node) -> State | None:
        values = list(map(self._settings.get, self._model.atoms_of(node)))
        state = sum(bool(value) << bit for bit, value in enumerate(values))
        is_whole = None not in values and (state or not values[1:])
        return state if is_whole and state in self._model.states(node) else None

    def _of_intervention(self, literal: Literal) -> Iterator[Doubt]:
        model, atom, name = self._model, self._atom(literal), _name(literal)
        yield from self._of_unobserved(literal)
        if atom is None:
            found = model.atoms.find(literal)
            state = "certain" if found is not None and model.constants[found] else "impossible"
            own = model.program.clauses_of[literal.predicate][0]
            reason = f"{name} is {state} here, so no run shows what changing it would do"
            yield Doubt(reason, self._span(own))
            return
        node, span, verification = model.node_of(atom), self._clause_of(atom), self._verification
        if atom in model.definitions:
            yield Doubt(f"{name} is a definition and has no mechanism", span)
        elif block := verification.blocks.of(node):
            yield Doubt(*block)
        elif node in model.reduction.certain:
            yield Doubt(f"{name} follows from its causes, so no run shows it changing alone", span)
        elif self.targets[node] is None:
            variable = code(model.show(node))
            yield Doubt(f"making {name} false can leave {variable} without a value", span)
        elif verification.is_confounded(node) and node not in verification.restrictions.randomized:
            yield Doubt(f"{name} is not randomized, and there is a hidden common cause", span)

    def _of_unobserved(self, literal: Literal) -> Iterator[Doubt]:
        model, atom = self._model, self._atom(literal)
        if pragma := model.program.noise.get(literal.predicate):
            yield Doubt(f"{_name(literal)} is noise, which nobody observes", pragma)
        elif atom is not None and (node := model.node_of(atom)) in self._unobserved:
            source = self._unobserved[node]
            fault = (
                "is hidden" if source == node else f"reads the hidden {code(model.show(source))}"
            )
            yield Doubt(f"{_name(literal)} {fault}, so nobody observes it", self._clause_of(atom))

    def _of_ancestors(self, vertices: list[Node]) -> Iterator[Doubt]:
        """Those of the mechanisms that the answer uses. Queries share what is found."""
        wiring, known = self._model.wiring, self._upstream
        graph: dict[Node, Collection[Node]] = {}
        queue = list(vertices)
        for vertex in queue:
            if vertex not in graph and vertex not in known and vertex not in self.targets:
                graph[vertex] = wiring.get(vertex, ())
                queue += graph[vertex]
        for part in strongly_connected(graph):
            own = (doubt for vertex in part for doubt in self._of_mechanism(vertex))
            above = (d for vertex in part for cause in graph[vertex] for d in known.get(cause, ()))
            known.update(dict.fromkeys(part, _distinct(chain(own, above))))
        return (doubt for vertex in vertices for doubt in known.get(vertex, ()))

    def _of_mechanism(self, vertex: Node) -> Iterator[Doubt]:
        model, verification = self._model, self._verification
        if block := verification.blocks.of(vertex):
            yield Doubt(*block)
            return
        yield from (Doubt(*objection) for objection in self._objections.to_using(vertex))
        if vertex in self._behind_open_edges:
            yield from self._of_open_edges
        # The rest keep their observed distribution, so they meet no new combination of causes.
        is_exposed = vertex in self._affected and not verification.is_confounded(vertex)
        is_variable = vertex not in model.definitions and vertex not in model.hidden
        if is_exposed and is_variable and not verification.is_positive(vertex):
            reason = f"some combination of the causes of {code(model.show(vertex))} may never occur"
            yield Doubt(reason, self._clause_of(vertex))

    @cached_property
    def _of_open_edges(self) -> list[Doubt]:
        model = self._model
        edges = (edge for node in self.targets for edge in self.open_edges(node))
        return [
            Doubt(
                f"the distribution does not show that {code(model.show(cause))} causes "
                f"{code(model.show(effect))}",
                self._span(clause),
            )
            for clause, cause, effect in sorted((model.parents[v][u][0], u, v) for u, v in edges)
        ][:_MOST_DOUBTS]

    @cached_property
    def _behind_open_edges(self) -> set[Node]:
        """The variables that an open edge at an intervened one may lead to, in some rival.

        On the others, all rivals agree (Perković, 2020).
        """
        model, found = self._model, set(self.targets)
        queue = [end for node in self.targets for edge in self.open_edges(node) for end in edge]
        for node in queue:
            if node not in found:
                if self._verification.blocks.of(node):  # Its edges may not be all there are.
                    return {v for part in model.components.around(self.targets) for v in part}
                found.add(node)
                queue += model.children.get(node, ())
                queue += (cause for cause, effect in self.open_edges(node) if effect == node)
        return found

    @cached_property
    def _affected(self) -> dict[Node, Node]:
        return reachable(self._model.children, self.targets)

    @cached_property
    def _unobserved(self) -> dict[Node, Node]:
        """Hidden variables and noise, and each definition that reads one."""
        model = self._model
        sources = model.hidden | model.noise
        graph = restrict(model.wiring, model.definitions | sources) if sources else {}
        readers = reverse({v: causes for v, causes in graph.items() if v in model.definitions})
        return reachable(readers, sorted(sources))

    def _atom(self, literal: Literal) -> Atom | None:
        """Unless it cannot vary."""
        atom = self._model.atoms.find(literal)
        return None if atom in self._model.constants else atom

    def _clause_of(self, atom: Atom) -> Span:
        return self._model.clauses_of(atom)[0].span

    def _span(self, clause: int) -> Span:
        return self._model.program.clauses[clause].span


def _distinct(doubts: Iterable[Doubt]) -> tuple[Doubt, ...]:
    return tuple(islice(dict.fromkeys(doubts), _MOST_DOUBTS))


def _name(literal: Literal) -> Prose:
    return code(shown([literal._replace(negated=False)]))
