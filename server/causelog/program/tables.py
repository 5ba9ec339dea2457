"""Tables of observations, and what their headings alone say about a program."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.program.clauses import Role
from causelog.program.declarations import Signature
from causelog.program.lfi import Interpretation
from causelog.program.sections import Section
from causelog.source import Span
from causelog.values import Predicate, Value, show_atom

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

INVALID_OBSERVATIONS = Check("invalid-observations", Severity.ERROR)

TRUTH_VALUES = {
    **dict.fromkeys(("1", "true", "t", "yes"), True),
    **dict.fromkeys(("0", "false", "f", "no"), False),
}
UNOBSERVED = ("", "na", "n/a", "nan", "?")
EXPERIMENTS = "do"
_INTEGER = re.compile(r"-?\d{1,18}")
_FORMATTED = re.compile(r"-?\d{1,15}(?:\.\d+(?:e\+?\d\d?)?|e\+\d\d?)")
_IGNORED = re.compile(r"[\s']+|(?<=[^\W\d_])_(?=[^\W\d_])")


def folded(text: str) -> str:
    """A name or a cell without what a spreadsheet may change: spaces, quotes and letter case.

    An underscore between letters counts as a space. A whole number loses its format too, as in
    `1.0` or `1E+00`.
    """
    text = _IGNORED.sub("", unicodedata.normalize("NFC", text).casefold())
    return str(int(float(text))) if _FORMATTED.fullmatch(text) and float(text) % 1 == 0 else text


def names_in_cell(text: str) -> list[str]:
    """Those in a cell of the column `do`."""
    return [name.strip() for name in text.split(";") if folded(name) not in UNOBSERVED]


def functor_of(name: str) -> str:
    return folded(name).partition("(")[0]


@dataclass(frozen=True, eq=False)
class TableColumn:
    """One column of a table, as it was read."""

    name: str
    number: int
    """Its place in the header, from 1."""
    texts: tuple[str, ...]
    """Its distinct cells."""
    cells: NDArray[np.unsignedinteger] | None
    """For each row, a position in `texts`. `None` if there were too many to keep."""

    @property
    def is_blank(self) -> bool:
        return self.cells is not None and all(folded(text) in UNOBSERVED for text in self.texts)

    @property
    def is_boolean(self) -> bool:
        return all(folded(text) in (*TRUTH_VALUES, *UNOBSERVED) for text in self.texts)

    def rows(self) -> list[int]:
        return [] if self.cells is None else list(self.cells.tolist())


@dataclass(frozen=True, eq=False)
class DataTable:
    """A table of observations, before it is matched with variables."""

    name: str
    """The file's path, or a phrase for a data frame."""
    columns: tuple[TableColumn, ...]
    row_numbers: NDArray[np.int32]
    """As a spreadsheet numbers them."""
    is_private: bool = False
    """Whether it lies outside the project. A stranger's program may name it: none is shown."""


@dataclass(frozen=True, eq=False)
class AttachedTable:
    """A table, the place that names it, and what its headings say about the program."""

    table: DataTable
    span: Span
    """Where the program names it."""
    keys: dict[TableColumn, tuple[Value, ...]] = field(default_factory=dict)
    """The columns that name individuals, with the individual for each distinct cell."""
    facts: tuple[TableColumn, ...] = ()
    """The columns that became facts of the database."""

    @property
    def observing(self) -> list[TableColumn]:
        return [c for c in self.table.columns if c not in self.keys and c not in self.facts]

    @cached_property
    def individuals(self) -> list[tuple[Value, ...]]:
        """The keys of each row. A blank one is `None`."""
        keys = ([values[cell] for cell in key.rows()] for key, values in self.keys.items())
        return list(zip(*keys, strict=True))

    @cached_property
    def experiments(self) -> set[frozenset[str]]:
        """The folded names of what each set. A table of individuals is one run, and so has one."""
        column = next((c for c in self.observing if folded(c.name) == EXPERIMENTS), None)
        if column is None:
            return set()
        named = [frozenset(map(folded, names_in_cell(text))) for text in column.texts]
        if not self.keys:
            return set(filter(None, named))
        rows = zip(self.individuals, column.rows(), strict=False)
        atoms = (show_atom(name, keys) for keys, cell in rows for name in named[cell])
        return {frozenset(map(folded, atoms))}


