"""One handler for each message from the editor. None here waits for the worker."""

from collections.abc import Callable
from typing import Any

from lsprotocol import types

from causelog.ide import annotations, explanations
from causelog.ide.pages import markdown, plain_text
from causelog.ide.positions import Encoding
from causelog.lsp import comparing, questions
from causelog.lsp.language import register
from causelog.lsp.server import Server
from causelog.lsp.settings import Settings
from causelog.lsp.translation import path_of
from causelog.source import Source

CANCEL = "causelog/cancel"
EXPLANATION = "causelog/explanation"
LENS_COMMAND = "causelog.showExplanation"
_COMMANDS = {
    annotations.Opens.EXPLANATION: LENS_COMMAND,
    annotations.Opens.RIVAL: questions.RIVAL_COMMAND,
    annotations.Opens.COMPARISON: comparing.COMMAND,
}


def create_server() -> Server:
    server = Server()
    handlers: dict[str, Callable[..., Any]] = {
        types.INITIALIZE: initialize,
        types.SHUTDOWN: shutdown,
        types.WORKSPACE_DID_CHANGE_CONFIGURATION: did_change_configuration,
        types.TEXT_DOCUMENT_DID_OPEN: did_open,
        types.TEXT_DOCUMENT_DID_CHANGE: did_change,
        types.TEXT_DOCUMENT_DID_SAVE: did_save,
        types.TEXT_DOCUMENT_DID_CLOSE: did_close,
        types.TEXT_DOCUMENT_HOVER: hover,
        types.TEXT_DOCUMENT_INLAY_HINT: inlay_hints,
        types.TEXT_DOCUMENT_CODE_LENS: code_lenses,
        types.TEXT_DOCUMENT_CODE_ACTION: quick_fixes,
        types.WINDOW_WORK_DONE_PROGRESS_CANCEL: cancel_progress,
        CANCEL: cancel,
        EXPLANATION: explanation,
        "causelog/graph": questions.graph,
        "causelog/search": questions.search,
        "causelog/edgeReasons": questions.edge_reasons,
        "causelog/marginals": questions.marginals,
        "causelog/rival": questions.rival,
        "causelog/intervention": comparing.intervention,
        "causelog/comparison": comparing.comparison,
    }
    options = {
        types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions([types.CodeActionKind.QuickFix])
    }
    for method, handler in handlers.items():
        server.feature(method, options.get(method))(handler)
    server.command(LENS_COMMAND)(show_explanation)
    server.command(questions.RIVAL_COMMAND)(questions.show_rival)
    server.command(comparing.COMMAND)(comparing.show_comparison)
    register(server)
    return server


def initialize(server: Server, params: types.InitializeParams) -> None:
    server.settings = Settings.read(params.initialization_options)
    server.translator.encoding = Encoding(server.workspace.position_encoding or Encoding.UTF_16)


def shutdown(server: Server, params: None) -> None:
    server.was_shut_down = True
    server.indicator.hide()
    server.stop_working()


def did_change_configuration(server: Server, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and "causelog" in params.settings:
        server.settings = Settings.read(params.settings["causelog"])
        server.refresh_annotations()


def did_open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    path = path_of(item.uri)
    server.translator.open_uris[path] = item.uri
    server.programs.update(Source(path, item.text), item.version)


def did_change(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    if document := server.document(params.text_document.uri):
        source = document.source
        for change in params.content_changes:
            source = server.translator.changed(source, change)
        server.programs.update(source, params.text_document.version)


def did_save(server: Server, params: types.DidSaveTextDocumentParams) -> None:
    if document := server.document(params.text_document.uri):
        server.programs.save(document)


def did_close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    if document := server.document(params.text_document.uri):
        del server.translator.open_uris[document.path]
        server.programs.close(document)
        server.publisher.withdraw(document.path)
        server.refresh_annotations()


def hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    if not (document := server.document(params.text_document.uri)):
        return None
    found = explanations.hover(document, server.translator.offset(document.source, params.position))
    if not found:
        return None
    if types.MarkupKind.Markdown in (server.supports("text_document.hover.content_format") or ()):
        contents = types.MarkupContent(types.MarkupKind.Markdown, markdown(found.page))
    else:
        contents = types.MarkupContent(types.MarkupKind.PlainText, plain_text(found.page))
    return types.Hover(contents, server.translator.range(document.source, found.span))


def inlay_hints(server: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    if not (document := server.document(params.text_document.uri)):
        return []
    start, end = server.translator.offsets(document.source, params.range)
    hints = list(annotations.hints(document, start, end)) if server.settings.inlay_hints else []
    if server.settings.query_hints:
        hints += annotations.query_hints(document, start, end)
    return [
        types.InlayHint(
            server.translator.position(document.source, offset), label, padding_left=True
        )
        for offset, label in hints
    ]


def code_lenses(server: Server, params: types.CodeLensParams) -> list[types.CodeLens]:
    uri = params.text_document.uri
    if not (document := server.document(uri)):
        return []
    lenses = [annotations.program_lens(document)] if server.settings.program_lens else []
    if server.settings.clause_lenses:
        lenses += annotations.clause_lenses(document)
    return [
        types.CodeLens(
            # A lens must lie on one line.
            server.translator.range(document.source, span._replace(end=span.start)),
            types.Command(
                title=title,
                command=_COMMANDS[opens],
                arguments=[uri] if number is None else [uri, number],
            ),
        )
        for span, title, number, opens in lenses
    ]


def quick_fixes(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    if not (document := server.document(params.text_document.uri)):
        return []
    start, end = server.translator.offsets(document.source, params.range)
    return [
        server.translator.quick_fix(finding, fix)
        for finding in document.findings()
        if (span := finding.diagnostic.span).path == document.path
        if span.start <= end and start <= span.end
        for fix in finding.diagnostic.fixes
    ]


def cancel_progress(server: Server, params: types.WorkDoneProgressCancelParams) -> None:
    if params.token == server.indicator.token:
        server.programs.cancel()


def cancel(server: Server, params: object) -> None:
    server.programs.cancel()


def explanation(server: Server, params: object) -> str | None:
    if not (document := server.document(questions.field(params, "uri", str))):
        return None
    return markdown(explanations.explain(document, questions.optional(params, "clause", int)))


def show_explanation(server: Server, uri: str, *clause: int) -> None:
    """What a click on a lens does in an editor that has no view of its own for it."""
    if document := server.document(uri):
        server.tell(plain_text(explanations.explain(document, clause[0] if clause else None)))
