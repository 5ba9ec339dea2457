"""Causelog's places and findings in the protocol's types."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from causelog.analysis import manual
from causelog.diagnostics import Edit
from causelog.ide.document import Document, Finding
from causelog.ide.editing import edited
from causelog.ide.positions import PositionEncoding
from causelog.paths import identity
from causelog.prose import code, plain
from causelog.source import Position, Source, Sources, Span, text_at

_MOST_QUOTED = 200


def path_of(uri: str) -> str:
    """A document that is not a file gets a path that no file has."""
    return os.path.abspath(to_fs_path(uri) or quote(uri, safe=""))


@cache
def _manual_link(name: str) -> types.CodeDescription | None:
    page = Path(str(files("causelog")), "manual", f"{name}.md")
    return types.CodeDescription(page.as_uri()) if name in manual.codes() else None


class Translator:
    """Converts places, by the position encoding and the URIs that the editor uses."""

    def __init__(self, documents: Mapping[str, Document]) -> None:
        self._documents = documents
        self.encoding = PositionEncoding.UTF_16
        self.open_uris: dict[str, str] = {}

    def uri(self, path: str) -> str:
        """The editor's own spelling if the file is open, since editors compare URIs as text."""
        if uri := self.open_uris.get(path):
            return uri
        file = identity(path)
        same_file = (self.open_uris[p] for p, d in self._documents.items() if d.identity == file)
        return next(same_file, None) or str(from_fs_path(os.path.abspath(path)))

    def offset(self, source: Source, position: types.Position) -> int:
        return self.encoding.offset(source, Position(position.line, position.character))

    def offsets(self, source: Source, range_: types.Range) -> tuple[int, int]:
        start, end = sorted(self.offset(source, side) for side in (range_.start, range_.end))
        return start, end

    def position(self, source: Source, offset: int) -> types.Position:
        return types.Position(*self.encoding.position(source, offset))

    def range(self, source: Source, span: Span) -> types.Range:
        return types.Range(self.position(source, span.start), self.position(source, span.end))

    def changed(self, source: Source, change: types.TextDocumentContentChangeEvent) -> Source:
        if isinstance(change, types.TextDocumentContentChangePartial):
            return edited(source, *self.offsets(source, change.range), change.text)
        return Source(source.path, change.text)

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        diagnostic, sources = finding
        related = [
            types.DiagnosticRelatedInformation(
                types.Location(self.uri(span.path), self.range(sources[span.path], span)),
                plain(message or code(text_at(sources, span)[:_MOST_QUOTED])),
            )
            for span, message in diagnostic.labels
        ]
        return types.Diagnostic(
            range=self.range(sources[diagnostic.span.path], diagnostic.span),
            message="\n".join(map(plain, [diagnostic.message, *diagnostic.notes])),
            severity=types.DiagnosticSeverity[diagnostic.severity.title()],
            code=diagnostic.code,
            code_description=_manual_link(diagnostic.code),
            source="causelog",
            related_information=related or None,
        )

    def workspace_edit(self, edits: Iterable[Edit], sources: Sources) -> types.WorkspaceEdit:
        changes: dict[str, list[types.TextEdit]] = {}
        for span, replacement in edits:
            edit = types.TextEdit(self.range(sources[span.path], span), replacement)
            changes.setdefault(self.uri(span.path), []).append(edit)
        return types.WorkspaceEdit(changes=changes)
