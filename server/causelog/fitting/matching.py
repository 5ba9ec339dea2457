"""Matches a program's tables and examples with the variables of its causal model."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.fitting.cells import ObservationBuilder
from causelog.fitting.observations import MISSING, Codes, Observations, Origin, state_of
from causelog.fitting.structure.scores import equal_rows
from causelog.model.atoms import Atom
from causelog.model.causal_model import CausalModel, Node
from causelog.program.continuous.formulas import Quantity
from causelog.program.databases import Database
from causelog.program.tables import (
    EXPERIMENTS,
    INVALID_OBSERVATIONS,
    TRUTH_VALUES,
    UNOBSERVED,
    AttachedTable,
    TableColumn,
    folded,
    functor_of,
    names_in_cell,
)
from causelog.prose import Prose, code, did_you_mean, listed
from causelog.values import GroundAtom, Predicate, Row, show_atom

UNKNOWN_COLUMN = Check("unknown-column", Severity.WARNING)

_COUNTS, _NO_VALUE = "count", "none"
_PRIVATE = (
    "The table lies outside the project, so its text is not shown, and it has no key columns. "
    f"Give it with {code('--observations')}, or put a {code('causelog.toml')} above both files."
)
_BOOLEAN = {text: int(truth) for text, truth in TRUTH_VALUES.items()}


class Matched(NamedTuple):
    """The observations of one model, and what could not be matched."""

    observations: Observations | None
    """`None` if there are none, or if one of the diagnostics is an error."""
    diagnostics: tuple[Diagnostic, ...]


def match_observations(model: CausalModel, databases: Sequence[Database]) -> Matched:
    """`databases` are those that ground to this model. Each mega-example gives one row."""
    program, builder, names = model.program, ObservationBuilder(model), _Names(model)
    diagnostics: list[Diagnostic] = []
    for attached in program.tables:
        matcher = _TableMatcher(attached, model, names, builder)
        try:
            matcher.match()
        except _Unusable as error:
            message = f"in {code(attached.table.name)}, {error}"
            return Matched(
                None,
                (
                    *matcher.warnings,
                    INVALID_OBSERVATIONS.at(attached.span, message, notes=matcher.notes),
                ),
            )
        diagnostics += matcher.warnings
    with_facts = [p for p in program.roles if p in program.observed_by_facts]
    for database in databases:
        if database.interpretations:
            _match_examples(model, database, builder)
        elif not program.tables:
            _match_facts(model, database, with_facts, builder)
    observations = builder.build()
    for node, rows in observations.interventions.items():
        if (blank := np.flatnonzero(rows & (observations.column(node) == MISSING))).size:
            row = observations.describe_row(int(blank[0]))
            message = f"{row} sets {code(model.show(node))}, but does not say to what"
            return Matched(None, (INVALID_OBSERVATIONS.at(program.tables[0].span, message),))
    return Matched(observations if observations.origins else None, tuple(diagnostics))


def _match_examples(model: CausalModel, database: Database, builder: ObservationBuilder) -> None:
    examples = database.interpretations
    rows = builder.add_rows(Origin("problog lfi", "example"), range(1, len(examples) + 1))
    for row, example in enumerate(examples, rows.start):
        for atom, truth in example.items():
            _observe(model, builder, atom, row, truth)


def _match_facts(
    model: CausalModel, database: Database, observed: list[Predicate], builder: ObservationBuilder
) -> None:
    """To a structure learner, an atom that is not listed is false."""
    if not observed:
        return
    row = builder.add_rows(Origin(database.name or "the facts", None), [1]).start
    for predicate in observed:
        own = database.observations.get(predicate, {})
        for atom in model.atoms.ranges.get(predicate, ()):
            if model.atoms.arguments[atom] not in own:
                builder.observe_atom(atom, row, 0)
        for arguments, truth in own.items():
            _observe(model, builder, (predicate, arguments), row, truth)


def _observe(
    model: CausalModel, builder: ObservationBuilder, atom: GroundAtom, row: int, truth: int
) -> None:
    predicate, arguments = atom
    if (number := model.atoms.numbers[predicate].get(arguments)) is not None:
        builder.observe_atom(number, row, int(truth))
    elif predicate in model.program.roles and model.program.can_vary(predicate):
        builder.observe_certain(show_atom(predicate.name, arguments), False, row, int(truth))


class _Unusable(Exception):
    """The table has an error. Its text is `Prose`."""


class _Target(NamedTuple):
    """What a name stands for."""

    atom: Atom
    is_variable: bool
    """Its cells name the values of the atom's variable, and are no truth values."""


