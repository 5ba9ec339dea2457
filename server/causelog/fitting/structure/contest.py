"""Margins under each score, and what counts as decisive."""

import math
from functools import cached_property
from operator import attrgetter, methodcaller

from causelog.fitting.structure.candidates import Candidates
from causelog.fitting.structure.margins import Margin, Margins, ScoredGraph
from causelog.fitting.structure.masks import Dag
from causelog.fitting.structure.scores import FamilyFit, FamilyFits
from causelog.fitting.structure.search import TIE, GraphSearch, Score
from causelog.fitting.structure.space import GraphSpace

DECISIVE_FOR = math.log(10)
"""Odds of 10 to 1, under BIC and BDeu. `benchmarks/evidence.py` measures how often they mislead."""

_LEAST_ODDS_AGAINST = 1000
_MOST_ROWS = 10**9


class Contest:
    """The graphs of one space on one sample, under BIC, BDeu, and BIC with half its penalty."""

    def __init__(self, fits: FamilyFits, space: GraphSpace) -> None:
        self.fits, self.space = fits, space
        bic, lenient = (methodcaller("penalised", fits.sample.penalty / n) for n in (1, 2))
        self.scores: tuple[Score, ...] = bic, attrgetter("bdeu"), lenient
        self.decisive_against = math.log(max(_LEAST_ODDS_AGAINST, math.comb(len(space), 2)))
        """Each pair of variables gives chance an opening, so an objection takes longer odds."""
        self._restarted: tuple[Dag, list[Margins]] | None = None

    def margins(self, graph: Dag | None = None) -> list[Margins]:
        """If a graph of the space beats the best one found, the search goes on from there."""
        if graph is None:
            return self._margins
        if self._restarted is None or self._restarted[0] != graph:
            pairs = zip(self._margins, self.scored(graph), strict=True)
            found = [
                m.restarted(graph) if own.score > m.best.score + TIE else m for m, own in pairs
            ]
            self._restarted = graph, found
        return self._restarted[1]

    def scored(self, graph: Dag) -> list[ScoredGraph]:
        total = FamilyFit(0, 0, 0)
        for child, parents in enumerate(graph):
            total = total.plus(self.fits.one(child, parents))
        return [
            ScoredGraph(graph, score(total), total.likelihood, total.parameters)
            for score in self.scores
        ]

    def gain(self, child: int, parents: int, cause: int) -> float:
        """What one more parent adds, under the least favourable score."""
        before, after = self.fits.of(child, [parents, parents | 1 << cause])
        if after.likelihood == -math.inf:
            return -math.inf
        return min(score(after) - score(before) for score in self.scores)

    @cached_property
    def _margins(self) -> list[Margins]:
        candidates, empty = Candidates(self.fits, self.space), (0,) * len(self.space.orbits)
        return [Margins(GraphSearch(candidates.copy(), score), empty) for score in self.scores]


def rows_to_decide(margin: Margin, rows: float, against: float) -> int | None:
    """Roughly the least number of rows at which BIC would decide, if the data stays as it looks.

    `against` is the margin that decides against the graph that has the edge.
    """
    gained = margin.having.likelihood - margin.lacking.likelihood
    spent = margin.having.parameters - margin.lacking.parameters
    if not math.isfinite(gained) or (not spent and abs(gained) < TIE):
        return None
    # Each spare parameter gains half a unit by chance, and that part does not grow with the rows.
    chance = spent / 2
    real = max(gained - chance, chance) if spent > 0 else gained - chance
    if spent < 0 and real > 2 * spent:
        real, chance = 0, spent
    needed = 2 * rows
    while needed < _MOST_ROWS:
        expected = real * needed / rows + chance - spent * math.log(needed) / 2
        if expected > DECISIVE_FOR or (expected < -against and real < 0):
            return int(float(f"{needed:.1g}"))
        needed *= 1.25
    return None
