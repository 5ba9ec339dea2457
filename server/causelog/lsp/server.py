"""The server's state, and what it tells the editor without being asked."""

import asyncio
import logging
from typing import Any
from weakref import WeakKeyDictionary

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from causelog import __version__
from causelog.ide.annotations import summary
from causelog.ide.document import Document
from causelog.ide.workspace import Workspace
from causelog.lsp.diagnostics import DiagnosticPublisher
from causelog.lsp.progress import ProgressIndicator
from causelog.lsp.protocol import StrictProtocol, Superseded
from causelog.lsp.settings import DisplaySettings
from causelog.lsp.translation import Translator, path_of
from causelog.lsp.watching import FileWatcher
from causelog.prose import plain

STATUS = "causelog/status"
# A refresh makes the editor ask again about every open file, so a burst of changes shares one.
REFRESH_SECONDS = 0.02
# VS Code forgets a pending refresh of its lenses when the editor loses focus.
REMINDER_SECONDS = 1.0


class Server(LanguageServer):
    """The language server, which is the observer of its workspace."""

    def __init__(self) -> None:
        super().__init__("causelog", __version__, protocol_cls=StrictProtocol)
        self.settings = DisplaySettings()
        self.was_shut_down = False
        self.programs = Workspace(self)
        self.translator = Translator(self.programs.documents)
        self.publisher = DiagnosticPublisher(self, self.translator, self.programs.documents)
        self.indicator = ProgressIndicator(self)
        self.watcher = FileWatcher(self, self.programs)
        self._news = asyncio.Event()
        self._refresh: asyncio.TimerHandle | None = None
        self._reminder: asyncio.TimerHandle | None = None
        self._coloured_roles: WeakKeyDictionary[Document, object] = WeakKeyDictionary()
        self._have_roles_changed = False

    def document(self, uri: str) -> Document | None:
        return self.programs.documents.get(path_of(uri))

    async def document_to_show(self, uri: str, feature: str) -> Document | None:
        """An editor that cannot be told to ask for a feature again waits here for the results."""
        if not (document := self.document(uri)):
            return None
        self.programs.look_at(document)
        version, can_refresh = (
            document.version,
            self.supports(f"workspace.{feature}.refresh_support"),
        )
        while not can_refresh and (document.is_busy or document.is_answering):
            await self._news.wait()
            if self.document(uri) is not document or document.version != version:
                raise Superseded("The text has changed.")
        return document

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
        self.watcher.stop()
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
                "reads": [self.translator.uri(p) for p, stamp in document.stamps.items() if stamp],
            },
        )
        self._note_roles(document)
        self.refresh_annotations()

    def inputs_changed(self) -> None:
        self.watcher.update()

    def working(self, document: Document, activity: str) -> None:
        if self.supports("window.work_done_progress"):
            self.indicator.show(f"{document.name} ({activity})")

    def rested(self) -> None:
        self.indicator.hide()

    def refresh_annotations(self) -> None:
        self._news.set()
        self._news.clear()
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

    def _note_roles(self, document: Document) -> None:
        predicates = document.report.predicates if document.report else {}
        roles = {predicate: report.role for predicate, report in predicates.items()}
        self._have_roles_changed |= roles != self._coloured_roles.get(document, {})
        self._coloured_roles[document] = roles

    def _refresh_colours(self) -> None:
        """Only a change of role needs it, since editors ask by themselves after an edit."""
        if self._have_roles_changed and self.supports("workspace.semantic_tokens.refresh_support"):
            self.workspace_semantic_tokens_refresh(None)
        self._have_roles_changed = False

    def _refresh_lenses(self) -> None:
        if self.supports("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
