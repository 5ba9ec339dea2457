"""`causelog check`"""

import sys
from argparse import ArgumentParser, Namespace

from causelog.analysis import Snapshot
from causelog.cli.arguments import (
    UsageError,
    add_data,
    add_format,
)
from causelog.cli.inputs import open_program, program_paths
from causelog.cli.machine_output import print_json, report_as_json
from causelog.cli.terminal import Terminal
from causelog.cli.text_report import draw_report
from causelog.diagnostics import Severity
from causelog.explain.report import Verdict
from causelog.prose import plain

_MEETS = {
    "verified": (Verdict.VERIFIED,),
    "directions-verified": (Verdict.VERIFIED, Verdict.DIRECTIONS_VERIFIED),
}


def add_options(command: ArgumentParser) -> None:
    command.add_argument("paths", nargs="+", metavar="PATH", help="a program, or a folder of them")
    add_data(command)
    add_format(command, "json", "sarif")
    command.add_argument(
        "-v", "--verbose", action="store_true", help="also explain what needs no action"
    )
    command.add_argument(
        "--require",
        choices=["verified", "directions-verified"],
        help="exit with 1 unless every program has at least this verdict",
    )


def run(options: Namespace) -> int:
    if options.format == "sarif":
        from causelog.cli.sarif_output import sarif_log, sarif_results
    status = 0
    collected: list[dict[str, object]] = []
    for path in program_paths(options.paths):
        try:
            snapshot = open_program(path, options)
        except UsageError as error:
            print(f"causelog: {plain(str(error))}", file=sys.stderr)
            status = 2
            continue
        report = snapshot.report
        is_unmet = options.require and report.verdict not in _MEETS[options.require]
        if is_unmet or any(d.severity is Severity.ERROR for d in report.diagnostics):
            status = max(status, 1)
        if options.format == "text":
            _draw(snapshot, options.verbose, options.require if is_unmet else None)
        elif options.format == "json":
            collected.append(report_as_json(snapshot))
        else:
            collected += sarif_results(snapshot)
    if options.format != "text" and (collected or status != 2):
        print_json({"files": collected} if options.format == "json" else sarif_log(collected))
    return status


def _draw(snapshot: Snapshot, is_verbose: bool, unmet: str | None) -> None:
    terminal = Terminal(sys.stdout, snapshot.sources)
    draw_report(terminal, snapshot, is_verbose)
    if unmet:
        terminal.write(f"{terminal.word('error')}: the verdict {unmet} is required")