type Fingerprint = tuple[str, int, int]
"""A file's path, and the length and hash of its text, which is too large to keep."""


class Tables(NamedTuple):
    """The tables of one program, and the files that were tried for them."""

    attached: list[AttachedTable]
    diagnostics: list[Diagnostic]
    tried: list[str]
    by_fingerprint: dict[Fingerprint, DataTable]


NO_TABLES = Tables([], [], [], {})


class Coverage(NamedTuple):
    """What tables and the examples of `problog lfi` observe. All else is hidden."""

    names: frozenset[str]
    """Atoms and variables, folded."""
    keyed: frozenset[str]
    """Predicates that are observed for each individual."""
    functors: frozenset[str]

    def mentions(self, predicate: Predicate) -> bool:
        return folded(predicate.name) in self.functors

    def observes(self, name: str) -> bool:
        """`name` is an atom or a variable, as it is shown."""
        return folded(name) in self.names or functor_of(name) in self.keyed


def coverage_of(
    tables: Sequence[AttachedTable], interpretations: Sequence[Interpretation]
) -> Coverage | None:
    if not tables and not interpretations:
        return None
    atoms = {atom for interpretation in interpretations for atom in interpretation}
    names = {folded(show_atom(predicate.name, row)) for predicate, row in atoms}
    keyed: set[str] = set()
    for attached in tables:
        filled = (folded(column.name) for column in attached.observing if not column.is_blank)
        (keyed if attached.keys else names).update(filled)
    functors = {functor_of(part) for name in names | keyed for part in name.split(";")}
    return Coverage(frozenset(names), frozenset(keyed), frozenset(functors))


def with_keys(
    attached: AttachedTable,
    roles: dict[Predicate, Role],
    signatures: Iterable[Signature],
    database: Section,
) -> AttachedTable:
    """Finds the key columns, and adds to `database` the individuals and the facts about them."""
    sorts = {Predicate(name, 1) for _, names in signatures for name in names if name}
    logical = {p for p, role in roles.items() if role in (Role.EXTERNAL, Role.INTERNAL)}
    by_name = {(folded(p.name), p.arity): p for p in sorted(logical | (sorts - roles.keys()))}
    named = [c for c in attached.table.columns if (folded(c.name), 1) in by_name and c.rows()]
    if not named or attached.table.is_private:
        return attached
    known = {folded(name): name for name in _names_in(database)}
    keys = {
        column: tuple(_individual(text, known) for text in column.texts)
        for column in [column for column in named if not column.is_boolean] or named[:1]
    }
    for column, individuals in keys.items():
        members = database.table(by_name[folded(column.name), 1])
        listed = {None, *(individual for (individual,) in members.rows)}
        for individual in dict.fromkeys(i for i in individuals if i not in listed):
            members.add((individual,), attached.span)
    attached = replace(attached, keys=keys)
    facts = [
        column
        for column in attached.observing
        if (folded(column.name), len(keys)) in by_name and column.is_boolean
    ]
    for column in facts:
        table = database.table(by_name[folded(column.name), len(keys)])
        listed_rows = set(table.rows)
        truths = [TRUTH_VALUES.get(folded(text)) for text in column.texts]
        for row, cell in zip(attached.individuals, column.rows(), strict=True):
            if truths[cell] and row not in listed_rows and None not in row:
                table.add(row, attached.span)
    return replace(attached, facts=tuple(facts))


def _names_in(database: Section) -> Iterator[str]:
    values = {value for table in database.facts.values() for row in table.rows for value in row}
    return iter(sorted(value for value in values if type(value) is str))


def _individual(text: str, known: dict[str, str]) -> Value:
    if _INTEGER.fullmatch(text):
        return int(text)
    name = folded(text)
    return known.get(name) or (None if name in UNOBSERVED else text)