class _Names:
    def __init__(self, model: CausalModel) -> None:
        self._model = model
        self.predicates: dict[str, list[Predicate]] = {}
        """Those that can vary, by their folded names."""
        for predicate, role in model.program.roles.items():
            if role.can_vary:
                self.predicates.setdefault(folded(predicate.name), []).append(predicate)
        self._atoms: dict[str, dict[str, _Target]] = {}

    @cached_property
    def _variables(self) -> dict[str, _Target]:
        return _by_name({self._model.show(n): _Target(n, True) for n in self._model.members})

    def find(self, name: str) -> _Target | None:
        functor, atoms = functor_of(name), self._model.atoms
        if functor not in self._atoms:
            own = sorted(atoms.of(self.predicates.get(functor, ())))
            self._atoms[functor] = _by_name({atoms.show(a): _Target(a, False) for a in own})
        for spelling in name, folded(name):
            if target := self._atoms[functor].get(spelling) or self._variables.get(spelling):
                return target
        return None

    def values(self, target: _Target) -> dict[str, int]:
        """The code for each way to write a value. The usual ways come first."""
        if not target.is_variable:
            return _BOOLEAN
        model, node = self._model, target.atom
        atoms = list(enumerate(model.atoms_of(node), 1))
        codes = {model.show_state(node, state_of(number)): number for number, _ in atoms}
        codes |= {model.atoms.show(atom): number for number, atom in atoms}
        codes.setdefault(_NO_VALUE, 0)
        return _by_name(codes | {model.show_state(node, 0): 0})

    def suggestion(self, name: str) -> Prose:
        model = self._model
        shown = [model.show(node) for node in model.nodes[:2000]]
        return did_you_mean(folded(name), shown + list(self.predicates))


def _by_name[T](exact: dict[str, T]) -> dict[str, T]:
    return exact | {folded(name): item for name, item in exact.items() if folded(name) not in exact}


