"""Finds the graph with the best score, and the best rivals of each of its edges.

Up to `EXACT_SIZE` orbits, one window holds them all. Beyond that, windows move over the graph.
"""

import heapq
import random
from collections.abc import Callable, Iterable, Sequence
from operator import or_
from typing import NamedTuple

import numpy as np

from causelog.fitting.structure.candidates import Candidates
from causelog.fitting.structure.masks import Dag, Mask, children_in, mask_of, members, union
from causelog.fitting.structure.scores import FamilyFit
from causelog.fitting.structure.windows import Options, Window

type Score = Callable[[FamilyFit], float]
type Families = tuple[Mask, ...]
"""The parents of the first variable of each orbit."""

EXACT_SIZE = 14
TIE = 1e-6
_SMALL, _LARGE = 8, 11
_MOST_SWEEPS = 8


class Steps(NamedTuple):
    """How far a window counts each step from its centre."""

    to_parent: float
    to_child: float
    to_associate: float


UPSTREAM, AROUND = Steps(1, 2.2, 4), Steps(1.2, 1, 1.2)


class _Scores(dict[Mask, float]):
    """The scores of one orbit's families, each computed when it is first needed."""

    def __init__(self, families: dict[Mask, FamilyFit], score: Score) -> None:
        self._families, self._score = families, score

    def __missing__(self, parents: Mask) -> float:
        self[parents] = self._score(self._families[parents])
        return self[parents]


class _Links(NamedTuple):
    """The edges of a graph between orbits, from the side of the causes."""

    graph: Families
    children: list[tuple[int, ...]]
    followers: list[tuple[int, ...]]
    """The children, and the orbits that a pragma puts later."""


