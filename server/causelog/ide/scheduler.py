"""Decides what the two workers do: one serves the file being edited, and one all the others."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

from causelog.ide.document import Document
from causelog.ide.inputs import Inputs
from causelog.ide.inquiries import Inquiry, Priority
from causelog.ide.jobs import Ended, Job, JobProgress, News, StageResult
from causelog.ide.worker import Worker

# Long enough to gather the edits of one keystroke or paste, and too short to notice.
SETTLE_SECONDS = 0.03
# Each kept snapshot makes its next edit quick, and the worker's garbage collection slower.
KEPT_SNAPSHOTS = 4

type Work = Document | Inquiry
"""A document stands for its analysis."""


class Owner(Protocol):
    """What the scheduler needs from the workspace."""

    def inputs(self, document: Document) -> Inputs: ...

    def analysed(self, document: Document, news: StageResult | Ended) -> None: ...


class Activity(Protocol):
    """Who shows that work is going on."""

    def working(self, document: Document, activity: str) -> None: ...

    def rested(self) -> None: ...


class _Lane:
    """A worker, with the work that it has in hand. Its process starts with its first job."""

    def __init__(self, on_news: Callable[[_Lane, Job, News], None]) -> None:
        self.worker = Worker(lambda job, news: on_news(self, job, news))
        self.work: Work | None = None
        """None as soon as it is told to stop, although the job may take a moment to end."""
        self.recent: list[str] = []
        """The programs whose snapshots it keeps, the latest first."""

    def is_doing(self, work: Work) -> bool:
        job = self.worker.job
        return bool(job and self.work is work and job.revision == work.revision)

    def stop(self) -> None:
        self.work = None
        self.worker.cancel()


class Scheduler:
    """Work that gives way to more urgent work starts again later."""

    def __init__(self, documents: Mapping[str, Document], owner: Owner, activity: Activity) -> None:
        self.inquiries: list[Inquiry] = []
        self._documents, self._owner, self._activity = documents, owner, activity
        self._focus: Document | None = None
        self._front, self._back = _Lane(self._receive), _Lane(self._receive)
        self._settling: asyncio.TimerHandle | None = None

    def focus(self, document: Document) -> None:
        """Puts a document first. The workers change places if that saves work."""
        if document is not self._focus:
            self._focus, front, back = document, self._front, self._back
            spares_a_job = front.work and not back.worker.job
            if spares_a_job or back.recent[:1] == [document.path]:
                self._front, self._back = back, front

    def settle(self) -> None:
        """Stops outdated work at once, and starts new work after a short pause."""
        if self._settling:
            self._settling.cancel()
        self._settling = asyncio.get_running_loop().call_later(SETTLE_SECONDS, self._settled)
        self.reconsider()

    def reconsider(self) -> None:
        """Stops the work that nobody waits for, or starts the most urgent."""
        for inquiry in self.inquiries:
            inquiry.end_if_hopeless(self._is_open(inquiry.document))
        pending = self._pending()
        for lane, is_front in (self._front, True), (self._back, False):
            own = (work for d, work in pending.items() if (d is self._focus) == is_front)
            self._steer(lane, next(own, None))
        if not pending:
            self._activity.rested()

    def shut_down(self) -> None:
        self._front.worker.close()
        self._back.worker.close()

    def _settled(self) -> None:
        self._settling = None
        self.reconsider()

    def _pending(self) -> dict[Document, Work]:
        """The next work of each document that has some, the most urgent first."""
        waiting = sorted(_unanswered(self.inquiries), key=lambda inquiry: inquiry.priority)
        asked = {inquiry.document for inquiry in waiting if inquiry.priority < Priority.UNASKED}
        work: dict[Document, Work] = {d: d for d in self._documents.values() if d.is_busy}
        for inquiry in waiting:
            work.setdefault(inquiry.document, inquiry)
        order = sorted(work, key=lambda d: (d not in asked, not d.is_busy, -d.revision))
        return {document: work[document] for document in order}

    def _steer(self, lane: _Lane, work: Work | None) -> None:
        if lane.worker.job:
            if not (work and lane.is_doing(work)):
                lane.stop()
        elif work and not self._settling:
            self._start(lane, work)

    def _start(self, lane: _Lane, work: Work) -> None:
        document, question = _document_of(work), None
        if isinstance(work, Inquiry):
            question = work.question
        others = [p for p in lane.recent if p != document.path and p in self._documents]
        lane.work, lane.recent = work, [document.path, *others][:KEPT_SNAPSHOTS]
        self._activity.working(document, "answering" if question else "reading")
        inputs = self._owner.inputs(document)
        lane.worker.run(Job(document.revision, document.path, inputs, tuple(lane.recent), question))

    def _receive(self, lane: _Lane, job: Job, news: News) -> None:
        work = lane.work
        if isinstance(news, Ended):
            lane.work = None
        if work and job.revision == work.revision:
            if isinstance(news, JobProgress):
                self._activity.working(_document_of(work), news.activity)
            elif isinstance(work, Document):
                self._owner.analysed(work, news)
            elif isinstance(news, Ended):
                work.end(news)
        if isinstance(news, Ended):
            self.reconsider()

    def _is_open(self, document: Document) -> bool:
        return self._documents.get(document.path) is document


def _unanswered(inquiries: Iterable[Inquiry]) -> Iterable[Inquiry]:
    return (inquiry for inquiry in inquiries if not inquiry.ending.done())


def _document_of(work: Work) -> Document:
    return work.document if isinstance(work, Inquiry) else work
