"""`causelog independent`"""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.structure import independence
from causelog.cli.arguments import (
    add_format,
    add_literals,
    add_program,
)
from causelog.cli.machine_output import print_json
from causelog.cli.questions import ask
from causelog.cli.terminal import Terminal
from causelog.prose import code, listed


def add_options(command: ArgumentParser) -> None:
    add_program(command)
    command.add_argument("atoms", nargs=2, metavar="VARIABLE")
    add_literals(command, "--given", "a variable whose value is known")
    add_format(command, "json")


def run(options: Namespace) -> int:
    return ask(options, partial(_independent, options), independent=None)


def _independent(options: Namespace, groundings: Groundings) -> int:
    first, second = options.atoms
    found = independence(groundings, first, second, options.given)
    if options.format == "json":
        print_json(found._asdict())
        return 0
    terminal = Terminal(sys.stdout, groundings.snapshot.sources)
    given = f" given {listed(map(code, options.given))}" if options.given else ""
    relation = "independent" if found.independent else "connected"
    terminal.write(terminal.prose(f"{code(first)} and {code(second)} are {relation}{given}."))
    if found.path:
        terminal.write(terminal.prose(f"  This path is open: {code(' '.join(found.path))}"))
    return 0
