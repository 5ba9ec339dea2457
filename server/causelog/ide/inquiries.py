"""Questions that wait for the worker. Each is about one revision, and dies with it."""

import asyncio
from collections.abc import Callable
from typing import Any

from causelog.analysis import Snapshot
from causelog.ide.document import Document
from causelog.ide.jobs import Ended
from causelog.prose import Prose


class Unanswered(Exception):
    def __init__(self, reason: Prose) -> None:
        """The reason completes "There is no answer, because ..."."""
        super().__init__(reason)
        self.reason = reason


class Outdated(Unanswered):
    def __init__(self) -> None:
        super().__init__("the program has changed")


class Inquiry:
    def __init__(
        self, document: Document, question: Callable[[Snapshot], Any], can_wait: bool
    ) -> None:
        self.document, self.question, self.can_wait = document, question, can_wait
        self.revision = document.revision
        self.answer: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

    def end(self, ended: Ended) -> None:
        if ended.failure:
            self.fail(Unanswered(ended.failure))
        elif not self.answer.done():
            self.answer.set_result(ended.answer)

    def fail(self, error: Unanswered) -> None:
        if not self.answer.done():
            self.answer.set_exception(error)

    def drop_if_hopeless(self, is_open: bool) -> None:
        if not is_open or self.revision != self.document.revision:
            self.fail(Outdated())
        elif self.document.failure:
            self.fail(Unanswered(self.document.failure))
