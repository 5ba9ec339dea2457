"""Whether every rival program would give the same answer about an intervention."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from causelog.graphs import Components
from causelog.grounding.atoms import Atom
from causelog.grounding.graph import Edge, Node
from causelog.inference.scenarios import shown
from causelog.program.clauses import Literal
from causelog.prose import Prose, code
from causelog.source import Span
from causelog.verification.findings import Findings

_MOST_DOUBTS = 20


class Trust(StrEnum):
    OBSERVATIONAL = "observational"
    VERIFIED = "verified"
    UNVERIFIED = "unverified"
    COUNTERFACTUAL = "counterfactual"


class Doubt(NamedTuple):
    reason: Prose
    span: Span | None = None
    """The clause at fault."""


def not_random(literal: Literal) -> Doubt:
    return Doubt(f"{_name(literal)} is not random, so no data shows what changing it would do")


class Doubts:
    """What stands between the answers of one experiment and the word "verified"."""

    def __init__(
        self, findings: Findings, interventions: Sequence[Literal], given: Sequence[Literal]
    ) -> None:
        self._findings, self._graph = findings, findings.graph
        interventions = list(map(findings.graph.program.without_value, interventions))
        self._of_component: dict[Node, list[Doubt]] = {}
        self._shared = [
            *self._of_surroundings([*interventions, *given]),
            *(doubt for literal in interventions for doubt in self._of_intervention(literal)),
        ]
        if block := findings.blocks.everything:
            self._shared = [Doubt(*block)]

    def about(self, query: Sequence[Literal]) -> tuple[Doubt, ...]:
        """One for each clause at fault."""
        distinct: dict[object, Doubt] = {}
        for doubt in (*self._shared, *self._of_surroundings(query)):
            distinct.setdefault(doubt.span or doubt, doubt)
        return tuple(islice(distinct.values(), _MOST_DOUBTS))

    def open_edges(self, node: Node) -> list[Edge]:
        graph = self._graph
        edges = [(parent, node) for parent in graph.parents.get(node, ())]
        edges += [(node, child) for child in graph.children.get(node, ())]
        return [edge for edge in edges if not self._findings.is_forced(edge)]

    def _of_intervention(self, literal: Literal) -> Iterator[Doubt]:
        graph, atom, name = self._graph, self._graph.atoms.find(literal), _name(literal)
        if atom is None or atom in graph.constants:
            state = "certain" if atom is not None and graph.constants[atom] else "impossible"
            own = graph.program.clauses_of[literal.predicate][0]
            reason = f"{name} is {state} here, so no data shows what changing it would do"
            yield Doubt(reason, self._span(own))
        elif atom in graph.definitions:
            yield Doubt(f"{name} is a definition and has no mechanism", self._clause_of(atom))
        elif (node := graph.node_of(atom)) in graph.members:
            yield Doubt(f"{name} is only one head of a disjunction", self._clause_of(atom))
        elif not self._findings.blocks.of(node):
            first_open = {
                clause: edge
                for edge in reversed(self.open_edges(node))
                for clause in graph.parents[edge[1]][edge[0]]
            }
            for clause, edge in sorted(first_open.items()):
                cause, effect = (code(graph.show(end)) for end in edge)
                yield Doubt(
                    f"the data cannot show that {cause} causes {effect}", self._span(clause)
                )

    def _of_surroundings(self, literals: Iterable[Literal]) -> Iterator[Doubt]:
        """A rival may differ anywhere in a connected part of the graph, so all of it counts."""
        seen = set()
        for literal in literals:
            if pragma := self._graph.program.noise.get(literal.predicate):
                yield Doubt(f"{_name(literal)} is noise, which nobody observes", pragma)
            if (atom := self._graph.atoms.find(literal)) is None or atom in self._graph.constants:
                continue
            component = self._components.of(self._graph.node_of(atom))
            if (leader := component[0]) not in self._of_component:
                self._of_component[leader] = list(islice(self._faults(component), _MOST_DOUBTS))
            if leader not in seen:
                seen.add(leader)
                yield from self._of_component[leader]

    def _faults(self, vertices: Iterable[Node]) -> Iterator[Doubt]:
        graph, findings = self._graph, self._findings
        nodes = [v for v in vertices if v not in graph.definitions and v not in graph.noise]
        if block := next(filter(None, map(findings.blocks.of, nodes)), None):
            yield Doubt(*block)
            return
        for node in nodes:
            if not findings.is_positive(node):
                reason = (
                    f"some combination of the causes of {code(graph.show(node))} may never occur"
                )
                for clauses in graph.parents.get(node, {}).values():
                    yield from (Doubt(reason, self._span(clause)) for clause in clauses)
                if node not in graph.parents:
                    yield Doubt(reason, self._clause_of(node))

    @cached_property
    def _components(self) -> Components:
        """Definitions and noise link nodes too."""
        graph = self._graph
        is_direct = graph.wiring is graph.parents
        return graph.components if is_direct else Components(graph.wiring, len(graph.atoms))

    def _clause_of(self, atom: Atom) -> Span:
        return self._graph.clauses_of(atom)[0].span

    def _span(self, clause: int) -> Span:
        return self._graph.program.clauses[clause].span


def _name(literal: Literal) -> Prose:
    return code(shown([literal._replace(negated=False)]))
