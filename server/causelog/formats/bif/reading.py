"""Reads a BIF file, and checks that it is a whole Bayesian network."""

import re
import sys
from decimal import Context, Decimal
from itertools import product
from math import prod
from typing import NamedTuple

from causelog.diagnostics import LIMIT_EXCEEDED
from causelog.formats.bif.spelling import names_in
from causelog.formats.network import (
    MAX_CELLS,
    InvalidNetwork,
    NamedNetwork,
    NamedTable,
    TableRow,
    require_acyclic,
)
from causelog.formats.tokens import Cursor, Word
from causelog.prose import code, counted, did_you_mean, listed
from causelog.source import Source, Span

_TOKEN = re.compile(
    r"""(?: \s++ | //[^\r\n]*+ | /\*.*?(?:\*/|\Z) )*+
    (?: "(?P<quoted>[^"\r\n]*+)" | (?P<word>(?:[^\s{}()\[\],;|"/]|/(?![/*]))++)
      | (?P<sign>.) | (?P<end>\Z) )""",
    re.VERBOSE | re.DOTALL,
)
_PROPERTY = re.compile(r'(?:[^;"]++|"[^"\r\n]*+")*+;')
_PLAIN_NAME = r"[\w.<>=+-]++"
_NUMBER = re.compile(r"\+?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]{1,3})?")
# A row as nearly every file has it. One match is several times faster than its tokens.
_PLAIN_ROW = re.compile(
    rf"""\( ({_PLAIN_NAME}(?:,[ ]?{_PLAIN_NAME})*+) \) [ ]?
    ({_NUMBER.pattern}(?:,[ ]?{_NUMBER.pattern})*+) ;""",
    re.VERBOSE,
)

# How far from 1 a row may add up: always, and at most where its few digits explain it.
_SINGLE_PRECISION, _COARSEST_ROUNDING = Decimal("1e-5"), Decimal("0.01")
_RESCALING = Context(prec=6)


class _Entry(NamedTuple):
    """One statement of a `probability` block."""

    kind: str
    condition: tuple[str, ...]
    numbers: list[str]
    span: Span


class _Block(NamedTuple):
    variable: Word
    parents: list[Word]
    entries: list[_Entry]


def read_bif(source: Source) -> NamedNetwork:
    """Raises `InvalidNetwork` at the first fault."""
    reader = _Reader(source)
    states, blocks = reader.states, reader.blocks
    cells = 0
    for variable, parents, _ in blocks.values():
        for name, span in variable, *parents:
            if name not in states:
                message = f"no variable is called {code(name)}{did_you_mean(name, states)}"
                raise InvalidNetwork(span, message)
        cells += prod(len(states[name]) for name, _ in (variable, *parents))
        if cells > MAX_CELLS:
            message = f"the tables up to here have more than {MAX_CELLS:,} cells"
            raise InvalidNetwork(variable.span, message, LIMIT_EXCEEDED)
    for name, span in reader.declared_at.items():
        if name not in blocks:
            raise InvalidNetwork(span, f"{code(name)} has no {code('probability')} block")
    network = {name: _table(blocks[name], states) for name in states}
    require_acyclic(
        {name: table.parents for name, table in network.items()},
        {name: block.variable.span for name, block in blocks.items()},
    )
    return _renamed(network, reader.real_names)


def _renamed(network: NamedNetwork, real_names: dict[str, list[str]]) -> NamedNetwork:
    """With the names that an export could not spell, unless an edit has made two of them equal."""
    names = {name: real_names.get(name) or [name, *table.states] for name, table in network.items()}
    renamed = {
        names[name][0]: NamedTable(
            tuple(names[name][1:]), tuple(names[p][0] for p in parents), rows
        )
        for name, (_, parents, rows) in network.items()
    }
    return renamed if len(renamed) == len(network) else network


