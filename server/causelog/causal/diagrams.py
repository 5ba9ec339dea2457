"""A graph of observed variables together with their hidden common causes."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from causelog.graphs import Adjacency, reachable, reverse, strongly_connected
from causelog.model.causal_model import Node


@dataclass(frozen=True)
class CausalDiagram:
    """A hidden cause has no parents, and its number is that of no observed variable."""

    parents: Adjacency[Node]
    confounders: Mapping[int, Collection[Node]]
    """The observed variables that each hidden cause feeds."""

    @cached_property
    def hidden_parents(self) -> dict[Node, list[int]]:
        return reverse(self.confounders)

    def ancestors(self, nodes: Iterable[Node]) -> Collection[Node]:
        """These nodes are among them."""
        return reachable(self.parents, nodes)

    def among(self, nodes: Iterable[Node]) -> CausalDiagram:
        """The induced subgraph. Each of its nodes is a key of `parents`."""
        inside = dict.fromkeys(nodes)
        parents = {v: {u: None for u in self.parents.get(v, ()) if u in inside} for v in inside}
        fed = reverse({node: self.hidden_parents.get(node, ()) for node in inside})
        return CausalDiagram(parents, {hidden: own for hidden, own in fed.items() if own[1:]})

    def district(self, node: Node, within: Collection[Node]) -> list[Node]:
        """The nodes that hidden causes link to this one, by way of no node outside `within`."""
        found, seen = [node], {node}
        for member in found:
            for hidden in self.hidden_parents.get(member, ()):
                if hidden not in seen:
                    fed = [v for v in self.confounders[hidden] if v in within and v not in seen]
                    seen.update(fed, [hidden])
                    found += fed
        return found

    def causal_order(self) -> list[Node]:
        """The keys of `parents`, each after its causes. There must be no cycle."""
        return [node for (node,) in strongly_connected(self.parents)]

    def with_hidden(self) -> dict[int, list[int]]:
        """The parents of every vertex, hidden causes included."""
        hidden_parents = self.hidden_parents
        observed = {v: [*own, *hidden_parents.get(v, ())] for v, own in self.parents.items()}
        return observed | {hidden: [] for hidden in self.confounders}
