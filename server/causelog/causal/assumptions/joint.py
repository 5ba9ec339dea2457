"""The joint distribution of a small network in whole numbers, and the independences in it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate, combinations
from math import lcm, prod
from operator import add
from typing import TYPE_CHECKING, NamedTuple

from causelog.effort import Effort
from causelog.model.evaluation import in_fractions
from causelog.model.mechanisms import mechanism_of
from causelog.model.settings import Setting
from causelog.model.shapes import Shape, State

if TYPE_CHECKING:
    from causelog.causal.assumptions.screening import Screen

type Weights = dict[int, int]
"""Proportional to the probability of each world. A world has a bit for each atom."""
type ConditionalIndependence = tuple[int, int, tuple[int, ...]]
"""Two nodes, and those that are given."""
type _Claim = tuple[int, int, int, int, int, int]
"""That two nodes are independent: the given set, with each, with both, and then the two nodes."""

_STEPS = 8_000_000
_MOST_LISTED_WORLDS = 1 << 12
_MOST_UNSCREENED = 2000


class SmallNetwork(NamedTuple):
    """Mechanisms in causal order. That of a cycle gives several nodes in a row their states."""

    widths: tuple[int, ...]
    """For each node, the number of its atoms."""
    mechanisms: tuple[tuple[Shape, tuple[int, ...]], ...]
    """Each with the positions of its parents."""


@lru_cache(maxsize=4096)
def hidden_independence(
    network: SmallNetwork, observed: int, graph: tuple[tuple[int, ...], ...], screens: bool
) -> ConditionalIndependence | None:
    """The one with the fewest given nodes that is no d-separation. `observed` is a set of nodes.

    Pairs suffice, since an independence of two sets implies one for each pair across them.
    `graph` has each node's parents, if the mechanisms do not show them. It may add hidden nodes.
    `screens` changes only the speed, and repays its import of NumPy over many networks.
    """
    connections = _connections([*graph] or [causes for _, causes in network.mechanisms])
    joint = Joint(network)
    return next(joint.independences(joint.connected_claims(observed, connections, screens)), None)


@lru_cache(maxsize=1024)
def separable_pairs(
    network: SmallNetwork, pairs: frozenset[tuple[int, int]]
) -> list[ConditionalIndependence]:
    """For each of these ordered pairs that some other nodes make independent, the fewest."""
    claims = [claim for claim in _claims(len(network.widths)) if claim[4:] in pairs]
    return list(Joint(network).independences(claims))


class Joint:
    """A large one is never listed: each margin sums a node out once its children are in."""

    def __init__(self, network: SmallNetwork) -> None:
        self._network, self._effort = network, Effort(_STEPS)
        self._starts = list(accumulate(network.widths, initial=0))
        self._fields = tuple(~(-1 << w) << self._starts[n] for n, w in enumerate(network.widths))

    def are_independent(self, first: int, second: int, given: Iterable[int] = ()) -> bool:
        return self._refutation(first, second, given) is None

    def connected_claims(
        self, observed: int, connections: list[list[int]], screens: bool
    ) -> list[_Claim]:
        """Those that are no d-separations. Of very many, only those that pass the screen."""
        claims = _claims(len(self._fields), observed)
        if screens and len(claims) > _MOST_UNSCREENED and self._starts[-1] < 64 and self._listed:
            screen = _screen(len(self._fields), observed)
            return [claims[n] for n in screen.survivors(self._listed, self._fields, connections)]
        return [claim for claim in claims if connections[claim[4]][claim[5]] >> claim[0] & 1]

    def independences(self, claims: list[_Claim]) -> Iterator[ConditionalIndependence]:
        """A world that refutes one claim refutes most others, so each is tried on them all."""
        nodes = range(len(self._fields))
        if self._listed and claims:  # The last world has the most true atoms, and refutes most.
            claims = self._unrefuted(claims, next(reversed(self._listed)))
        while claims:
            given, *_, first, second = claims[0]
            known = tuple(node for node in nodes if given >> node & 1)
            if (world := self._refutation(first, second, known)) is None:
                yield first, second, known
                claims = [claim for claim in claims if claim[4:] != (first, second)]
            else:
                claims = claims[1:] and self._unrefuted(claims, world)

    def _spend_unless_listed(self, steps: int) -> None:
        """A list has few worlds to try, so its test always finishes, screened or not."""
        self._effort.spend(0 if self._listed else steps)

    def _unrefuted(self, claims: list[_Claim], world: int) -> list[_Claim]:
        w = self._agreements(world)
        return [c for c in claims if w[c[0]] * w[c[3]] == w[c[1]] * w[c[2]]]

    def _refutation(self, one: int, other: int, known: Iterable[int]) -> int | None:
        """A world that shows two nodes to be dependent."""
        first, second = self._fields[one], self._fields[other]
        given = sum(self._fields[node] for node in known)
        kept = given | first | second
        joint = self._listed or self._weights(lambda field, bits: bits & kept)
        self._spend_unless_listed(len(joint))
        both = _margin(joint, kept)
        with_first, with_second = _margin(both, given | first), _margin(both, given | second)
        totals = _margin(with_first, given)
        refuting = {
            world
            for world, weight in both.items()
            if weight * totals[world & given]
            != with_first[world & ~second] * with_second[world & ~first]
        }
        found = next((world for world in reversed(joint) if world & kept in refuting), None)
        return found if found is None or self._listed else self._completed(found, kept)

    def _completed(self, world: int, kept: int) -> int:
        """With each other node in its likeliest state."""
        for own, read, rows in self._tables:
            if not own & kept and (row := rows.get(world & read)):
                world |= max(row, key=lambda outcome: outcome[1])[0]
        return world

    def _agreements(self, world: int) -> list[int]:
        """For each set of nodes, the weight of the worlds that agree with this one on them all."""

        def likeness(field: int, bits: int) -> int:
            return bits if bits == world & field else world & field ^ field & -field

        joint = self._listed or self._weights(likeness)
        self._spend_unless_listed(len(joint) + 2 ** len(self._fields))
        weights, unchanged = [0] * 2 ** len(self._fields), _unchanged_nodes(self._fields)
        for other, weight in joint.items():
            weights[unchanged(other ^ world)] += weight
        for _ in self._fields:  # Each round frees the lowest node, and turns it into the highest.
            weights = [*map(add, weights[::2], weights[1::2], strict=True), *weights[1::2]]
        return weights

    @cached_property
    def _listed(self) -> Weights | None:
        size = prod(len(mechanism_of(shape).states) for shape, _ in self._network.mechanisms)
        return self._weights(None) if size <= _MOST_LISTED_WORLDS else None

    def _weights(self, summary: Callable[[int, int], int] | None) -> Weights:
        """`summary` replaces the bits of a node's field, once nothing reads them any more."""
        joint, pending = {0: 1}, list(self._fields)
        for number, (_, read, rows) in enumerate(self._tables):
            self._effort.spend(len(joint) * max(map(len, rows.values())))
            joint = {
                world | bits: weight * factor
                for world, weight in joint.items()
                for bits, factor in rows[world & read]
            }
            needed = 0
            for own, later, _ in self._tables[number + 1 :]:
                needed |= own | later
            for field in [field for field in pending if not field & needed] if summary else ():
                assert summary
                pending.remove(field)
                before, joint = joint, {}
                for world, weight in before.items():
                    key = world & ~field | summary(field, world & field)
                    joint[key] = joint.get(key, 0) + weight
        return joint

    @cached_property
    def _tables(self) -> list[tuple[int, int, dict[int, list[tuple[int, int]]]]]:
        """For each mechanism its own bits, those that it reads, and its rows in those bits."""
        tables, start, starts = [], 0, self._starts
        for shape, causes in self._network.mechanisms:
            rows = {
                sum(state << starts[c] for state, c in zip(setting, causes, strict=True)): [
                    (state << start, weight) for state, weight in row.items()
                ]
                for setting, row in _whole_table(shape).items()
            }
            own = ~(-1 << shape.width) << start
            tables.append((own, sum(self._fields[cause] for cause in causes), rows))
            start += shape.width
        return tables


