"""Comparisons of continuous values, and which of them cannot hold together."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import product
from math import inf
from typing import NamedTuple

from causelog.model.atoms import Atom, GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel
from causelog.model.continuous import atom_named
from causelog.program.arithmetic import MIRROR, SIGNS
from causelog.program.continuous.formulas import CHANCE, token_parts, tokens_in
from causelog.program.continuous.measures import TEST
from causelog.values import Value, is_number

_LARGEST_LANDMARK = 1e15
_NEIGHBOURS = 8
"""Each bound is set against so many of the next ones. The rest follows along the chain."""


class Bound(NamedTuple):
    """How a formula may compare with a number."""

    formula: Value
    signs: str
    number: float


def test_of(model: CausalModel, atom: Atom) -> Value | None:
    atoms = model.atoms
    return atoms.arguments[atom][0] if atoms.predicates[atom].name.startswith(TEST) else None


def bound_of(model: CausalModel, literal: GroundLiteral) -> Bound | None:
    if not (test := test_of(model, atom_of(literal))) or test[0] == CHANCE:
        return None
    name, left, right = test
    signs = "".join(sign for sign in "<=>" if (sign in SIGNS[name]) == (literal >= 0))
    if is_number(left) or (not is_number(right) and repr(left) > repr(right)):
        left, right, signs = right, left, signs.translate(MIRROR)
    return (
        Bound(left, signs, right + 0) if is_number(right) else Bound(("-", left, right), signs, 0)
    )


def comparison_groups(model: CausalModel) -> list[list[Atom]]:
    """The open tests, grouped by the formula that they bound, and in the order of their bounds."""
    groups: dict[Hashable, list[tuple[float, Atom]]] = {}
    for atom in _tests(model):
        formula, _, number = bound_of(model, atom) or ((None, atom), "", 0)
        groups.setdefault(formula, []).append((number, atom))
    return [[atom for _, atom in sorted(group)] for group in groups.values()]


def conflicts(model: CausalModel, group: list[Atom]) -> Iterator[tuple[GroundLiteral, ...]]:
    for place, first in enumerate(group):
        for second in group[place + 1 : place + 1 + _NEIGHBOURS]:
            for pair in product((first, ~first), (second, ~second)):
                if not _is_satisfiable(list(filter(None, (bound_of(model, own) for own in pair)))):
                    yield pair


def are_unrelated(model: CausalModel, tests: Iterable[Atom]) -> bool:
    """Whether the bounds on one formula say nothing of another."""
    formulas = {bound.formula for atom in tests if (bound := bound_of(model, atom))}
    tokens = [token for formula in formulas for token in set(tokens_in(formula))]
    return len(set(tokens)) == len(tokens)


def landmarks_of(model: CausalModel) -> dict[Atom, list[float]]:
    """For each continuous variable, the numbers in the tests that read it."""

    def numbers(term: Value) -> Iterator[float]:
        if is_number(term) and abs(term) < _LARGEST_LANDMARK:
            yield from (float(term), -float(term))
        elif type(term) is tuple and not token_parts(term):
            yield from (number for part in term[1:] for number in numbers(part))

    found: dict[Atom, set[float]] = {}
    for atom in _tests(model):
        test = model.atoms.arguments[atom][0]
        own = set(numbers(test[1] if test[0] == CHANCE else test))
        for token in tokens_in(test):
            if (variable := atom_named(model.atoms, token)) is not None:
                found.setdefault(variable, set()).update(own)
    return {variable: sorted(own) for variable, own in found.items()}


def _tests(model: CausalModel) -> list[Atom]:
    tests = model.atoms.of(p for p in model.atoms.ranges if p.name.startswith(TEST))
    return sorted(tests.difference(model.constants))


def _is_satisfiable(bounds: list[Bound]) -> bool:
    low = max((number for _, signs, number in bounds if "<" not in signs), default=-inf)
    high = min((number for _, signs, number in bounds if ">" not in signs), default=inf)
    return low < high or (low == high and all("=" in s for _, s, n in bounds if n == low))
