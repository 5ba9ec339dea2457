"""The random atoms of a ground program, as numbers."""

from collections.abc import Iterable
from functools import cached_property
from itertools import repeat

from causelog.program.clauses import Literal
from causelog.source import Span
from causelog.values import Predicate, Row, show_atom

type Atom = int
type GroundLiteral = int
"""An atom, or `~atom` for its negation."""


def atom_of(literal: GroundLiteral) -> Atom:
    return literal if literal >= 0 else ~literal


class Atoms:
    """Every atom that some instance could make true if all negations held."""

    def __init__(self, tables: dict[Predicate, list[Row]]) -> None:
        self.predicates: list[Predicate] = []
        self.arguments: list[Row] = []
        self.ranges: dict[Predicate, range] = {}
        for predicate, rows in tables.items():
            self.ranges[predicate] = range(len(self), len(self) + len(rows))
            self.predicates += repeat(predicate, len(rows))
            self.arguments += rows

    @cached_property
    def numbers(self) -> dict[Predicate, dict[Row, Atom]]:
        return {
            predicate: dict(zip(self.arguments[own.start : own.stop], own, strict=True))
            for predicate, own in self.ranges.items()
        }

    def __len__(self) -> int:
        return len(self.arguments)

    def of(self, predicates: Iterable[Predicate]) -> set[Atom]:
        return {atom for predicate in predicates for atom in self.ranges.get(predicate, ())}

    def find(self, literal: Literal) -> Atom | None:
        """The atom of a ground literal, unless it is logical or nothing can make it true."""
        return self.numbers.get(literal.predicate, {}).get(literal.arguments)

    def literal(self, atom: Atom, span: Span) -> Literal:
        return Literal(self.predicates[atom], self.arguments[atom], span)

    def show(self, literal: GroundLiteral) -> str:
        atom = atom_of(literal)
        text = show_atom(self.predicates[atom].name, self.arguments[atom])
        return text if literal >= 0 else "\\+" + text
