"""A picture of the causal graph as plain data: what to draw, and what was left out."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from causelog.analysis.picture.graph_layers import AtomLayer, Bundle, EdgeStatus, PredicateLayer
from causelog.analysis.picture.neighbourhood import MOST_EDGES, MOST_NODES, neighbourhood
from causelog.analysis.snapshot import Snapshot
from causelog.causal.cycles import LoopKind
from causelog.causal.verification import Verification
from causelog.explain.edge_reasons import (
    arrow,
    through_definitions,
    why_forced,
    why_open,
)
from causelog.limits import Budget
from causelog.model.causal_model import Edge, Node
from causelog.prose import Prose, counted
from causelog.source import Span

_MOST_DRAWN_WHOLE = 60
_MOST_MATCHES = 12
_MOST_EXAMPLES = 200
_MOST_CLAUSES = 50

type Layer = AtomLayer | PredicateLayer


class Viewpoint(NamedTuple):
    by_predicate: bool = False
    focus: str | None = None
    """The node to stay near, if the graph is too large to show."""
    example: str | None = None
    """A mega-example. The first one stands in for one that does not exist."""


class Mark(NamedTuple):
    """A fault that an edge is part of."""

    shape: str
    label: str
    tone: int
    """Each kind of mark has a number of its own, from which a view picks a colour."""


class ViewNode(NamedTuple):
    name: str
    atoms: list[str]
    """Those of a ground node, or the first one of a predicate."""
    size: int
    """How many ground nodes it stands for."""
    hidden: int
    """Its edges that lead out of the picture."""


class ViewEdge(NamedTuple):
    cause: str
    effect: str
    status: EdgeStatus
    size: int
    forced: int
    marks: list[Mark]
    clauses: list[Span]


class GraphView(NamedTuple):
    nodes: list[ViewNode]
    edges: list[ViewEdge]
    notes: list[Prose]
    """Everything that the picture leaves out."""
    is_partial: bool
    examples: list[str]
    example: str | None


class Matches(NamedTuple):
    names: list[str]
    total: int


def graph_view(snapshot: Snapshot, viewpoint: Viewpoint) -> GraphView:
    atlas = _atlas(snapshot, viewpoint.example)
    layer, budget = atlas.layer(viewpoint), Budget(snapshot.settings.limits, snapshot.watcher)
    edge_count = sum(map(len, layer.parents.values()))
    is_partial = len(layer.nodes) > _MOST_DRAWN_WHOLE or edge_count > MOST_EDGES
    shown = _part_to_show(layer, viewpoint.focus) if is_partial else layer.nodes
    edges = [(u, v) for v in shown for u in shown if u in layer.parents.get(v, ())]
    notes = list(_gaps(atlas.atoms.verification))
    if is_partial:
        kind = "predicate" if viewpoint.by_predicate else "node"
        notes.append(
            f"Showing {len(shown):,} of {counted(len(layer.nodes), kind)} and {len(edges):,} of "
            f"{counted(edge_count, 'edge')}. Search, or click a +count, to look elsewhere."
        )
    examples = [d.name for d in snapshot.program.databases[:_MOST_EXAMPLES] if d.name is not None]
    if (rest := len(snapshot.program.databases) - _MOST_EXAMPLES) > 0:
        notes.append(f"The list of mega-examples leaves out the last {rest:,}.")
    return GraphView(
        [_node(atlas, layer, node, edges) for node in shown],
        [_edge(snapshot, layer, edge, budget) for edge in edges],
        notes,
        is_partial,
        examples,
        viewpoint.example if viewpoint.example in examples else next(iter(examples), None),
    )


def search(snapshot: Snapshot, viewpoint: Viewpoint, text: str) -> Matches:
    """The nodes whose names hold the text, shortest first. Case and spaces do not count."""

    def bare(name: str) -> str:
        return name.replace(" ", "").casefold()

    wanted = bare(text)
    names = _atlas(snapshot, viewpoint.example).layer(viewpoint).named
    found = sorted((name for name in names if wanted in bare(name)), key=len)
    return Matches(found[:_MOST_MATCHES], len(found))


def edge_reasons(snapshot: Snapshot, viewpoint: Viewpoint, cause: str, effect: str) -> list[Prose]:
    """Why an arrow of the picture has its status. There is nothing to say of any other pair."""
    atlas = _atlas(snapshot, viewpoint.example)
    layer, verification = atlas.layer(viewpoint), atlas.atoms.verification
    edge = layer.named.get(cause, -1), layer.named.get(effect, -1)
    if edge[0] not in layer.parents.get(edge[1], ()):
        return []
    bundle = layer.bundle(edge, Budget(snapshot.settings.limits, snapshot.watcher))
    worst_first = [status for status in reversed(EdgeStatus) if status in bundle.examples]
    reasons = [_reason(verification, status, bundle.examples[status]) for status in worst_first]
    passage = through_definitions(verification.model, bundle.examples[bundle.status])
    return [*reasons, *filter(None, [passage])]


class _Atlas:
    def __init__(self, verification: Verification) -> None:
        self.atoms = AtomLayer(verification)

    @cached_property
    def predicates(self) -> PredicateLayer:
        return PredicateLayer(self.atoms)

    def layer(self, viewpoint: Viewpoint) -> Layer:
        return self.predicates if viewpoint.by_predicate else self.atoms


_atlases: WeakKeyDictionary[Snapshot, _Atlas] = WeakKeyDictionary()


def _atlas(snapshot: Snapshot, example: str | None) -> _Atlas:
    examination = snapshot.examination
    verification = examination.of_example(example) or examination.examined[0].verification
    if snapshot not in _atlases or _atlases[snapshot].atoms.verification is not verification:
        _atlases[snapshot] = _Atlas(verification)
    return _atlases[snapshot]


def _part_to_show(layer: Layer, focus: str | None) -> list[Node]:
    if focus and focus in layer.named:
        seeds = [layer.named[focus]]
    else:
        telling = list(islice(layer.telling_edges(), MOST_NODES // 3))
        seeds = list(chain.from_iterable(telling)) or layer.nodes[:MOST_NODES]
    return sorted(neighbourhood(layer.parents, layer.children, seeds))


def _gaps(verification: Verification) -> Iterator[Prose]:
    if block := verification.blocks.everything:
        yield f"No edge has a verdict: {block.reason}."
    elif not verification.is_whole:
        yield "Part of the program was not read or not grounded, so edges may be missing."
    if verification.grounding.unpruned.on_demand:
        yield "Some predicates have only the atoms that the file's queries and evidence need."


def _node(atlas: _Atlas, layer: Layer, node: Node, shown: list[Edge]) -> ViewNode:
    degree = len(layer.parents.get(node, ())) + len(layer.children.get(node, ()))
    hidden = degree - sum(edge.count(node) for edge in shown)
    model = atlas.atoms.verification.model
    if isinstance(layer, PredicateLayer):
        members = layer.members[node]
        linked = (
            member for member in members if member in model.parents or member in model.children
        )
        first = model.show(next(linked, members[0]))
        return ViewNode(layer.name(node), [first], len(members), hidden)
    return ViewNode(layer.name(node), list(map(model.atoms.show, model.atoms_of(node))), 1, hidden)


def _edge(snapshot: Snapshot, layer: Layer, edge: Edge, budget: Budget) -> ViewEdge:
    cause, effect = edge
    bundle = layer.bundle(edge, budget)
    clauses = layer.parents[effect][cause][:_MOST_CLAUSES]
    return ViewEdge(
        layer.name(cause),
        layer.name(effect),
        bundle.status,
        bundle.counts.total(),
        bundle.counts[EdgeStatus.FORCED],
        list(_marks(bundle)),
        list(dict.fromkeys(snapshot.program.clauses[index].span for index in clauses)),
    )


def _marks(bundle: Bundle) -> Iterator[Mark]:
    for tone, kind in enumerate(LoopKind, start=1):
        if kind in bundle.loops:
            yield Mark("loop", kind.value.removeprefix("a "), tone)
    if bundle.in_triangle:
        yield Mark("triangle", "triangle", 0)


def _reason(verification: Verification, status: EdgeStatus, edge: Edge) -> Prose:
    if status is EdgeStatus.FORCED:
        return why_forced(verification, edge)
    if status is EdgeStatus.REVERSIBLE:
        return why_open(verification, edge)
    shown = arrow(verification.model, edge)
    if block := verification.blocks.of(edge[1]):
        return f"{shown} has no verdict: {block.reason}."
    return f"{shown} is only forced if the observed causes are independent, which is not shown."
