"""Coins whose heads are separate variables, so that each coin is a hidden common cause."""

from collections.abc import Collection

from causelog.graphs import Adjacency
from causelog.model.causal_model import CausalModel, Node


def variables_by_coin(model: CausalModel) -> list[tuple[Node, ...]]:
    """Coins that feed the same variables count as one."""
    heads: dict[int, set[Node]] = {}
    for group in model.variables.shared_coins:
        for atom in group:
            for instance in model.instances_of(atom):
                if instance.coin is not None:
                    heads.setdefault(instance.coin, set()).add(model.node_of(atom))
    return list(dict.fromkeys(tuple(sorted(own)) for own in heads.values() if len(own) > 1))


def tied_together(graph: Adjacency[Node], groups: Collection[tuple[Node, ...]]) -> Adjacency[Node]:
    """With a cycle through each group, which puts it in one component, weak or strong."""
    if not groups:
        return graph
    tied = dict(graph)
    for group in groups:
        for place, node in enumerate(group):
            tied[node] = [*tied.get(node, ()), group[place - 1]]
    return tied
