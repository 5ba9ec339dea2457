"""Formulas, laws and tests on arrays. Each function raises `EvaluationError` as an engine would."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from causelog.program.arithmetic import ARITHMETIC_COMPARISONS, EvaluationError, as_value, evaluate
from causelog.program.continuous.distributions import CONSTANT, FAMILIES, FINITE, complaint
from causelog.program.continuous.formulas import CHANCE, show_formula, token_parts
from causelog.prose import code
from causelog.values import Value, is_number

type TokenValues = Mapping[Value, Any]
"""The array of each token."""

_SAMPLERS: dict[str, Callable[..., Any]] = {
    "gaussian": lambda random, mean, var, size: random.standard_normal(size) * np.sqrt(var) + mean,
    "uniform": Generator.uniform,
    "beta": Generator.beta,
    "gamma": Generator.gamma,
    "exponential": lambda random, rate, size: random.standard_exponential(size) / rate,
    "poisson": Generator.poisson,
    "binomial": lambda random, trials, p, size: random.binomial(np.int64(trials), p, size),
    "geometric": Generator.geometric,
}
_ALIKE = "abs sign sqrt exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh floor"
_FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("+", 2): np.add,
    ("-", 2): np.subtract,
    ("*", 2): np.multiply,
    ("/", 2): np.divide,
    ("**", 2): np.power,
    ("^", 2): np.power,
    ("mod", 2): np.mod,
    ("min", 2): np.minimum,
    ("max", 2): np.maximum,
    ("-", 1): np.negative,
    ("ceiling", 1): np.ceil,
    ("truncate", 1): np.trunc,
    **{(name, 1): getattr(np, name) for name in _ALIKE.split()},
}


def draw_from(law: Value, known: TokenValues, size: int, random: Generator) -> Any:
    family, parameters = law[0], [computed(formula, known) for formula in law[1:]]
    if family == CONSTANT:
        return np.full(size, parameters[0])
    if family == FINITE:
        return _from_list(parameters[::2], parameters[1::2], size, random)
    if not np.all(accepted := FAMILIES[family].accepts(*parameters)):
        first = np.argmin(np.broadcast_to(accepted, size))
        raise EvaluationError(
            complaint(family, [np.broadcast_to(p, size)[first] for p in parameters])
        )
    with suppress(OverflowError), np.errstate(all="ignore"):
        values = np.asarray(_SAMPLERS[family](random, *parameters, size), np.float64)
        if np.isfinite(values).all():
            return values
    raise EvaluationError(f"{code(family)} gives a number that is too large")


def passes(test: Value, known: TokenValues, size: int, random: Generator) -> Any:
    name, left, right = test
    if name == CHANCE:
        return random.random(size) < _probability(computed(left, known))
    return ARITHMETIC_COMPARISONS[name](computed(left, known), computed(right, known))


def computed(formula: Value, known: TokenValues) -> Any:
    def value(term: Value) -> Any:
        if is_number(term):
            return float(term) if abs(term) < 2**1023 else math.inf * (1 if term > 0 else -1)
        if token_parts(term):
            return known[term]
        function = _FUNCTIONS.get((term[0], len(term) - 1))
        return (function or np.vectorize(partial(_one_by_one, term[0]), [float]))(
            *map(value, term[1:])
        )

    with np.errstate(all="ignore"):
        result = value(formula)
    if not (is_number(formula) or token_parts(formula) or np.isfinite(result).all()):
        raise EvaluationError(f"{code(show_formula(formula))} has no numeric value")
    return result


def _one_by_one(name: str, *numbers: float) -> Any:
    """The rarer functions. Some take only integers, which an array holds as floats."""
    return evaluate((name, *(int(x) if x % 1 == 0 else as_value(float(x)) for x in numbers)))


def _from_list(values: list[Any], chances: list[Any], size: int, random: Generator) -> Any:
    """As in cplint, the last value takes whatever probability is left."""
    chosen, point, total = np.full(size, values[-1]), random.random(size), 0.0
    for value, chance in zip(values[:-1], chances, strict=False):
        start, total = total, total + _probability(chance)
        chosen = np.where((start <= point) & (point < total), value, chosen)
    return chosen


def _probability(chance: Any) -> Any:
    if not np.all((chance >= 0) & (chance <= 1)):
        raise EvaluationError("a probability is not between 0 and 1")
    return chance
