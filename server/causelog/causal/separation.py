"""Questions that the graph answers alone: what is independent, and what to adjust for."""

from collections.abc import Collection, Iterable, Mapping

from causelog.graphs import is_cyclic, reachable, reverse, strongly_connected
from causelog.model.causal_model import NO_PARENTS, CausalModel

type Vertex = int
"""A vertex of the model's wiring, or `~atom` for a hidden choice that several variables share."""
type Parents = Mapping[Vertex, Collection[Vertex]]


def ancestry(model: CausalModel, vertices: Iterable[Vertex]) -> dict[Vertex, list[Vertex]]:
    """The parents of these vertices and of all their ancestors, definitions and noise included."""
    choices = {model.node_of(a): ~own[0] for own in model.variables.shared_coins for a in own}
    parents: dict[Vertex, list[Vertex]] = {}
    queue = list(vertices)
    for vertex in queue:
        if vertex not in parents:
            causes = model.wiring.get(vertex, NO_PARENTS)
            # A definition that is given could uncover what an idle cause does beside it.
            is_plain = model.definitions.isdisjoint(causes)
            idle = model.reduction.idle.get(vertex, NO_PARENTS) if is_plain else NO_PARENTS
            parents[vertex] = [cause for cause in causes if cause not in idle]
            parents[vertex] += [choices[vertex]] if vertex in choices else []
            queue += parents[vertex]
    return parents


def on_a_cycle(parents: Parents) -> Vertex | None:
    return next((part[0] for part in strongly_connected(parents) if is_cyclic(part, parents)), None)


def connecting_path(
    parents: Parents,
    start: Vertex,
    end: Vertex,
    given: Collection[Vertex],
    glimpsed: Iterable[Vertex] = (),
) -> list[Vertex] | None:
    """A shortest path that `given` leaves open, or `None` if the two are d-separated.

    What is `glimpsed` is known in part: it opens a collider, and blocks nothing.
    """
    children, opened = reverse(parents), reachable(parents, [*given, *glimpsed])
    # A state is a vertex, and whether the path enters it along an arrow.
    came_from = {(start, False): (start, False)}
    queue = list(came_from)
    for state in queue:
        vertex, along_arrow = state
        if vertex == end:
            path = [vertex]
            while state != (start, False):
                state = came_from[state]
                path.append(state[0])
            return path[::-1]
        steps = [] if vertex in given else [(child, True) for child in children.get(vertex, ())]
        if vertex in opened if along_arrow else vertex not in given:
            steps += [(parent, False) for parent in parents[vertex]]
        for step in steps:
            if step not in came_from:
                came_from[step] = state
                queue.append(step)
    return None


def adjustment_sets(
    parents: Parents, cause: Vertex, effect: Vertex, hidden: Collection[Vertex]
) -> list[list[Vertex]]:
    """Minimal sets that close every back door: one near the cause, and one near the effect."""
    import networkx as nx

    descendants = reachable(reverse(parents), [cause])
    allowed = {v for v in parents if v >= 0 and v not in descendants and v not in hidden} - {effect}
    back_doors: nx.DiGraph[Vertex] = nx.DiGraph()
    back_doors.add_nodes_from(parents)
    back_doors.add_edges_from((p, v) for v, own in parents.items() for p in own if p != cause)
    found = [
        nx.find_minimal_d_separator(back_doors, *ends, restricted=allowed)
        for ends in ((cause, effect), (effect, cause))
    ]
    return [list(one) for one in dict.fromkeys(tuple(sorted(s)) for s in found if s is not None)]
