"""The maximal ancestral graph: what observations can show of a graph with hidden causes."""

from collections.abc import Collection
from functools import cache, cached_property

from causelog.causal.diagrams import CausalDiagram
from causelog.effort import Effort
from causelog.graphs import Adjacency, reachable, reverse
from causelog.model.causal_model import Node


class AncestralGraph:
    """Two variables are adjacent if no set of others makes them independent."""

    def __init__(self, parents: Adjacency[Node], spouses: Adjacency[Node]) -> None:
        self.parents = parents
        """The adjacent ancestors of each node."""
        self.spouses = spouses
        """The adjacent nodes that are neither its ancestors nor its descendants."""
        both = {node: {*parents.get(node, ()), *own} for node, own in spouses.items()}
        self.into: Adjacency[Node] = {**parents, **both} if both else parents
        """The far end of each edge that has an arrowhead at the node."""

    @cached_property
    def out_of(self) -> Adjacency[Node]:
        return reverse(self.into)

    def are_adjacent(self, first: Node, second: Node) -> bool:
        return first in self.into.get(second, ()) or second in self.into.get(first, ())


def maximal_ancestral_graph(diagram: CausalDiagram, effort: Effort) -> AncestralGraph:
    """Joins the ends of each inducing path: one whose inner nodes are colliders and ancestors of
    an end (Richardson and Spirtes, 2002). Those nodes lie in one district (Hu and Evans, 2020).
    """
    children = reverse(diagram.parents)

    @cache
    def ancestors(node: Node) -> set[Node]:
        effort.spend(len(found := diagram.ancestors([node])))
        return set(found)

    def linked(nodes: Collection[Node]) -> set[Node]:
        causes = {hidden for node in nodes for hidden in diagram.hidden_parents[node]}
        effort.spend(sum(len(diagram.confounders[hidden]) for hidden in causes))
        return {node for hidden in causes for node in diagram.confounders[hidden]}

    def are_induced(first: Node, second: Node) -> bool:
        effort.spend(len(within := ancestors(first) | ancestors(second)))
        return second in diagram.district(first, within)

    parents, spouses = dict(diagram.parents), {}
    for node in diagram.hidden_parents:
        district = diagram.district(node, ancestors(node))
        tail = {parent for member in district for parent in diagram.parents.get(member, ())}
        parents[node] = tail.union(district) - {node}
        # An inducing path leaves the district for a node that is an ancestor of its other end.
        exits = linked(district).difference(district)
        effort.spend(len(ends := reachable(children, exits)))
        spouses[node] = {
            other
            for other in ends
            if other in diagram.hidden_parents and node not in ancestors(other)
            if other in exits or are_induced(node, other)
        }
    return AncestralGraph(parents, spouses)
