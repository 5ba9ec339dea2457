"""The fewest nodes to intervene on, one at a time, so that no edge stays open."""

from array import array
from itertools import compress

from causelog.causal.rivals.equivalent_graphs import is_covered
from causelog.causal.verification import Verification
from causelog.model.causal_model import Node


def intervention_targets(verification: Verification) -> list[Node]:
    """A smallest set that touches every open covered edge.

    Every rival reverses such an edge, and an intervention at either end shows its direction. No
    node has two covered edges into it, which makes a forest, and a leaf's parent is a best pick.
    """
    edges = verification.orientation.open_edges() if verification.orientation else ()
    blocked, size = verification.blocks.nodes, len(verification.model.atoms)
    above, waiting, is_target = array("i", [-1]) * size, array("i", [0]) * size, bytearray(size)
    for cause, effect in edges:
        if effect not in blocked and is_covered(verification, (cause, effect)):
            above[effect] = cause
            waiting[cause] += 1
    for node in [n for n in verification.model.parents if not waiting[n]]:
        while not waiting[node] and (parent := above[node]) >= 0:
            is_target[parent] |= not is_target[node]
            waiting[parent] -= 1
            node = parent
    return list(compress(range(size), is_target))
