"""Reads CSV and TSV text as spreadsheets save it, and data frames, into tables."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import batched, count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causelog.program.tables import DataTable, TableColumn
from causelog.prose import code, counted

MAX_DISTINCT_CELLS = 2_000_000
"""Past this, the most varied columns are dropped. That is an error only if one is needed."""
MAX_COLUMNS = 20_000
"""More than a spreadsheet holds."""

_DELIMITERS = "\t;,"
_OPENING_ROWS = 50
_BATCH_CELLS = 100_000
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_DECLARED_DELIMITER = re.compile(r"sep=.\s")


class TableError(Exception):
    """The table cannot be read. Its text is `Prose`."""


def read_table(name: str, text: str, check: Callable[[], None] = lambda: None) -> DataTable:
    """`check` is called now and then, and may raise to cancel."""
    if "\0" in text:
        raise TableError("it is no UTF-8 text; save it as CSV UTF-8")
    opening = islice(_LINE.finditer(text), _OPENING_ROWS)
    if any(
        text.count(mark, *line.span()) > MAX_COLUMNS for line in opening for mark in _DELIMITERS
    ):
        raise TableError(f"it has more than {MAX_COLUMNS:,} columns")
    delimiter = max(_DELIMITERS, key=lambda delimiter: _regularity(_opening(text, delimiter)))
    header, names = _header(_opening(text, delimiter), bool(_DECLARED_DELIMITER.match(text)))
    columns, numbers = _Columns(names), [np.empty(0, np.int32)]
    rows = _filled_rows(islice(_rows(text, delimiter), header + 1, None), header + 2, len(names))
    for batch in batched(rows, _BATCH_CELLS // len(names) + 1, strict=False):
        check()
        own_numbers, cells = zip(*batch, strict=True)
        numbers.append(np.array(own_numbers, np.int32))
        columns.extend(zip(*cells, strict=True))
    return columns.table(name, np.concatenate(numbers))


def table_of_frame(frame: Any, name: str = "the data frame") -> DataTable:
    """From a pandas or Polars data frame, or a mapping from names to columns of one length."""
    names = list(getattr(frame, "columns", frame))
    lengths = {len(frame[column]) for column in names}
    if len(lengths) != 1:
        raise TableError("its columns differ in length" if names else "it has no columns")
    if len(set(names)) < len(names):
        raise TableError("two of its columns have one name")
    columns = _Columns(list(map(str, names)), _text_of)
    columns.extend(frame[column] for column in names)
    return columns.table(name, np.arange(1, lengths.pop() + 1, dtype=np.int32))


class _Columns:
    """Keeps each distinct cell once, so that a cell costs a byte."""

    def __init__(self, names: list[str], text_of: Callable[[Any], str] = str.strip) -> None:
        self._names, self._text_of = names, text_of
        self._positions: dict[int, defaultdict[Any, int]] = {
            index: defaultdict(count().__next__) for index in range(len(names))
        }
        self._parts: list[list[NDArray[Any]]] = [[np.empty(0, np.uint8)] for _ in names]

    def extend(self, columns: Iterable[Sequence[Any]]) -> None:
        for index, cells in enumerate(columns):
            if (positions := self._positions.get(index)) is not None:
                part = np.fromiter(map(positions.__getitem__, cells), np.uint32, len(cells))
                self._parts[index].append(part.astype(np.min_scalar_type(len(positions))))
        while sum(map(len, self._positions.values())) > MAX_DISTINCT_CELLS:
            widest = max(self._positions, key=lambda index: len(self._positions[index]))
            del self._positions[widest]
            self._parts[widest].clear()

    def table(self, name: str, row_numbers: NDArray[np.int32]) -> DataTable:
        columns = (self._column(index) for index, title in enumerate(self._names) if title)
        return DataTable(name, tuple(columns), row_numbers)

    def _column(self, index: int) -> TableColumn:
        if index not in self._positions:
            return TableColumn(self._names[index], index + 1, (), None)
        positions: defaultdict[str, int] = defaultdict(count().__next__)
        merged = [positions[self._text_of(cell)] for cell in self._positions[index]]
        lookup = np.array(merged, np.min_scalar_type(len(positions)))
        cells = lookup[np.concatenate(self._parts[index])]
        return TableColumn(self._names[index], index + 1, tuple(positions), cells)


def _text_of(cell: Any) -> str:
    text = str(cell).strip()
    if isinstance(cell, str):
        return text
    # A column of whole numbers turns into floats once one is missing.
    return "" if text in ("None", "nan", "<NA>", "NaT") else text.removesuffix(".0")


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    # A StringIO would copy the text at four bytes a character.
    lines = (line[0] for line in _LINE.finditer(text))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _opening(text: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # Either the delimiter is wrong, or the full reading reports it.
        for row in islice(_rows(text, delimiter), _OPENING_ROWS):
            rows.append(_with_terms_whole(row, delimiter))
    return rows


def _with_terms_whole(row: list[str], delimiter: str) -> list[str]:
    """People write `inf(p1,3)` in a header without quotes."""
    cells: list[str] = []
    for cell in row:
        if cells and cells[-1].count("(") > cells[-1].count(")"):
            cells[-1] += delimiter + cell
        else:
            cells.append(cell)
    return cells


def _regularity(rows: list[list[str]]) -> int:
    """How many rows a delimiter cuts into the same number of cells."""
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _header(rows: list[list[str]], has_declaration: bool) -> tuple[int, list[str]]:
    """The first row that is mostly filled, and its index. What stands above it is a title."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    for index, row in enumerate(rows):
        if index >= has_declaration and 2 * filled[index] > max(filled):
            return index, [cell.strip() for cell in row]
    raise TableError("it has no header row")


def _filled_rows(
    rows: Iterable[list[str]], first: int, width: int
) -> Iterator[tuple[int, list[str]]]:
    number = first - 1
    try:
        for number, row in enumerate(rows, first):
            if len(row) == width:
                if any(row):
                    yield number, row
            elif len(row) > width and not "".join(row[width:]).strip():
                yield number, row[:width]
            elif "".join(row).strip():
                cells = counted(len(row), "cell")
                raise TableError(f"row {number:,} has {cells}, but the header has {width:,}")
    except csv.Error as error:
        raise TableError(f"the quotes in row {number + 1:,} are broken: {code(error)}") from None
