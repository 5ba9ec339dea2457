"""Probabilities as logarithms, so that none underflows."""

from math import exp, inf, log, log1p

type Chance = tuple[float, float]
"""The logarithms of p and 1 - p. Both are kept, since either can be too small to subtract."""

NEVER = -inf
CERTAIN: Chance = (0.0, NEVER)


def chance_of(weight: float, rest: float) -> Chance:
    """From two positive weights."""
    total = log(weight + rest)
    return log(weight) - total, log(rest) - total


def log_sum(first: float, second: float) -> float:
    if first < second:
        first, second = second, first
    return first if second == NEVER else first + log1p(exp(second - first))


def both(first: Chance, second: Chance) -> Chance:
    """That two independent things happen."""
    return first[0] + second[0], log_sum(first[1], first[0] + second[1])
