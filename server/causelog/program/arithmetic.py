"""Prolog arithmetic on ground terms, with a bound on the size of integers."""

import math
import operator
from collections.abc import Callable
from typing import Any

from causelog.limits import MAX_DIGITS, OverBudget
from causelog.prose import code
from causelog.values import Predicate, Real, Value, show

ARITHMETIC_COMPARISONS = {
    "<": operator.lt,
    ">": operator.gt,
    "=<": operator.le,
    ">=": operator.ge,
    "=:=": operator.eq,
    "=\\=": operator.ne,
}
SIGNS = {"<": "<", ">": ">", "=<": "<=", ">=": ">=", "=:=": "=", "=\\=": "<>"}
"""The ways in which the left side can compare with the right when a comparison holds."""
MIRROR = str.maketrans("<>", "><")


class EvaluationError(Exception):
    """A built-in was given a value that an engine would also refuse. Its text is `Prose`."""


def evaluate(expression: Value, as_problog: bool = False) -> Any:
    """The `int` or plain `float` that an expression stands for, by default in SWI-Prolog."""
    kind = type(expression)
    if kind is int:
        return expression
    if kind is Real:
        return float(expression)
    if kind is str and expression in _CONSTANTS:
        return _CONSTANTS[expression]
    functions = _IN_PROBLOG if as_problog else _FUNCTIONS
    function = functions.get((expression[0], len(expression) - 1)) if kind is tuple else None
    if function is None:
        raise EvaluationError(f"{code(show(expression))} is not a number")
    try:
        result = function(
            *[x if type(x) is int else evaluate(x, as_problog) for x in expression[1:]]
        )
    except ZeroDivisionError:
        raise EvaluationError(f"{code(show(expression))} divides by zero") from None
    except ArithmeticError, TypeError, ValueError:
        raise EvaluationError(f"{code(show(expression))} has no numeric value") from None
    if type(result) is int:
        _check_bits(result.bit_length())
    return result


def as_value(number: Any) -> Value:
    return Real(number) if type(number) is float else number


def as_problog_value(number: Any) -> Value:
    """ProbLog keeps 15 decimal places. That would wipe out a tiny number, which is left whole."""
    if type(number) is not float:
        return number
    return Real(round(number, 15) if abs(number) >= 1e-6 else number)


def is_function(function: Predicate) -> bool:
    return function in _FUNCTIONS or (function.arity == 0 and function.name in _CONSTANTS)


_MAX_BITS = MAX_DIGITS * math.log2(10)


def _check_bits(bits: float) -> None:
    if bits > _MAX_BITS:
        raise OverBudget(f"it computes a number of more than {MAX_DIGITS:,} digits")


def _divide(dividend: Any, divisor: Any) -> Any:
    exact = type(dividend) is int and type(divisor) is int and dividend % divisor == 0
    return dividend // divisor if exact else dividend / divisor


def _truncating_divide(dividend: int, divisor: int) -> int:
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def _power(base: Any, exponent: Any) -> Any:
    if type(base) is not int or type(exponent) is not int or exponent < 0:
        return math.pow(base, exponent)
    _check_bits((base.bit_length() - 1) * exponent)
    return base**exponent


def _shift_left(number: int, places: int) -> int:
    _check_bits(places)
    return number << places


def _round(number: Any) -> int:
    """Halves go away from zero, unlike in Python."""
    magnitude: int = abs(number) if type(number) is int else math.floor(abs(number) + 0.5)
    return -magnitude if number < 0 else magnitude


_CONSTANTS = {"pi": math.pi, "e": math.e, "inf": math.inf, "epsilon": math.ulp(1.0)}
NAMES_OF_INFINITY = ("inf", "infinite")
"""As the upper end of `between/3`."""
NAMES_OF_NUMBERS = (*_CONSTANTS, *NAMES_OF_INFINITY)
_FROM_MATH = "sqrt exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh erf erfc lgamma"
_FROM_MATH += " asinh acosh atanh gamma"
_FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("*", 2): operator.mul,
    ("/", 2): _divide,
    ("//", 2): _truncating_divide,
    ("div", 2): operator.floordiv,
    ("mod", 2): operator.mod,
    ("rem", 2): lambda a, b: a - b * _truncating_divide(a, b),
    ("**", 2): _power,
    ("^", 2): _power,
    ("<<", 2): _shift_left,
    (">>", 2): operator.rshift,
    ("/\\", 2): operator.and_,
    ("\\/", 2): operator.or_,
    ("xor", 2): operator.xor,
    ("exp", 2): math.pow,
    ("#", 2): operator.xor,
    ("><", 2): operator.xor,
    ("min", 2): min,
    ("max", 2): max,
    ("gcd", 2): math.gcd,
    ("atan", 2): math.atan2,
    ("atan2", 2): math.atan2,
    ("log", 2): lambda base, number: math.log(number, base),
    ("-", 1): operator.neg,
    ("+", 1): operator.pos,
    ("\\", 1): operator.invert,
    ("abs", 1): abs,
    ("sign", 1): lambda number: type(number)((number > 0) - (number < 0)),
    ("float", 1): float,
    ("integer", 1): _round,
    ("round", 1): _round,
    ("truncate", 1): math.trunc,
    ("floor", 1): math.floor,
    ("ceiling", 1): math.ceil,
    ("float_integer_part", 1): lambda number: math.modf(number)[1],
    ("float_fractional_part", 1): lambda number: math.modf(number)[0],
    **{(name, 1): getattr(math, name) for name in _FROM_MATH.split()},
}
_IN_PROBLOG: dict[tuple[str, int], Callable[..., Any]] = _FUNCTIONS | {
    ("/", 2): operator.truediv,
    ("//", 2): operator.floordiv,
    ("rem", 2): operator.mod,
    ("round", 1): round,
    ("integer", 1): int,
    ("float_integer_part", 1): int,
    ("sign", 1): lambda number: (number > 0) - (number < 0),
}