class GraphSearch:
    """A search for the best graphs under one score."""

    def __init__(self, candidates: Candidates, score: Score) -> None:
        self.candidates, self.space, self.score = candidates, candidates.space, score
        self._size = len(self.space.orbits)
        self._earlier = [self._orbits_in(self.space.earlier[v]) for v, *_ in self.space.orbits]
        self._options: dict[int, tuple[int, Options]] = {}
        self._whole: tuple[int, Window] | None = None
        self._scores = [_Scores(families, score) for families in candidates.families]
        self._links = _Links((), [], [])

    @property
    def is_exact(self) -> bool:
        return self._size <= EXACT_SIZE

    def copy(self) -> GraphSearch:
        """One whose candidates can grow on their own."""
        twin = GraphSearch(self.candidates.copy(), self.score)
        twin._options, twin._whole = dict(self._options), self._whole
        return twin

    def total(self, graph: Families) -> float:
        return sum(map(_Scores.__getitem__, self._scores, graph, strict=True))

    def climb(self, graph: Families, unsettled: Iterable[int] | None = None) -> Families:
        """Improves a graph until no window around a changed family does."""
        pending = list(range(self._size) if unsettled is None else unsettled)
        for sweep in range(_MOST_SWEEPS):
            start, covered = graph, set[int]()
            for centre in pending[:1] if self.is_exact else pending:
                if centre not in covered:
                    size = _SMALL if sweep == 0 and not any(start) else _LARGE
                    orbits = self.around(graph, [centre], AROUND, size, sweep)
                    covered.update(orbits[:2])
                    graph = self._improved(graph, orbits)
            pending = [orbit for orbit, own in enumerate(graph) if own != start[orbit]]
            if self.is_exact:
                break
        return graph

    def best_without(self, graph: Families, cause: int, effect: int, steps: Steps) -> Families:
        """The best graph near this one that lacks the edge."""
        return self._constrained(graph, 1 << cause, effect, False, steps) or graph

    def best_with(
        self, graph: Families, causes: Mask, effect: int, steps: Steps
    ) -> Families | None:
        return self._constrained(graph, causes, effect, True, steps)

    def best_apart(self, graph: Families, first: int, second: int) -> Families | None:
        """The best graph near this one with no edge between the two."""
        found = (
            self._constrained(graph, 1 << cause, effect, False, AROUND, keeps_order=True)
            for cause, effect in ((first, second), (second, first))
        )
        return max(filter(None, found), key=self.total, default=None)

    def around(
        self, graph: Families, centres: Sequence[int], steps: Steps, size: int, seed: int = 0
    ) -> list[int]:
        """The orbits nearest to the centres. Chance breaks ties, the same way each time."""
        if self.is_exact:
            return list(range(self._size))
        draw, orbit_of = random.Random(seed * self._size + sum(centres)), self.space.orbit_of
        children, found = self._links_of(graph).children, dict[int, None]()
        queue = [(0.0, centre) for centre in sorted(centres)]
        while queue and len(found) < size:
            distance, orbit = heapq.heappop(queue)
            if orbit not in found:
                found[orbit] = None
                associates = enumerate(self.candidates.associates[orbit])
                near = [(steps.to_associate * (1 + i / 4), orbit_of[v]) for i, v in associates]
                near += (
                    (steps.to_parent, other) for other in members(self._orbits_in(graph[orbit]))
                )
                near += ((steps.to_child, other) for other in children[orbit])
                for length, other in near:
                    heapq.heappush(queue, (distance + length * (1 + draw.random() / 2), other))
        return list(found)

    def _improved(self, graph: Families, orbits: list[int]) -> Families:
        window = self._window(graph, orbits)
        if window.best_score > sum(self._scores[o][graph[o]] for o in orbits) + TIE:
            return _replaced(graph, orbits, window.best())
        return graph

    def _constrained(
        self,
        graph: Families,
        causes: Mask,
        effect: int,
        has_edges: bool,
        steps: Steps,
        keeps_order: bool = False,
    ) -> Families | None:
        sources, target = members(self._orbits_in(causes)), self.space.orbit_of[effect]
        edges = self.space.carried(causes, effect, self.space.orbits[target][0])
        orbits = self.around(graph, [*sources[: _LARGE - 1], target], steps, _LARGE)
        options = self._choices(target).parents
        among = np.array([own & edges == edges for own in options]) == has_edges
        after = mask_of(map(orbits.index, sources)) if keeps_order else 0
        chosen = self._window(graph, orbits).best_with(orbits.index(target), among, after)
        return None if chosen is None else _replaced(graph, orbits, chosen)

    def _window(self, graph: Families, orbits: list[int]) -> Window:
        self.candidates.fits.check()
        version = sum(map(len, self.candidates.families))
        if self._whole and self._whole[0] == version:
            return self._whole[1]
        needs = self._needs(graph, orbits)
        earlier = [union(needs[other] for other in members(self._earlier[o])) for o in orbits]
        window = Window([self._choices(orbit) for orbit in orbits], np.array([*needs, 0]), earlier)
        self._whole = (version, window) if self.is_exact else None
        return window

    def _needs(self, graph: Families, orbits: list[int]) -> list[Mask]:
        """For each orbit, the places of the window that lead to it without passing another."""
        needs, followers = [0] * self._size, self._links_of(graph).followers
        inside = set(orbits)
        for place, orbit in enumerate(orbits):
            bit, queue = 1 << place, [orbit]
            needs[orbit] |= bit
            for reached in queue:
                for other in followers[reached]:
                    if not needs[other] & bit and other not in inside:
                        needs[other] |= bit
                        queue.append(other)
        return needs

    def _links_of(self, graph: Families) -> _Links:
        """Thousands of windows in a row look at one graph."""
        if graph is not self._links.graph:
            parents = tuple(map(self._orbits_in, graph))
            children = followers = list(map(members, children_in(parents)))
            if any(self._earlier):
                sources = tuple(map(or_, parents, self._earlier, strict=True))
                followers = list(map(members, children_in(sources)))
            self._links = _Links(graph, children, followers)
        return self._links

    def _choices(self, orbit: int) -> Options:
        families = self.candidates.families[orbit]
        if orbit not in self._options or self._options[orbit][0] != len(families):
            scores = {own: s for own, fit in families.items() if (s := self.score(fit)) > -np.inf}
            parents = sorted(scores, key=scores.__getitem__, reverse=True)
            rows = [members(self._orbits_in(own)) for own in parents]
            width = max(map(len, rows)) or 1
            padded = np.array([row + (-1,) * (width - len(row)) for row in rows], np.intp)
            options = Options(parents, np.array([scores[own] for own in parents]), padded.T.copy())
            self._options[orbit] = len(families), options
        return self._options[orbit][1]

    def _orbits_in(self, variables: Mask) -> Mask:
        if not self.space.symmetries:
            return variables
        return mask_of(self.space.orbit_of[variable] for variable in members(variables))


def _replaced(graph: Dag, orbits: list[int], chosen: list[Mask]) -> Families:
    changed = list(graph)
    for orbit, parents in zip(orbits, chosen, strict=True):
        changed[orbit] = parents
    return tuple(changed)
