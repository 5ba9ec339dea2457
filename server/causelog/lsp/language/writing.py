"""Completion, signature help, renaming and formatting."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate

from lsprotocol import types

from causelog.ide.language import renaming
from causelog.ide.language.completion import CompletionEntry, CompletionKind, complete
from causelog.ide.language.project import Project
from causelog.ide.language.signatures import CallSignature, signature_help
from causelog.lsp.language.context import Context
from causelog.lsp.protocol import Refused
from causelog.source import Source, Span
from causelog.syntax.layout import layout_edits

_KINDS = {
    CompletionKind.PREDICATE: types.CompletionItemKind.Function,
    CompletionKind.CONSTANT: types.CompletionItemKind.Constant,
    CompletionKind.VARIABLE: types.CompletionItemKind.Variable,
    CompletionKind.KEYWORD: types.CompletionItemKind.Keyword,
    CompletionKind.FILE: types.CompletionItemKind.File,
}
_LABEL_OFFSETS = (
    "text_document.signature_help.signature_information.parameter_information.label_offset_support"
)
_SNIPPET_SYNTAX = re.compile(r"[\\$}]")


class Writing:
    """The handlers that help to change the text."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def register(self) -> None:
        on = self._context.on
        on(types.TEXT_DOCUMENT_COMPLETION, self._completion, types.CompletionOptions())
        help_options = types.SignatureHelpOptions(trigger_characters=["(", ","])
        on(types.TEXT_DOCUMENT_SIGNATURE_HELP, self._signature_help, help_options)
        on(types.TEXT_DOCUMENT_PREPARE_RENAME, self._prepare_rename)
        on(types.TEXT_DOCUMENT_RENAME, self._rename)
        on(types.TEXT_DOCUMENT_FORMATTING, self._format)
        on(types.TEXT_DOCUMENT_RANGE_FORMATTING, self._format)

    def _completion(self, project: Project, params: types.CompletionParams) -> types.CompletionList:
        start, end, suggestions = complete(project, self._context.offset(project, params.position))
        source = project.files[0].source
        word = self._context.range(project, Span(source.path, start, end))
        # Editors filter by the typed text, which may open with a quote that a label lacks.
        quote = "'" * source.text.startswith("'", start, end)
        items = [self._item(each, rank, word, quote) for rank, each in enumerate(suggestions)]
        return types.CompletionList(is_incomplete=True, items=items)

    def _item(
        self, suggestion: CompletionEntry, rank: int, word: types.Range, quote: str
    ) -> types.CompletionItem:
        text, parameters = suggestion.text, suggestion.parameters
        is_snippet = parameters and self._context.server.supports(
            "text_document.completion.completion_item.snippet_support"
        )
        if is_snippet:
            stops = (f"${{{number}:{name}}}" for number, name in enumerate(parameters, 1))
            text = _SNIPPET_SYNTAX.sub(r"\\\g<0>", text) + f"({','.join(stops)})"
        return types.CompletionItem(
            label=suggestion.label,
            kind=_KINDS[suggestion.kind],
            detail=suggestion.detail,
            documentation=suggestion.documentation,
            sort_text=f"{rank:03}",
            filter_text=quote + suggestion.label.lstrip("'"),
            insert_text_format=types.InsertTextFormat.Snippet if is_snippet else None,
            text_edit=types.TextEdit(word, text),
        )

    def _signature_help(
        self, project: Project, params: types.SignatureHelpParams
    ) -> types.SignatureHelp | None:
        if not (found := signature_help(project, self._context.offset(project, params.position))):
            return None
        signatures = list(map(self._signature, found.signatures))
        return types.SignatureHelp(signatures, found.chosen, found.position)

    def _signature(self, signature: CallSignature) -> types.SignatureInformation:
        name, parameters, documentation = signature
        label = Source("", f"{name}({', '.join(parameters)})")
        starts = accumulate((len(each) + len(", ") for each in parameters), initial=len(name) + 1)
        spans = (Span("", at, at + len(each)) for at, each in zip(starts, parameters, strict=False))
        ranges = (self._context.translator.range(label, span) for span in spans)
        offsets = [(r.start.character, r.end.character) for r in ranges]
        labels = offsets if self._context.server.supports(_LABEL_OFFSETS) else parameters
        described = [types.ParameterInformation(each) for each in labels]
        return types.SignatureInformation(label.text, documentation, described)

    def _prepare_rename(self, project: Project, params: types.PrepareRenameParams) -> types.Range:
        with _refusals():
            name = renaming.name_at(project, self._context.offset(project, params.position))
        return self._context.range(project, name)

    def _rename(self, project: Project, params: types.RenameParams) -> types.WorkspaceEdit:
        context = self._context
        offset = context.offset(project, params.position)
        with _refusals():
            places, text = renaming.rename(context.workspace, project, offset, params.new_name)
        by_file: dict[Source, list[types.TextEdit]] = {}
        for source, span, _ in places:
            edit = types.TextEdit(context.translator.range(source, span), text)
            by_file.setdefault(source, []).append(edit)
        return types.WorkspaceEdit({context.translator.uri(s.path): e for s, e in by_file.items()})

    def _format(
        self,
        project: Project,
        params: types.DocumentFormattingParams | types.DocumentRangeFormattingParams,
    ) -> list[types.TextEdit]:
        file = project.files[0]
        start, end = 0, len(file.source.text)
        if isinstance(params, types.DocumentRangeFormattingParams):
            start, end = self._context.translator.offsets(file.source, params.range)
        return [
            types.TextEdit(self._context.range(project, span), replacement)
            for span, replacement in (layout_edits(file.parsed) if file.is_verbatim else ())
            if span.start <= end and start <= span.end
        ]


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except renaming.RenameRefused as refusal:
        raise Refused(str(refusal)) from None
