"""Chooses the parent sets that a search considers for each variable."""

import math
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import chain, combinations, zip_longest

from causelog.fitting.structure.masks import Dag, Mask, children_in, mask_of, members, union
from causelog.fitting.structure.scores import FamilyFit, FamilyFits
from causelog.fitting.structure.space import GraphSpace

_ASSOCIATES = 12
_ALL_SUBSETS_UP_TO = 3
_BEAM = 10
_SCREENING_STEPS = 5
_SCREENING_CELLS = 8_000_000
"""The values of all variables, times the rows on which they are screened."""
_MOST_SCREENING_ROWS = 40_000
_MOST_RELATIVES = 24


class Candidates:
    """For each orbit, parent sets of its first variable, with the fit of the whole orbit."""

    def __init__(self, fits: FamilyFits, space: GraphSpace) -> None:
        self.fits, self.space = fits, space
        self.families: list[dict[Mask, FamilyFit]] = [{} for _ in space.orbits]
        rows = min(_MOST_SCREENING_ROWS, _SCREENING_CELLS // sum(fits.sample.levels))
        screen = FamilyFits(fits.sample.thinned(rows), fits.check)
        self.associates = [_associates(screen, c, space.allowed(c)) for c, *_ in space.orbits]
        """The variables that tell most about each orbit, the most telling first."""
        for orbit, associates in enumerate(self.associates):
            self._add_subsets(orbit, associates)

    def add(self, orbit: int, parent_sets: Iterable[Mask]) -> bool:
        """Whether any of them is new. Each is first cut down to what the space allows."""
        space, families = self.space, self.families[orbit]
        child, *twins = space.orbits[orbit]
        allowed = space.allowed(child)
        closed = dict.fromkeys(space.carried(own & allowed, child, child) for own in parent_sets)
        fresh = [parents for parents in closed if parents not in families]
        totals = self.fits.of(child, fresh)
        for twin in twins:
            own = self.fits.of(twin, [space.carried(parents, child, twin) for parents in fresh])
            totals = list(map(FamilyFit.plus, totals, own, strict=True))
        families.update(zip(fresh, totals, strict=True))
        return bool(fresh)

    def copy(self) -> Candidates:
        """One that can grow on its own. The fits are shared."""
        twin = copy(self)
        twin.families = [dict(own) for own in self.families]
        return twin

    def add_near(self, graph: Dag, orbits: Iterable[int] | None = None) -> list[int]:
        """Adds the families that small changes of a graph need. Returns the orbits that grew."""
        children, firsts = children_in(graph), [first for first, *_ in self.space.orbits]
        return [
            orbit
            for orbit in (range(len(firsts)) if orbits is None else orbits)
            if self.add(orbit, _variations(graph, children, firsts[orbit], self.associates[orbit]))
        ]

    def _add_subsets(self, orbit: int, associates: list[int]) -> None:
        sizes = range(_ALL_SUBSETS_UP_TO + 1)
        self.add(orbit, (mask_of(own) for k in sizes for own in combinations(associates, k)))
        families, penalty = self.families[orbit], self.fits.sample.penalty

        def is_better_than_subsets(parents: Mask) -> bool:
            subsets = (families.get(parents ^ 1 << parent) for parent in members(parents))
            score = families[parents].penalised(penalty / 2)
            return all(score > fit.penalised(penalty / 2) for fit in subsets if fit)

        for size in range(_ALL_SUBSETS_UP_TO, len(associates)):
            level = [p for p in families if p.bit_count() == size and is_better_than_subsets(p)]
            beam = sorted(level, key=lambda p: -families[p].penalised(penalty))[:_BEAM]
            self.add(orbit, (parents | 1 << more for parents in beam for more in associates))


def _associates(screen: FamilyFits, child: int, allowed: Mask) -> list[int]:
    """Adds parents greedily, and takes turns among the rankings of all the steps."""
    rankings: list[list[int]] = []
    parents, penalty = 0, screen.sample.penalty
    while len(rankings) < _SCREENING_STEPS and (others := members(allowed & ~parents)):
        base = screen.one(child, parents)
        wider = screen.with_each(child, parents, others)
        fits = dict(zip(others, wider, strict=True))
        rankings.append(sorted(others, key=lambda other: -_surprise(base, fits[other])))
        best = max(others, key=lambda other: fits[other].penalised(penalty))
        if fits[best].penalised(penalty / 2) <= base.penalised(penalty / 2):
            break
        parents |= 1 << best
        if not screen.can_screen(child, parents):
            break
    turns = (v for v in chain.from_iterable(zip_longest(*rankings)) if v is not None)
    return list(dict.fromkeys(turns))[:_ASSOCIATES]


def _surprise(base: FamilyFit, wider: FamilyFit) -> float:
    """The likelihood-ratio statistic, standardised."""
    freedom = max(wider.parameters - base.parameters, 1)
    return (2 * (wider.likelihood - base.likelihood) - freedom) / math.sqrt(freedom)


def _variations(
    graph: Dag, children: list[Mask], child: int, associates: list[int]
) -> Iterator[Mask]:
    own = graph[child]
    fewer = [own, *(own ^ 1 << parent for parent in members(own))]
    spouses = union(graph[effect] for effect in members(children[child]))
    elders = union(graph[parent] | children[parent] for parent in members(own))
    relatives = [*members(children[child]), *members(spouses), *members(elders)]
    for other in dict.fromkeys([*associates, *relatives[:_MOST_RELATIVES]]):
        yield from (parents | 1 << other for parents in fewer)
    yield from fewer
    for parent in members(own):  # When an edge is reversed, each end inherits the other's parents.
        yield own & ~(1 << parent) | graph[parent]
    for effect in members(children[child]):
        yield from (1 << effect, own | 1 << effect, graph[effect] | 1 << effect)
        yield own | graph[effect] | 1 << effect
