"""A picture of the causal graph as plain data: what to draw, and what was left out."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from causelog.analysis.picture.graph_layers import (
    Bundle,
    EdgeStatus,
    NodeKind,
    PredicateLayer,
    VariableLayer,
)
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
from causelog.explain.evidence import describe
from causelog.fitting.evidence.findings import EdgeKind
from causelog.limits import Budget
from causelog.model.causal_model import Edge, Node
from causelog.program.clauses import is_auxiliary
from causelog.prose import Prose, counted
from causelog.source import Span
from causelog.values import show

_MOST_DRAWN_WHOLE = 60
_MOST_MATCHES = 12
_MOST_ATOMS = 100
_MOST_EXAMPLES = 200
_MOST_CLAUSES = 50
_NEIGHBOURS_PER_PAGE = 12
_ROBUST = "It is robust: whatever causes nobody measured, the one still leads to the other."
_GIVEN = {
    NodeKind.DERIVED: "This is part of a definition, which every rival shares. The edges that pass "
    "through it are judged where they enter a variable.",
    NodeKind.HIDDEN: "Nobody observed this effect. The edges that pass through it are judged where "
    "they enter an observed variable.",
    NodeKind.OBSERVED: "No observed cause acts along this arrow, so no observation can judge it.",
}

type Layer = VariableLayer | PredicateLayer


class Viewpoint(NamedTuple):
    """Which picture of a program is wanted."""

    by_predicate: bool = False
    focus: str | None = None
    """The node to stay near, if the graph is too large to show."""
    example: str | None = None
    """A mega-example. The first one stands in for one that does not exist."""
    page: int = 0
    """Which of the focus's neighbours to show, if they are many. It wraps around."""


class Mark(NamedTuple):
    """A fault that an edge is part of."""

    shape: str
    label: str
    tone: int
    """Each kind of mark has a number of its own, from which a view picks a colour."""


class ViewNode(NamedTuple):
    """A box of the picture."""

    name: str
    kind: NodeKind
    atoms: list[str]
    """Those of a variable, or the name of a predicate's first variable."""
    values: list[str]
    """One for each atom of a many-valued variable."""
    size: int
    """How many ground nodes it stands for."""
    undrawn: int
    """Its edges that lead out of the picture."""


class ViewEdge(NamedTuple):
    """An arrow of the picture, with the number of edges that it stands for."""

    cause: str
    effect: str
    status: EdgeStatus
    size: int
    forced: int
    is_robust: bool
    marks: list[Mark]
    clauses: list[Span]


class GraphView(NamedTuple):
    """One picture."""

    nodes: list[ViewNode]
    edges: list[ViewEdge]
    notes: list[Prose]
    """Everything that the picture leaves out."""
    is_partial: bool
    examples: list[str]
    example: str | None
    predicates: list[tuple[str, int]]
    """The name, as it is written, and arity of each that can vary."""
    missing: list[str]
    """Those among the chosen nodes that the program does not have."""


class Matches(NamedTuple):
    """The first results of a search, and the number of all."""

    names: list[str]
    total: int


def graph_view(snapshot: Snapshot, viewpoint: Viewpoint, chosen: Iterable[str] = ()) -> GraphView:
    atlas = _atlas(snapshot, viewpoint.example)
    layer, budget = atlas.layer(viewpoint), _budget(snapshot)
    edge_count = sum(map(len, layer.parents.values()))
    is_partial = len(layer.nodes) > _MOST_DRAWN_WHOLE or edge_count > MOST_EDGES
    shown = _part_to_show(layer, viewpoint) if is_partial else layer.nodes
    edges = [(u, v) for v in shown for u in shown if u in layer.parents.get(v, ())]
    notes = list(_gaps(atlas.variables.verification))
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
        [
            (show(p.name), p.arity)
            for p, role in snapshot.program.roles.items()
            if role.can_vary and not is_auxiliary(p)
        ],
        [name for name in chosen if name not in atlas.variables.named],
    )


def search(snapshot: Snapshot, viewpoint: Viewpoint, text: str) -> Matches:
    """The nodes whose names hold the text, shortest first. Case and spaces do not count."""
    found = _holding(text, _atlas(snapshot, viewpoint.example).layer(viewpoint).named)
    return Matches(found[:_MOST_MATCHES], len(found))


def search_atoms(snapshot: Snapshot, text: str) -> list[str]:
    """The same among the atoms of all variables and definitions."""
    layer = _atlas(snapshot, None).variables
    atoms = (atom for node in layer.nodes for atom in layer.model.atoms_of(node))
    return _holding(text, map(layer.model.atoms.show, atoms))[:_MOST_ATOMS]


def other_values(snapshot: Snapshot, text: str) -> list[str]:
    """The other atoms of the many-valued variable that has this atom, if there is one."""
    model = _atlas(snapshot, None).variables.model
    variables = (list(map(model.atoms.show, atoms)) for atoms in model.members.values())
    return [atom for own in variables if text in own for atom in own if atom != text]


