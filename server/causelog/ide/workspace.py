"""The open programs, and which of them a change of one file puts out of date."""

import asyncio
from collections.abc import Callable
from typing import Protocol, cast

from causelog.analysis import Snapshot
from causelog.ide.document import Document
from causelog.ide.inputs import Buffer, Inputs, Stamp
from causelog.ide.inquiries import Inquiry, Outdated, Priority, Unanswered
from causelog.ide.jobs import CANCELLED, Ended, StageResult
from causelog.ide.neighbours import readers_on_disk
from causelog.ide.questions import own_queries
from causelog.ide.scheduler import Activity, Scheduler
from causelog.paths import identity
from causelog.source import Source


class Observer(Activity, Protocol):
    """Who tells the editor about the workspace."""

    def changed(self, document: Document) -> None: ...

    def inputs_changed(self) -> None:
        """The open programs now read other files than before."""


class Workspace:
    """The open documents by path, each kept analysed."""

    def __init__(self, observer: Observer) -> None:
        self.documents: dict[str, Document] = {}
        self._buffers: dict[str, Buffer] = {}
        self._observer = observer
        self._scheduler = Scheduler(self.documents, self, observer)
        self._querying: set[asyncio.Task[None]] = set()

    def update(self, source: Source, version: int) -> None:
        """Opens or changes a document."""
        if document := self.documents.get(source.path):
            document.change(source, version)
        else:
            document = self.documents[source.path] = Document(source, version)
        self._buffers[document.identity] = document.buffer
        readers = self._readers_of(document)
        document.open_readers = [reader.path for reader in readers]
        self._observer.changed(document)
        self._scheduler.focus(document)
        for reader in readers:
            self._outdate_if_inputs_changed(reader)
        self._scheduler.settle()

    def focus(self, document: Document) -> None:
        """The user has turned to this document."""
        self._scheduler.focus(document)
        self.look_at(document)
        self._scheduler.reconsider()

    def look_at(self, document: Document) -> None:
        """Comes before showing its results, in case a change on disk went unreported."""
        self._outdate_if_inputs_changed(document)
        if document.closed_readers is None:
            document.closed_readers = readers_on_disk(document.path)
            if document.closed_readers:
                self._observer.changed(document)

    def save(self, document: Document) -> None:
        """Saving also retries an analysis that was cancelled or failed."""
        if document.failure or document.query_failure:
            self._outdate(document)
        for other in self.documents.values():
            other.closed_readers = None
        self.notice_changed_inputs()

    def close(self, document: Document) -> None:
        del self.documents[document.path]
        self._buffers = {other.identity: other.buffer for other in self.documents.values()}
        self._set_stamps(document, {})
        for reader in self._readers_of(document):
            self._outdate_if_inputs_changed(reader)
        self._scheduler.settle()

    @property
    def input_paths(self) -> set[str]:
        """Every file that an open program reads or has looked for."""
        return {path for document in self.documents.values() for path in document.stamps}

    def notice_changed_inputs(self) -> None:
        """Looks once at each input, however many programs share it."""
        inputs = Inputs(self._buffers)
        stamps = {path: inputs.stamp(path) for path in self.input_paths}
        for document in self.documents.values():
            if not document.stamps.items() <= stamps.items():
                self._outdate_if_inputs_changed(document)

    async def ask[Answer](
        self,
        document: Document,
        question: Callable[[Snapshot], Answer],
        priority: Priority = Priority.QUICK,
    ) -> Answer:
        """Calls `question` in a worker, once the document's present revision is analysed.

        The question and its answer must pickle. An answer is always about the revision that is
        current when it is returned; otherwise this raises `Unanswered`. Cancelling the task stops
        the work.
        """
        inquiry = Inquiry(document, question, priority)
        self._scheduler.inquiries.append(inquiry)
        self._scheduler.reconsider()
        try:
            failure, answer = await inquiry.ending
        finally:
            self._scheduler.inquiries.remove(inquiry)
            self._scheduler.reconsider()
        self._outdate_if_inputs_changed(document)
        if inquiry.is_outdated:
            raise Outdated
        if failure:
            raise Unanswered(failure)
        return cast(Answer, answer)

    def cancel(self) -> None:
        """Gives up every running or waiting analysis and question."""
        for inquiry in self._scheduler.inquiries:
            inquiry.end(CANCELLED)
        for document in self.documents.values():
            if document.is_busy:
                document.end(CANCELLED)
                self._observer.changed(document)
        self._scheduler.reconsider()

    def shut_down(self) -> None:
        self.documents.clear()
        self._scheduler.shut_down()

    def inputs(self, document: Document) -> Inputs:
        """Only the buffers that it is known to read. Its stamps show if it reads another."""
        read = {file: self._buffers[file] for file in document.reads if file in self._buffers}
        return Inputs(read | {document.identity: document.buffer})

    def analysed(self, document: Document, news: StageResult | Ended) -> None:
        if isinstance(news, Ended):
            document.end(news)
            if not news.failure and not document.has_current_answers:
                self._querying.add(task := asyncio.create_task(self._answer_queries(document)))
                task.add_done_callback(self._querying.remove)
        else:
            self._set_stamps(document, news.stamps)
            if self._outdate_if_inputs_changed(document):
                return
            document.accept(news)
        self._observer.changed(document)

    async def _answer_queries(self, document: Document) -> None:
        try:
            document.accept_answers(await self.ask(document, own_queries, Priority.UNASKED))
        except Outdated:
            return
        except Unanswered as error:
            document.query_failure = error.reason
        if self.documents.get(document.path) is document:
            self._observer.changed(document)

    def _readers_of(self, document: Document) -> list[Document]:
        others = (other for other in self.documents.values() if other is not document)
        return [other for other in others if document.identity in other.reads]

    def _set_stamps(self, document: Document, stamps: dict[str, Stamp]) -> None:
        before, document.stamps = document.reads, stamps
        document.reads = set(map(identity, stamps))
        if differing := before ^ document.reads:
            self._observer.inputs_changed()
            for other in self.documents.values():
                if other.identity in differing:
                    other.open_readers = [reader.path for reader in self._readers_of(other)]
                    self._observer.changed(other)

    def _outdate_if_inputs_changed(self, document: Document) -> bool:
        inputs = self.inputs(document)
        stamps = {path: inputs.stamp(path) for path in document.stamps}
        if stamps == document.stamps:
            return False
        self._set_stamps(document, stamps)
        self._outdate(document)
        return True

    def _outdate(self, document: Document) -> None:
        document.outdate()
        self._observer.changed(document)
        self._scheduler.settle()
