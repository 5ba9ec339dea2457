"""Pools the edges of one kind: a row is the neighbourhood of an edge, and no two share an end."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from causelog.fitting.evidence.pool import Pool
from causelog.fitting.evidence.runs import symmetry_behind
from causelog.fitting.evidence.worlds import Kind, ObservedWorld, VariableRelation
from causelog.fitting.observations import MISSING, Codes, state_of
from causelog.fitting.structure.masks import mask_of
from causelog.fitting.structure.space import GraphSpace
from causelog.model.causal_model import Node
from causelog.values import Row, show

EFFECT, CAUSE, TWIN = 0, 1, 2
"""The first columns of a pool. There is a twin only where a symmetry forces the edge."""

_MOST_ATTRIBUTES, _MOST_TRAITS, _MOST_SUMMARIES = 12, 10, 8
_MOST_ROWS = 20_000
_MOST_ARITY = 2


class _Neighbourhood(NamedTuple):
    world: ObservedWorld
    individuals: Row
    """Those of the effect, and then those that only the cause has."""
    nodes: list[Node]
    """One for each of the first columns."""


class _Summary(NamedTuple):
    """How many of a column's further parents are true, among those of one kind."""

    child: int
    kind: Kind


def pool_of_kind(
    kind: Kind, worlds: Sequence[ObservedWorld], settled: Container[Kind]
) -> Pool | None:
    """Edges of the `settled` kinds keep their direction, so that theirs can force this one's."""
    found = [own for world in worlds for own in _disjoint(world, kind)][:_MOST_ROWS]
    if not found:
        return None
    has_twin = all(len(own.nodes) > TWIN for own in found)
    found = [own._replace(nodes=own.nodes[: TWIN + has_twin]) for own in found]
    return _Builder(found, has_twin, settled).pool()


def _disjoint(world: ObservedWorld, kind: Kind) -> Iterator[_Neighbourhood]:
    """Chosen by the graph alone. No two are about one individual, or two that a fact links."""
    effects = world.causes_by_kind.get(kind, {})
    rows = [world.subjects[effect][1] for effect in effects]
    variety = [len(set(values)) for values in zip(*rows, strict=True)]
    position = variety.index(max(variety)) if variety else None
    used: set[Node] = set()
    excluded: set[object] = set()
    for row, (effect, causes) in zip(rows, effects.items(), strict=True):
        subject = None if position is None else row[position]
        if effect in used or subject in excluded or not world.is_scored(effect):
            continue
        free = (cause for cause in causes if cause not in used and world.is_scored(cause))
        if (cause := next(free, None)) is not None:
            nodes = [effect, cause]
            symmetry = symmetry_behind(world.verification, (cause, effect))
            if symmetry and world.is_scored(symmetry.twin):
                nodes.append(symmetry.twin)
            if used.isdisjoint(nodes):
                used.update(nodes)
                excluded.update(world.links.get(subject, ()), [subject])
                own = world.subjects[cause][1]
                more = [value for value, place in zip(own, kind.shared, strict=True) if place < 0]
                yield _Neighbourhood(world, (*row, *more), nodes)


