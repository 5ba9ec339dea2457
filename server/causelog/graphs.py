"""Passes over whole graphs, on plain mappings from a vertex to its neighbours.

They run on every check and on millions of edges, where importing networkx and copying the graph
into it would cost more than the pass.
"""

from array import array
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, compress, count
from math import inf
from typing import Any, TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)
type Adjacency[Vertex: Hashable] = Mapping[Vertex, Collection[Vertex]]


def strongly_connected[Vertex: Hashable](graph: Adjacency[Vertex]) -> list[list[Vertex]]:
    """Tarjan's components of the graph's keys, each after all those that it points to."""
    finished = len(graph)
    lowest: dict[Vertex, int] = {}
    stack: list[Vertex] = []
    components = []
    for root in graph:
        if root in lowest:
            continue
        lowest[root] = 0
        stack.append(root)
        path = [(root, 0, iter(graph[root]))]
        while path:
            vertex, height, neighbours = path[-1]
            for neighbour in neighbours:
                if neighbour in lowest:
                    lowest[vertex] = min(lowest[vertex], lowest[neighbour])
                elif neighbour in graph:
                    lowest[neighbour] = len(stack)
                    path.append((neighbour, len(stack), iter(graph[neighbour])))
                    stack.append(neighbour)
                    break
            else:
                path.pop()
                if lowest[vertex] == height:
                    components.append(stack[height:])
                    del stack[height:]
                    for member in components[-1]:
                        lowest[member] = finished
                else:
                    caller = path[-1][0]
                    lowest[caller] = min(lowest[caller], lowest[vertex])
    return components


def is_cyclic[Vertex: Hashable](component: list[Vertex], graph: Adjacency[Vertex]) -> bool:
    return len(component) > 1 or component[0] in graph[component[0]]


def reachable[Vertex: Hashable](
    graph: Adjacency[Vertex], starts: Iterable[Vertex], most: float = inf
) -> dict[Vertex, Vertex]:
    """Each vertex that the starts lead to, themselves included, and its nearest start.

    The search stops once it has `most`.
    """
    origin = {start: start for start in starts}
    queue = list(origin)
    for vertex in queue:
        if len(queue) >= most:
            break
        for neighbour in graph.get(vertex, ()):
            if neighbour not in origin:
                origin[neighbour] = origin[vertex]
                queue.append(neighbour)
    return origin


def reverse[Vertex: Hashable](graph: Adjacency[Vertex]) -> dict[Vertex, list[Vertex]]:
    flipped: dict[Vertex, list[Vertex]] = {}
    for vertex, neighbours in graph.items():
        for neighbour in neighbours:
            flipped.setdefault(neighbour, []).append(vertex)
    return flipped


def restrict[Vertex: Hashable](
    graph: Adjacency[Vertex], vertices: Iterable[Vertex]
) -> dict[Vertex, list[Vertex]]:
    inside = dict.fromkeys(vertices)
    return {vertex: [v for v in graph.get(vertex, ()) if v in inside] for vertex in inside}


def shortest_cycle[Vertex: Hashable](
    graph: Adjacency[Vertex], through: Adjacency[Vertex], effort: float = inf
) -> tuple[list[Vertex], bool]:
    """A cycle that starts with an edge of `through`, and whether it is surely a shortest one.

    The graph is strongly connected. After `effort` visits, the best cycle so far is the answer.
    """
    best: list[Vertex] = []
    edge_count = sum(map(len, graph.values()))
    for start, first_steps in through.items():
        if len(best) in (1, edge_count):
            break
        if best and effort < 0:
            return best, False
        came_from = dict.fromkeys(first_steps, start)
        frontier, length = list(came_from), 1
        while frontier and start not in came_from and (not best or length + 1 < len(best)):
            reached = {w: v for v in frontier for w in graph[v] if w not in came_from}
            came_from |= reached
            frontier, length = list(reached), length + 1
        effort -= len(came_from)
        if start in came_from:
            way_back = [came_from[start]]
            while way_back[-1] != start:
                way_back.append(came_from[way_back[-1]])
            best = way_back[::-1]
    return best, True


class Partition[Vertex: Hashable]:
    """Disjoint sets. A vertex that was never joined is a set of its own."""

    def __init__(self) -> None:
        self._leader: dict[Vertex, Vertex] = {}

    def find(self, vertex: Vertex) -> Vertex:
        leader = self._leader
        while (above := leader.get(vertex, vertex)) != vertex:
            leader[vertex] = vertex = leader.get(above, above)
        return vertex

    def join(self, first: Vertex, second: Vertex) -> None:
        self._leader[self.find(second)] = self.find(first)


class Components:
    """The connected components of a graph on `range(size)`, whatever way its edges point."""

    def __init__(self, graph: Adjacency[int], size: int) -> None:
        # The smaller of two lists moves into the larger, so a vertex moves only a few times.
        self._of: list[list[int] | None] = [None] * size
        of = self._of
        # Later vertices tend to point to earlier ones, which then never need a list of their own.
        for vertex in reversed(list(graph)):
            own = of[vertex] = of[vertex] or [vertex]
            for neighbour in graph[vertex]:
                if (other := of[neighbour]) is None:
                    own.append(neighbour)
                    of[neighbour] = own
                elif other is not own:
                    if len(other) > len(own):
                        own, other = other, own
                    own += other
                    for member in other:
                        of[member] = own

    def of(self, vertex: int) -> list[int]:
        return self._of[vertex] or [vertex]

    def around(self, vertices: Iterable[int]) -> list[list[int]]:
        """Those that hold one of the vertices, in their order."""
        return list({own[0]: own for own in map(self.of, vertices)}.values())


class Groups(Mapping[int, Sequence[int]]):
    """Numbers grouped by keys from `range(size)`. Two flat arrays spare a list for each key."""

    def __init__(self, keys: list[int], values: Iterable[int], size: int) -> None:
        sizes = [0] * size
        for key in keys:
            sizes[key] += 1
        self.sizes = array("i", sizes)
        self._starts = array("i", accumulate(sizes, initial=0))
        self._values = grouped = array("i", [0]) * len(keys)
        free = self._starts[:]
        for key, value in zip(keys, values, strict=True):
            grouped[place := free[key]] = value
            free[key] = place + 1

    def get(self, key: int, default: Any = None, /) -> Any:
        if 0 <= key < len(self.sizes) and self.sizes[key]:
            return self._values[self._starts[key] : self._starts[key + 1]]
        return default

    def __getitem__(self, key: int) -> Sequence[int]:
        found: Sequence[int] | None = self.get(key)
        if found is None:
            raise KeyError(key)
        return found

    def __iter__(self) -> Iterator[int]:
        return compress(count(), self.sizes)

    def __len__(self) -> int:
        return len(self.sizes) - self.sizes.count(0)