class _TableMatcher:
    def __init__(
        self,
        attached: AttachedTable,
        model: CausalModel,
        names: _Names,
        builder: ObservationBuilder,
    ) -> None:
        self._attached, self._model, self._names, self._builder = attached, model, names, builder
        self._numbers = attached.table.row_numbers
        self.warnings: list[Diagnostic] = []
        self.notes = [_PRIVATE] if attached.table.is_private else []

    def match(self) -> None:
        attached = self._attached
        if not len(self._numbers):
            raise _Unusable("there are no rows below the header")
        if self._model.program.databases[0].name is not None:
            raise _Unusable("no row says which of the program's mega-examples it belongs to")
        known, others = [], {}
        for column in attached.observing:
            if self._is_known(column.name):
                known.append(column)
            else:
                others[folded(column.name)] = column
        experiments = others.pop(EXPERIMENTS, None)
        counts = others.pop(_COUNTS) if _COUNTS in others and self._are_rows_distinct() else None
        self.warnings = [self._unknown(column) for column in others.values()]
        if not known:
            header = listed(code(column.name) for column in attached.table.columns)
            shown = "" if attached.table.is_private else f"; the header has {header}"
            raise _Unusable(f"no column names a variable of the program{shown}")
        known = [column for column in known if not self._is_continuous(column)]
        if attached.keys:
            self._match_individuals(known, experiments)
        else:
            self._match_runs(known, experiments, counts)

    def _is_known(self, name: str) -> bool:
        if self._attached.keys:
            return folded(name) in self._names.predicates
        return self._names.find(name) is not None or self._is_never_true(name)

    def _is_never_true(self, name: str) -> bool:
        """Whether it is a proposition that grounding found no way to make true."""
        return any(p.arity == 0 for p in self._names.predicates.get(folded(name), ()))

    def _is_continuous(self, column: TableColumn) -> bool:
        program, name = self._model.program, functor_of(column.name)
        return any(
            type(predicate) is Quantity or predicate in program.valued
            for predicate in self._names.predicates.get(name, ())
        )

    def _unknown(self, column: TableColumn) -> Diagnostic:
        name, table = column.name, code(self._attached.table.name)
        if self._attached.table.is_private:
            message = f"column {column.number:,} of {table} matches no variable"
            return UNKNOWN_COLUMN.at(self._attached.span, message, notes=self.notes)
        message = f"column {code(name)} of {table} matches no variable"
        notes = []
        if folded(name) in self._names.predicates:
            notes.append(
                "If each row is an individual, name the key column after its sort, or after the "
                f"predicate that lists the individuals, such as {code('person')}."
            )
        elif roles := [p for p in self._model.program.roles if folded(p.name) == functor_of(name)]:
            if not self._model.program.can_vary(roles[0]):
                pragma = code(f"% causelog: random {roles[0]}")
                notes.append(f"{code(roles[0])} is not random. If it should be, add {pragma}.")
        else:
            message += self._names.suggestion(name)
        return UNKNOWN_COLUMN.at(self._attached.span, message, notes=notes)

    def _are_rows_distinct(self) -> bool:
        """Only then is `count` a frequency, and not something that was measured."""
        columns = (c for c in self._attached.table.columns if folded(c.name) != _COUNTS)
        kinds, _ = equal_rows((c.cells, len(c.texts)) for c in columns if c.cells is not None)
        return not self._attached.keys and len(kinds) == len(self._numbers)

    def _match_runs(
        self, known: list[TableColumn], experiments: TableColumn | None, counts: TableColumn | None
    ) -> None:
        builder, origin = self._builder, Origin(self._attached.table.name, "row")
        rows = builder.add_rows(origin, self._numbers, self._counts(counts) if counts else None)
        seen: dict[_Target, TableColumn] = {}
        for column in known:
            if (target := self._names.find(column.name)) is None:
                builder.observe_certain(
                    folded(column.name), False, rows, self._codes(column, _BOOLEAN)
                )
            elif seen.setdefault(target, column) is not column:
                raise _Unusable(
                    f"columns {seen[target].number:,} and {column.number:,} have one name"
                )
            elif not column.is_blank:
                observe = builder.observe_variable if target.is_variable else builder.observe_atom
                observe(target.atom, rows, self._codes(column, self._names.values(target)))
        for name, chosen in self._experiments(experiments):
            builder.intervene(self._set_variable(name, chosen[0]), chosen + rows.start)

    def _match_individuals(self, known: list[TableColumn], experiments: TableColumn | None) -> None:
        builder, individuals = self._builder, self._attached.individuals
        firsts: dict[Row, int] = {}
        for index, keys in enumerate(individuals):
            if None in keys:
                raise _Unusable(f"{self._row(index)} has no key")
            if firsts.setdefault(keys, index) != index:
                raise _Unusable(f"{self._row(index)} repeats the key of {self._row(firsts[keys])}")
        for column in self._attached.facts:
            for cell, text in enumerate(column.texts):
                if folded(text) in UNOBSERVED:
                    raise _Unusable(f"{self._place(column, cell)}, but a fact must be known")
        row = builder.world(Origin(self._attached.table.name, None))
        for column in known:
            targets = [self._names.find(show_atom(column.name, keys)) for keys in individuals]
            if not (example := next(filter(None, targets), None)):
                name = code(show_atom(column.name, individuals[0]))
                raise _Unusable(f"the keys give {name}, which is no variable of the program")
            observe = builder.observe_variable if example.is_variable else builder.observe_atom
            for index, (target, cell) in enumerate(zip(targets, column.rows(), strict=True)):
                if target:
                    values = self._names.values(target)
                    state = self._code(column, cell, values)
                    if state != MISSING:
                        observe(target.atom, row, state)
                elif TRUTH_VALUES.get(folded(column.texts[cell])):
                    builder.observe_certain(
                        show_atom(column.name, individuals[index]), False, row, 1
                    )
        for name, chosen in self._experiments(experiments):
            for index in chosen.tolist():
                builder.intervene(
                    self._set_variable(show_atom(name, individuals[index]), index), row
                )

    def _experiments(self, column: TableColumn | None) -> Iterator[tuple[str, NDArray[np.intp]]]:
        """Each name in the column, with the rows that have it."""
        if column is None:
            return
        cells: dict[str, list[int]] = {}
        for cell, text in enumerate(column.texts):
            for name in names_in_cell(text):
                cells.setdefault(name, []).append(cell)
        for name, own in cells.items():
            yield name, np.flatnonzero(np.isin(self._cells(column), own))

    def _set_variable(self, name: str, index: int) -> Node:
        if (target := self._names.find(name)) is None:
            if self._attached.table.is_private:
                raise _Unusable(f"{self._row(index)} sets something that is no variable")
            suggestion = self._names.suggestion(name)
            raise _Unusable(
                f"{self._row(index)} sets {code(name)}, which is no variable{suggestion}"
            )
        return self._model.node_of(target.atom)

    def _counts(self, column: TableColumn) -> NDArray[np.float64]:
        texts = list(map(folded, column.texts))
        for cell, text in enumerate(texts):
            if not (text.isdecimal() and len(text) < 13):
                raise _Unusable(f"{self._place(column, cell)}, which is no number of runs")
        return np.asarray(np.array(list(map(float, texts)))[self._cells(column)])

    def _codes(self, column: TableColumn, values: dict[str, int]) -> Codes:
        lookup = [self._code(column, cell, values) for cell in range(len(column.texts))]
        return np.asarray(np.array(lookup, np.min_scalar_type(-len(values)))[self._cells(column)])

    def _code(self, column: TableColumn, cell: int, values: dict[str, int]) -> int:
        text = column.texts[cell]
        if (state := values.get(text, values.get(folded(text)))) is not None:
            return state
        if folded(text) in UNOBSERVED:
            return MISSING
        usual = {number: name for name, number in reversed(values.items())}
        expected = listed((code(usual[number]) for number in sorted(usual)), "or")
        raise _Unusable(f"{self._place(column, cell)}; expected {expected}")

    def _cells(self, column: TableColumn) -> NDArray[np.unsignedinteger]:
        if column.cells is None:
            raise _Unusable(f"column {column.number:,} has too many different values")
        return column.cells

    def _place(self, column: TableColumn, cell: int) -> Prose:
        row = self._row(int(np.argmax(self._cells(column) == cell)))
        value = f"the value {code(text[:60])}" if (text := column.texts[cell]) else "no value"
        if self._attached.table.is_private:
            return f"{row} has an unknown value in column {column.number:,}"
        return f"{row} gives {code(column.name)} {value}"

    def _row(self, index: int) -> Prose:
        return f"row {self._numbers[index]:,}"
