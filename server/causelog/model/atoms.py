"""The random atoms of a ground program, as numbers."""

from collections.abc import Iterable
from itertools import repeat

from causelog.program.clauses import Literal
from causelog.source import Span
from causelog.values import Predicate, Row, show_atom

type Atom = int
type GroundLiteral = int
"""An atom, or `~atom` for its negation."""


def atom_of(literal: GroundLiteral) -> Atom:
    return literal if literal >= 0 else ~literal


class _Numbers(dict[Predicate, dict[Row, Atom]]):
    """The atoms of each predicate by their arguments. A table is made when it is first read."""

    def __init__(self, arguments: list[Row], ranges: dict[Predicate, range]) -> None:
        self._arguments, self._ranges = arguments, ranges

    def __missing__(self, predicate: Predicate) -> dict[Row, Atom]:
        own = self._ranges.get(predicate, range(0))
        self[predicate] = dict(zip(self._arguments[own.start : own.stop], own, strict=True))
        return self[predicate]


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
        self.numbers = _Numbers(self.arguments, self.ranges)

    def __len__(self) -> int:
        return len(self.arguments)

    def of(self, predicates: Iterable[Predicate]) -> set[Atom]:
        return {atom for predicate in predicates for atom in self.ranges.get(predicate, ())}

    def find(self, literal: Literal) -> Atom | None:
        """The atom of a ground literal, unless it is logical or nothing can make it true."""
        return self.numbers[literal.predicate].get(literal.arguments)

    def literal(self, atom: Atom, span: Span) -> Literal:
        return Literal(self.predicates[atom], self.arguments[atom], span)

    def show(self, literal: GroundLiteral) -> str:
        atom = atom_of(literal)
        text = show_atom(self.predicates[atom].name, self.arguments[atom])
        return text if literal >= 0 else "\\+" + text
