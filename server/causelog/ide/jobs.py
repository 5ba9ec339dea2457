"""The worker's side: it runs one analysis at a time, and says what happens as it goes."""

import os
import signal
import traceback
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Event, Thread
from typing import NamedTuple, TypeAlias

from causelog.analysis import Snapshot
from causelog.analysis.report import Report
from causelog.diagnostics import Diagnostic
from causelog.ide.inputs import Inputs, Stamp
from causelog.limits import Cancelled, Watcher
from causelog.prose import Prose
from causelog.source import Source


class Job(NamedTuple):
    revision: int
    path: str
    inputs: Inputs


class Progress(NamedTuple):
    activity: str


class Stage(NamedTuple):
    """Everything found so far. The first stage has only the static diagnostics."""

    diagnostics: tuple[Diagnostic, ...]
    report: Report | None
    other_sources: dict[str, Source]
    """The files, apart from the job's own, that the diagnostics point into."""
    stamps: dict[str, Stamp]
    """Every other file that the analysis tried to read, missing ones too."""


class Ended(NamedTuple):
    failure: Prose | None = None


News: TypeAlias = Progress | Stage | Ended

CANCELLED = Ended("the analysis was cancelled")


def work(orders: Connection, news: Connection) -> None:
    """The worker's main function. An order is a job, or None to cancel the last one."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    jobs: SimpleQueue[tuple[Job, Event]] = SimpleQueue()
    Thread(target=_take_orders, args=(orders, jobs), daemon=True).start()
    snapshots: dict[str, Snapshot] = {}
    while True:
        job, cancelled = jobs.get()
        snapshots = {path: kept for path, kept in snapshots.items() if job.inputs.is_open(path)}
        _run(job, cancelled, snapshots, news)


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


def _run(job: Job, cancelled: Event, snapshots: dict[str, Snapshot], news: Connection) -> None:
    def tell(item: News) -> None:
        news.send((job.revision, item))

    try:
        watcher = Watcher(lambda activity: tell(Progress(activity)), cancelled.is_set)
        _analyse(job, watcher, snapshots, tell)
    except Cancelled:
        tell(CANCELLED)
    except Exception as error:
        traceback.print_exc()
        snapshots.pop(job.path, None)
        tell(Ended(f"the analysis failed with an internal {type(error).__name__}; see the log"))
    else:
        tell(Ended())


def _analyse(
    job: Job, watcher: Watcher, snapshots: dict[str, Snapshot], tell: Callable[[News], None]
) -> None:
    stamps: dict[str, Stamp] = {}

    def read(path: str) -> str:
        # Stamped first, so that a change during the read still shows as a change.
        if path != job.path:
            stamps.setdefault(path, job.inputs.stamp(path))
        return job.inputs.read(path)

    def publish(diagnostics: Iterable[Diagnostic], report: Report | None) -> None:
        found = tuple(diagnostics)
        others = {path: snapshot.sources[path] for path in set(_paths(found)) - {job.path}}
        tell(Stage(found, report, others, stamps))

    snapshot = Snapshot(job.path, read, watcher=watcher, previous=snapshots.get(job.path))
    snapshots[job.path] = snapshot
    publish(snapshot.static_diagnostics, None)
    for report in snapshot.reports():
        publish(report.diagnostics, report)


def _paths(diagnostics: Iterable[Diagnostic]) -> Iterator[str]:
    for diagnostic in diagnostics:
        yield diagnostic.span.path
        yield from (label.span.path for label in diagnostic.labels)
        yield from (edit.span.path for fix in diagnostic.fixes for edit in fix.edits)
