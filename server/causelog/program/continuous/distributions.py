"""cplint's distributions over numbers, with cplint's parameters."""

from collections.abc import Callable
from typing import Any, NamedTuple

from causelog.program.patterns import Pattern
from causelog.prose import Prose, code
from causelog.source import Span

CONSTANT = "constant"
"""The law of a clause without a distribution. Its parameter is the value."""
FINITE = "finite"
"""Its parameters are each value followed by its probability."""


class Family(NamedTuple):
    """A kind of distribution, and what its parameters must satisfy."""

    parameters: tuple[str, ...]
    requirement: Prose
    accepts: Callable[..., Any]
    """Takes numbers or arrays."""
    is_counted: bool = False


class WrittenDistribution(NamedTuple):
    """As one clause states it."""

    position: int
    """Of the value among the head's arguments."""
    family: str
    parameters: tuple[Pattern, ...]
    span: Span


FAMILIES = {
    "gaussian": Family(("Mean", "Variance"), "a positive variance", lambda _, spread: spread > 0),
    "uniform": Family(("Low", "High"), "a lower end below the upper", lambda low, high: low < high),
    "beta": Family(("Alpha", "Beta"), "positive parameters", lambda a, b: (a > 0) & (b > 0)),
    "gamma": Family(("Shape", "Scale"), "positive parameters", lambda k, s: (k > 0) & (s > 0)),
    "exponential": Family(("Rate",), "a positive rate", lambda rate: rate > 0),
    "poisson": Family(
        ("Rate",), "a rate from 0 to 1e15", lambda rate: (rate >= 0) & (rate <= 1e15), True
    ),
    "binomial": Family(
        ("Trials", "Probability"),
        "a whole number of trials up to 1e15 and a probability",
        lambda n, p: (n >= 0) & (n <= 1e15) & (n % 1 == 0) & (p >= 0) & (p <= 1),
        True,
    ),
    "geometric": Family(
        ("Probability",), "a probability above 0", lambda p: (p > 0) & (p <= 1), True
    ),
}
SYNONYMS = {"uniform_dens": "uniform"}


def complaint(family: str, parameters: list[float]) -> Prose:
    """For parameters that the family does not accept."""
    given = ", ".join(f"{parameter:g}" for parameter in parameters)
    return f"{code(family)} needs {FAMILIES[family].requirement}, but gets {given}"