@lru_cache(maxsize=32)
def _claims(size: int, observed: int = -1) -> list[_Claim]:
    """Those with the fewest given nodes come first. A set has a bit for each node."""
    nodes = [node for node in range(size) if observed >> node & 1]
    sets = (
        sum(1 << n for n in chosen)
        for count in range(size)
        for chosen in combinations(nodes, count)
    )
    return [
        (given, given | 1 << a, given | 1 << b, given | 1 << a | 1 << b, a, b)
        for given in sets
        for a, b in combinations([node for node in nodes if not given >> node & 1], 2)
    ]


@lru_cache(maxsize=32)
def _screen(size: int, observed: int) -> Screen:
    from causelog.causal.assumptions.screening import Screen  # Small networks need no NumPy.

    return Screen(_claims(size, observed), size)


@lru_cache(maxsize=4096)
def _whole_table(shape: Shape) -> dict[Setting, dict[State, int]]:
    mechanism = mechanism_of(shape)
    table = mechanism.table(in_fractions)
    scale = lcm(*{p.denominator for row in table for p in row.values()})
    return {
        setting: {state: p.numerator * (scale // p.denominator) for state, p in row.items()}
        for setting, row in zip(mechanism.settings(), table, strict=True)
    }


def _margin(weights: Weights, kept: int) -> Weights:
    margin: Weights = {}
    for world, weight in weights.items():
        margin[world & kept] = margin.get(world & kept, 0) + weight
    return margin


@lru_cache(maxsize=16)
def _unchanged_nodes(fields: tuple[int, ...]) -> Callable[[int], int]:
    @lru_cache(maxsize=4096)
    def unchanged(change: int) -> int:
        return sum(1 << node for node, field in enumerate(fields) if not field & change)

    return unchanged


def _connections(parents: Sequence[tuple[int, ...]]) -> list[list[int]]:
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
