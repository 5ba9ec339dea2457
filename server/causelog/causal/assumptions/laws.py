"""Distributions with numbers for their parameters, and the values that they make possible."""

from collections.abc import Callable, Mapping, Sequence
from math import inf, isclose, sqrt
from random import Random
from typing import NamedTuple

from causelog.program.arithmetic import EvaluationError
from causelog.program.continuous.distributions import CONSTANT, FAMILIES, FINITE, complaint

ROUNDING = 1e-9
"""Numbers that are this close may differ by rounding alone, and so count as equal."""
_SPREADS = 1, 1, 1, 3, 30, 1000
_LARGEST_CENTRE = 1e5


class Law(NamedTuple):
    """The first two moments and the support of a distribution."""

    mean: float
    variance: float
    low: float
    high: float
    is_counted: bool = False

    def allows(self, value: float) -> bool:
        if self.low == self.high:
            return value == self.low
        if self.is_counted:
            return value % 1 == 0 and self.low <= value <= self.high
        return self.low < value < self.high

    def draw(self, random: Random, landmarks: Sequence[float] = ()) -> float:
        """A possible value. With landmarks it may be an unlikely one, often next to one of them."""
        if self.low == self.high:
            return self.low
        # A long chain that followed its means could leave the range of floats.
        centre = 0 if abs(self.mean) > _LARGEST_CENTRE and self.allows(0) else self.mean
        for _ in range(10):
            if landmarks and random.random() < 0.5:
                value = random.choice(landmarks) + random.gauss() / 10 ** random.randint(0, 5)
            else:
                spread = random.choice(_SPREADS) if landmarks else 1
                value = centre + random.gauss() * spread * min(sqrt(self.variance), _LARGEST_CENTRE)
            if self.allows(value := round(value) if self.is_counted else value):
                return float(value)
        return round(self.mean) if self.is_counted else self.mean


type Mixture = Mapping[Law | None, float]
"""Laws with their positive probabilities. `None` is no value, or the state of no atom."""


def point(value: float) -> Law:
    return Law(value, 0, value, value)


_LAWS: dict[str, Callable[..., Law]] = {
    "gaussian": lambda mean, variance: Law(mean, variance, -inf, inf),
    "uniform": lambda low, high: Law((low + high) / 2, (high - low) ** 2 / 12, low, high),
    "beta": lambda a, b: Law(a / (a + b), a * b / (a + b) ** 2 / (a + b + 1), 0, 1),
    "gamma": lambda shape, scale: Law(shape * scale, shape * scale**2, 0, inf),
    "exponential": lambda rate: Law(1 / rate, rate**-2, 0, inf),
    "poisson": lambda rate: Law(rate, rate, 0, inf, True),
    "binomial": lambda n, p: Law(n * p, n * p * (1 - p), 0, n, True),
    "geometric": lambda p: Law(1 / p, (1 - p) / p**2, 1, inf, True),
}


def laws_of(family: str, parameters: list[float]) -> list[tuple[Law, float]]:
    """One law, or a point for each value of a list. Raises `EvaluationError`."""
    if family == CONSTANT:
        return [(point(parameters[0]), 1)]
    if family == FINITE:
        chances = [*parameters[1:-1:2], 1 - sum(parameters[1:-1:2])]
        pairs = zip(parameters[::2], chances, strict=True)
        return [(point(value), chance) for value, chance in pairs if chance > ROUNDING]
    if not FAMILIES[family].accepts(*parameters):
        raise EvaluationError(complaint(family, parameters))
    try:
        law = _LAWS[family](*parameters)
    except ArithmeticError:
        raise EvaluationError(complaint(family, parameters)) from None
    return [(law if law.variance else point(law.mean), 1)]


def allows(mixture: Mixture, value: float | None) -> bool:
    return None in mixture if value is None else any(law and law.allows(value) for law in mixture)


def is_certain(mixture: Mixture) -> bool:
    return len(mixture) == 1 and not any(law and law.variance for law in mixture)


def differ_in_states(first: Mixture, second: Mixture) -> bool:
    chances = ((first.get(law, 0), second.get(law, 0)) for law in {*first, *second})
    return not all(isclose(*pair, rel_tol=1000 * ROUNDING) for pair in chances)


def differ_in_moments(first: Mixture, second: Mixture) -> bool:
    """That proves two laws different. Their parameters would not, as families overlap."""
    pairs = zip(_summary(first), _summary(second), strict=True)
    return not all(isclose(*pair, rel_tol=ROUNDING, abs_tol=ROUNDING) for pair in pairs)


def _summary(mixture: Mixture) -> tuple[float, ...]:
    laws = [(law, chance) for law, chance in mixture.items() if law]
    mean = sum(chance * law.mean for law, chance in laws)
    return (
        mixture.get(None, 0),
        mean,
        sum(
            chance * (law.variance + (law.mean - mean) * (law.mean - mean)) for law, chance in laws
        ),
        min((law.low for law, _ in laws), default=0),
        max((law.high for law, _ in laws), default=0),
    )
