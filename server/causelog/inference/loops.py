"""Wires a group of atoms that depend on each other into a circuit."""

from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from causelog.inference.circuits import FALSE, Circuit, LoopGate, LoopRule, Output, Wire
from causelog.inference.evaluation import well_founded
from causelog.inference.reachability import reached
from causelog.limits import Budget

# Written out as plain gates, a small loop is no obstacle to variable elimination.
_MOST_UNROLLED = 4


class Body(NamedTuple):
    """The causes of one instance on a loop."""

    guard: Wire
    """The coin, and the causes outside the loop."""
    needs: Sequence[int]
    denies: Sequence[int]


def wire_loop(
    circuit: Circuit, bodies: Mapping[int, Sequence[Body]], budget: Budget
) -> tuple[dict[int, Wire], Wire]:
    """The wire of each member, and one that says that some member has no truth value."""
    if not any(body.denies or len(set(body.needs)) > 1 for own in bodies.values() for body in own):
        links = ((next(iter(b.needs), None), m, b.guard) for m, own in bodies.items() for b in own)
        if (solved := reached(circuit, bodies, links)) is not None:
            return solved, FALSE
    place = {member: position for position, member in enumerate(_narrow_order(bodies))}
    # Decision diagrams test coins in the order of the inputs, so each waits for all its members.
    ranked = sorted(
        (sorted([place[m] for m in (member, *body.needs, *body.denies)], reverse=True), body.guard)
        for member in place
        for body in bodies[member]
    )
    guards = {guard: n for n, guard in enumerate(dict.fromkeys(guard for _, guard in ranked))}
    rules = tuple(
        tuple(
            LoopRule(guards[guard], tuple(place[m] for m in needs), tuple(place[m] for m in denies))
            for guard, needs, denies in bodies[member]
        )
        for member in place
    )
    loop = LoopGate(tuple(guards), rules)
    if len(place) <= _MOST_UNROLLED:
        inputs = [_Formula(circuit, guard) for guard in guards]
        wires = [f.wire for f in well_founded(loop, inputs, _Formula(circuit, FALSE), budget.check)]
    else:
        hub = circuit.shared(loop)
        wires = [circuit.shared(Output((hub,), position)) for position in range(len(place) + 1)]
    has_negation = any(rule.denies for own in rules for rule in own)
    return dict(zip(place, wires, strict=False)), wires[-1] if has_negation else FALSE


class _Formula(NamedTuple):
    """A wire whose operators add gates."""

    circuit: Circuit
    wire: Wire

    def __and__(self, other: _Formula) -> _Formula:
        return _Formula(self.circuit, self.circuit.all_of([self.wire, other.wire]))

    def __or__(self, other: _Formula) -> _Formula:
        return ~(~self & ~other)

    def __invert__(self) -> _Formula:
        return _Formula(self.circuit, ~self.wire)


def _narrow_order(bodies: Mapping[int, Sequence[Body]]) -> dict[int, None]:
    """Greedily keeps few links between the members so far and the rest."""
    neighbours: dict[int, set[int]] = {member: set() for member in bodies}
    for member, own in bodies.items():
        for other in (m for body in own for m in (*body.needs, *body.denies) if m != member):
            neighbours[member].add(other)
            neighbours[other].add(member)
    added_links = {member: len(others) for member, others in neighbours.items()}
    order: dict[int, None] = {}
    for start in sorted(bodies, key=added_links.__getitem__):
        heap = [(0, 0, start)]
        while heap:
            if (member := heappop(heap)[-1]) not in order:
                order[member] = None
                for other in neighbours[member]:
                    added_links[other] -= 2
                    heappush(heap, (added_links[other], len(order), other))
    return order
