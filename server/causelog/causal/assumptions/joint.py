"""Decides faithfulness of a small network, by testing every independence in whole numbers."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate, combinations
from math import lcm
from operator import add

from causelog.causal.assumptions.mechanisms import Mechanism, Setting
from causelog.causal.assumptions.shapes import Shape, State
from causelog.effort import Effort

type Network = tuple[tuple[Shape, tuple[int, ...]], ...]
"""Each node's shape and the positions of its parents, which come before it."""
type Weights = dict[int, int]
"""Proportional to the probability of each world. A world has a bit for each atom."""

type _Claim = tuple[int, int, int, int, int, int]
"""That two nodes are independent: the given set, with each, with both, and then the two nodes."""

_STEPS = 4_000_000


@lru_cache(maxsize=4096)
def hidden_independence(network: Network) -> tuple[int, int, tuple[int, ...]] | None:
    """Two nodes and the fewest others that make them independent without d-separating them.

    Pairs suffice, since an independence of two sets implies one for each pair across them. A world
    that refutes one claim refutes most others too, so each such world is tried on them all.
    """
    effort, nodes = Effort(_STEPS), range(len(network))
    starts = list(accumulate((shape.width for shape, _ in network), initial=0))
    fields = tuple(~(-1 << shape.width) << starts[n] for n, (shape, _) in enumerate(network))
    joint = _joint(network, starts, fields, effort)
    connections = _connections([causes for _, causes in network])
    claims = [c for c in _claims(len(network)) if connections[c[4]][c[5]] >> c[0] & 1]
    while claims:
        effort.spend(len(joint) + 2 ** len(network))
        given, *_, first, second = claims[0]
        known = tuple(node for node in nodes if given >> node & 1)
        world = _refutation(joint, fields[first], fields[second], sum(fields[n] for n in known))
        if world is None:
            return first, second, known
        weight = _agreements(joint, fields, world)
        claims = [c for c in claims if weight[c[0]] * weight[c[3]] == weight[c[1]] * weight[c[2]]]
    return None


@cache
def _claims(size: int) -> list[_Claim]:
    """Those with the fewest given nodes come first. A set has a bit for each node."""
    nodes = range(size)
    sets = (sum(1 << n for n in chosen) for count in nodes for chosen in combinations(nodes, count))
    return [
        (given, given | 1 << a, given | 1 << b, given | 1 << a | 1 << b, a, b)
        for given in sets
        for a, b in combinations([node for node in nodes if not given >> node & 1], 2)
    ]


def _joint(network: Network, starts: list[int], fields: tuple[int, ...], effort: Effort) -> Weights:
    joint = {0: 1}
    for node, (shape, causes) in enumerate(network):
        rows = {
            sum(state << starts[cause] for state, cause in zip(setting, causes, strict=True)): [
                (state << starts[node], weight) for state, weight in row.items()
            ]
            for setting, row in _whole_table(shape).items()
        }
        read = sum(fields[cause] for cause in causes)
        effort.spend(len(joint) * max(map(len, rows.values())))
        joint = {
            world | bits: weight * factor
            for world, weight in joint.items()
            for bits, factor in rows[world & read]
        }
    return joint


@lru_cache(maxsize=4096)
def _whole_table(shape: Shape) -> dict[Setting, dict[State, int]]:
    table = Mechanism(shape).table(Effort(_STEPS))
    scale = lcm(*(p.denominator for row in table.values() for p in row.values()))
    return {key: {s: int(p * scale) for s, p in row.items()} for key, row in table.items()}


def _refutation(joint: Weights, first: int, second: int, given: int) -> int | None:
    """A world that shows two fields to be dependent."""
    both = _margin(joint, given | first | second)
    with_first, with_second = _margin(both, given | first), _margin(both, given | second)
    totals = _margin(with_first, given)
    refuting = {
        world
        for world, weight in both.items()
        if weight * totals[world & given]
        != with_first[world & ~second] * with_second[world & ~first]
    }
    return next((world for world in joint if world & (given | first | second) in refuting), None)


def _margin(weights: Weights, kept: int) -> Weights:
    margin: Weights = {}
    for world, weight in weights.items():
        margin[world & kept] = margin.get(world & kept, 0) + weight
    return margin


def _agreements(joint: Weights, fields: tuple[int, ...], world: int) -> list[int]:
    """For each set of nodes, the weight of the worlds that agree with this one on them all."""
    weights, unchanged = [0] * 2 ** len(fields), _unchanged_nodes(fields)
    for other, weight in joint.items():
        weights[unchanged(other ^ world)] += weight
    for _ in fields:  # Each round frees the lowest node, and turns it into the highest.
        weights = [*map(add, weights[::2], weights[1::2], strict=False), *weights[1::2]]
    return weights


@lru_cache(maxsize=16)
def _unchanged_nodes(fields: tuple[int, ...]) -> Callable[[int], int]:
    @lru_cache(maxsize=4096)
    def unchanged(change: int) -> int:
        return sum(1 << node for node, field in enumerate(fields) if not field & change)

    return unchanged


def _connections(parents: list[tuple[int, ...]]) -> list[list[int]]:
    """For each two nodes, a bit for each set of others that leaves a path between them open.

    This is Shachter's Bayes ball, played for all the sets at once.
    """
    nodes, given = range(len(parents)), _sets_with_each_node(len(parents))
    connections = []
    for start in nodes:
        from_child, from_parent = [0] * len(nodes), [0] * len(nodes)
        from_child[start] = -1
        before = None
        while before != (before := [*from_child, *from_parent]):
            for node in reversed(nodes):
                upward = from_child[node] & ~given[node] | from_parent[node] & given[node]
                for parent in parents[node]:
                    from_child[parent] |= upward
            for node in nodes:
                for parent in parents[node]:
                    from_parent[node] |= (from_child[parent] | from_parent[parent]) & ~given[parent]
        connections.append([up | down for up, down in zip(from_child, from_parent, strict=True)])
    return connections


@cache
def _sets_with_each_node(size: int) -> list[int]:
    return [sum(1 << s for s in range(2**size) if s >> node & 1) for node in range(size)]
