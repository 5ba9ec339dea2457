"""`causelog adjust`"""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from causelog.analysis.questions.answers import ASSUMPTIONS
from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.structure import adjustment
from causelog.cli.arguments import (
    add_format,
    add_program,
)
from causelog.cli.machine_output import print_json
from causelog.cli.questions import ask, doubts_as_json
from causelog.cli.terminal import Terminal
from causelog.prose import code, listed, placed_sentence


def add_options(command: ArgumentParser) -> None:
    add_program(command)
    command.add_argument("cause", metavar="CAUSE")
    command.add_argument("effect", metavar="EFFECT")
    add_format(command, "json")


def run(options: Namespace) -> int:
    return ask(options, partial(_adjust, options), sets=None)


def _adjust(options: Namespace, groundings: Groundings) -> int:
    snapshot = groundings.snapshot
    sets, trust, doubts = adjustment(groundings, options.cause, options.effect)
    if options.format == "json":
        print_json({"sets": sets, "trust": trust, "doubts": doubts_as_json(snapshot, doubts)})
        return 0
    terminal = Terminal(sys.stdout, snapshot.sources)
    effect = f"The effect of {code(options.cause)} on {code(options.effect)}"
    terminal.write(f"{terminal.prose(effect)}  {terminal.word(trust)}")
    lines = [
        f"{verb} for {listed(map(code, names), most=len(names)) or 'nothing'}."
        for verb, names in zip(("Adjust", "Or adjust"), sets, strict=False)
    ] or ["No set of observed variables will do."]
    for line in (*lines, *(placed_sentence(*doubt, snapshot.sources) for doubt in doubts)):
        terminal.write(f"  {terminal.prose(line)}")
    terminal.write(ASSUMPTIONS)
    return 0
