"""Forces edges out of a cycle by the rule of Claassen and Heskes (2011)."""

from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from causelog.causal.assumptions.joint import Joint, SmallNetwork
from causelog.causal.assumptions.networks import cyclic_network_of
from causelog.causal.assumptions.support import Support
from causelog.causal.blocks import Blocks
from causelog.graphs import reachable
from causelog.limits import Budget, OverBudget
from causelog.model.causal_model import Edge, Node

_MOST_ANCESTORS = 12


class OutOfCycle(NamedTuple):
    """The cause cannot cause these two, and yet screens the first off from the effect."""

    screened: Node
    other: Node


def forced_out_of_cycles(
    support: Support, blocks: Blocks, continuous: set[Node], budget: Budget
) -> dict[Edge, OutOfCycle]:
    model, forced = support.model, dict[Edge, OutOfCycle]()
    for cause in support.cycle_of.keys() - model.hidden:
        for effect in model.children.get(cause, ()):
            is_due = effect not in continuous and effect not in model.passed_through
            if is_due and not blocks.of_edge((cause, effect)):
                budget.check()
                if found := _witness(support, cause, effect):
                    forced[cause, effect] = found
    return forced


def _witness(support: Support, cause: Node, effect: Node) -> OutOfCycle | None:
    ancestors = reachable(support.parents, [effect], most=_MOST_ANCESTORS + 1)
    if len(ancestors) > _MOST_ANCESTORS:
        return None
    cycle, hidden = support.cycle_of[cause], support.model.hidden
    above = reachable(support.parents, cycle).keys() - cycle - hidden
    if len(above) < 2 or not (found := cyclic_network_of(support, ancestors)):
        return None
    network, nodes = found
    candidates = tuple(sorted(map(nodes.index, above)))
    pair = _screened_pair(network, nodes.index(cause), nodes.index(effect), candidates)
    return OutOfCycle(nodes[pair[0]], nodes[pair[1]]) if pair else None


@lru_cache(maxsize=1024)
def _screened_pair(
    network: SmallNetwork, cause: int, effect: int, candidates: tuple[int, ...]
) -> tuple[int, int] | None:
    independent = Joint(network).are_independent
    with suppress(OverBudget):
        for pair in combinations(candidates, 2):
            if independent(*pair) and not independent(*pair, [cause]):
                for first, second in pair, pair[::-1]:
                    if not independent(first, effect) and independent(first, effect, [cause]):
                        return first, second
    return None
