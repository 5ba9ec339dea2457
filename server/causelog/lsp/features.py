"""One handler for each message about a document's life, its hints, lenses and hovers."""

from collections.abc import Callable
from typing import Any

from lsprotocol import types

from causelog.ide import annotations, explanations
from causelog.ide.pages import markdown, plain_text
from causelog.ide.positions import PositionEncoding
from causelog.lsp import actions, commands, comparing, questions
from causelog.lsp.language import register
from causelog.lsp.server import Server
from causelog.lsp.settings import DisplaySettings
from causelog.lsp.translation import path_of
from causelog.source import Source, Span

CANCEL = "causelog/cancel"
FOCUS = "causelog/focus"
EXPLANATION = "causelog/explanation"
READER_COMMAND = "causelog.openReader"
LENS_COMMAND = "causelog.showExplanation"
_COMMANDS = {
    annotations.Opens.EXPLANATION: LENS_COMMAND,
    annotations.Opens.RIVAL: questions.RIVAL_COMMAND,
    annotations.Opens.COMPARISON: comparing.COMMAND,
    annotations.Opens.READER: READER_COMMAND,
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
        types.TEXT_DOCUMENT_CODE_ACTION: actions.code_actions,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES: did_change_watched_files,
        types.WINDOW_WORK_DONE_PROGRESS_CANCEL: cancel_progress,
        CANCEL: cancel,
        FOCUS: focus,
        EXPLANATION: explanation,
        "causelog/graph": questions.graph,
        "causelog/search": questions.search,
        "causelog/edgeReasons": questions.edge_reasons,
        "causelog/marginals": questions.marginals,
        "causelog/rival": questions.rival,
        "causelog/atoms": commands.atoms,
        "causelog/otherValues": commands.values,
        "causelog/effect": commands.effect,
        "causelog/export": commands.export,
        "causelog/fit": commands.fit,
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
    server.command(READER_COMMAND)(open_reader)
    register(server)
    return server


def initialize(server: Server, params: types.InitializeParams) -> None:
    server.settings = DisplaySettings.read(params.initialization_options)
    server.translator.encoding = PositionEncoding(
        server.workspace.position_encoding or PositionEncoding.UTF_16
    )
    server.watcher.editor_can_watch = all(
        server.supports(f"workspace.did_change_watched_files.{capability}")
        for capability in ("dynamic_registration", "relative_pattern_support")
    )


def shutdown(server: Server, params: None) -> None:
    server.was_shut_down = True
    server.indicator.hide()
    server.stop_working()


def did_change_configuration(server: Server, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and "causelog" in params.settings:
        server.settings = DisplaySettings.read(params.settings["causelog"])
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
        server.programs.close(document)
        del server.translator.open_uris[document.path]
        server.publisher.withdraw(document.path)
        server.refresh_annotations()


def did_change_watched_files(server: Server, params: types.DidChangeWatchedFilesParams) -> None:
    server.programs.notice_changed_inputs()


def focus(server: Server, params: object) -> None:
    if document := server.document(questions.field(params, "uri", str)):
        server.programs.focus(document)
        # VS Code brings back the lenses that a tab last had, and may not ask for new ones.
        server.refresh_annotations()


def hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    if not (document := server.document(params.text_document.uri)):
        return None
    server.programs.look_at(document)
    found = explanations.hover(document, server.translator.offset(document.source, params.position))
    if not found:
        return None
    if types.MarkupKind.Markdown in (server.supports("text_document.hover.content_format") or ()):
        contents = types.MarkupContent(types.MarkupKind.Markdown, markdown(found.page))
    else:
        contents = types.MarkupContent(types.MarkupKind.PlainText, plain_text(found.page))
    return types.Hover(contents, server.translator.range(document.source, found.span))


async def inlay_hints(server: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    if not (document := await server.document_to_show(params.text_document.uri, "inlay_hint")):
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


async def code_lenses(server: Server, params: types.CodeLensParams) -> list[types.CodeLens]:
    uri = params.text_document.uri
    if not (document := await server.document_to_show(uri, "code_lens")):
        return []
    lenses: list[annotations.Lens] = []
    if server.settings.program_lens:
        lenses += annotations.program_lens(document), *annotations.reader_lenses(document)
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


def cancel_progress(server: Server, params: types.WorkDoneProgressCancelParams) -> None:
    if params.token == server.indicator.token:
        server.programs.cancel()


def cancel(server: Server, params: object) -> None:
    server.programs.cancel()


def explanation(server: Server, params: object) -> questions.Json | None:
    """A clause is named by a lens's number at first, and later by its text and range."""
    if not (document := server.document(questions.field(params, "uri", str))):
        return None
    source, number = document.source, questions.optional(params, "clause", int)
    if (text := questions.optional(params, "text", str)) is not None:
        place = server.translator.offsets(source, questions.range_field(params))
        number = explanations.find_clause(document, text, Span(document.path, *place))
    elif number is None:
        return {"markdown": markdown(explanations.explain_program(document))}
    span, page = explanations.explain_clause(document, number)
    # Until it is analysed, the clause's extent in an edited text is only a guess.
    is_found = span.end and (document.is_current or text is None)
    text = source.text[span.start : span.end]
    found = {"text": text, "range": server.translator.range(source, span)} if is_found else {}
    return {"markdown": markdown(page), **found}


def show_explanation(server: Server, uri: str, *clause: int) -> None:
    """What a click on a lens does in an editor that has no view of its own for it."""
    if document := server.document(uri):
        if clause:
            server.tell(plain_text(explanations.explain_clause(document, clause[0]).page))
        else:
            server.tell(plain_text(explanations.explain_program(document)))


def open_reader(server: Server, uri: str, number: int) -> None:
    document = server.document(uri)
    for path in document.readers[number : number + 1] if document else ():
        shown = types.ShowDocumentParams(server.translator.uri(path), take_focus=True)
        server.window_show_document(shown)
