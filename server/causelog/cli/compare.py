"""`causelog compare`"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.comparing import SAMPLES, compare
from causelog.cli.arguments import (
    UsageError,
    add_format,
    add_program,
    at_least,
)
from causelog.cli.inputs import write_named
from causelog.cli.machine_output import print_json
from causelog.cli.questions import ask, progress_line
from causelog.cli.terminal import Terminal
from causelog.fitting.comparison.results import Comparison, Regressor, Stage
from causelog.prose import Prose, code, plain


def add_options(command: ArgumentParser) -> None:
    add_program(command)
    command.add_argument(
        "atoms", nargs="*", metavar="ATOM", help="a variable to show the learner (default: all)"
    )
    command.add_argument(
        "--do", action="append", required=True, metavar="LIT", help="such as a, \\+a or a(5)"
    )
    command.add_argument(
        "-n",
        type=at_least(200),
        default=SAMPLES,
        metavar="N",
        help="samples (default: %(default)s)",
    )
    command.add_argument("--seed", type=at_least(0), default=0, metavar="S")
    command.add_argument(
        "--regressor",
        choices=list(map(str, Regressor)),
        default=Regressor.TREND,
        help="a linear trend with a forest on what is left (default), or a forest alone",
    )
    command.add_argument(
        "--plots", default=".", metavar="FOLDER", help="where to save the plots (default: here)"
    )
    add_format(command, "json")


def run(options: Namespace) -> int:
    return ask(options, partial(_compare, options), graphs=[])


def _compare(options: Namespace, groundings: Groundings) -> int:
    with progress_line(groundings.snapshot):
        found = compare(
            groundings,
            options.do,
            options.atoms,
            options.n,
            options.seed,
            regressor=Regressor(options.regressor),
        )
    stages = {"before": found.before, "after": found.after}
    paths = {when: _saved(options, when, stage.plot) for when, stage in stages.items()}
    if options.format == "json":
        described = {when: _as_json(stage, paths[when]) for when, stage in stages.items()}
        words = {"notes": list(map(plain, found.notes)), "conclusion": plain(found.conclusion())}
        print_json(found._asdict() | described | words)
        return 0
    terminal = Terminal(sys.stdout, groundings.snapshot.sources)
    plots = f"Plots: {code(paths['before'])} and {code(paths['after'])}"
    for line in *_lines(found), plots, "", found.conclusion():
        terminal.write(terminal.prose(line))
    return 0


def _saved(options: Namespace, when: str, image: bytes) -> str:
    path = Path(options.plots, f"{Path(options.path).stem}-{when}.png")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot create {code(path.parent)}: {error.strerror or error}") from None
    write_named(str(path), image)
    return str(path)


def _as_json(stage: Stage, plot: str) -> dict[str, object]:
    variables = [fit._asdict() for fit in stage.fits]
    return {"variables": variables, "components": stage.components, "plot": plot}


def _lines(found: Comparison) -> Iterator[Prose]:
    opening, *findings = found.summary()
    yield opening
    for number, edges in enumerate(found.graphs, 1):
        arrows = ", ".join(code(f"{cause} → {effect}") for cause, effect in edges)
        yield f"  {number}. {arrows or 'no edges'}{' (the closest)' * (number == 1)}"
    yield from _table("Before", found.before)
    yield from _table(f"After {code(f'do({found.intervention})')}", found.after)
    yield ""
    yield from (*findings, *found.notes)


def _table(title: Prose, stage: Stage) -> Iterator[Prose]:
    def counts(components: tuple[int, int] | None) -> str:
        return "  {} (graph 1 has {})".format(*components) if components else ""

    width = max(len("variable"), *(len(fit.variable) for fit in stage.fits))
    yield ""
    yield f"{title}: the distance from the program"
    mixtures = "  mixture components" if stage.components else ""
    yield f"  {'variable':{width}}  graph 1      all graphs  noise{mixtures}"
    for name, distances, noise, components in stage.fits:
        spread = f"{min(distances):.3f} to {max(distances):.3f}"
        padding = " " * (width - len(name))
        figures = f"{distances[0]:7.3f}  {spread}  {noise:.3f}"
        yield f"  {code(name)}{padding}  {figures}{counts(components)}"
    if stage.components:
        yield f"  {'together':{width + 32}}{counts(stage.components)}"
