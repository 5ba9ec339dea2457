"""`causelog import`"""

import sys
from argparse import ArgumentParser, Namespace

from causelog.analysis.disk import read_network_file
from causelog.analysis.importing import imported_program
from causelog.cli.inputs import read_named
from causelog.cli.terminal import Terminal
from causelog.formats.network import InvalidNetwork
from causelog.source import Source


def add_options(command: ArgumentParser) -> None:
    command.add_argument("path", metavar="FILE", help="a .bif or .bif.gz file, or a DAGitty graph")


def run(options: Namespace) -> int:
    source = Source(options.path, read_named(options.path, read_network_file))
    try:
        sys.stdout.write(imported_program(source))
    except InvalidNetwork as error:
        Terminal(sys.stderr, {source.path: source}).diagnostic(error.diagnostic)
        return 1
    return 0
