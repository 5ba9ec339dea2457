"""The margin of an edge under one score: the best graph with it, less the best without it."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from causelog.fitting.structure.equivalence import compelled
from causelog.fitting.structure.masks import (
    Dag,
    Mask,
    ancestors,
    edges_of,
    mask_of,
    members,
    neighbours_in,
)
from causelog.fitting.structure.misfits import dependent_pairs
from causelog.fitting.structure.search import AROUND, TIE, UPSTREAM, Families, GraphSearch

_MOST_ROUNDS = 5
_NEAR = 40
"""A graph that loses more than this is no threat to any edge but the one it was found for."""


class ScoredGraph(NamedTuple):
    """A graph with its score."""

    graph: Dag
    score: float
    likelihood: float
    parameters: float


class Margin(NamedTuple):
    """The best graphs with and without an edge."""

    having: ScoredGraph
    lacking: ScoredGraph
    """Whether it may show the edge, if a graph with the same independences reverses it."""

    @property
    def value(self) -> float:
        return self.having.score - self.lacking.score


class Margins:
    """Depends on the sample, the space and the start alone, so it outlives edits of a program."""

    def __init__(self, search: GraphSearch, start: Families) -> None:
        self._search, self._space = search, search.space
        self._steps = (UPSTREAM,) if search.is_exact else (UPSTREAM, AROUND)
        self._families = self._settled(start, None)
        for rounds_left in reversed(range(_MOST_ROUNDS)):
            before = self._families
            rivals = self._rivals(adopts=rounds_left > 0)
            if self._families is before:
                break
            self._families = self._settled(self._families, _changed(before, self._families))
        self.best = _scored(search, self._families)
        self._margins = self._margins_of_best(rivals)
        self._having: dict[tuple[Mask, int], ScoredGraph] = {}

    def of(self, cause: int, effect: int) -> Margin:
        return self._margins.get((cause, effect)) or self.of_all(1 << cause, effect)

    def of_all(self, causes: Mask, effect: int) -> Margin:
        """For edges that the best graph lacks: the best graph with all of them, against it."""
        if (causes, effect) not in self._having:
            self._having[causes, effect] = self._best_with(causes, effect)
        return Margin(self._having[causes, effect], self.best)

    def of_link(self, first: int, second: int) -> float:
        """How much worse the best graph is that has no edge between the two, either way."""
        if not (self.best.graph[first] >> second | self.best.graph[second] >> first) & 1:
            return 0
        apart = self._search.best_apart(self._families, first, second)
        return self.best.score - self._search.total(apart) if apart else 0

    @cached_property
    def undermined(self) -> dict[tuple[int, int], tuple[int, int]]:
        """Edges of the best graph that only a rejected independence orients, each with one.

        A score may leave out a dependence that is real but costly, and then turn edges to suit.
        """
        graph = self.best.graph
        pairs = list(dependent_pairs(self._search.candidates.fits, graph))
        near = neighbours_in(graph)
        for first, second in pairs:
            near[first] |= 1 << second
            near[second] |= 1 << first
        before, after = (compelled(graph, self._is_one_way, own) for own in (None, near))

        def nearest(effect: int) -> tuple[int, int]:
            family = graph[effect] | 1 << effect
            upstream = family | ancestors(graph, effect)
            return max(
                pairs, key=lambda p: [(mask_of(p) & own).bit_count() for own in (upstream, family)]
            )

        return {(u, v): nearest(v) for u, v in edges_of(before) if not after[v] >> u & 1}

    def restarted(self, graph: Dag) -> Margins:
        """The same, from a graph of the space that is better than the best one found."""
        search = self._search.copy()
        search.candidates.add_near(graph)
        return Margins(search, tuple(graph[first] for first, *_ in self._space.orbits))

    def _settled(self, graph: Families, unsettled: list[int] | None) -> Families:
        search = self._search
        for _ in range(_MOST_ROUNDS):
            graph = search.climb(graph, unsettled)
            if not (unsettled := search.candidates.add_near(self._space.expanded(graph))):
                break
        return graph

    def _rivals(self, adopts: bool) -> list[Families]:
        """The best graphs without each edge. One that beats the best graph may take its place."""
        search, found = self._search, []
        for orbit, (effect, *_) in enumerate(self._space.orbits):
            for cause in members(self._families[orbit]):
                for steps in self._steps:
                    found.append(search.best_without(self._families, cause, effect, steps))
                    if adopts and search.total(found[-1]) > search.total(self._families) + TIE:
                        self._families = found[-1]
        return found

    def _margins_of_best(self, rivals: Iterable[Families]) -> dict[tuple[int, int], Margin]:
        margins: dict[tuple[int, int], Margin] = {}
        left = list(edges_of(self.best.graph))
        # Reorienting may break an order along a path. That errs safely; an exact search need not.
        may_reorient = not (self._search.is_exact and any(self._space.earlier))
        graphs = (_scored(self._search, own) for own in dict.fromkeys([self._families, *rivals]))
        for rival in sorted(graphs, key=lambda rival: -round(rival.score, 5)):
            self._search.candidates.fits.check()
            is_near = rival.score > self.best.score - _NEAR and may_reorient
            kept = compelled(rival.graph, self._is_one_way) if is_near else rival.graph
            margins |= {(u, v): Margin(self.best, rival) for u, v in left if not kept[v] >> u & 1}
            left = [edge for edge in left if edge not in margins]
        return margins

    def _best_with(self, causes: Mask, effect: int) -> ScoredGraph:
        """Its score is at most the best one's: an edge that the best graph lacks wins nothing."""
        search, space = self._search.copy(), self._space
        turned = list(self.best.graph)
        turned[effect] |= causes
        for cause in members(causes):
            turned[cause] &= ~(1 << effect)
        orbit, *others = (space.orbit_of[variable] for variable in (effect, *members(causes)))
        search.candidates.add_near(tuple(turned), [*others, orbit])
        search.candidates.add(orbit, [space.carried(causes, effect, space.orbits[orbit][0])])
        found = (search.best_with(self._families, causes, effect, steps) for steps in self._steps)
        if (best := max(filter(None, found), key=search.total, default=None)) is None:
            return self.best
        having = _scored(search, best)
        return having._replace(score=min(having.score, self.best.score))

    def _is_one_way(self, cause: int, effect: int) -> bool:
        """An experiment that sets just one end tells the directions apart."""
        left_alone = self._search.candidates.fits.sample.left_alone
        first, second = left_alone.get(cause), left_alone.get(effect)
        if first is None or second is None:
            return first is not second or self._space.is_one_way(cause, effect)
        return bool((first != second).any()) or self._space.is_one_way(cause, effect)


def _scored(search: GraphSearch, families: Families) -> ScoredGraph:
    fits = [search.candidates.families[orbit][own] for orbit, own in enumerate(families)]
    likelihood, parameters, _ = map(sum, zip(*fits, strict=True))
    return ScoredGraph(
        search.space.expanded(families), search.total(families), likelihood, parameters
    )


def _changed(old: Families, new: Families) -> list[int]:
    return [orbit for orbit, own in enumerate(new) if own != old[orbit]]
