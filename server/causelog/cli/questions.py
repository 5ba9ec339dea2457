"""What the commands that ask about a program have in common."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic

from causelog.analysis import Snapshot
from causelog.analysis.questions.asking import Groundings
from causelog.causal.trust import Doubt
from causelog.cli.arguments import UsageError
from causelog.cli.inputs import open_program
from causelog.cli.machine_output import place, print_json
from causelog.cli.terminal import Terminal
from causelog.diagnostics import Diagnostic
from causelog.inference.errors import INVALID_QUERY, TYPED, QueryError
from causelog.limits import Watcher
from causelog.prose import plain
from causelog.source import Span

_QUIET_SECONDS = 1
_MOST_ERRORS = 20


def ask(options: Namespace, work: Callable[[Groundings], int], **if_refused: object) -> int:
    """Runs a command. If a question has no answer, JSON output has `if_refused` and the error."""
    snapshot = open_program(options.path, options)
    try:
        return work(Groundings(snapshot, options.example))
    except QueryError as error:
        diagnostic = error.diagnostic
    if diagnostic.code == INVALID_QUERY.code and diagnostic.span == TYPED:
        raise UsageError(diagnostic.message)
    if if_refused and options.format == "json":
        print_json({**if_refused, "errors": errors_as_json(snapshot, [diagnostic])})
    else:
        draw_errors(snapshot, [diagnostic])
    return 1


@contextmanager
def progress_line(snapshot: Snapshot) -> Iterator[None]:
    """On a terminal, shows the stage and the time once the work has taken a second."""
    start, stage, drawn = monotonic(), "", 0.0

    def tick() -> bool:
        nonlocal drawn
        if (seconds := monotonic() - start) > max(_QUIET_SECONDS, drawn + 0.2):
            drawn = seconds
            print(
                f"\r\x1b[K{stage} ({seconds:.0f} s, Ctrl+C stops)",
                end="",
                file=sys.stderr,
                flush=True,
            )
        return False

    def enter(name: str) -> None:
        nonlocal stage
        stage = name

    if sys.stderr.isatty():
        snapshot.watcher = Watcher(enter, tick)
    try:
        yield
    finally:
        if drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def draw_errors(snapshot: Snapshot, errors: list[Diagnostic]) -> None:
    terminal = Terminal(sys.stderr, snapshot.sources)
    for error in errors[:_MOST_ERRORS]:
        if error.span != TYPED:
            terminal.diagnostic(error)
            continue
        terminal.write(
            f"{terminal.paint(f'error[{error.code}]', 'red')}: {terminal.prose(error.message)}"
        )
        for note in error.notes:
            terminal.write(f"  = {terminal.prose(note)}")
    if hidden := len(errors[_MOST_ERRORS:]):
        terminal.write(f"{hidden:,} more errors are listed by --format json.")


def errors_as_json(snapshot: Snapshot, errors: Iterable[Diagnostic]) -> list[dict[str, object]]:
    return [
        {
            "code": error.code,
            "severity": error.severity,
            "message": plain(error.message),
            "notes": list(map(plain, error.notes)),
            **_place(snapshot, error.span),
        }
        for error in errors
    ]


def doubts_as_json(snapshot: Snapshot, doubts: Iterable[Doubt]) -> list[dict[str, object]]:
    return [{"reason": plain(reason), **_place(snapshot, span)} for reason, span in doubts]


def _place(snapshot: Snapshot, span: Span | None) -> dict[str, object]:
    return {} if span is None or span == TYPED else place(snapshot, span)
