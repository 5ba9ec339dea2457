"""Turns the margins on one pool into evidence for the program's edges, and missing causes."""

import math
from collections.abc import Collection, Iterator
from functools import cached_property
from operator import attrgetter

from causelog.fitting.evidence.effect_sizes import odds_against_effect
from causelog.fitting.evidence.findings import (
    BestRival,
    EdgeEvidence,
    Evidence,
    MissingCause,
    undecided,
)
from causelog.fitting.evidence.pool import Pool
from causelog.fitting.structure.contest import (
    DECISIVE_FOR,
    Contest,
    rows_to_decide,
)
from causelog.fitting.structure.margins import Margin, Margins, ScoredGraph
from causelog.fitting.structure.masks import Dag, Mask, ancestors, edges_of, mask_of, members
from causelog.fitting.structure.masks import neighbours_in as neighbours
from causelog.fitting.structure.misfits import unaffordable_cause
from causelog.fitting.structure.scores import TOO_LARGE
from causelog.fitting.structure.search import TIE
from causelog.prose import code

_DROPS_IT = BestRival(False, (), ())
_value = attrgetter("value")


class Judge:
    """The rule that turns margins into evidence."""

    def __init__(self, pool: Pool, contest: Contest, excluded: Collection[int] = ()) -> None:
        """The `excluded` columns may have hidden common causes, or lie on cycles."""
        self._pool, self._contest, self._excluded = pool, contest, excluded
        self._rows, self._against = round(contest.fits.sample.size), contest.decisive_against
        self._graph = tuple(
            0 if column in excluded else parents for column, parents in enumerate(pool.graph)
        )

    def edge(self, cause: int, effect: int) -> EdgeEvidence:
        margins = [own.of(cause, effect) for own in self._margins]
        weakest = min(margins, key=_value)
        if weakest.value > DECISIVE_FOR:
            # A dependence that is costly to state can make a wrong direction look simpler.
            if misfit := self._margins[0].undermined.get((cause, effect)):
                first, second = (code(self._pool.names[column]) for column in misfit)
                premise = f"an independence of {first} and {second}"
                return undecided(f"its direction rests on {premise}, which they reject")
            best = self._margins[0].best.graph
            if (wide := unaffordable_cause(self._contest.fits, best, cause, effect)) is not None:
                name = code(self._pool.names[wide])
                return undecided(f"{name} has too many values to rule it out as a cause")
            if (lenient := self._all_margins[-1].of(cause, effect)).value < TIE:
                weakest = lenient
        found = EdgeEvidence(
            Evidence.SUPPORTED, None, weakest.value, self._rows, self._rival(weakest, cause, effect)
        )
        if weakest.value > DECISIVE_FOR:
            return found
        if against := self._reversal(cause, effect) or self._absence(cause, effect):
            return against
        # Where the best graph leaves the direction open, the program's own has to beat it.
        is_tie = abs(weakest.value) < TIE
        pair = Margin(self._written[0], weakest.lacking) if is_tie else weakest
        needed = rows_to_decide(pair, self._rows, math.inf if is_tie else self._against)
        return found._replace(evidence=Evidence.INCONCLUSIVE, rows_needed=needed)

    def dependence(self, cause: int, effect: int) -> EdgeEvidence:
        """For a randomized cause, which no hidden variable can link with its effect."""
        margin = self._contest.gain(effect, 0, cause)
        evidence = Evidence.SUPPORTED if margin > DECISIVE_FOR else Evidence.INCONCLUSIVE
        return EdgeEvidence(evidence, None, margin, self._rows, _DROPS_IT)

    def missing_causes(self) -> Iterator[MissingCause]:
        """The best graph must need the link, and the program's own graph must gain by it."""
        pool, near = self._pool, neighbours(self._pool.graph)
        for first, second in edges_of(self._margins[0].best.graph) if pool.is_closed else ():
            ways = [way for way in ((first, second), (second, first)) if self._may_add(*way)]
            if near[first] >> second & 1 or not ways:
                continue
            margin = min(own.of_link(first, second) for own in self._margins)
            if margin > self._against:
                cause, effect = max(ways, key=self._plausibility)
                node = pool.nodes[effect]
                assert node is not None
                yield MissingCause(pool.nodes[cause], node, pool.names[cause], margin, self._rows)

    @cached_property
    def _all_margins(self) -> list[Margins]:
        return self._contest.margins(self._graph if self._pool.is_closed else None)

    @property
    def _margins(self) -> list[Margins]:
        """Under BIC and BDeu. The third score only has a veto."""
        return self._all_margins[:2]

    @cached_property
    def _written(self) -> list[ScoredGraph]:
        return self._contest.scored(self._graph)[:2]

    def _may_add(self, cause: int, effect: int) -> bool:
        graph, pool = self._graph, self._pool
        return (
            pool.nodes[effect] is not None
            and effect not in self._excluded
            and not pool.graph[effect] >> cause & 1
            and pool.space.allowed(effect) >> cause & 1 == 1
            and self._contest.gain(effect, graph[effect], cause) > self._against
            and not ancestors(graph, cause) >> effect & 1
        )

    def _plausibility(self, edge: tuple[int, int]) -> tuple[float, float]:
        cause, effect = edge
        margin = round(min(own.of(cause, effect).value for own in self._margins), 3)
        return margin, self._contest.gain(effect, self._graph[effect], cause)

    def _reversal(self, cause: int, effect: int) -> EdgeEvidence | None:
        """Causes that the best graph turns into effects are weighed together.

        Any one of them can be had for a parameter or two, by bending the rest of the graph.
        """
        turned = mask_of(
            parent
            for parent in members(self._graph[effect])
            if all(own.best.graph[parent] >> effect & 1 for own in self._margins)
        )
        if not turned >> cause & 1:
            return None
        mildest = max((own.of_all(turned, effect) for own in self._margins), key=_value)
        margin = mildest.value
        if self._pool.is_closed:
            pairs = zip(self._written, self._margins, strict=True)
            margin = max(margin, *(written.score - own.best.score for written, own in pairs))
        against = self._against + self._price_of_choice(mildest)
        if margin > -against or margin + self._overcharge(effect) > -against:
            return None
        if self._pool.is_closed and any(
            self._outfits(own.best.graph, effect) for own in self._margins
        ):
            return None
        rival = self._rival(mildest, cause, effect)
        return EdgeEvidence(Evidence.CONTRADICTED, None, margin, self._rows, rival)

    def _price_of_choice(self, margin: Margin) -> float:
        """What the rival gains by chance, for each link that it was free to pick among all columns.

        The extended BIC charges this (Chen and Chen, 2008). It matters with few rows.
        """
        having, written = neighbours(margin.having.graph), neighbours(self._graph)
        links = edges_of(margin.lacking.graph)
        picked = sum(not (having[u] | written[u]) >> v & 1 for u, v in links)
        return picked * math.log(len(self._graph))

    def _outfits(self, best: Dag, effect: int) -> bool:
        """Whether the program beats the best graph by AIC, on the variables that trade places.

        Then the best graph wins only by giving up dependence that is real but costly to state.
        """
        graph, fits = self._graph, self._contest.fits
        turned = [
            mask_of(p for p in members(own) if best[p] >> v & 1) for v, own in enumerate(graph)
        ]
        linked = members(ancestors(tuple(neighbours(tuple(turned))), effect))
        written, found = (
            sum(fits.one(v, own[v]).penalised(0.6) for v in linked) for own in (graph, best)
        )
        return written > found

    def _absence(self, cause: int, effect: int) -> EdgeEvidence | None:
        """An edge that is merely too weak to see is not contradicted."""
        best = [own.best.graph for own in self._margins]
        is_linked = any((graph[cause] >> effect | graph[effect] >> cause) & 1 for graph in best)
        if is_linked or not self._pool.is_closed:
            return None
        others = self._non_descendants(effect, best[0]) & ~(1 << cause)
        odds = odds_against_effect(self._pool, cause, effect, members(others))
        if odds <= self._against:
            return None
        return EdgeEvidence(Evidence.CONTRADICTED, None, -odds, self._rows, _DROPS_IT)

    def _non_descendants(self, effect: int, best: Dag) -> Mask:
        """The program's parents, and the neighbours in the best graph that could join them."""
        near = members(neighbours(best)[effect])
        graph = self._graph
        return graph[effect] | mask_of(v for v in near if not ancestors(graph, v) >> effect & 1)

    def _overcharge(self, effect: int) -> float:
        """What full tables cost at and below a variable, where the program is far more compact.

        A wide noisy-or costs so much as a table that a graph with its edges reversed scores better.
        """
        graph, fits, total = self._graph, self._contest.fits, 0.0
        for column, node in enumerate(self._pool.nodes):
            is_wide = node is not None and graph[column].bit_count() > 2
            if is_wide and (column == effect or ancestors(graph, column) >> effect & 1):
                assert node is not None
                shape = self._pool.model.mechanism(node).shape
                coins = {tuple(p for _, p in coin.outcomes) for coin in shape.coins + shape.inner}
                fit, written = fits.one(column, graph[column]), sum(map(len, coins))
                if fit is TOO_LARGE:
                    return math.inf
                total += (fit.parameters - written) * (fit.parameters > 1.5 * written)
        return total * fits.sample.penalty

    def _rival(self, margin: Margin, cause: int, effect: int) -> BestRival:
        names, lacking = self._pool.names, margin.lacking.graph
        having = self._graph if abs(margin.value) < TIE else margin.having.graph
        ends, ours, theirs = 1 << cause | 1 << effect, neighbours(having), neighbours(lacking)
        around = ends | ours[cause] | ours[effect]

        def surplus(graph: Dag, other: list[Mask]) -> tuple[tuple[str, str], ...]:
            return tuple(
                (names[u], names[v])
                for u, v in edges_of(graph)
                if not other[u] >> v & 1 and (link := 1 << u | 1 << v) != ends and link & around
            )

        reverses = bool(theirs[cause] >> effect & 1)
        return BestRival(reverses, surplus(lacking, ours), surplus(having, theirs))
