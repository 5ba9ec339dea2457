"""The worker's side: it runs one job at a time, and says what happens as it goes."""

import os
import signal
import traceback
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Event, Thread
from typing import NamedTuple

from causelog.analysis import Snapshot
from causelog.diagnostics import Diagnostic, Severity
from causelog.explain.report import Report
from causelog.ide.clause_table import ClauseTable
from causelog.ide.inputs import Inputs, Stamp
from causelog.limits import Cancelled, OverBudget, Watcher
from causelog.memory import collector_paused
from causelog.prose import Prose
from causelog.source import Source, Span

# More than an editor shows, and few enough to send on every keystroke.
MOST_DIAGNOSTICS = 500
_LOOPS = {"cycle", "negative-cycle", "unstratified"}


class Job(NamedTuple):
    """An order for a worker."""

    revision: int
    path: str
    inputs: Inputs
    kept: tuple[str, ...]
    """The programs whose snapshots are still wanted."""
    question: Callable[[Snapshot], object] | None = None
    """Without one, the job is to analyse the program."""


class JobProgress(NamedTuple):
    """The news that a job has begun another activity."""

    activity: str


class StageResult(NamedTuple):
    """Everything found so far. The first stage has only the static diagnostics."""

    diagnostics: tuple[Diagnostic, ...]
    report: Report | None
    """Without its clauses and diagnostics, which travel beside it."""
    clauses: ClauseTable
    other_sources: dict[str, Source]
    """The files, apart from the job's own, that the diagnostics and fixes point into."""
    stamps: dict[str, Stamp]
    """Every other file that the analysis tried to read, missing ones too."""
    may_have_queries: bool = False


class Ended(NamedTuple):
    """The last news of a job."""

    failure: Prose | None = None
    answer: object = None


type News = JobProgress | StageResult | Ended

CANCELLED = Ended("the analysis was cancelled")


def work(orders: Connection, news: Connection) -> None:
    """The worker's main function. An order is a job, or None to cancel the last one."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    jobs: SimpleQueue[tuple[Job, Event]] = SimpleQueue()
    Thread(target=_take_orders, args=(orders, jobs), daemon=True).start()
    runner = _Runner(news.send)
    while True:
        runner.run(*jobs.get())


def _take_orders(orders: Connection, jobs: SimpleQueue[tuple[Job, Event]]) -> None:
    cancelled = Event()
    try:
        while True:
            if (job := orders.recv()) is None:
                cancelled.set()
            else:
                jobs.put((job, cancelled := Event()))
    finally:
        os._exit(0)  # The pipe closes however the server ends, so the worker cannot outlive it.


class _Kept(NamedTuple):
    """A snapshot that a worker keeps for questions and for the next edit."""

    revision: int
    snapshot: Snapshot
    stamps: dict[str, Stamp]


class _Runner:
    """The worker's snapshots, and the job that it is running."""

    def __init__(self, tell: Callable[[News], None]) -> None:
        self._tell = tell
        self._kept: dict[str, _Kept] = {}
        self._cancelled = Event()
        # A snapshot outlives its job, so its watcher follows whichever job is running.
        self._watcher = Watcher(
            lambda activity: tell(JobProgress(activity)), lambda: self._cancelled.is_set()
        )

    def run(self, job: Job, cancelled: Event) -> None:
        self._cancelled = cancelled
        self._kept = {path: kept for path, kept in self._kept.items() if path in job.kept}
        try:
            kept = self._kept[job.path] = self._snapshot_for(job)
            if not job.question:
                self._analyse(kept)
            self._tell(Ended(answer=job.question(kept.snapshot) if job.question else None))
        except Cancelled:
            self._tell(CANCELLED)
        except OverBudget as error:
            self._tell(Ended(error.reason))
        except Exception as error:
            traceback.print_exc()
            self._kept.pop(job.path, None)
            kind = type(error).__name__
            self._tell(Ended(f"the analysis failed with an internal {kind}; see the log"))

    def _snapshot_for(self, job: Job) -> _Kept:
        kept = self._kept.get(job.path)
        if kept and kept.revision == job.revision:
            return kept
        stamps: dict[str, Stamp] = {}

        def read(path: str) -> str:
            # Stamped first, so that a change during the read still shows as a change.
            if path != job.path:
                stamps.setdefault(path, job.inputs.stamp(path))
            return job.inputs.read(path)

        previous = kept.snapshot if kept else None
        snapshot = Snapshot(job.path, read, watcher=self._watcher, previous=previous)
        return _Kept(job.revision, snapshot, stamps)

    def _analyse(self, kept: _Kept) -> None:
        self._tell(stage(kept.snapshot, None, kept.stamps))
        with collector_paused():  # Collecting can wait until the verdicts are out.
            for report in kept.snapshot.reports():
                self._tell(stage(kept.snapshot, report, kept.stamps))


def stage(snapshot: Snapshot, report: Report | None, stamps: dict[str, Stamp]) -> StageResult:
    diagnostics = report.diagnostics if report else snapshot.static_diagnostics
    found = _most_severe(tuple(d for each in diagnostics for d in _on_each_line(snapshot, each)))
    clauses = ClauseTable(snapshot.path, report.clauses if report else ())
    sources = other_sources(snapshot, found)
    sources |= {path: snapshot.sources[path] for path in clauses.edited_paths - {snapshot.path}}
    brief = report and report._replace(clauses=(), diagnostics=())
    program = snapshot.program
    may_have_queries = bool(program.requests or program.unread_requests or program.questions)
    return StageResult(found, brief, clauses, sources, stamps, may_have_queries)


def other_sources(snapshot: Snapshot, diagnostics: Iterable[Diagnostic]) -> dict[str, Source]:
    return {path: snapshot.sources[path] for path in set(_paths(diagnostics)) - {snapshot.path}}


def _on_each_line(snapshot: Snapshot, diagnostic: Diagnostic) -> Iterator[Diagnostic]:
    """A loop is marked all the way round, since any of its clauses may be the new one."""
    if diagnostic.code not in _LOOPS:
        yield diagnostic
        return
    by_line: dict[tuple[str, int], Span] = {}
    for span in diagnostic.span, *(label.span for label in diagnostic.labels):
        by_line.setdefault((span.path, snapshot.sources[span.path].position(span.start).line), span)
    yield from (diagnostic._replace(span=span) for span in by_line.values())


def _most_severe(diagnostics: tuple[Diagnostic, ...]) -> tuple[Diagnostic, ...]:
    if len(diagnostics) <= MOST_DIAGNOSTICS:
        return diagnostics
    order = list(Severity)
    return tuple(sorted(diagnostics, key=lambda d: order.index(d.severity))[:MOST_DIAGNOSTICS])


def _paths(diagnostics: Iterable[Diagnostic]) -> Iterator[str]:
    for diagnostic in diagnostics:
        yield diagnostic.span.path
        yield from (label.span.path for label in diagnostic.labels)
        yield from (edit.span.path for fix in diagnostic.fixes for edit in fix.edits)
