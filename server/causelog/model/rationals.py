"""Recovers the numbers that the user meant from the floats that stand for them."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import fsum

_SIMPLE_DENOMINATOR = 10**6
_SHORT_DENOMINATOR = 10**8
_ROUNDING = 1e-14


@lru_cache(maxsize=4096)
def rational(probability: float) -> Fraction:
    """1/10 for `0.1` and 1/3 for `1/3`, although the float is neither."""
    written = Fraction(repr(probability))
    if written.denominator <= _SHORT_DENOMINATOR:
        return written
    simple = written.limit_denominator(_SIMPLE_DENOMINATOR)
    is_meant = simple < 1 and abs(simple - written) <= _ROUNDING * written
    return simple if is_meant else written


def is_exhaustive(probabilities: Iterable[float]) -> bool:
    """Whether a coin always picks one of its heads. Those of a disjunction may miss by rounding."""
    first, *others = probabilities
    return fsum([first, *others]) > 1 - _ROUNDING if others else first == 1


def shares(probabilities: Sequence[float]) -> list[Fraction]:
    """The outcomes of one coin. Those that only miss a total of 1 by rounding get it exactly."""
    exact = list(map(rational, probabilities))
    if is_exhaustive(probabilities) and (total := sum(exact)) != 1:
        return [p / total for p in exact]
    return exact


def as_prolog(probability: Fraction) -> str:
    """A decimal if that is exact or nothing short is, and otherwise a quotient."""
    decimal = repr(float(probability))
    if Fraction(decimal) != probability and probability.denominator <= _SIMPLE_DENOMINATOR:
        return str(probability)
    return decimal if "." in decimal else decimal.replace("e", ".0e")
