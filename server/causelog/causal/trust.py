"""Whether every rival program would give the same answer about an intervention."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from causelog.causal.verification import Verification
from causelog.graphs import Components
from causelog.inference.scenarios import shown
from causelog.model.atoms import Atom
from causelog.model.causal_model import Edge, Node
from causelog.program.clauses import Literal
from causelog.prose import Prose, code
from causelog.source import Span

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
        self, verification: Verification, interventions: Sequence[Literal], given: Sequence[Literal]
    ) -> None:
        self._verification, self._model = verification, verification.model
        interventions = list(map(verification.model.program.without_value, interventions))
        self._of_component: dict[Node, list[Doubt]] = {}
        self._shared = [
            *self._of_surroundings([*interventions, *given]),
            *(doubt for literal in interventions for doubt in self._of_intervention(literal)),
        ]
        if block := verification.blocks.everything:
            self._shared = [Doubt(*block)]

    def about(self, query: Sequence[Literal]) -> tuple[Doubt, ...]:
        """One for each clause at fault."""
        distinct: dict[object, Doubt] = {}
        for doubt in (*self._shared, *self._of_surroundings(query)):
            distinct.setdefault(doubt.span or doubt, doubt)
        return tuple(islice(distinct.values(), _MOST_DOUBTS))

    def open_edges(self, node: Node) -> list[Edge]:
        model = self._model
        edges = [(parent, node) for parent in model.parents.get(node, ())]
        edges += [(node, child) for child in model.children.get(node, ())]
        return [edge for edge in edges if not self._verification.is_forced(edge)]

    def _of_intervention(self, literal: Literal) -> Iterator[Doubt]:
        model, atom, name = self._model, self._model.atoms.find(literal), _name(literal)
        if atom is None or atom in model.constants:
            state = "certain" if atom is not None and model.constants[atom] else "impossible"
            own = model.program.clauses_of[literal.predicate][0]
            reason = f"{name} is {state} here, so no data shows what changing it would do"
            yield Doubt(reason, self._span(own))
        elif atom in model.definitions:
            yield Doubt(f"{name} is a definition and has no mechanism", self._clause_of(atom))
        elif (node := model.node_of(atom)) in model.members:
            yield Doubt(f"{name} is only one head of a disjunction", self._clause_of(atom))
        elif not self._verification.blocks.of(node):
            first_open = {
                clause: edge
                for edge in reversed(self.open_edges(node))
                for clause in model.parents[edge[1]][edge[0]]
            }
            for clause, edge in sorted(first_open.items()):
                cause, effect = (code(model.show(end)) for end in edge)
                yield Doubt(
                    f"the data cannot show that {cause} causes {effect}", self._span(clause)
                )

    def _of_surroundings(self, literals: Iterable[Literal]) -> Iterator[Doubt]:
        """A rival may differ anywhere in a connected part of the graph, so all of it counts."""
        seen = set()
        for literal in literals:
            if pragma := self._model.program.noise.get(literal.predicate):
                yield Doubt(f"{_name(literal)} is noise, which nobody observes", pragma)
            if (atom := self._model.atoms.find(literal)) is None or atom in self._model.constants:
                continue
            component = self._components.of(self._model.node_of(atom))
            if (leader := component[0]) not in self._of_component:
                self._of_component[leader] = list(islice(self._faults(component), _MOST_DOUBTS))
            if leader not in seen:
                seen.add(leader)
                yield from self._of_component[leader]

    def _faults(self, vertices: Iterable[Node]) -> Iterator[Doubt]:
        model, verification = self._model, self._verification
        nodes = [v for v in vertices if v not in model.definitions and v not in model.noise]
        if block := next(filter(None, map(verification.blocks.of, nodes)), None):
            yield Doubt(*block)
            return
        for node in nodes:
            if not verification.is_positive(node):
                reason = (
                    f"some combination of the causes of {code(model.show(node))} may never occur"
                )
                for clauses in model.parents.get(node, {}).values():
                    yield from (Doubt(reason, self._span(clause)) for clause in clauses)
                if node not in model.parents:
                    yield Doubt(reason, self._clause_of(node))

    @cached_property
    def _components(self) -> Components:
        """Definitions and noise link nodes too."""
        model = self._model
        is_direct = model.wiring is model.parents
        return model.components if is_direct else Components(model.wiring, len(model.atoms))

    def _clause_of(self, atom: Atom) -> Span:
        return self._model.clauses_of(atom)[0].span

    def _span(self, clause: int) -> Span:
        return self._model.program.clauses[clause].span


def _name(literal: Literal) -> Prose:
    return code(shown([literal._replace(negated=False)]))
