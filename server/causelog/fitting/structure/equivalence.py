"""The edges that all graphs with the same score share."""

from collections.abc import Callable, Sequence

from causelog.fitting.structure.masks import Dag, Mask, edges_of, members, neighbours_in


def compelled(
    graph: Dag, is_one_way: Callable[[int, int], bool], near: Sequence[Mask] | None = None
) -> Dag:
    """Colliders and one-way edges, closed under Meek's first three rules.

    `near` has the variables that are not known to be apart from each: by default, its neighbours.
    """
    adjacent = neighbours_in(graph)
    near = near or adjacent
    directed, undecided = [0] * len(graph), []
    for cause, effect in edges_of(graph):
        if graph[effect] & ~near[cause] & ~(1 << cause) or is_one_way(cause, effect):
            directed[effect] |= 1 << cause
        else:
            undecided.append((cause, effect))

    def follows(cause: int, effect: int) -> bool:
        between = directed[effect] & adjacent[cause]
        return bool(directed[cause] & ~near[effect]) or any(
            directed[other] >> cause & 1 or between & ~near[other] & ~(1 << other)
            for other in members(between)
        )

    before = -1
    while before != len(undecided):
        before = len(undecided)
        for cause, effect in undecided:
            directed[effect] |= follows(cause, effect) << cause
        undecided = [(u, v) for u, v in undecided if not directed[v] >> u & 1]
    return tuple(directed)
