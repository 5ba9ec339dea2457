"""Chooses the part of a large graph that is small enough to draw."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice, zip_longest

from causelog.model.causal_model import Incoming, Node

MOST_NODES = 20
MOST_EDGES = 120
# A node brings only this many neighbours at a time, so that one hub cannot fill the picture.
_TURN = 4


def neighbourhood(
    parents: Incoming, children: Mapping[Node, Sequence[Node]], seeds: Iterable[Node]
) -> list[Node]:
    """The seeds and the nodes nearest to them. No edge among these has to be left out."""
    chosen: dict[Node, None] = {}
    turns: deque[Iterable[Node]] = deque()
    edges = 0

    def take(node: Node) -> bool:
        nonlocal edges
        causes, effects = parents.get(node, {}), children.get(node, [])
        edges += sum((other in causes) + (node in parents.get(other, ())) for other in chosen)
        if len(chosen) == MOST_NODES or edges > MOST_EDGES:
            return False
        chosen[node] = None
        in_turn = chain.from_iterable(zip_longest(effects, causes))
        turns.append(other for other in in_turn if other is not None and other not in chosen)
        return True

    has_room = all(take(seed) for seed in seeds if seed not in chosen)
    while has_room and turns:
        waiting = turns.popleft()
        before = len(chosen)
        has_room = all(map(take, islice(waiting, _TURN)))
        if len(chosen) == before + _TURN:
            turns.append(waiting)
    return list(chosen)
