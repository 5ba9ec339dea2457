"""The open programs, and the order in which the worker analyses them."""

import asyncio
from typing import Protocol

from causelog.ide.document import Document
from causelog.ide.inputs import Inputs
from causelog.ide.jobs import CANCELLED, Ended, Job, News, Progress, Stage
from causelog.ide.worker import Worker
from causelog.source import Source

# Long enough to gather the edits of one keystroke or paste, and too short to notice.
SETTLE_SECONDS = 0.03
# Polling sees files outside the workspace and files that do not exist yet, in every editor.
POLL_SECONDS = 0.5


class Observer(Protocol):
    def changed(self, document: Document) -> None: ...

    def working(self, document: Document, activity: str) -> None: ...

    def rested(self) -> None: ...


class Workspace:
    def __init__(self, observer: Observer) -> None:
        self.documents: dict[str, Document] = {}
        self._observer = observer
        self._worker = Worker(self._receive)
        self._settling: asyncio.TimerHandle | None = None
        self._polling: asyncio.TimerHandle | None = None

    def update(self, source: Source, version: int) -> None:
        """Opens or changes a document."""
        if document := self.documents.get(source.path):
            document.change(source, version)
        else:
            document = self.documents[source.path] = Document(source, version)
        self._observer.changed(document)
        self._notice_changed_inputs()
        self._schedule()
        if not self._polling:
            self._poll_later()

    def save(self, document: Document) -> None:
        """Saving also retries an analysis that was cancelled or failed."""
        if document.failure:
            self._outdate(document)
        self._notice_changed_inputs()

    def close(self, document: Document) -> None:
        del self.documents[document.path]
        self._notice_changed_inputs()
        self._schedule()

    def cancel(self) -> None:
        """Gives up every running or waiting analysis."""
        for document in self.documents.values():
            if document.is_busy:
                document.end(CANCELLED)
                self._observer.changed(document)
        self._observer.rested()
        self._schedule()

    def shut_down(self) -> None:
        self.documents.clear()
        self._worker.close()

    def _schedule(self) -> None:
        if self._worker.job and not self._waiting_for(self._worker.job.revision):
            self._worker.cancel()
        if self._settling:
            self._settling.cancel()
        self._settling = asyncio.get_running_loop().call_later(SETTLE_SECONDS, self._run_next)

    def _run_next(self) -> None:
        self._settling = None
        if self._worker.job:
            return
        busy = [document for document in self.documents.values() if document.is_busy]
        if not busy:
            self._observer.rested()
            return
        # The one edited last is the one that the user is looking at.
        document = max(busy, key=lambda document: document.buffer.edition)
        self._observer.working(document, "reading")
        self._worker.run(Job(document.revision, document.path, self._inputs(document)))

    def _receive(self, revision: int, news: News) -> None:
        if document := self._waiting_for(revision):
            match news:
                case Progress(activity):
                    self._observer.working(document, activity)
                case Stage():
                    document.stamps = news.stamps
                    if not self._outdate_if_inputs_changed(document):
                        document.accept(news)
                        self._observer.changed(document)
                case Ended():
                    document.end(news)
                    self._observer.changed(document)
        if isinstance(news, Ended) and not self._settling:
            self._run_next()

    def _waiting_for(self, revision: int) -> Document | None:
        return next(
            (d for d in self.documents.values() if d.is_busy and d.revision == revision), None
        )

    def _inputs(self, document: Document) -> Inputs:
        return Inputs([*(other.buffer for other in self.documents.values()), document.buffer])

    def _poll_later(self) -> None:
        self._polling = asyncio.get_running_loop().call_later(POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        self._poll_later()
        self._notice_changed_inputs()

    def _notice_changed_inputs(self) -> None:
        for document in self.documents.values():
            self._outdate_if_inputs_changed(document)

    def _outdate_if_inputs_changed(self, document: Document) -> bool:
        if not document.stamps:
            return False
        inputs = self._inputs(document)
        stamps = {path: inputs.stamp(path) for path in document.stamps}
        if stamps == document.stamps:
            return False
        document.stamps = stamps
        self._outdate(document)
        return True

    def _outdate(self, document: Document) -> None:
        document.outdate()
        self._observer.changed(document)
        self._schedule()
