"""Words what the observations hold against setting a variable, or using its mechanism."""

from collections.abc import Collection, Iterator
from functools import cached_property

from causelog.causal.objections import Objection, Objections
from causelog.explain.edge_reasons import arrow
from causelog.fitting.evidence.findings import Evidence, ModelEvidence
from causelog.model.causal_model import CausalModel, Edge, Node
from causelog.prose import Prose, code
from causelog.source import Span


def objections_from(world: ModelEvidence, model: CausalModel) -> Objections:
    """`model` is the world's own, or one that a question grounded anew."""
    objector = _Objector(world, model)
    return Objections(objector.to_setting, objector.to_using)


def unchecked(reason: Prose) -> Objections:
    objection = f"the observations confirm nothing: {reason}", None
    return Objections(lambda variable: [objection])


class _Objector:
    def __init__(self, world: ModelEvidence, asked: CausalModel) -> None:
        self._world, self._model, self._asked = world, world.model, asked

    def to_setting(self, variable: Node) -> Iterator[Objection]:
        if (node := self._own(variable)) is None:
            yield self._unobserved(variable)
            return
        for edge in self._edges_at(node):
            if (evidence := self._world.of(edge).evidence) is not Evidence.SUPPORTED:
                verb = "contradict" if evidence is Evidence.CONTRADICTED else "do not decide"
                yield self._about(edge, verb)
        yield from self._missing.get(node, ())

    def to_using(self, vertex: Node) -> Iterator[Objection]:
        if (node := self._own(vertex)) is None:
            yield self._unobserved(vertex)
            return
        world, name = self._world, code(self._model.show(node))
        for edge in self._edges_at(node) if self._has_contradiction else ():
            found = world.of(edge)
            is_reversed = found.rival and found.rival.reverses
            if found.evidence is Evidence.CONTRADICTED and (edge[1] == node or is_reversed):
                yield self._about(edge, "contradict")
        yield from self._missing.get(node, ())
        if node in self._misfits:
            yield f"the observations reject the weights of {name}", self._span(node)
        elif node in world.untested:
            yield f"the weights of {name} could not be checked", self._span(node)

    def _edges_at(self, node: Node) -> list[Edge]:
        edges = [(parent, node) for parent in self._model.parents.get(node, ())]
        return edges + [(node, child) for child in self._model.children.get(node, ())]

    def _about(self, edge: Edge, verb: str) -> Objection:
        model = self._model
        span = model.program.clauses[model.parents[edge[1]][edge[0]][0]].span
        return f"the observations {verb} {arrow(model, edge)}", span

    def _own(self, vertex: Node) -> Node | None:
        if self._asked is self._model:
            return vertex
        atoms = self._asked.atoms
        atom = self._model.atoms.numbers[atoms.predicates[vertex]].get(atoms.arguments[vertex])
        return None if atom is None or atom in self._model.constants else self._model.node_of(atom)

    def _unobserved(self, vertex: Node) -> Objection:
        return f"nothing observes {code(self._asked.show(vertex))}", None

    def _span(self, node: Node) -> Span:
        return self._model.clauses_of(node)[0].span

    @cached_property
    def _has_contradiction(self) -> bool:
        return any(kind.found.evidence is Evidence.CONTRADICTED for kind in self._world.kinds)

    @cached_property
    def _misfits(self) -> Collection[Node | None]:
        return {*self._world.poorly_fitted, *(rows.node for rows in self._world.impossible)}

    @cached_property
    def _missing(self) -> dict[Node | None, list[Objection]]:
        """The link may run either way, so it counts at both ends."""
        found: dict[Node | None, list[Objection]] = {}
        model = self._model
        for missing in self._world.missing_causes:
            effect, cause = code(model.show(missing.effect)), code(missing.cause_name)
            objection = f"{effect} depends on {cause} too", self._span(missing.effect)
            ends = [end for end in (missing.cause, missing.effect) if end is not None]
            if missing.is_pooled:
                ends = list(
                    map(model.node_of, model.atoms.of(model.atoms.predicates[n] for n in ends))
                )
            for end in ends:
                found.setdefault(end, []).append(objection)
        return found
