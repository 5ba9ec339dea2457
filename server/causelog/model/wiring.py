"""Edges between ground atoms, each with the clauses that give it."""

from collections.abc import Container, Mapping
from itertools import compress

from causelog.graphs import strongly_connected
from causelog.limits import Budget
from causelog.model.atoms import Atom, atom_of
from causelog.model.instances import Instances

type Node = int
"""A vertex of the graph: an atom, or the first atom of a many-valued variable."""
type Edge = tuple[Node, Node]
type Incoming = dict[Node, dict[Node, tuple[int, ...]]]
"""For each effect its causes, and for each of those the clauses that give the edge."""

NO_PARENTS: dict[Node, tuple[int, ...]] = {}


def wire(instances: Instances, leaders: Mapping[Atom, Node]) -> Incoming:
    """An edge from each cause of each instance to its head."""
    wiring: Incoming = {}
    alone, single = (-1,), NO_PARENTS
    fields = zip(instances.clauses, instances.heads, instances.causes, strict=True)
    for clause, effect, causes in compress(fields, instances.causes):
        if clause != alone[0]:
            alone = (clause,)
        if leaders or effect < 0:
            effect = leaders.get(effect := atom_of(effect), effect)
        incoming = wiring.get(effect)
        for cause in causes:
            if leaders or cause < 0:
                cause = leaders.get(cause := atom_of(cause), cause)
            if incoming is None:  # Adjacent effects with the same sole cause share its entry.
                single = single if single.get(cause) is alone else {cause: alone}
                incoming = wiring[effect] = single
            # Instances come clause by clause, so only the last entry can be a repeat.
            elif (clauses := incoming.get(cause, ())) is not alone and clause not in clauses[-1:]:
                if len(incoming) == 1:
                    incoming = wiring[effect] = incoming.copy()
                incoming[cause] = clauses + alone
    return wiring


def bypass(graph: Incoming, inner: set[Node], budget: Budget, keep: bool = False) -> Incoming:
    """The graph with its edges passed through the inner vertices, which stay as leaves if kept."""
    if not inner:
        return graph
    effects = graph if keep else {v: causes for v, causes in graph.items() if v not in inner}
    sources = _sources(graph, effects, inner, budget)
    bypassed: Incoming = {}
    for effect, direct in effects.items():
        if inner.isdisjoint(direct):
            bypassed[effect] = direct
            continue
        incoming: dict[Node, tuple[int, ...]] = {}
        for vertex, clauses in direct.items():
            for cause in sources[vertex] if vertex in inner else (vertex,):
                if (known := incoming.setdefault(cause, clauses)) != clauses:
                    incoming[cause] = tuple(sorted({*known, *clauses}))
        budget.grow(len(incoming))
        if incoming:
            bypassed[effect] = incoming
    return bypassed


def without_causes(graph: Incoming, dropped: Container[Node]) -> Incoming:
    kept = (
        (effect, {cause: clauses for cause, clauses in causes.items() if cause not in dropped})
        for effect, causes in graph.items()
    )
    return {effect: causes for effect, causes in kept if causes}


def effects_of(graph: Incoming, causes: set[Node]) -> dict[Node, list[Node]]:
    effects: dict[Node, list[Node]] = {}
    for effect, own in graph.items() if causes else ():
        for cause in own:
            if cause in causes:
                effects.setdefault(cause, []).append(effect)
    return effects


def _sources(
    graph: Incoming, effects: Incoming, inner: set[Node], budget: Budget
) -> dict[Node, dict[Node, None]]:
    """The outer vertices behind each inner one that some effect needs."""
    needed: Incoming = {}
    queue = list(effects)
    for vertex in queue:
        for used in graph.get(vertex, ()):
            if used in inner and used not in needed:
                needed[used] = graph.get(used, NO_PARENTS)
                queue.append(used)
    sources: dict[Node, dict[Node, None]] = {}
    for group in strongly_connected(needed):
        found: dict[Node, None] = {}
        for used in {vertex: None for member in group for vertex in needed[member]}:
            found |= sources.get(used, {}) if used in inner else {used: None}
        budget.grow(len(found))
        budget.check()
        sources |= dict.fromkeys(group, found)
    return sources
