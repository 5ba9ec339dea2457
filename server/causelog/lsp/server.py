"""The server's state, and what it tells the editor without being asked."""

import asyncio
import logging
import os
from concurrent.futures import Future
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from causelog import __version__
from causelog.ide.annotations import summary
from causelog.ide.document import Document
from causelog.ide.workspace import Workspace
from causelog.lsp.diagnostics import DiagnosticPublisher
from causelog.lsp.progress import ProgressIndicator
from causelog.lsp.settings import Settings
from causelog.lsp.translation import Translator, path_of
from causelog.prose import plain
from causelog.values import Predicate

STATUS = "causelog/status"
# A refresh makes the editor ask again about every open file, so a burst of changes shares one.
REFRESH_SECONDS = 0.02
# VS Code forgets a pending refresh of its lenses when the editor loses focus.
REMINDER_SECONDS = 1.0


class Refused(JsonRpcException):
    """A request is turned down for a reason that the user reads. The server has no fault to log."""

    CODE = types.LSPErrorCodes.RequestFailed.value


class _Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls only logs a request that it cannot read, which leaves the editor waiting."""
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise

    def _send_handler_result(self, future: Future[Any], *, msg_id: int | str) -> None:
        if not future.cancelled() and isinstance(error := future.exception(), Refused):
            self._request_futures.pop(msg_id, None)
            self._send_response(msg_id, error=error.to_response_error())
        else:
            super()._send_handler_result(future, msg_id=msg_id)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """pygls's own buffers are slow, and break lines at characters where editors do not.

        This is no generator, as pygls's is, because pygls keeps a future for each call of one.
        """
        self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE](params)


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("causelog", __version__, protocol_cls=_Protocol)
        self.settings = Settings()
        self.was_shut_down = False
        self.translator = Translator()
        self.programs = Workspace(self)
        self.publisher = DiagnosticPublisher(self, self.translator, self.programs.documents)
        self.indicator = ProgressIndicator(self)
        self._refresh: asyncio.TimerHandle | None = None
        self._reminder: asyncio.TimerHandle | None = None
        self._coloured_roles: list[dict[Predicate, str]] = []

    def document(self, uri: str) -> Document | None:
        return self.programs.documents.get(path_of(uri))

    def supports(self, capability: str) -> Any:
        """The value of a capability such as "window.work_done_progress", or None."""
        value: object = self.client_capabilities
        for name in capability.split("."):
            value = getattr(value, name, None)
        return value

    def tell(self, text: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Info, text))

    def report_server_error(self, error: Exception, source: object) -> None:
        """Logs it. pygls would tell the editor, which loops if the fault is a closed pipe."""
        logging.error("%r", error)

    def stop_working(self) -> None:
        self.programs.shut_down()
        for timer in filter(None, [self._refresh, self._reminder]):
            timer.cancel()

    def changed(self, document: Document) -> None:
        self.publisher.update(document.path, document.findings())
        state, label, detail = summary(document)
        self.protocol.notify(
            STATUS,
            {
                "uri": self.translator.uri(document.path),
                "version": document.version,
                "revision": document.revision,
                "state": state,
                "busy": document.is_busy,
                "answering": document.is_answering,
                "label": label,
                "detail": plain(detail),
            },
        )
        self.refresh_annotations()

    def working(self, document: Document, activity: str) -> None:
        if self.supports("window.work_done_progress"):
            self.indicator.show(f"{os.path.basename(document.path)} ({activity})")

    def rested(self) -> None:
        self.indicator.hide()

    def refresh_annotations(self) -> None:
        if not self._refresh:
            self._refresh = asyncio.get_running_loop().call_later(REFRESH_SECONDS, self._ask_again)

    def _ask_again(self) -> None:
        self._refresh = None
        if self.supports("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)
        self._refresh_lenses()
        self._refresh_colours()
        if self._reminder:
            self._reminder.cancel()
        loop = asyncio.get_running_loop()
        self._reminder = loop.call_later(REMINDER_SECONDS, self._refresh_lenses)

    def _refresh_colours(self) -> None:
        """Only a change of role needs it, since editors ask by themselves after an edit."""
        if self.supports("workspace.semantic_tokens.refresh_support"):
            reports = (document.report for document in self.programs.documents.values())
            roles: list[dict[Predicate, str]] = [
                {p: each.role for p, each in r.predicates.items()} for r in reports if r
            ]
            if roles != self._coloured_roles:
                self._coloured_roles = roles
                self.workspace_semantic_tokens_refresh(None)

    def _refresh_lenses(self) -> None:
        if self.supports("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