class _Builder:
    def __init__(self, found: list[_Neighbourhood], has_twin: bool, settled: Container[Kind]):
        self._found, self._has_twin, self._settled = found, has_twin, settled
        self._first = found[0]
        if not has_twin:  # A fork shows its direction alone, and further columns lack its symmetry.
            self._add_attributes()
        self._width = len(self._first.nodes)
        self._graph = self._shared_edges()
        self._further = [dict(self._further_parents(own)) for own in found]
        uses = Counter(summary for own in self._further for summary in own)
        self._summaries = [
            summary for summary, _ in uses.most_common(0 if has_twin else _MOST_SUMMARIES)
        ]

    def pool(self) -> Pool:
        model, nodes = self._first.world.model, self._first.nodes
        traits = {} if self._has_twin else dict(self._traits())
        columns = [self._variable(column) for column in range(self._width)]
        columns += [*map(self._summary, self._summaries), *traits.values()]
        names = [model.show(node) for node in nodes]
        names += [
            f"other {s.kind.cause.predicate.name} of {names[s.child]}" for s in self._summaries
        ]
        graph = [*self._graph, *[0] * (len(columns) - self._width)]
        for column, summary in enumerate(self._summaries, self._width):
            graph[summary.child] |= 1 << column
        left_alone = {
            column: np.concatenate(
                [world.observations.left_alone(own[column]) for world, _, own in self._found]
            )
            for column in range(self._width)
            if any(own[column] in world.observations.interventions for world, _, own in self._found)
        }
        return Pool(
            model,
            [*nodes, *[None] * (len(columns) - self._width)],
            [*names, *traits],
            np.array(columns, np.int16),
            np.concatenate([own.world.observations.counts for own in self._found]),
            left_alone,
            tuple(graph),
            self._space(len(columns)),
            is_closed=not any(self._further) and not self._has_twin and self._is_uniform(),
        )

    def _add_attributes(self) -> None:
        """The other variables that every neighbourhood has for the same individuals."""
        relations = dict.fromkeys(relation for relation, _ in self._first.world.scored)
        roles = [
            (relation, positions)
            for relation in sorted(relations, key=lambda own: (-own.arity, own))
            if relation.arity <= max(_MOST_ARITY, min(len(self._first.individuals), 3))
            for positions in product(range(len(self._first.individuals)), repeat=relation.arity)
        ]
        for relation, positions in sorted(roles, key=lambda role: max(role[1], default=0)):
            if len(self._first.nodes) < _MOST_ATTRIBUTES:
                self._add_attribute(relation, positions)

    def _add_attribute(self, relation: VariableRelation, positions: tuple[int, ...]) -> None:
        column = []
        for world, individuals, nodes in self._found:
            node = world.scored.get((relation, tuple([individuals[p] for p in positions])))
            if node is None or node in nodes:
                return
            column.append(node)
        for own, node in zip(self._found, column, strict=True):
            own.nodes.append(node)

    def _shared_edges(self) -> list[int]:
        """The edges between the columns that all neighbourhoods have."""
        graph = [(1 << self._width) - 1] * self._width
        for world, _, nodes in self._found:
            for column, node in enumerate(nodes):
                if graph[column]:
                    parents = world.model.parents.get(node, ())
                    graph[column] &= mask_of(c for c, own in enumerate(nodes) if own in parents)
        return graph

    def _further_parents(self, own: _Neighbourhood) -> Iterator[tuple[_Summary, list[Node]]]:
        for column, node in enumerate(own.nodes):
            mask = self._graph[column]
            known = {other for c, other in enumerate(own.nodes) if mask >> c & 1}
            by_kind: dict[Kind, list[Node]] = {}
            for parent in own.world.model.parents.get(node, ()):
                if parent not in known:
                    by_kind.setdefault(own.world.kind_of((parent, node)), []).append(parent)
            yield from ((_Summary(column, kind), parents) for kind, parents in by_kind.items())

    def _is_uniform(self) -> bool:
        """Whether each column has the same clauses and weights in every neighbourhood."""

        def clauses(own: _Neighbourhood) -> list[object]:
            model = own.world.model
            atoms = (atom for node in own.nodes for atom in model.atoms_of(node))
            return [[(i.clause, i.probability) for i in model.instances_of(a)] for a in atoms]

        first = clauses(self._first)
        return all(clauses(own) == first for own in self._found)

    def _variable(self, column: int) -> Codes:
        """Individuals may number their values differently, so these go by name."""
        model, first = self._first.world.model, self._first.nodes[column]
        numbers = {name: number for number, name in enumerate(_values(self._first.world, first))}
        parts = []
        for world, _, nodes in self._found:
            cells = world.observations.column(nodes[column])
            if nodes[column] in world.model.members or first in model.members:
                own = [numbers.setdefault(n, len(numbers)) for n in _values(world, nodes[column])]
                cells = np.array([*own, MISSING])[cells]
            parts.append(cells)
        return np.concatenate(parts)

    def _summary(self, summary: _Summary) -> Codes:
        """The counts are cut into three classes at most, which keeps the tables small."""
        parts = []
        for (world, _, _), further in zip(self._found, self._further, strict=True):
            positions = world.observations.positions
            lines = [
                positions[parent] for parent in further.get(summary, ()) if parent in positions
            ]
            parts.append((world.observations.codes[lines] == 1).sum(axis=0))
        counts = np.concatenate(parts)
        values = np.unique(counts)
        cuts = (
            values[:2] if len(values) <= 3 else np.quantile(counts, [1 / 3, 2 / 3], method="lower")
        )
        return np.searchsorted(
            np.unique([*cuts, values[0]] if len(set(cuts)) < 2 else cuts), counts
        )

    def _traits(self) -> Iterator[tuple[str, Codes]]:
        """Facts about the individuals, which would otherwise confound the pool unseen."""
        worlds = dict.fromkeys(own.world for own in self._found)
        slots = sorted({slot for world in worlds for slot in world.traits})
        repeats = [len(own.world.observations) for own in self._found]
        columns: dict[bytes, tuple[str, Codes]] = {}
        for place, (predicate, position) in product(range(len(self._first.individuals)), slots):
            has_it = [
                individuals[place] in world.traits.get((predicate, position), ())
                for world, individuals, _ in self._found
            ]
            if any(has_it) and not all(has_it) and len(columns) < _MOST_TRAITS:
                individual = show(self._first.individuals[place])
                arguments = (individual if n == position else "_" for n in range(predicate.arity))
                name = f"{show(predicate.name)}({','.join(arguments)})"
                cells = np.repeat(np.array(has_it, np.int8), repeats)
                columns.setdefault(bytes(own == has_it[0] for own in has_it), (name, cells))
        return iter(columns.values())

    def _space(self, size: int) -> GraphSpace:
        forbidden = [0] * size
        for cause, effect in product(range(self._width), repeat=2):
            forbidden[effect] |= self._is_forbidden(cause, effect) << cause
        for column, summary in enumerate(self._summaries, self._width):
            if summary.kind in self._settled:
                forbidden[column] |= 1 << summary.child
        symmetries = ((TWIN, CAUSE, EFFECT),) if self._has_twin else ()
        return GraphSpace(tuple(forbidden), (0,) * size, symmetries)

    def _is_forbidden(self, cause: int, effect: int) -> bool:
        world, _, nodes = self._first
        is_reversal = self._graph[cause] >> effect & 1
        if is_reversal and world.kind_of((nodes[effect], nodes[cause])) in self._settled:
            return True
        return all(
            world.restrictions.forbids_edge(nodes[cause], nodes[effect])
            for world, _, nodes in self._found
        )


def _values(world: ObservedWorld, node: Node) -> list[str]:
    codes = range(len(world.model.atoms_of(node)) + 1)
    return [world.model.show_state(node, state_of(state_code)) for state_code in codes]
