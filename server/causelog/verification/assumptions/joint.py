"""Decides faithfulness of a small network, by testing every independence in whole numbers."""

from functools import lru_cache
from itertools import accumulate, combinations
from math import lcm
from typing import TypeAlias

from causelog.verification.assumptions.mechanisms import Mechanism
from causelog.verification.assumptions.shapes import Shape
from causelog.verification.effort import Effort

Network: TypeAlias = tuple[tuple[Shape, tuple[int, ...]], ...]
"""Each node's shape and the positions of its parents, which come before it."""
Weights: TypeAlias = dict[int, int]
"""Proportional to the probability of each world. A world has a bit for each atom."""

_STEPS = 4_000_000


@lru_cache(maxsize=4096)
def hidden_independence(network: Network) -> tuple[int, int, tuple[int, ...]] | None:
    """Two nodes and the fewest others that make them independent without d-separating them.

    Pairs suffice, since an independence of two sets implies one for each pair across them.
    """
    effort = Effort(_STEPS)
    starts = list(accumulate((shape.width for shape, _ in network), initial=0))
    fields = [~(-1 << shape.width) << starts[node] for node, (shape, _) in enumerate(network)]
    margins = _margins(_joint(network, starts, fields, effort), fields, effort)
    parents = [sum(fields[cause] for cause in causes) for _, causes in network]
    families = [pair for pair in zip(fields, parents, strict=True) if pair[1]][::-1]
    nodes = range(len(network))
    for given in (found for size in nodes for found in combinations(nodes, size)):
        known = sum(fields[node] for node in given)
        totals = margins[known]
        for first, second in combinations([node for node in nodes if node not in given], 2):
            one, other = known | fields[first], known | fields[second]
            with_one, with_other = margins[one], margins[other]
            is_connected = False
            for world, weight in margins[one | other].items():
                if (
                    weight * totals[world & known]
                    != with_one[world & one] * with_other[world & other]
                ):
                    break
                # Most dependences show in the first world, and separated nodes need no others.
                is_connected = is_connected or _are_connected(
                    one ^ known, other ^ known, known, families
                )
                if not is_connected:
                    break
            else:
                return first, second, given
    return None


def _joint(network: Network, starts: list[int], fields: list[int], effort: Effort) -> Weights:
    joint = {0: 1}
    for node, (shape, causes) in enumerate(network):
        table = Mechanism(shape).table(effort)
        scale = lcm(*(p.denominator for row in table.values() for p in row.values()))
        rows = {
            sum(state << starts[cause] for state, cause in zip(setting, causes, strict=True)): [
                (state << starts[node], int(p * scale)) for state, p in row.items()
            ]
            for setting, row in table.items()
        }
        read = sum(fields[cause] for cause in causes)
        effort.spend(len(joint) * max(map(len, rows.values())))
        joint = {
            world | bits: weight * factor
            for world, weight in joint.items()
            for bits, factor in rows[world & read]
        }
    return joint


def _margins(joint: Weights, fields: list[int], effort: Effort) -> dict[int, Weights]:
    """For each set of nodes, by the bits of their atoms."""
    margins = {sum(fields): joint}
    for field in fields:
        for kept, weights in list(margins.items()):
            effort.spend(len(weights))
            kept &= ~field
            summed = margins[kept] = {}
            for world, weight in weights.items():
                world &= kept
                summed[world] = summed.get(world, 0) + weight
    return margins


def _are_connected(first: int, second: int, given: int, families: list[tuple[int, int]]) -> bool:
    """Whether a path avoids the given nodes in the moral graph of all their ancestors.

    The families are each node with its parents, effects first. This runs thousands of times for
    one network, which is too often for networkx.
    """
    ancestors, cliques = first | second | given, []
    for field, causes in families:
        if field & ancestors:
            ancestors |= causes
            cliques.append((field | causes) & ~given)
    reached, before = first, 0
    while reached != before:
        before = reached
        for clique in cliques:
            if clique & reached:
                reached |= clique
    return bool(reached & second)
