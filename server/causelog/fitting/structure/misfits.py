"""Finds the independences of a graph that the sample rejects, though no edge pays for itself."""

import math
from collections.abc import Iterator

from causelog.fitting.structure.masks import Dag, Mask, ancestors, members, neighbours_in, union
from causelog.fitting.structure.scores import FamilyFit, FamilyFits

_MANY_VALUES = 32
_STANDARD_ERRORS = 3.1
"""The level of the test is 1 in 1,000."""


def dependent_pairs(fits: FamilyFits, graph: Dag) -> Iterator[tuple[int, int]]:
    """Among the pairs two steps apart, on whose independence directions rest."""
    near = neighbours_in(graph)
    above = [ancestors(graph, variable) for variable in range(len(graph))]
    for child, parents in enumerate(graph):
        others = [
            other
            for other in members(_two_steps_away(graph, near, child))
            if not above[other] >> child & 1
        ]
        base, *wider = fits.of(child, [parents, *(parents | 1 << other for other in others)])
        for other, fit in zip(others, wider, strict=True):
            if _is_significant(base, fit):
                yield other, child


def unaffordable_cause(fits: FamilyFits, graph: Dag, cause: int, effect: int) -> int | None:
    """A variable with very many values that both ends depend on, yet no parent of the effect.

    No score can pay for it as a parent, so the graph would look the same if it were one.
    """
    for wide, levels in enumerate(fits.sample.levels):
        if levels > _MANY_VALUES and not graph[effect] >> wide & 1:
            ends = (end for end in (cause, effect) if end != wide)
            if all(_is_significant(*fits.of(end, [0, 1 << wide])) for end in ends):
                return wide
    return None


def _two_steps_away(graph: Dag, near: list[Mask], child: int) -> Mask:
    """Its grandparents, and the other parents of its children."""
    return (
        union(graph[neighbour] for neighbour in members(near[child])) & ~near[child] & ~(1 << child)
    )


def _is_significant(base: FamilyFit, wider: FamilyFit) -> bool:
    """A likelihood-ratio test, with Wilson and Hilferty's approximation of chi-squared."""
    freedom, statistic = (
        wider.parameters - base.parameters,
        2 * (wider.likelihood - base.likelihood),
    )
    if freedom <= 0 or not statistic > 0:
        return False
    variance = 2 / (9 * freedom)
    return math.cbrt(statistic / freedom) > 1 - variance + _STANDARD_ERRORS * math.sqrt(variance)
