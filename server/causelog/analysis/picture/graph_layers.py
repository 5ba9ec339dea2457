"""The causal graph of one database at two levels of detail: its atoms, and their predicates."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from causelog.causal.cycles import LoopKind
from causelog.causal.verification import Verification
from causelog.graphs import reverse
from causelog.limits import Budget
from causelog.model.causal_model import Edge, Incoming, Node


class EdgeStatus(StrEnum):
    """From the best to the worst."""

    FORCED = "forced"
    REVERSIBLE = "reversible"
    BLOCKED = "blocked"


class Bundle(NamedTuple):
    """The ground edges that one arrow stands for."""

    counts: Counter[EdgeStatus]
    examples: dict[EdgeStatus, Edge]
    loops: set[LoopKind]
    in_triangle: bool

    @property
    def status(self) -> EdgeStatus:
        return max(self.counts, key=list(EdgeStatus).index)


class AtomLayer:
    def __init__(self, verification: Verification) -> None:
        self.verification, model = verification, verification.model
        self.nodes, self.parents, self.children = model.nodes, model.parents, model.children
        self.name = model.show
        self._loops = {vertex: loop for loop in verification.loops for vertex in loop.vertices}
        self._neighbours: dict[Node, set[Node]] = {}

    @cached_property
    def named(self) -> dict[str, Node]:
        return {self.name(node): node for node in self.nodes}

    def bundle(self, edge: Edge, budget: Budget) -> Bundle:
        return self.bundle_of([edge], budget)

    def bundle_of(self, edges: list[Edge], budget: Budget) -> Bundle:
        counts: Counter[EdgeStatus] = Counter()
        examples: dict[EdgeStatus, Edge] = {}
        loops, in_triangle = set(), False
        for number, edge in enumerate(edges):
            if number % 1024 == 0:
                budget.check()
            counts[status := self._status(edge)] += 1
            examples.setdefault(status, edge)
            if (loop := self._loops.get(edge[0])) and loop is self._loops.get(edge[1]):
                loops.add(loop.kind)
            if self.verification.triangles and not in_triangle and edge[0] != edge[1]:
                in_triangle = not self._around(edge[0]).isdisjoint(self._around(edge[1]))
        return Bundle(counts, examples, loops, in_triangle)

    def telling_edges(self) -> Iterator[Edge]:
        """Where a look at a large graph starts: its faults, and an edge of each clause."""
        for loop in self.verification.loops[:1]:
            inside = set(loop.vertices)
            edges = ((u, v) for v in loop.vertices for u in self.parents.get(v, ()) if u in inside)
            yield from filter(None, [next(edges, None)])
        for triangle in (self.verification.triangles or [])[:1]:
            yield from triangle
        if orientation := self.verification.orientation:
            yield from filter(None, [next(iter(orientation.open_edges()), None)])
        yield from _first_of_each_clause(self.parents)

    def _status(self, edge: Edge) -> EdgeStatus:
        verification = self.verification
        if verification.is_forced(edge):
            return EdgeStatus.FORCED
        is_assumed = verification.if_independent and verification.if_independent.is_forced(edge)
        is_blocked = is_assumed or verification.blocks.of(edge[1])
        return EdgeStatus.BLOCKED if is_blocked else EdgeStatus.REVERSIBLE

    def _around(self, node: Node) -> set[Node]:
        if node not in self._neighbours:
            adjacent = {*self.parents.get(node, ()), *self.children.get(node, ())}
            self._neighbours[node] = adjacent - {node}
        return self._neighbours[node]


class PredicateLayer:
    """A node stands for the atoms of one predicate, or for those of one disjunction's heads."""

    def __init__(self, atoms: AtomLayer) -> None:
        self._atoms, model = atoms, atoms.verification.model
        predicates = model.atoms.predicates
        kinds: dict[tuple[object, ...], list[Node]] = {}
        for node in atoms.nodes:
            heads = {predicates[atom] for atom in model.atoms_of(node)}
            kinds.setdefault(tuple(sorted(heads)), []).append(node)
        self.members = list(kinds.values())
        self.nodes = list(range(len(kinds)))
        self._names = [";".join(map(str, heads)) for heads in kinds]
        self.named = dict(zip(self._names, self.nodes, strict=True))
        group = {node: number for number, nodes in enumerate(self.members) for node in nodes}
        self._edges: dict[Edge, list[Edge]] = {}
        for edge in model.edges():
            self._edges.setdefault((group[edge[0]], group[edge[1]]), []).append(edge)
        self.parents: Incoming = {}
        for (cause, effect), edges in self._edges.items():
            given_by = {model.parents[v][u] for u, v in edges}
            self.parents.setdefault(effect, {})[cause] = tuple(sorted(set().union(*given_by)))
        self.children = reverse(self.parents)

    def name(self, node: Node) -> str:
        return self._names[node]

    def bundle(self, edge: Edge, budget: Budget) -> Bundle:
        return self._atoms.bundle_of(self._edges[edge], budget)

    def telling_edges(self) -> Iterator[Edge]:
        return _first_of_each_clause(self.parents)


def _first_of_each_clause(parents: Incoming) -> Iterator[Edge]:
    seen: set[tuple[int, ...]] = set()
    for effect, causes in parents.items():
        for cause, clauses in causes.items():
            if clauses not in seen:
                seen.add(clauses)
                yield cause, effect
