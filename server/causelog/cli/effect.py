"""`causelog effect`"""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from math import isfinite

from causelog.analysis import Snapshot
from causelog.analysis.questions.answers import ASSUMPTIONS
from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.effects import Effect, effect
from causelog.cli.arguments import add_format, add_program
from causelog.cli.machine_output import print_json
from causelog.cli.questions import ask, doubts_as_json, progress_line
from causelog.cli.terminal import Terminal
from causelog.prose import plain


def add_options(command: ArgumentParser) -> None:
    add_program(command)
    command.add_argument("cause", metavar="CAUSE")
    command.add_argument("effect", metavar="EFFECT")
    command.add_argument(
        "--versus", metavar="ATOM", help="another value of the cause (default: its negation)"
    )
    add_format(command, "json")


def run(options: Namespace) -> int:
    return ask(options, partial(_effect, options), difference=None, ratio=None)


def _effect(options: Namespace, groundings: Groundings) -> int:
    snapshot = groundings.snapshot
    with progress_line(snapshot):
        found = effect(groundings, options.cause, options.effect, options.versus)
    if options.format == "json":
        print_json(_as_json(snapshot, found))
        return 0
    terminal = Terminal(sys.stdout, snapshot.sources)
    for line in found.warning():
        terminal.write(terminal.prose(line))
    terminal.write(f"{terminal.prose(found.headline())}  {terminal.word(found.trust)}")
    for line in found.details(snapshot.sources):
        terminal.write(f"  {terminal.prose(line)}")
    terminal.write(ASSUMPTIONS)
    return 0


def _as_json(snapshot: Snapshot, found: Effect) -> dict[str, object]:
    identification, answers = found.identification, (found.treated, found.untreated)
    estimate = None
    if found.estimate:
        ends = found.estimate.ratio_interval
        bounded = ends and [end if isfinite(end) else None for end in ends]
        estimate = found.estimate._asdict() | {"ratio_interval": bounded}
    return {
        "difference": found.difference,
        "ratio": found.ratio,
        "trust": found.trust,
        "identification": identification.criterion,
        "variables": identification.variables,
        "formula": identification.formula,
        "instrument": identification.instrument,
        "risks": [answer.probability for answer in answers],
        "risk_intervals": [answer.interval for answer in answers],
        "rival_range": found.rival_range,
        "estimate": estimate,
        "doubts": doubts_as_json(snapshot, found.doubts),
        "notes": list(map(plain, (*found.warning(), *found.notes))),
    }
