"""Cuts a small network out of a model, for exact tests of independence."""

from collections.abc import Collection, Iterable

from causelog.causal.assumptions.joint import SmallNetwork
from causelog.causal.assumptions.support import Support
from causelog.causal.shared_coins import tied_together
from causelog.graphs import restrict, strongly_connected
from causelog.limits import OverBudget
from causelog.model.causal_model import Node
from causelog.model.shapes import Shape


def network_of(
    support: Support, nodes: Iterable[Node], coins: Collection[tuple[Node, ...]] = ()
) -> tuple[SmallNetwork, list[Node]]:
    """For variables that include their ancestors. The list has them in the network's order.

    The variables that share one of the `coins` get one mechanism, as those of a cycle do.
    """
    model, parents = support.model, support.parents
    order: list[Node] = []
    mechanisms: list[tuple[Shape, tuple[int, ...]]] = []
    for part in map(
        sorted, strongly_connected(tied_together(restrict(parents, sorted(nodes)), coins))
    ):
        causes = [*{c: None for node in part for c in parents.get(node, ()) if c not in part}]
        if part[1:] or part[0] in support.cycle_of:
            mechanism = model.cycle_mechanism(part, causes)
        else:
            mechanism = model.full_mechanism(part[0])
        mechanisms.append((mechanism.shape, tuple(map(order.index, causes))))
        order += part
    return SmallNetwork(
        tuple(len(model.atoms_of(node)) for node in order), tuple(mechanisms)
    ), order


def cyclic_network_of(
    support: Support, nodes: Iterable[Node]
) -> tuple[SmallNetwork, list[Node]] | None:
    """The same, unless a cycle has too many coins to list, or a negation."""
    try:
        return network_of(support, nodes)
    except OverBudget:
        return None
