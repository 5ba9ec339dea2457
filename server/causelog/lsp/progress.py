"""The editor's progress indicator, shown only for work that takes long enough to notice."""

import asyncio
from contextlib import suppress
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

QUIET_SECONDS = 0.5


class ProgressIndicator:
    """One indicator for all running work."""

    def __init__(self, server: LanguageServer) -> None:
        self.token: str | None = None
        self._server = server
        self._message = ""
        self._beginning: asyncio.Task[None] | None = None

    def show(self, message: str) -> None:
        self._message = message
        if self.token:
            report = types.WorkDoneProgressReport(message=message)
            self._server.work_done_progress.report(self.token, report)
        elif not self._beginning:
            self._beginning = asyncio.create_task(self._begin())

    def hide(self) -> None:
        if self._beginning:
            self._beginning.cancel()
        if self.token:
            self._server.work_done_progress.end(self.token, types.WorkDoneProgressEnd())
        self.token = self._beginning = None

    async def _begin(self) -> None:
        await asyncio.sleep(QUIET_SECONDS)
        token = str(uuid4())
        with suppress(JsonRpcException):  # The editor may decline.
            await self._server.work_done_progress.create_async(token)
            begin = types.WorkDoneProgressBegin(
                "Analysing", cancellable=True, message=self._message
            )
            self._server.work_done_progress.begin(token, begin)
            self.token = token
