"""Solves a loop whose rules each need at most one member, as Gauss solves linear equations.

Such a loop is reachability in a random graph. The gates for it are about as narrow as that graph,
where repeating the rules until nothing changes would tie all members together.
"""

from collections.abc import Iterable
from heapq import heapify, heappop, heappush

from causelog.inference.circuits import FALSE, TRUE, Circuit, Wire

_START = None
"""Stands for a member that is always true."""
_MOST_NEW_LINKS = 9
"""For one member. Decision diagrams do better on a denser loop if it is left as it is."""


def reached(
    circuit: Circuit, members: Iterable[int], links: Iterable[tuple[int | None, int, Wire]]
) -> dict[int, Wire] | None:
    """A link leads from a member, or from `None` for the start, to a member if its wire holds."""
    into: dict[int, dict[int | None, Wire]] = {member: {} for member in members}
    out_of: dict[int | None, set[int]] = {member: set() for member in (*into, _START)}

    def link(source: int | None, target: int, wire: Wire) -> None:
        if source != target:
            into[target][source] = circuit.any_of([into[target].get(source, FALSE), wire])
            out_of[source].add(target)

    def cost(member: int) -> int:
        return (len(into[member]) - (_START in into[member])) * len(out_of[member])

    for one in links:
        link(*one)
    heap = [(cost(member), member) for member in into]
    heapify(heap)
    bypassed: dict[int, None] = {}
    while heap:
        known_cost, member = heappop(heap)
        if member in bypassed or known_cost != cost(member):
            continue
        if known_cost > _MOST_NEW_LINKS:
            return None
        bypassed[member] = None
        for source in into[member]:
            out_of[source].remove(member)
        for target in sorted(out_of[member]):
            onward = into[target].pop(member)
            for source, wire in into[member].items():
                link(source, target, circuit.all_of([wire, onward]))
        for other in (*into[member], *out_of[member]):
            if other is not None:
                heappush(heap, (cost(other), other))
    wires: dict[int | None, Wire] = {_START: TRUE}
    for member in reversed(bypassed):
        ways = [circuit.all_of([wires[source], wire]) for source, wire in into[member].items()]
        wires[member] = circuit.any_of(ways)
    return {member: wires[member] for member in into}
