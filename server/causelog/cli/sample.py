"""`causelog sample`"""

import csv
import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np

from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.columns import Block, Column
from causelog.analysis.questions.samples import samples
from causelog.cli.arguments import (
    add_scenario,
    at_least,
)
from causelog.cli.questions import ask, progress_line
from causelog.inference.scenarios import typed
from causelog.values import show


def add_options(command: ArgumentParser) -> None:
    add_scenario(command, "a column (default: the file's queries, or else every variable)")
    command.add_argument(
        "-n", type=at_least(0), required=True, metavar="N", help="the number of rows"
    )
    command.add_argument("--seed", type=at_least(0), metavar="S", help="makes the rows repeatable")
    command.add_argument("--all", action="store_true", help="a column for every variable")


def run(options: Namespace) -> int:
    return ask(options, partial(_sample, options))


def _sample(options: Namespace, groundings: Groundings) -> int:
    scenario = typed(options.atoms, options.given, options.do, options.observed)
    with nullcontext() if sys.stdout.isatty() else progress_line(groundings.snapshot):
        columns, blocks = samples(groundings, scenario, options.n, options.seed, options.all)
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(column.name for column in columns)
        is_boolean = not any(column.is_continuous or column.levels for column in columns)
        for block in blocks:
            if is_boolean:
                sys.stdout.write(_digits(block.truths))
            else:
                writer.writerows(zip(*(_cells(block, column) for column in columns), strict=True))
    return 0


def _digits(truths: Any) -> str:
    text = np.full((len(truths), 2 * truths.shape[1]), ord(","), np.uint8)
    text[:, ::2] = truths.view(np.uint8) + ord("0")
    text[:, -1] = ord("\n")
    return text.tobytes().decode("ascii")


def _cells(block: Block, column: Column) -> Any:
    """Where a variable has no value, a continuous one gets an empty cell."""
    values = block.of(column)
    if not column.is_continuous:
        nothing = "(none)" if "none" in column.levels else "none"
        texts = [*map(show, column.levels), nothing] if column.levels else ["0", "1"]
        return np.array(texts, object)[values.astype(int)].tolist()
    cells, is_whole = values.astype(object), (values % 1 == 0) & (abs(values) < 2**53)
    cells[is_whole] = values[is_whole].astype(np.int64)
    cells[np.isnan(values)] = ""
    return cells.tolist()
