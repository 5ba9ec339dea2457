"""The fewest nodes to intervene on, one at a time, so that no edge stays open."""

from collections import Counter

from causelog.grounding.graph import Node
from causelog.rivals.reversal import is_covered
from causelog.verification.findings import Findings


def intervention_targets(findings: Findings) -> list[Node]:
    """A smallest set that touches every open covered edge.

    Every rival reverses such an edge, and an intervention at either end shows its direction. No
    node has two covered edges into it, which makes a forest, and a leaf's parent is a best pick.
    """
    edges = findings.orientation.open_edges() if findings.orientation else ()
    blocked = findings.blocks.nodes
    above = {e: c for c, e in edges if e not in blocked and is_covered(findings, (c, e))}
    waiting = Counter(above.values())
    leaves = [node for node in above if node not in waiting]
    targets: set[Node] = set()
    for node in leaves:
        cause = above[node]
        if node not in targets:
            targets.add(cause)
        waiting[cause] -= 1
        if cause in above and not waiting[cause]:
            leaves.append(cause)
    return sorted(targets)
