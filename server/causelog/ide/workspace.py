"""The open programs, and the order in which the worker analyses them and answers questions."""

import asyncio
from collections.abc import Callable
from typing import Protocol, TypeVar, cast

from causelog.analysis import Snapshot
from causelog.ide.document import Document
from causelog.ide.inputs import Inputs
from causelog.ide.inquiries import Inquiry, Outdated, Priority, Unanswered
from causelog.ide.jobs import CANCELLED, Ended, Job, News, Progress, Stage
from causelog.ide.questions import own_queries
from causelog.ide.worker import Worker
from causelog.source import Source

# Long enough to gather the edits of one keystroke or paste, and too short to notice.
SETTLE_SECONDS = 0.03
# Polling sees files outside the workspace and files that do not exist yet, in every editor.
POLL_SECONDS = 0.5

Answer = TypeVar("Answer")


class Observer(Protocol):
    def changed(self, document: Document) -> None: ...

    def working(self, document: Document, activity: str) -> None: ...

    def rested(self) -> None: ...


class Workspace:
    def __init__(self, observer: Observer) -> None:
        self.documents: dict[str, Document] = {}
        self._observer = observer
        self._worker = Worker(self._receive)
        self._inquiries: list[Inquiry] = []
        self._answering: Inquiry | None = None
        self._is_giving_way = False
        self._querying: set[asyncio.Task[None]] = set()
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
        if document.failure or document.query_failure:
            self._outdate(document)
        self._notice_changed_inputs()

    def close(self, document: Document) -> None:
        del self.documents[document.path]
        self._notice_changed_inputs()
        self._schedule()

    async def ask(
        self,
        document: Document,
        question: Callable[[Snapshot], Answer],
        priority: Priority = Priority.QUICK,
    ) -> Answer:
        """Calls `question` in the worker, once the document's present revision is analysed.

        The question and its answer must pickle. An answer is always about the revision that is
        current when it is returned; otherwise this raises `Unanswered`. Cancelling the task stops
        the work.
        """
        inquiry = Inquiry(document, question, priority)
        self._inquiries.append(inquiry)
        self._reconsider()
        try:
            failure, answer = await inquiry.ending
        finally:
            self._inquiries.remove(inquiry)
            self._reconsider()
        self._outdate_if_inputs_changed(document)
        if inquiry.is_outdated:
            raise Outdated
        if failure:
            raise Unanswered(failure)
        return cast(Answer, answer)

    def cancel(self) -> None:
        """Gives up every running or waiting analysis and question."""
        for inquiry in self._inquiries:
            inquiry.end(CANCELLED)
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
        if self._settling:
            self._settling.cancel()
        self._settling = asyncio.get_running_loop().call_later(SETTLE_SECONDS, self._settled)
        self._reconsider()

    def _settled(self) -> None:
        self._settling = None
        self._reconsider()

    def _reconsider(self) -> None:
        """Stops the work that nobody waits for, or starts the most urgent."""
        for inquiry in self._inquiries:
            inquiry.end_if_hopeless(inquiry.document in self.documents.values())
        running, urgent = self._answering, self._most_urgent()
        if not self._worker.job:
            if not self._settling:
                self._start(urgent)
        elif not running:
            if not self._waiting_for(self._worker.job.revision):
                self._worker.cancel()
        elif running.ending.done() or (running.priority > Priority.QUICK and urgent is not running):
            self._is_giving_way = True
            self._worker.cancel()

    def _most_urgent(self) -> Document | Inquiry | None:
        if busy := [document for document in self.documents.values() if document.is_busy]:
            # The one edited last is the one that the user is looking at.
            return max(busy, key=lambda document: document.buffer.edition)
        waiting = (inquiry for inquiry in self._inquiries if not inquiry.ending.done())
        return min(waiting, key=lambda inquiry: inquiry.priority, default=None)

    def _start(self, work: Document | Inquiry | None) -> None:
        if work is None:
            self._observer.rested()
            return
        document, inquiry = (work.document, work) if isinstance(work, Inquiry) else (work, None)
        self._answering, self._is_giving_way = inquiry, False
        self._observer.working(document, "answering" if inquiry else "reading")
        question = inquiry.question if inquiry else None
        self._worker.run(Job(document.revision, document.path, self._inputs(document), question))

    def _receive(self, job: Job, news: News) -> None:
        if inquiry := self._answering:
            if isinstance(news, Progress) and not inquiry.ending.done():
                self._observer.working(inquiry.document, news.activity)
            elif isinstance(news, Ended) and not (news.failure and self._is_giving_way):
                inquiry.end(news)
        elif document := self._waiting_for(job.revision):
            self._tell(document, news)
        if isinstance(news, Ended):
            self._reconsider()

    def _tell(self, document: Document, news: News) -> None:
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
                if not news.failure and not document.has_current_answers:
                    self._querying.add(task := asyncio.create_task(self._answer_queries(document)))
                    task.add_done_callback(self._querying.remove)

    async def _answer_queries(self, document: Document) -> None:
        try:
            document.accept_answers(await self.ask(document, own_queries, Priority.UNASKED))
        except Outdated:
            return
        except Unanswered as error:
            document.query_failure = error.reason
        if document in self.documents.values():
            self._observer.changed(document)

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
