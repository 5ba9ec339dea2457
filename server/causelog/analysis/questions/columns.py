"""Lays out the columns of a sample: one for each variable, or for an atom that was named alone."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from causelog.inference.circuits import Wire
from causelog.inference.compiled_model import Conjunction
from causelog.inference.conditioned_model import ConditionedModel
from causelog.inference.errors import TYPED
from causelog.inference.scenarios import Goal, shown
from causelog.inference.variables import as_variable, two_values
from causelog.limits import Budget
from causelog.model.atoms import Atom
from causelog.model.causal_model import CausalModel
from causelog.program.clauses import Literal
from causelog.program.continuous.formulas import Quantity
from causelog.program.patterns import Var, are_ground
from causelog.values import Value, show_atom, without


class Column(NamedTuple):
    """One variable of a sample."""

    name: str
    place: int
    """Among the values of a block if it is continuous, and otherwise among its truths."""
    is_continuous: bool = False
    levels: tuple[Value, ...] = ()
    """The values of a finite variable, whose truths follow each other."""


class SampleRows(NamedTuple):
    """Some rows of a sample."""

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
    """With `is_everything`, the goals cover all atoms, and each value joins its variable."""

    def __init__(
        self,
        conditioned: ConditionedModel,
        goals: Iterable[Goal],
        budget: Budget,
        is_everything: bool,
    ) -> None:
        self._conditioned, self._budget, self._is_everything = conditioned, budget, is_everything
        self._model = conditioned.compiled.model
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
            found = compiled.expand(goal, self._budget)
            is_open = not are_ground(first.arguments) or compiled.variable_named(first) is not None
            if is_alone and (is_open or self._is_everything) and self._model.members:
                self._add_variables([literal for (literal,) in found])
            else:
                for query in found:
                    self._add_truths(shown(query), [query])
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

    def _add_variables(self, literals: list[Literal]) -> None:
        model, atoms = self._model, list(map(self._conditioned.compiled.atom, literals))
        named = set(atoms)
        for literal, atom in zip(literals, atoms, strict=True):
            values = [] if atom is None else model.atoms_of(model.node_of(atom))
            is_named = self._is_everything or named.issuperset(values)
            if values[1:] and is_named and self._stay_exclusive(values):
                own = [(model.atoms.literal(value, literal.span),) for value in values]
                self._add_truths(model.show(values[0]), own, _levels(model, values))
            elif atom not in self._impossible_values:
                self._add_truths(shown([literal]), [(literal,)])

    def _stay_exclusive(self, values: list[Atom]) -> bool:
        """Setting a definition can make two values hold together."""
        after = self._intervened
        return len({after.node_of(atom) for atom in values if after.constants.get(atom, True)}) < 2

    @cached_property
    def _impossible_values(self) -> set[Atom]:
        """Such as a head of weight 0, which needs no column beside its variable's."""
        before, after = self._model, self._intervened
        pairs = zip(before.unpruned.heads, before.unpruned.coins, strict=True)
        heads = {head for head, coin in pairs if coin is not None} & before.constants.keys()
        return {atom for atom in heads if after.constants.get(atom) is False}

    @cached_property
    def _intervened(self) -> CausalModel:
        settings = self._conditioned.compiled.settings(self._conditioned.interventions)
        return self._model.intervene(settings) if settings else self._model

    def _add_truths(self, name: str, queries: Sequence[Conjunction], levels: Any = ()) -> None:
        if (key := (name, bool(levels))) not in self._columns:
            self._columns[key] = Column(name, len(self.queries), False, levels)
            self.queries += queries

    def _add_number(self, name: str, literals: list[Literal], position: int | None) -> None:
        if (key := (name, literals[0].predicate)) not in self._columns:
            self._columns[key] = Column(name, len(self.values), True)
            self.values.append(self._conditioned.value(name, literals, position))


def _levels(model: CausalModel, values: list[Atom]) -> tuple[Value, ...]:
    """The argument in which they differ, if the variable is named by the rest. Else whole atoms."""
    atoms = model.atoms
    rows = [atoms.arguments[atom] for atom in values]
    if model.show_state(values[0], 1) != atoms.show(values[0]):
        return next(column for column in zip(*rows, strict=True) if len({*column}) > 1)
    names = (atoms.predicates[atom].name for atom in values)
    return tuple((name, *row) if row else name for name, row in zip(names, rows, strict=True))
