"""The causal graph of one database at two levels of detail: its variables, and their predicates."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from causelog.analysis.evidence import Weighing
from causelog.causal.cycles import LoopKind
from causelog.causal.verification import Verification
from causelog.fitting.evidence.findings import Evidence
from causelog.graphs import reverse
from causelog.limits import Budget
from causelog.model.causal_model import CausalModel
from causelog.model.wiring import Edge, Incoming, Node, bypass, without_causes
from causelog.program.clauses import is_auxiliary


class EdgeStatus(StrEnum):
    """What is known about an arrow's direction, from the best to the worst."""

    GIVEN = "given"
    """Whether it stands for no edge between observed variables, and so has no verdict."""
    FORCED = "forced"
    INCONCLUSIVE = "inconclusive"
    """Whether it is forced, but there are observations and they do not support it."""
    REVERSIBLE = "reversible"
    CONTRADICTED = "contradicted"
    BLOCKED = "blocked"


class NodeKind(StrEnum):
    """How a node is drawn."""

    OBSERVED = "observed"
    HIDDEN = "hidden"
    DERIVED = "derived"


class Bundle(NamedTuple):
    """The edges of the causal graph that one arrow stands for."""

    counts: Counter[EdgeStatus]
    examples: dict[EdgeStatus, Edge]
    loops: set[LoopKind]
    in_triangle: bool
    is_robust: bool
    """Whether all are forced even if any variable may be hidden."""

    @property
    def status(self) -> EdgeStatus:
        return max(self.counts, key=list(EdgeStatus).index, default=EdgeStatus.GIVEN)


class VariableLayer:
    """The program as it is written: definitions and hidden variables are nodes too.

    The causal graph passes through those. An arrow into a variable stands for the edges that
    enter by it.
    """

    def __init__(self, verification: Verification, weighing: Weighing, budget: Budget) -> None:
        self.weighing = weighing
        self.verification, self.model = verification, verification.model
        model = self.model
        unnamed = {atom for atom in model.definitions if is_auxiliary(model.atoms.predicates[atom])}
        self._derived = model.definitions - unnamed - model.constants.keys()
        self._passed = self._derived | model.hidden | model.passed_through
        self.nodes = sorted({*model.nodes, *self._passed}) if self._passed else model.nodes
        self.parents = self._arrows(unnamed, budget) if self._passed else model.parents
        self.children = reverse(self.parents) if self._passed else model.children
        self.name = model.show
        self._loops = {vertex: loop for loop in verification.loops for vertex in loop.vertices}
        self._neighbours: dict[Node, set[Node]] = {}

    @cached_property
    def named(self) -> dict[str, Node]:
        return {self.name(node): node for node in self.nodes}

    def kind(self, node: Node) -> NodeKind:
        if node in self._derived:
            return NodeKind.DERIVED
        return NodeKind.HIDDEN if node in self.model.hidden else NodeKind.OBSERVED

    def bundle(self, arrow: Edge, budget: Budget) -> Bundle:
        return self.bundle_of([arrow], budget)

    def bundle_of(self, arrows: list[Edge], budget: Budget) -> Bundle:
        counts: Counter[EdgeStatus] = Counter()
        examples: dict[EdgeStatus, Edge] = {}
        in_triangle, is_robust = False, True
        edges = (edge for arrow in arrows for edge in self._edges_by(arrow, budget))
        for edge in budget.checked(dict.fromkeys(edges)):
            counts[status := self._status(edge)] += 1
            examples.setdefault(status, edge)
            is_robust = (
                is_robust
                and status is EdgeStatus.FORCED
                and bool(self.verification.is_robust(edge))
            )
            if self.verification.triangles and not in_triangle and edge[0] != edge[1]:
                in_triangle = not self._around(edge[0]).isdisjoint(self._around(edge[1]))
        loops = {
            loop.kind
            for u, v in arrows
            if (loop := self._loops.get(u)) and loop is self._loops.get(v)
        }
        return Bundle(counts, examples, loops, in_triangle, is_robust and bool(counts))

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

    def _arrows(self, unnamed: set[Node], budget: Budget) -> Incoming:
        """The wiring without private coins and idle causes."""
        model = self.model
        coins = model.noise - model.hidden
        wiring = bypass(without_causes(model.wiring, coins), unnamed | coins, budget)

        def matters(cause: Node, effect: Node) -> bool:
            is_aside = cause in self._passed or self.kind(effect) is not NodeKind.OBSERVED
            return is_aside or cause in model.parents.get(effect, ())

        kept = {
            effect: {
                cause: given_by for cause, given_by in causes.items() if matters(cause, effect)
            }
            for effect, causes in wiring.items()
        }
        return without_causes(kept, ())

    def _edges_by(self, arrow: Edge, budget: Budget) -> Iterable[Edge]:
        start, effect = arrow
        if not (causes := self.model.parents.get(effect)):
            return ()
        behind, seen = [start], {start}
        for node in behind:
            if node in self._passed:
                budget.check()
                behind += (fresh := [u for u in self.parents.get(node, ()) if u not in seen])
                seen.update(fresh)
        return [(cause, effect) for cause in behind if cause in causes]

    def _status(self, edge: Edge) -> EdgeStatus:
        verification, evidence = self.verification, self.weighing.evidence(self.model, edge)
        if evidence is Evidence.CONTRADICTED and not verification.blocks.of_edge(edge):
            return EdgeStatus.CONTRADICTED
        if verification.is_forced(edge):
            is_open = evidence is Evidence.INCONCLUSIVE
            return EdgeStatus.INCONCLUSIVE if is_open else EdgeStatus.FORCED
        is_assumed = verification.if_independent and verification.if_independent.is_forced(edge)
        is_blocked = is_assumed or verification.blocks.of_edge(edge)
        return EdgeStatus.BLOCKED if is_blocked else EdgeStatus.REVERSIBLE

    def _around(self, node: Node) -> set[Node]:
        if node not in self._neighbours:
            adjacent = {*self.model.parents.get(node, ()), *self.model.children.get(node, ())}
            self._neighbours[node] = adjacent - {node}
        return self._neighbours[node]


