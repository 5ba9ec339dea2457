"""Writes a network's tables as annotated disjunctions, one clause for each row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import batched

from causelog.formats.names import is_boolean, literal_for, value_literal
from causelog.formats.network import NamedNetwork, NamedTable, TableRow

_MOST_ROWS_IN_FULL = 32
"""A longer table states equal rows once."""

type _Rows = tuple[TableRow, ...]


def lines_of_network(network: NamedNetwork) -> Iterator[str]:
    literals = {name: _literals(name, table) for name, table in network.items()}
    for name, table in network.items():
        yield from _clauses(table, literals[name], [literals[parent] for parent in table.parents])
        yield ""


def _is_plain_atom(table: NamedTable) -> bool:
    """An atom that is always true, or never, would be no variable, and be lost to an export."""
    return is_boolean(table.states) and all(map(any, zip(*table.rows, strict=True)))


def _literals(name: str, table: NamedTable) -> list[str]:
    if _is_plain_atom(table):
        return [literal_for(name, table.states, state) for state in table.states]
    return [value_literal(name, state) for state in table.states]


def _clauses(table: NamedTable, heads: list[str], parents: list[list[str]]) -> Iterator[str]:
    """The first clause names every value, in order. Later ones leave out those of weight 0."""
    is_long = len(table.rows) > _MOST_ROWS_IN_FULL
    # A parent that changes nothing stays written out, so that `check` can point at it.
    may_merge = [is_long and matters for matters in _influences(table.rows, parents)]
    written = [table.states.index("true")] if _is_plain_atom(table) else range(len(heads))
    for number, (body, row) in enumerate(_cases(table.rows, parents, may_merge)):
        if head := "; ".join(f"{row[i]}::{heads[i]}" for i in written if row[i] or not number):
            yield f"{head} :- {', '.join(body)}." if body else f"{head}."


def _influences(rows: _Rows, parents: list[list[str]]) -> Iterator[bool]:
    """For each parent, whether the rows depend on it."""
    parts = {rows}
    for literals in parents:
        splits = [set(_split(part, len(literals))) for part in parts]
        yield any(len(split) > 1 for split in splits)
        parts = set().union(*splits)


def _cases(
    rows: _Rows, parents: list[list[str]], may_merge: list[bool]
) -> Iterator[tuple[Sequence[str], TableRow]]:
    """Bodies that exclude each other and cover everything, each with its row."""
    pending: list[tuple[tuple[str, ...], _Rows, int]] = [((), rows, 0)]
    while pending:
        body, rows, depth = pending.pop()
        if depth == len(parents):
            yield body, rows[0]
            continue
        parts = dict(zip(parents[depth], _split(rows, len(parents[depth])), strict=True))
        branches = _merged(parts) if may_merge[depth] else [((k,), v) for k, v in parts.items()]
        pending += [((*body, *test), part, depth + 1) for test, part in reversed(branches)]


def _merged(parts: dict[str, _Rows]) -> list[tuple[tuple[str, ...], _Rows]]:
    """If most of a parent's values share their rows, they become one case: none of the others."""
    usual, count = Counter(parts.values()).most_common(1)[0]
    if 2 * count <= len(parts):
        return [((literal,), part) for literal, part in parts.items()]
    others = {literal: part for literal, part in parts.items() if part != usual}
    otherwise = tuple("\\+" + literal for literal in others)
    return [*(((literal,), part) for literal, part in others.items()), (otherwise, usual)]


def _split(rows: _Rows, count: int) -> Iterator[_Rows]:
    return batched(rows, len(rows) // count, strict=True)