def edge_reasons(snapshot: Snapshot, viewpoint: Viewpoint, cause: str, effect: str) -> list[Prose]:
    """Why an arrow of the picture has its status. There is nothing to say of any other pair."""
    atlas = _atlas(snapshot, viewpoint.example)
    layer, verification = atlas.layer(viewpoint), atlas.variables.verification
    edge = layer.named.get(cause, -1), layer.named.get(effect, -1)
    if edge[0] not in layer.parents.get(edge[1], ()):
        return []
    bundle = layer.bundle(edge, _budget(snapshot))
    if not bundle.examples:
        return [_GIVEN[layer.kind(edge[1])]]
    worst_first = [status for status in reversed(EdgeStatus) if status in bundle.examples]
    reasons = [
        reason
        for status in worst_first
        for reason in _reasons(atlas.variables, status, bundle.examples[status])
    ]
    reasons += [_ROBUST] * bundle.is_robust
    passage = through_definitions(verification.model, bundle.examples[bundle.status])
    return [*reasons, *filter(None, [passage])]


class _Atlas:
    """Both layers of one database, kept for as long as their snapshot."""

    def __init__(self, variables: VariableLayer) -> None:
        self.variables = variables

    @cached_property
    def predicates(self) -> PredicateLayer:
        return PredicateLayer(self.variables)

    def layer(self, viewpoint: Viewpoint) -> Layer:
        return self.predicates if viewpoint.by_predicate else self.variables


_atlases: WeakKeyDictionary[Snapshot, _Atlas] = WeakKeyDictionary()


def _atlas(snapshot: Snapshot, example: str | None) -> _Atlas:
    examination = snapshot.examination
    verification = examination.of_example(example) or examination.examined[0].verification
    if snapshot not in _atlases or _atlases[snapshot].variables.verification is not verification:
        _atlases[snapshot] = _Atlas(
            VariableLayer(verification, snapshot.weighing, _budget(snapshot))
        )
    return _atlases[snapshot]


def _holding(text: str, names: Iterable[str]) -> list[str]:
    def bare(name: str) -> str:
        return name.replace(" ", "").casefold()

    wanted = bare(text)
    return sorted((name for name in names if wanted in bare(name)), key=len)


def _budget(snapshot: Snapshot) -> Budget:
    return Budget(snapshot.settings.limits, snapshot.watcher)


def _part_to_show(layer: Layer, viewpoint: Viewpoint) -> list[Node]:
    if (focus := layer.named.get(viewpoint.focus or "")) is not None:
        around = [*layer.parents.get(focus, ()), *layer.children.get(focus, ())]
        starts = range(0, len(around) or 1, _NEIGHBOURS_PER_PAGE)
        start = starts[viewpoint.page % len(starts)]
        seeds = [focus, *around[start : start + _NEIGHBOURS_PER_PAGE]]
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
    undrawn = degree - sum(edge.count(node) for edge in shown)
    variables, name, kind = atlas.variables, layer.name(node), layer.kind(node)
    model = variables.model
    if isinstance(layer, PredicateLayer):
        members = layer.members[node]
        linked = (m for m in members if m in variables.parents or m in variables.children)
        first = model.show(next(linked, members[0]))
        return ViewNode(name, kind, [first], [], len(members), undrawn)
    atoms = list(map(model.atoms.show, model.atoms_of(node)))
    values = [model.show_state(node, 1 << bit) for bit in range(len(atoms)) if atoms[1:]]
    return ViewNode(name, kind, atoms, values, 1, undrawn)


def _edge(snapshot: Snapshot, layer: Layer, edge: Edge, budget: Budget) -> ViewEdge:
    cause, effect = edge
    bundle = layer.bundle(edge, budget)
    clauses = layer.parents[effect][cause][:_MOST_CLAUSES]
    return ViewEdge(
        layer.name(cause),
        layer.name(effect),
        bundle.status,
        bundle.counts.total(),
        bundle.counts[EdgeStatus.FORCED] + bundle.counts[EdgeStatus.INCONCLUSIVE],
        bundle.is_robust,
        list(_marks(bundle)),
        list(dict.fromkeys(snapshot.program.clauses[index].span for index in clauses)),
    )


def _marks(bundle: Bundle) -> Iterator[Mark]:
    for tone, kind in enumerate(LoopKind, start=1):
        if kind in bundle.loops:
            yield Mark("loop", kind.value.removeprefix("a "), tone)
    if bundle.in_triangle:
        yield Mark("triangle", "triangle", 0)


def _reasons(layer: VariableLayer, status: EdgeStatus, edge: Edge) -> Iterator[Prose]:
    """What the observations say, if there are any, and then what the program's own graph does."""
    if status is not EdgeStatus.BLOCKED:
        if world := layer.weighing.world_of(layer.model):
            yield describe(world, EdgeKind(edge, 1, world.of(edge)))
        elif obstacle := layer.weighing.obstacle:
            yield f"The observations decide nothing, because {obstacle}."
    if status is not EdgeStatus.CONTRADICTED:
        yield _structural_reason(layer.verification, status, edge)


def _structural_reason(verification: Verification, status: EdgeStatus, edge: Edge) -> Prose:
    if status in (EdgeStatus.FORCED, EdgeStatus.INCONCLUSIVE):
        return why_forced(verification, edge)
    if status is EdgeStatus.REVERSIBLE:
        return why_open(verification, edge)
    shown = arrow(verification.model, edge)
    if block := verification.blocks.of_edge(edge):
        return f"{shown} has no verdict: {block.reason}."
    return f"{shown} is only forced if the observed causes are independent, which is not shown."
