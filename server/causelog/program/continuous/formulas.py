"""Stand-ins for values that only a run supplies, and the terms that are built from them.

A *token* names a variable: `c` or `temp(t1)`, with a `Quantity` as its functor. A *formula* is
arithmetic over numbers and tokens. A *law* is a distribution with formulas as its parameters, and a
*test* compares two formulas.
"""

import math
from collections.abc import Iterator

from causelog.limits import OverBudget
from causelog.program.arithmetic import (
    ARITHMETIC_COMPARISONS,
    EvaluationError,
    as_value,
    evaluate,
    is_function,
)
from causelog.program.continuous.distributions import FAMILIES, complaint
from causelog.prose import code
from causelog.values import Predicate, Row, Value, is_number, show

SAME = "="
"""The test that unification makes."""
CHANCE = "chance"
"""The test of a coin whose probability is a formula. Its second part tells coins apart."""

_MOST_PARTS = 5_000
_DEEPEST = 150


class Quantity(Predicate):
    """A continuous predicate without its value. Its atoms are nodes, and say "it has a value"."""

    __slots__ = ()
    __hash__ = Predicate.__hash__

    def __eq__(self, other: object) -> bool:
        return type(other) is Quantity and tuple.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return show(self.name)

    def __str__(self) -> str:
        return str(as_written(self))


def as_written(predicate: Predicate) -> Predicate:
    is_continuous = type(predicate) is Quantity
    return Predicate(predicate.name, predicate.arity + 1) if is_continuous else predicate


def token_parts(value: Value) -> tuple[Quantity, Row] | None:
    if type(value) is Quantity:
        return value, ()
    return (value[0], value[1:]) if type(value) is tuple and type(value[0]) is Quantity else None


def tokens_in(term: Value) -> Iterator[Value]:
    if token_parts(term):
        yield term
    elif type(term) is tuple:
        for part in term[1:2] if term[0] == CHANCE else term[1:]:
            yield from tokens_in(part)


def is_symbolic(term: Value) -> bool:
    return next(tokens_in(term), None) is not None


def formula_of(expression: Value) -> Value:
    """What `is` gives: a number if it can, and a formula otherwise."""
    parts = 0

    def folded(term: Value, depth: int) -> Value:
        nonlocal parts
        parts += 1
        if parts > _MOST_PARTS or depth > _DEEPEST:
            raise OverBudget("it builds too long a formula over continuous values")
        if token_parts(term):
            return term
        if type(term) is not tuple or not is_function(Predicate(term[0], len(term) - 1)):
            return as_value(evaluate(term))
        name, operands = term[0], [folded(operand, depth + 1) for operand in term[1:]]
        if all(map(is_number, operands)):
            return as_value(evaluate((name, *operands)))
        # A value that cancels out must not give an edge.
        has_zero = any(is_number(operand) and not operand for operand in operands)
        cancels = name == "-" and operands[:1] == operands[1:]
        return 0 if cancels or (name == "*" and has_zero) else (name, *operands)

    return folded(expression, 0)


def law_of(term: Value) -> Value:
    family, *parameters = term[0], *map(formula_of, term[1:])
    if family in FAMILIES and all(map(is_number, parameters)):
        try:
            numbers = list(map(float, parameters))
        except OverflowError:
            raise EvaluationError(f"a parameter of {code(family)} is too large") from None
        if not all(map(math.isfinite, numbers)) or not FAMILIES[family].accepts(*numbers):
            raise EvaluationError(complaint(family, numbers))
    return (family, *parameters)


def test_of(term: Value) -> Value:
    """One that is not symbolic is an ordinary comparison."""
    name, left, right = term
    if name == CHANCE:
        chance = formula_of(left)
        if is_number(chance) and not 0 <= chance <= 1:
            raise EvaluationError(f"the probability {show(chance)} is not between 0 and 1")
        is_settled = is_number(chance) and chance + 0 in (0, 1)
        return ("=:=", chance, 1) if is_settled else (name, chance, right)
    if name == SAME:
        is_numeric = all(is_number(side) or is_symbolic(side) for side in (left, right))
        if not is_numeric or not is_symbolic(term):
            return "=:=", 1, int(left == right)
        name = "=:="
    left, right = formula_of(left), formula_of(right)
    return (name, 0, 0) if left == right else (name, left, right)


def show_formula(term: Value, is_inner: bool = False) -> str:
    """A formula or a test, with its operators between their operands."""
    if token_parts(term) or type(term) is not tuple:
        return show(term)
    if term[0] == CHANCE:
        return f"a coin of {show_formula(term[1])}"
    if len(term) == 3 and not term[0].isalpha():
        text = term[0].join(
            show_formula(operand, term[0] not in ARITHMETIC_COMPARISONS) for operand in term[1:]
        )
        return f"({text})" if is_inner else text
    return f"{term[0]}({','.join(map(show_formula, term[1:]))})"
