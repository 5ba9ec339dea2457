"""`causelog sample`"""

import csv
import sys
from argparse import Namespace
from contextlib import nullcontext
from functools import partial

import numpy as np

from causelog.analysis.asking import Groundings
from causelog.analysis.samples import samples
from causelog.cli.questions import ask, progress_line
from causelog.inference.scenarios import typed


def run(options: Namespace) -> int:
    return ask(options, partial(_sample, options))


def _sample(options: Namespace, groundings: Groundings) -> int:
    scenario = typed(options.atoms, options.given, options.do, options.observed)
    with nullcontext() if sys.stdout.isatty() else progress_line(groundings.snapshot):
        columns, blocks = samples(groundings, scenario, options.n, options.seed, options.all)
        csv.writer(sys.stdout, lineterminator="\n").writerow(columns)
        for block in blocks:
            text = np.full((len(block), 2 * len(columns)), ord(","), np.uint8)
            text[:, ::2] = block.view(np.uint8) + ord("0")
            text[:, -1] = ord("\n")
            sys.stdout.write(text.tobytes().decode("ascii"))
    return 0
