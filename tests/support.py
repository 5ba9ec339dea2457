"""Runs the product on programs given as text."""

import contextlib
import io
import json
import os
from typing import NamedTuple

from causelog.analysis import Snapshot
from causelog.cli import main

MAIN = "main.pl"


def seeds(count):
    """Seeds for a property test. `CAUSELOG_TRIALS=20` runs twenty times as many."""
    return range(count * int(os.environ.get("CAUSELOG_TRIALS", "1")))


def snapshot(text, files=None, **options):
    texts = {MAIN: text, **(files or {})}

    def read(path):
        if path not in texts:
            raise FileNotFoundError(2, "No such file or directory")
        return texts[path]

    return Snapshot(MAIN, read, **options)


def verification(text, **options):
    return snapshot(text, **options).examination.examined[0].verification


def codes(text, **options):
    return [diagnostic.code for diagnostic in snapshot(text, **options).report.diagnostics]


def statuses(text, **options):
    """Of the clauses that have causes, in order."""
    return [c.status for c in snapshot(text, **options).report.clauses if c.has_causes]


def named_edges(model, edges=None):
    return {(model.show(u), model.show(v)) for u, v in (model.edges() if edges is None else edges)}


class Run(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)


def causelog(*arguments):
    """The command line, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    return Run(status, out.getvalue(), err.getvalue())
