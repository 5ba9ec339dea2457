"""Clauses in normal form: every body is a conjunction of literals.

Disjunctions, `findall`, and negations of anything but a bound atom become auxiliary predicates,
whose clauses point back to the user's clause.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from causelog.program.patterns import (
    Pattern,
    Var,
    are_ground,
    show_pattern,
    structure,
    substitute,
    variables_in,
)
from causelog.source import Span
from causelog.values import Predicate, Value, show

AUXILIARY = "\0"
"""Starts the name of each predicate that lowering introduces."""
GROUPS = AUXILIARY + "groups"
"""Starts the name of one that lists each group of a `bagof` once, in standard order."""
FIRST_PROOF = AUXILIARY + "first proof"
"""Starts the name of the condition of an if-then-else, of which only one proof counts."""
CUTTING = AUXILIARY + "cutting"
"""Starts the name of a disjunction with a cut, which cuts the clause around it too."""
CALL = AUXILIARY + "call"
"""The name of those that call a goal which is only known at run time."""


def is_auxiliary(predicate: Predicate) -> bool:
    return predicate.name.startswith(AUXILIARY)


class Literal(NamedTuple):
    """An atom in a head or a body, perhaps negated."""

    predicate: Predicate
    arguments: tuple[Pattern, ...]
    span: Span
    negated: bool = False
    collects: bool = False
    """A `findall`: the last argument is the list of all values that the predicate has there."""

    def show(self, bindings: Mapping[Var, Value]) -> str:
        name = self.predicate.name
        values = tuple(substitute(argument, bindings) for argument in self.arguments)
        atom = show_pattern(structure(name, values)) if values else show(name)
        return "\\+" + atom if self.negated else atom


class Clause(NamedTuple):
    """A rule, a fact outside the database, or, without heads, a constraint."""

    heads: tuple[Literal, ...]
    body: tuple[Literal, ...]
    span: Span
    probabilities: tuple[Pattern | None, ...] = ()
    """For each annotated head: a float, an expression to compute, or `None` if unknown."""
    is_understood: bool = True
    """If not, the body holds only the goals that could be read, and is never grounded."""

    @property
    def is_ground_fact(self) -> bool:
        return not self.body and are_ground(self.patterns())

    def patterns(self) -> list[Pattern]:
        found: list[Pattern] = []
        for literal in self.heads + self.body:
            found += literal.arguments
        found += self.probabilities
        return found

    def variables(self) -> tuple[Var, ...]:
        return tuple(variables_in(self.patterns()))


class RequestKind(StrEnum):
    """What a request asks for."""

    QUERY = "query"
    EVIDENCE = "evidence"
    DO = "do"


class Request(NamedTuple):
    """A query, an observation or an intervention, once for each solution of its body."""

    kind: RequestKind
    literal: Literal
    body: tuple[Literal, ...]
    span: Span

    @property
    def call(self) -> Clause:
        """The headless clause that asks for the request's atoms."""
        _, literal, body, span = self
        if literal.negated:
            literal = tuple.__new__(Literal, (*literal[:3], False, False))
        return tuple.__new__(Clause, ((), (*body, literal), span, (), True))


class Role(StrEnum):
    """What decides whether a predicate's atoms hold."""

    RANDOM = "random"
    DEFINITION = "definition"
    INTERNAL = "internal"
    EXTERNAL = "external"
    BUILTIN = "builtin"

    @property
    def can_vary(self) -> bool:
        return self in (Role.RANDOM, Role.DEFINITION)
