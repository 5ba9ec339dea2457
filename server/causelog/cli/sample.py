"""`causelog sample`"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from functools import partial

from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.columns import Column, SampleRows
from causelog.analysis.questions.samples import samples
from causelog.cli.arguments import (
    add_scenario,
    at_least,
)
from causelog.cli.questions import ask, progress_line
from causelog.formats.sample_tables import boolean_csv_text, csv_text, named_cells, number_cells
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
        sys.stdout.write(csv_text([(column.name for column in columns)]))
        is_boolean = not any(column.is_continuous or column.levels for column in columns)
        for block in blocks:
            if is_boolean:
                sys.stdout.write(boolean_csv_text(block.truths))
            else:
                cells = (_cells(block, column) for column in columns)
                sys.stdout.write(csv_text(zip(*cells, strict=True)))
    return 0


def _cells(block: SampleRows, column: Column) -> list[object]:
    if column.is_continuous:
        return number_cells(block.of(column))
    nothing = "(none)" if "none" in column.levels else "none"
    names = [*map(show, column.levels), nothing] if column.levels else ["0", "1"]
    return named_cells(block.of(column), names)
