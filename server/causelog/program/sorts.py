"""Which argument positions hold the same kind of individual."""

from collections.abc import Hashable, Iterable
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from causelog.graphs import Partition
from causelog.program.builtins import UNIFY
from causelog.program.clauses import Clause, Role
from causelog.program.declarations import Signature
from causelog.program.patterns import Pattern, Var, are_ground, is_ground
from causelog.values import Predicate, Value


class ArgumentSlot(NamedTuple):
    """One argument position of a predicate."""

    predicate: Predicate
    position: int


class Sort:
    """Argument positions that hold the same kind of individual."""

    def __init__(self) -> None:
        self.slots: list[ArgumentSlot] = []
        self.declared_names: list[str] = []
        self.named_values: dict[Value, None] = {}
        """What clauses and queries write in its positions. The database adds more."""

    @property
    def listing_predicates(self) -> list[Predicate]:
        """A unary predicate with the sort's declared name lists members too."""
        return [Predicate(name, 1) for name in self.declared_names]


class Sorts:
    """The sort of each argument position."""

    def __init__(
        self, clauses: list[Clause], signatures: Iterable[Signature], roles: dict[Predicate, Role]
    ) -> None:
        self._roles = roles
        self._partition: Partition[Hashable] = Partition()
        self._sorts: dict[Hashable, Sort] = {}
        names: dict[str, None] = {}
        for predicate, sorts in signatures:
            for position, name in enumerate(sorts):
                if name is not None and roles.get(predicate) is not Role.BUILTIN:
                    names[name] = None
                    self._partition.join(name, ArgumentSlot(predicate, position))
        with_variables = (
            clause
            for clause in clauses
            for literal in clause.heads + clause.body
            if not are_ground(literal.arguments)
        )
        for clause in {id(clause): clause for clause in with_variables}.values():
            for slots in self._slots_by_variable(clause).values():
                for slot in slots[1:]:
                    self._partition.join(slots[0], slot)
        for name in names:
            self.of(name).declared_names.append(name)
        for predicate, role in roles.items():
            for position in range(predicate.arity if role is not Role.BUILTIN else 0):
                self.of(ArgumentSlot(predicate, position)).slots.append(
                    ArgumentSlot(predicate, position)
                )
        literals = (literal for clause in clauses for literal in clause.heads + clause.body)
        for predicate, run in groupby(literals, attrgetter("predicate")):
            self._name_values(predicate, [literal.arguments for literal in run])

    def _name_values(self, predicate: Predicate, rows: list[tuple[Pattern, ...]]) -> None:
        positions: dict[Sort, list[int]] = {}
        for position in range(len(rows[0])):
            positions.setdefault(self.of((predicate, position)), []).append(position)
        for sort, own in positions.items():
            values = dict.fromkeys([row[position] for row in rows for position in own])
            sort.named_values.update(dict.fromkeys(filter(is_ground, values)))

    def of(self, member: tuple[Predicate, int] | str) -> Sort:
        """The sort of an argument position, or the one with a declared name."""
        leader = self._partition.find(member)
        return self._sorts.get(leader) or self._sorts.setdefault(leader, Sort())

    def of_variable(self, clause: Clause, variable: Var) -> Sort | None:
        slots = self._slots_by_variable(clause).get(variable)
        return self.of(slots[0]) if slots else None

    def name(self, sort: Sort) -> str | None:
        """The declared name, or else that of a unary predicate which lists its members."""
        unary = (
            predicate.name
            for predicate, _ in sort.slots
            if predicate.arity == 1 and self._roles[predicate] is Role.EXTERNAL
        )
        return next(iter(sort.declared_names), None) or next(unary, None)

    def _slots_by_variable(self, clause: Clause) -> dict[Var, list[ArgumentSlot]]:
        slots: dict[Var, list[ArgumentSlot]] = {}
        for literal in clause.heads + clause.body:
            if self._roles[literal.predicate] is not Role.BUILTIN:
                for position, argument in enumerate(literal.arguments):
                    if type(argument) is Var:
                        slots.setdefault(argument, []).append(
                            ArgumentSlot(literal.predicate, position)
                        )
        for literal in clause.body:
            is_equation = literal.predicate == UNIFY and not literal.negated
            if is_equation and all(type(side) is Var for side in literal.arguments):
                both = [slot for side in literal.arguments for slot in slots.get(side, ())]
                slots |= dict.fromkeys(literal.arguments, both)
        return slots
