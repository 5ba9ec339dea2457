"""Tests what the `random` pragma assumes: that observed atoms are independent of each other."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from causelog.limits import Budget
from causelog.model.causal_model import CausalModel, Node
from causelog.program.databases import Database
from causelog.values import GroundAtom, Predicate

SIGNIFICANCE = 0.05
MIN_PAIRS = 100
"""With this many, the test finds a correlation of 0.3 about five times in six."""
MIN_EXPECTED = 5
_PARTNERS = 8
"""How many later causes of the same effect each cause is paired with."""


class IndependenceTest(NamedTuple):
    pairs: int
    p_value: float | None
    """Of Pearson's chi-squared test, or `None` with too little data to fail it."""

    @property
    def passed(self) -> bool:
        return self.p_value is not None and self.p_value >= SIGNIFICANCE


def independence_tests(
    grounded: Iterable[tuple[Database, CausalModel]], budget: Budget
) -> dict[tuple[Predicate, Predicate], IndependenceTest]:
    """For each pair of observed predicates with a common effect, the least favourable test."""
    tables: dict[tuple[Predicate, Predicate, Hashable], Counter[tuple[bool, ...]]] = {}
    for database, model in grounded:
        budget.check()
        used: set[tuple[Hashable, Node]] = set()
        predicates, arguments = model.atoms.predicates, model.atoms.arguments
        for pair in _co_causes(model):
            key = predicates[pair[0]], predicates[pair[1]], _relationship(model, *pair)
            table = tables.setdefault(key, Counter())
            uses = [(key, node) for node in pair]
            if used.isdisjoint(uses):  # An atom in two pairs would count its evidence twice.
                used.update(uses)
                table.update(_seen(database, [(predicates[n], arguments[n]) for n in pair], budget))
    tests: dict[tuple[Predicate, Predicate], IndependenceTest] = {}
    for (first, second, _), table in tables.items():
        test = _chi_squared(table)
        tests[first, second] = min(test, tests.get((first, second), test), key=_favour)
    return tests


def _seen(database: Database, pair: list[GroundAtom], budget: Budget) -> Iterator[tuple[bool, ...]]:
    """An atom that is not listed is false to a structure learner, but unknown to `problog lfi`."""
    if not database.interpretations:
        yield tuple(database.observations.get(p, {}).get(row, False) for p, row in pair)
    for interpretation in budget.checked(database.interpretations):
        if all(atom in interpretation for atom in pair):
            yield tuple(interpretation[atom] for atom in pair)


def _favour(test: IndependenceTest) -> float:
    return SIGNIFICANCE * 0.999 if test.p_value is None else test.p_value


def _co_causes(model: CausalModel) -> Iterator[tuple[Node, Node]]:
    predicates = model.atoms.predicates
    for causes in model.parents.values():
        groups: dict[Predicate, list[Node]] = {}
        for cause in causes:
            if predicates[cause] in model.program.observed:
                groups.setdefault(predicates[cause], []).append(cause)
        for first, own in groups.items():
            for second in (predicate for predicate in groups if predicate >= first):
                for rank, node in enumerate(own):
                    start = rank + 1 if second == first else min(rank, len(groups[second]) - 1)
                    for other in groups[second][start : start + _PARTNERS]:
                        if not model.are_adjacent(node, other):
                            yield node, other


def _relationship(model: CausalModel, first: Node, second: Node) -> Hashable:
    """Pairs are pooled only if they share arguments and named constants in the same places."""
    values = model.atoms.arguments[first] + model.atoms.arguments[second]
    named = model.program.named_constants
    return tuple(value if value in named else values.index(value) for value in values)


def _chi_squared(table: Counter[tuple[bool, ...]]) -> IndependenceTest:
    total = table.total()
    if total < MIN_PAIRS:
        return IndependenceTest(total, None)
    statistic = 0.0
    for first in False, True:
        for second in False, True:
            in_row = table[first, False] + table[first, True]
            in_column = table[False, second] + table[True, second]
            expected = in_row * in_column / total
            if expected < MIN_EXPECTED:
                return IndependenceTest(total, None)
            statistic += (table[first, second] - expected) ** 2 / expected
    return IndependenceTest(total, math.erfc(math.sqrt(statistic / 2)))
