"""`causelog rival`"""

import sys
from argparse import ArgumentParser, Namespace

from causelog.analysis.refusal import Refusal
from causelog.cli.arguments import (
    UsageError,
    add_program,
)
from causelog.cli.inputs import chosen_example, open_program
from causelog.cli.terminal import Terminal
from causelog.prose import code
from causelog.source import Span


def add_options(command: ArgumentParser) -> None:
    add_program(command)
    command.add_argument("--line", type=int, required=True, metavar="N", help="the clause's line")


def run(options: Namespace) -> int:
    """The program goes to standard output, and all that is said about it to standard error."""
    snapshot = open_program(options.path, options)
    source = snapshot.sources[snapshot.path]
    if not 1 <= options.line <= len(source.line_starts):
        raise UsageError(f"{code(source.path)} has no line {options.line}")
    start = source.line_starts[options.line - 1]
    line = Span(source.path, start, start + len(source.line(options.line - 1)))
    verification = chosen_example(snapshot, options.example) if options.example else None
    terminal = Terminal(sys.stderr, snapshot.sources)

    rival = snapshot.rival(line, verification)
    if isinstance(rival, Refusal):
        terminal.write(f"causelog: line {options.line}: {terminal.prose(rival.reason)}")
    else:
        print(rival.text, end="", flush=True)
        terminal.write(terminal.prose(rival.prediction.describe()))
    for sentence in snapshot.advice(line, verification):
        terminal.write(terminal.prose(sentence))
    return int(isinstance(rival, Refusal))
