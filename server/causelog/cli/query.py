"""`causelog query`"""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from math import inf

from causelog.analysis import Snapshot
from causelog.analysis.questions.answering import outcomes
from causelog.analysis.questions.answers import ASSUMPTIONS, Answer, Outcome, figure
from causelog.analysis.questions.asking import Groundings
from causelog.causal.trust import Trust
from causelog.cli.arguments import (
    UsageError,
    add_format,
    add_scenario,
    at_least,
)
from causelog.cli.machine_output import print_json
from causelog.cli.questions import ask, doubts_as_json, draw_errors, errors_as_json, progress_line
from causelog.cli.terminal import Terminal
from causelog.diagnostics import Severity
from causelog.inference.estimates import Method, Strategy
from causelog.inference.scenarios import typed
from causelog.prose import code, plain


def add_options(command: ArgumentParser) -> None:
    add_scenario(command, "an atom, perhaps with variables (default: the file's queries)")
    add_format(command, "json")
    command.add_argument(
        "--method",
        choices=["exact", "sampled"],
        help="use only this method (default: sample what is too large for exact inference)",
    )
    command.add_argument(
        "--samples", type=at_least(1), default=100_000, metavar="N", help="samples to aim for"
    )
    command.add_argument(
        "--seed", type=at_least(0), default=0, metavar="S", help="for sampled answers"
    )


def run(options: Namespace) -> int:
    return ask(options, partial(_query, options), results=[])


def _query(options: Namespace, groundings: Groundings) -> int:
    snapshot = groundings.snapshot
    scenario = typed(options.atoms, options.given, options.do, options.observed)
    strategy = Strategy(options.method and Method(options.method), options.samples, options.seed)
    with progress_line(snapshot):
        found = outcomes(groundings, scenario, strategy)
    errors = list(dict.fromkeys(error for outcome in found for error in outcome.errors))
    if not found:  # The query may be the very clause that could not be read.
        errors = [d for d in snapshot.program.diagnostics if d.severity is Severity.ERROR]
        if not errors:
            raise UsageError(f"{code(snapshot.path)} has no query, so name an atom after it")
    # Evidence can be long, so answers are told apart by the identity of its shared tuple.
    answers = list({(a.atom, id(a.given), a.do): a for one in found for a in one.answers}.values())
    unanswered = [outcome for outcome in found if outcome.query and not outcome.answers]
    if options.format == "json":
        results = [_as_json(snapshot, answer) for answer in answers]
        reply: dict[str, object] = {"results": results, "errors": errors_as_json(snapshot, errors)}
        print_json(
            reply | ({"unanswered": [one.query for one in unanswered]} if unanswered else {})
        )
    else:
        _draw(snapshot, answers, unanswered)
        draw_errors(snapshot, errors)
    return 1 if errors else 0


def _draw(snapshot: Snapshot, answers: list[Answer], unanswered: list[Outcome]) -> None:
    terminal = Terminal(sys.stdout, snapshot.sources)
    for answer in answers:
        trust = "" if answer.trust is Trust.OBSERVATIONAL else f"  {terminal.word(answer.trust)}"
        terminal.write(f"{terminal.prose(code(answer.question))} = {figure(answer)}{trust}")
        for line in answer.details(snapshot.sources):
            terminal.write(f"  {terminal.prose(line)}")
    for outcome in unanswered:
        reason = "" if outcome.errors else ": no atom that fits it can be true"
        terminal.write(terminal.prose(f"{code(f'P({outcome.query})')} has no answer{reason}."))
    if any(answer.do for answer in answers):
        terminal.write(ASSUMPTIONS)


def _as_json(snapshot: Snapshot, answer: Answer) -> dict[str, object]:
    seen = answer.conditional
    optional = {
        "question": answer.question,
        "log_probability": answer.log_probability if answer.log_probability > -inf else None,
        "interval": answer.interval,
        "samples": answer.samples,
        "conditional": seen and seen.probability,
        "conditional_interval": seen and seen.interval,
        "rival_range": answer.rival_range,
        "doubts": doubts_as_json(snapshot, answer.doubts) or None,
        "notes": list(map(plain, answer.notes)) or None,
    }
    return {
        "atom": answer.atom,
        "probability": answer.probability,
        "method": answer.method,
        "trust": answer.trust,
        **{key: value for key, value in optional.items() if value is not None},
    }
