"""Causelog's places and findings in the protocol's types."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from causelog.analysis import manual
from causelog.diagnostics import Fix
from causelog.ide.document import Finding
from causelog.ide.editing import edited
from causelog.ide.inputs import identity
from causelog.ide.positions import Encoding
from causelog.prose import plain
from causelog.source import Position, Source, Span


def path_of(uri: str) -> str:
    """A document that is not a file gets a path that no file has."""
    return os.path.abspath(to_fs_path(uri) or quote(uri, safe=""))


@cache
def _manual_link(code: str) -> types.CodeDescription | None:
    page = Path(str(files("causelog")), "manual", f"{code}.md")
    return types.CodeDescription(page.as_uri()) if code in manual.codes() else None


class Translator:
    def __init__(self) -> None:
        self.encoding = Encoding.UTF_16
        self.open_uris: dict[str, str] = {}

    def uri(self, path: str) -> str:
        """The editor's own spelling if the file is open, since editors compare URIs as text."""
        if uri := self.open_uris.get(path):
            return uri
        file = identity(path)
        same_file = (uri for other, uri in self.open_uris.items() if identity(other) == file)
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
                plain(message),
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

    def quick_fix(self, finding: Finding, fix: Fix) -> types.CodeAction:
        changes: dict[str, list[types.TextEdit]] = {}
        for span, replacement in fix.edits:
            edit = types.TextEdit(self.range(finding.sources[span.path], span), replacement)
            changes.setdefault(self.uri(span.path), []).append(edit)
        return types.CodeAction(
            title=plain(fix.title),
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[self.diagnostic(finding)],
            edit=types.WorkspaceEdit(changes=changes),
        )
