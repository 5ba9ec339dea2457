"""Lays out the columns of a sample: one for each Boolean atom, and one for each variable."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from causelog.inference.circuits import Wire
from causelog.inference.compiled_model import Conjunction
from causelog.inference.conditioned_model import ConditionedModel
from causelog.inference.errors import TYPED
from causelog.inference.scenarios import Goal, shown
from causelog.inference.variables import as_variable, two_values
from causelog.limits import Budget
from causelog.program.clauses import Literal
from causelog.program.continuous.formulas import Quantity
from causelog.program.patterns import Var
from causelog.values import Value, show_atom, without


class Column(NamedTuple):
    name: str
    place: int
    """Among the values of a block if it is continuous, and otherwise among its truths."""
    is_continuous: bool = False
    levels: tuple[Value, ...] = ()
    """The values of a finite variable, whose truths follow each other."""


class Block(NamedTuple):
    truths: Any
    """A Boolean array with a row for each run."""
    values: list[Any]
    """An array for each continuous column, with NaN where the run gives it no value."""

    def of(self, column: Column) -> Any:
        """For a finite variable, the position of each level, or one past them for no value."""
        if column.is_continuous:
            return self.values[column.place]
        if not column.levels:
            return self.truths[:, column.place]
        own = self.truths[:, column.place : column.place + len(column.levels)]
        if (own.sum(axis=1) > 1).any():
            raise two_values(column.name, TYPED)
        return own.argmax(axis=1) + len(column.levels) * ~own.any(axis=1)


class Layout:
    def __init__(
        self, conditioned: ConditionedModel, goals: Iterable[Goal], budget: Budget
    ) -> None:
        self._conditioned, self._budget = conditioned, budget
        self._columns: dict[object, Column] = {}
        self.queries: list[Conjunction] = []
        self.values: list[Wire] = []
        for goal in goals:
            self._add(goal)
        self.columns = list(self._columns.values())

    def _add(self, goal: Goal) -> None:
        compiled = self._conditioned.compiled
        first = as_variable(compiled.program, goal.literals[0])
        program, predicate = compiled.program, first.predicate
        is_alone = not goal.literals[1:] and not first.negated
        if is_alone and type(predicate) is Quantity:
            for (literal,) in compiled.expand(goal, self._budget):
                self._add_number(shown([literal]), [literal], None)
            return
        finite = program.finite_positions.get(predicate)
        valued = program.valued.get(predicate, [])
        position = valued[0] if valued else finite
        if (
            not is_alone
            or valued[1:]
            or position is None
            or type(first.arguments[position]) is not Var
        ):
            for found in compiled.expand(goal, self._budget):
                self._add_truths(shown(found), [found])
            return
        variables: dict[str, list[Literal]] = {}
        for (literal,) in compiled.expand(goal, self._budget, takes_values=True):
            key = without(literal.arguments, position)
            variables.setdefault(show_atom(predicate.name, key), []).append(literal)
        for name, literals in variables.items():
            if predicate in program.valued:
                self._add_number(name, literals, position)
            else:
                levels = tuple(literal.arguments[position] for literal in literals)
                self._add_truths(name, [(literal,) for literal in literals], levels)

    def _add_truths(self, name: str, queries: list[Conjunction], levels: Any = ()) -> None:
        if (key := (name, bool(levels))) not in self._columns:
            self._columns[key] = Column(name, len(self.queries), False, levels)
            self.queries += queries

    def _add_number(self, name: str, literals: list[Literal], position: int | None) -> None:
        if (key := (name, literals[0].predicate)) not in self._columns:
            self._columns[key] = Column(name, len(self.values), True)
            self.values.append(self._conditioned.value(name, literals, position))
