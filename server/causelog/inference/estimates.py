"""A probability as an engine returns it, and the choice of how to compute it."""

from collections.abc import Callable
from enum import StrEnum
from math import exp
from typing import NamedTuple


class Method(StrEnum):
    """How an answer was computed."""

    EXACT = "exact"
    SAMPLED = "sampled"


class Strategy(NamedTuple):
    """How answers are to be computed."""

    method: Method | None = None
    """Without one, only what is too large for exact inference is sampled."""
    samples: int = 100_000
    seed: int = 0
    progress: Callable[[str], None] = lambda stage: None


class Estimate(NamedTuple):
    """A probability, with its interval if it was sampled."""

    log_probability: float
    method: Method = Method.EXACT
    interval: tuple[float, float] | None = None
    samples: int | None = None

    @property
    def probability(self) -> float:
        """Rounded, since the last digits only show the trip through logarithms."""
        return float(f"{exp(min(self.log_probability, 0)):.12g}")