class PredicateLayer:
    """A node stands for the variables of one predicate, or of one disjunction's heads."""

    def __init__(self, variables: VariableLayer) -> None:
        self._variables = variables
        groups: dict[str, list[Node]] = {}
        for node in variables.nodes:
            groups.setdefault(_predicates_of(variables.model, node), []).append(node)
        self.members = list(groups.values())
        self.nodes = list(range(len(groups)))
        self._names = list(groups)
        self.named = dict(zip(self._names, self.nodes, strict=True))
        group = {node: number for number, nodes in enumerate(self.members) for node in nodes}
        self._arrows: dict[Edge, list[Edge]] = {}
        for effect, causes in variables.parents.items():
            for cause in causes:
                self._arrows.setdefault((group[cause], group[effect]), []).append((cause, effect))
        self.parents: Incoming = {}
        for (cause, effect), arrows in self._arrows.items():
            given_by = {variables.parents[v][u] for u, v in arrows}
            self.parents.setdefault(effect, {})[cause] = tuple(sorted(set().union(*given_by)))
        self.children = reverse(self.parents)

    def name(self, node: Node) -> str:
        return self._names[node]

    def kind(self, node: Node) -> NodeKind:
        kinds = set(map(self._variables.kind, self.members[node]))
        return kinds.pop() if len(kinds) == 1 else NodeKind.OBSERVED

    def bundle(self, arrow: Edge, budget: Budget) -> Bundle:
        return self._variables.bundle_of(self._arrows[arrow], budget)

    def telling_edges(self) -> Iterator[Edge]:
        return _first_of_each_clause(self.parents)


def _predicates_of(model: CausalModel, node: Node) -> str:
    predicates = {model.atoms.predicates[atom] for atom in model.atoms_of(node)}
    return ";".join(map(str, sorted(predicates)))


def _first_of_each_clause(parents: Incoming) -> Iterator[Edge]:
    seen: set[tuple[int, ...]] = set()
    for effect, causes in parents.items():
        for cause, clauses in causes.items():
            if clauses not in seen:
                seen.add(clauses)
                yield cause, effect
