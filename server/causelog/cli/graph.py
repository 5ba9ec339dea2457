"""`causelog graph`"""

import sys
from argparse import ArgumentParser, Namespace

from causelog.analysis.exporting import GRAPH_FORMATS, WITHOUT_VERDICTS, exported
from causelog.cli.arguments import add_format, add_program
from causelog.cli.inputs import chosen_example, open_program
from causelog.cli.terminal import Terminal
from causelog.diagnostics import Severity
from causelog.formats.exports import NotExportable
from causelog.prose import code


def add_options(command: ArgumentParser) -> None:
    add_program(command)
    add_format(command, *GRAPH_FORMATS[1:])


def run(options: Namespace) -> int:
    snapshot = open_program(options.path, options)
    verification = chosen_example(snapshot, options.example)
    terminal = Terminal(sys.stderr, snapshot.sources)
    if options.format in WITHOUT_VERDICTS:  # The report would explain each row of each table.
        found = (*snapshot.static_diagnostics, *verification.diagnostics)
    else:
        found = snapshot.report.diagnostics
    errors = [diagnostic for diagnostic in found if diagnostic.severity is Severity.ERROR]
    for error in errors:
        terminal.diagnostic(error)
    try:
        sys.stdout.write(exported(snapshot, verification, options.format))
    except NotExportable as error:
        refusal = f"{code(options.path)} cannot be written as {options.format}: {error.reason}"
        terminal.write(f"{terminal.word('error')}: {terminal.prose(refusal)}")
        return 1
    return 1 if errors else 0
