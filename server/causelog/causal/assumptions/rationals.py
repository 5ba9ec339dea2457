"""Recovers the numbers that the user meant from the floats that stand for them."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

_SIMPLE_DENOMINATOR = 10**6
_ROUNDING = 1e-14


@lru_cache(maxsize=4096)
def rational(probability: float) -> Fraction:
    """1/10 for `0.1` and 1/3 for `1/3`, although the float is neither."""
    written = Fraction(repr(probability))
    simple = written.limit_denominator(_SIMPLE_DENOMINATOR)
    is_meant = simple < 1 and abs(simple - written) <= _ROUNDING * written
    return simple if is_meant else written


def shares(probabilities: Iterable[float]) -> list[Fraction]:
    """The outcomes of one coin. Those that only miss a total of 1 by rounding get it exactly."""
    exact = list(map(rational, probabilities))
    total = sum(exact)
    return [p / total for p in exact] if exact[1:] and total > 1 - _ROUNDING else exact


def as_prolog(probability: Fraction) -> str:
    """A decimal if that is exact or nothing short is, and otherwise a quotient."""
    decimal = repr(float(probability))
    if Fraction(decimal) != probability and probability.denominator <= _SIMPLE_DENOMINATOR:
        return str(probability)
    return decimal if "." in decimal else decimal.replace("e", ".0e")