class _Reader(Cursor):
    def __init__(self, source: Source) -> None:
        super().__init__(source, _TOKEN)
        self.states: dict[str, tuple[str, ...]] = {}
        self.declared_at: dict[str, Span] = {}
        self.blocks: dict[str, _Block] = {}
        self.real_names: dict[str, list[str]] = {}
        if self.accept("network"):
            self._names()
            self.expect("{")
            self._properties()
            self.expect("}")
        while self.kind != "end" or not self.states:
            if self.accept("variable"):
                self._variable()
            elif self.accept("probability"):
                self._probability()
            else:
                raise self.unexpected(f"{code('variable')} or {code('probability')}")

    def _variable(self) -> None:
        name, span = _joined([self.name(), *self._names()])
        if name in self.states:
            raise InvalidNetwork(span, f"{code(name)} is declared twice")
        self.expect("{")
        properties = self._properties()
        for text in "type", "discrete", "[":
            self.expect(text)
        count = self.name("the number of states")
        self.expect("]")
        self.expect("{")
        states = self._list(is_one=count.text == "1")
        self.expect("}")
        self.accept(";")
        properties += self._properties()
        self.expect("}")
        if count.text != str(len(states)):
            raise InvalidNetwork(count.span, f"{code(name)} lists {counted(len(states), 'state')}")
        _require_distinct(states)
        self.states[name], self.declared_at[name] = tuple(text for text, _ in states), span
        for names in filter(None, map(names_in, properties)):
            if len(names) - 1 == len(set(names[1:])) == len(states):
                self.real_names[name] = names

    def _probability(self) -> None:
        self.expect("(")
        first = self._list()
        if self.accept("|"):
            variable, parents = _joined(first), self._list() if self.is_at_name else []
        else:  # JavaBayes writes no bar.
            variable, *parents = self._unless_one_variable(first)
        parents = self._unless_one_variable(parents)
        if variable.text in self.blocks:
            raise InvalidNetwork(variable.span, f"{code(variable.text)} has two tables")
        _require_distinct(parents)
        self.expect(")")
        self.expect("{")
        entries = []
        self._properties()
        while not self.accept("}"):
            entries.append(self._entry(len(parents)))
            self._properties()
        self.blocks[variable.text] = _Block(variable, parents, entries)

    def _entry(self, parent_count: int) -> _Entry:
        kind, start, condition = self.text, self.span, []
        if kind == "(" and (row := _PLAIN_ROW.match(self._source.text, start.start)):
            self.jump_to(row.end())
            names, weights = (part.replace(" ", "").split(",") for part in row.groups())
            return _Entry(
                kind, tuple(map(sys.intern, names)), weights, start._replace(end=row.end())
            )
        if self.accept("("):
            condition = self._list(is_one=parent_count == 1) if parent_count else []
            self.expect(")")
        elif not self.accept("table", "default"):
            raise self.unexpected(f"a row, {code('table')}, {code('default')} or {code('}')}")
        numbers: list[str] = []
        while self.text != ";" or not numbers:
            if not _NUMBER.fullmatch(self.text):
                raise self.unexpected("a probability" + f" or {code(';')}" * bool(numbers))
            numbers.append(self.text)
            self.advance()
            self.accept(",")
        span = start._replace(end=self.span.end)
        self.advance()
        return _Entry(kind, tuple(text for text, _ in condition), numbers, span)

    def _names(self) -> list[Word]:
        names = []
        while self.is_at_name:
            names.append(self.name())
        return names

    def _list(self, is_one: bool = False) -> list[Word]:
        """Commas part the items, which may then hold spaces. Without commas, spaces part them."""
        items = [[self.name(), *self._names()]]
        while self.accept(","):
            items.append([self.name(), *self._names()])
        return list(map(_joined, items)) if is_one or len(items) > 1 else items[0]

    def _unless_one_variable(self, words: list[Word]) -> list[Word]:
        are_parts = (
            words and _joined(words).text in self.states and words[0].text not in self.states
        )
        return [_joined(words)] if are_parts else words

    def _properties(self) -> list[str]:
        found = []
        while self.text == "property":
            if not (rest := _PROPERTY.match(self._source.text, self.span.end)):
                raise InvalidNetwork(self.span, f"this property has no {code(';')} at its end")
            found.append(rest[0])
            self.jump_to(rest.end())
        return found


def _joined(words: list[Word]) -> Word:
    if len(words) == 1:
        return words[0]
    return Word(" ".join(text for text, _ in words), words[0].span._replace(end=words[-1].span.end))


def _require_distinct(words: list[Word]) -> None:
    seen = set()
    for text, span in words:
        if text in seen:
            raise InvalidNetwork(span, f"{code(text)} is listed twice")
        seen.add(text)


def _table(block: _Block, states: dict[str, tuple[str, ...]]) -> NamedTable:
    variable, parents = block.variable.text, tuple(text for text, _ in block.parents)
    size = len(states[variable])
    conditions = list(product(*(states[parent] for parent in parents)))
    rows: dict[tuple[str, ...], TableRow | None] = dict.fromkeys(conditions)
    default = None
    for kind, condition, numbers, span in block.entries:
        expected = size * len(conditions) if kind == "table" else size
        if len(numbers) != expected:
            found = counted(len(numbers), "probability", "probabilities")
            raise InvalidNetwork(span, f"this has {found}, and {code(variable)} needs {expected:,}")
        if kind == "default":
            default = _distribution(numbers, span)
            continue
        keys = conditions if kind == "table" else [condition]
        for index, key in enumerate(keys):
            if key not in rows:
                raise _unknown_condition(condition, parents, states, span)
            if rows[key]:
                raise InvalidNetwork(span, f"{code(variable)} has this row twice")
            # In a `table`, the variable's own state changes slowest.
            rows[key] = _distribution(numbers[index :: len(keys)], span)
    complete = []
    for key, row in rows.items():
        if not (row := row or default):
            missing = f"row for {code(f'({", ".join(key)})')}" if key else code("table")
            raise InvalidNetwork(block.variable.span, f"{code(variable)} has no {missing}")
        complete.append(row)
    return NamedTable(states[variable], parents, tuple(complete))


def _unknown_condition(
    condition: tuple[str, ...],
    parents: tuple[str, ...],
    states: dict[str, tuple[str, ...]],
    row: Span,
) -> InvalidNetwork:
    if len(condition) != len(parents):
        expected = f"one state for each of {listed(map(code, parents))}" if parents else "no state"
        return InvalidNetwork(row, f"expected {expected}")
    text, parent = next(
        pair for pair in zip(condition, parents, strict=True) if pair[0] not in states[pair[1]]
    )
    known = listed(map(code, states[parent]))
    return InvalidNetwork(row, f"{code(parent)} has no state {code(text)}; it has {known}")


def _distribution(texts: list[str], span: Span) -> TableRow:
    """The row with its rounding undone, so that no probability is left over for "no value"."""
    numbers = list(map(Decimal, texts))
    total = sum(numbers, Decimal(0))
    if total != 1:
        if abs(total - 1) > _SINGLE_PRECISION:
            last_digit = min(int(number.as_tuple().exponent) for number in numbers)
            rounding = Decimal(len(numbers)).scaleb(last_digit) / 2
            if abs(total - 1) >= rounding or abs(total - 1) > _COARSEST_ROUNDING:
                raise InvalidNetwork(span, f"this row adds up to {float(total):g}, not to 1")
            numbers = [_RESCALING.divide(number, total) for number in numbers]
        numbers[numbers.index(max(numbers))] += 1 - sum(numbers)
    return tuple(map(float, numbers))
