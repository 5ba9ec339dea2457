"""Samples as CSV, a whole column or block at a time."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def boolean_csv_text(truths: NDArray[np.bool]) -> str:
    """The same for rows of 0 and 1, without an object for each cell."""
    text = np.full((len(truths), 2 * truths.shape[1]), ord(","), np.uint8)
    text[:, ::2] = truths.view(np.uint8) + ord("0")
    text[:, -1] = ord("\n")
    return text.tobytes().decode("ascii")


def named_cells(ranks: NDArray[Any], names: Sequence[str]) -> list[object]:
    return list(np.array(names, object)[ranks.astype(int)].tolist())


def number_cells(values: NDArray[Any]) -> list[object]:
    """A whole number has no decimals, and NaN is an empty cell."""
    cells, is_whole = values.astype(object), (values % 1 == 0) & (abs(values) < 2**53)
    cells[is_whole] = values[is_whole].astype(np.int64)
    cells[np.isnan(values)] = ""
    return list(cells.tolist())
