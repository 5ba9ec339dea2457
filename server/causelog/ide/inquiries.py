"""Questions that wait for the worker. Each is about one revision, and dies with it."""

import asyncio
from collections.abc import Callable
from enum import IntEnum

from causelog.analysis import Snapshot
from causelog.ide.document import Document
from causelog.ide.jobs import Ended
from causelog.prose import Prose


class Unanswered(Exception):
    """A question that got no answer."""

    def __init__(self, reason: Prose) -> None:
        """The reason completes "There is no answer, because ..."."""
        super().__init__(reason)
        self.reason = reason


class Outdated(Unanswered):
    """A question that an edit has overtaken."""

    def __init__(self) -> None:
        super().__init__("the program has changed")


class Priority(IntEnum):
    """All but a quick question give way to more urgent work, and then start again."""

    QUICK = 0
    SLOW = 1
    UNASKED = 2


class Inquiry:
    """A question about one revision of a document, and the future of its answer."""

    def __init__(
        self, document: Document, question: Callable[[Snapshot], object], priority: Priority
    ) -> None:
        self.document, self.question, self.priority = document, question, priority
        self.revision = document.revision
        self.ending: asyncio.Future[Ended] = asyncio.get_running_loop().create_future()

    @property
    def is_outdated(self) -> bool:
        return self.revision != self.document.revision

    def end(self, ended: Ended) -> None:
        if not self.ending.done():
            self.ending.set_result(ended)

    def end_if_hopeless(self, is_open: bool) -> None:
        if self.is_outdated or self.document.failure or not is_open:
            self.end(Ended(self.document.failure or "the program was closed"))
