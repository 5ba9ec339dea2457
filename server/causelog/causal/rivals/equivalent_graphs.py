"""Open edges, and the others that must turn with one so that the graph keeps its colliders."""

from collections.abc import Collection
from heapq import heappop, heappush

from causelog.causal.verification import Verification
from causelog.effort import Effort
from causelog.graphs import restrict, reverse, strongly_connected
from causelog.limits import OverBudget
from causelog.model.causal_model import NO_PARENTS, Edge, Node

MOST_NODES = 200


def open_edges(verification: Verification, clause: int) -> list[Edge]:
    """Those of one clause. The first is one that can turn alone, if any can."""
    parents = verification.model.parents
    found = verification.orientation.open_edges() if verification.orientation else ()
    edges = [(c, e) for c, e in found if clause in parents[e][c] and is_open(verification, (c, e))]
    return sorted(edges, key=lambda edge: not is_covered(verification, edge))


def is_open(verification: Verification, edge: Edge) -> bool:
    return not (verification.is_forced(edge) or verification.blocks.of_edge(edge))


def is_covered(verification: Verification, edge: Edge) -> bool:
    """Whether the cause and the effect have the same other parents."""
    parents = verification.model.parents
    theirs, own = parents.get(edge[0], NO_PARENTS), parents[edge[1]]
    return len(own) == len(theirs) + 1 and theirs.keys() <= own.keys()


def edges_to_turn(verification: Verification, edge: Edge, effort: Effort) -> list[Edge]:
    """Earlier effects first, and none if no such graph was found."""
    parallel = verification.restrictions.parallel_edges(verification.model.parents).values()
    wanted = {edge: None}
    while True:
        turned = _turned_with(verification, wanted, effort)
        tied = {
            own: None for group in parallel if not turned.keys().isdisjoint(group) for own in group
        }
        if tied.keys() <= turned.keys():
            return list(turned)
        if not all(is_open(verification, own) for own in tied):
            return []
        wanted |= tied


def _turned_with(
    verification: Verification, wanted: Collection[Edge], effort: Effort
) -> dict[Edge, None]:
    """Takes away one possible sink after another (Dor and Tarsi, 1992), the latest first."""
    model = verification.model
    causes = restrict(model.parents, _upstream(verification, wanted, effort))
    effects = reverse(causes)
    ranks = {node: rank for rank, part in enumerate(strongly_connected(causes)) for node in part}
    turned: list[Edge] = []
    candidates = sorted((-rank, node) for node, rank in ranks.items())
    while candidates:
        if (node := heappop(candidates)[1]) not in ranks:
            continue
        kept = [c for c in model.parents.get(node, ()) if c in ranks or c not in causes]
        gained = [effect for effect in effects.get(node, ()) if effect in ranks]
        effort.spend((1 + len(gained)) * (1 + len(kept) + len(gained)))
        if not any((cause, node) in wanted for cause in kept) and all(
            is_open(verification, (node, new))
            and all(other == new or model.are_adjacent(other, new) for other in kept + gained)
            for new in gained
        ):
            del ranks[node]
            turned += ((node, effect) for effect in gained)
            for other in filter(ranks.__contains__, kept + gained):
                heappush(candidates, (-ranks[other], other))
    return {} if ranks else dict.fromkeys(turned)


def _upstream(verification: Verification, wanted: Collection[Edge], effort: Effort) -> list[Node]:
    """The effects, and all that reach them along edges that are open or lie in a triangle."""
    parents = verification.model.parents
    found = {effect: None for _, effect in wanted}
    queue = list(found)
    for node in queue:
        causes = parents.get(node, NO_PARENTS)
        movable = {cause for cause in causes if is_open(verification, (cause, node))}
        effort.spend(1 + len(causes))
        # Knowledge can force one side of a triangle, and its other sides must then turn together.
        new = [c for c in causes if c in movable or not movable.isdisjoint(parents.get(c, ()))]
        queue += (cause for cause in new if cause not in found)
        found |= dict.fromkeys(new)
        if len(found) > MOST_NODES * len(wanted):
            raise OverBudget(f"more than {MOST_NODES} edges would have to turn with it")
    return queue
