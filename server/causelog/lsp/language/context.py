"""What the language features share: the indexes, and the way from a request to its program."""

from collections.abc import Callable
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path

from causelog.ide.language.project import Project
from causelog.ide.language.workspace_index import WorkspaceIndex
from causelog.lsp.server import Server
from causelog.source import Source, Span


class Context:
    """The server, with the index of its workspace."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.translator = server.translator
        self.workspace = WorkspaceIndex(server.programs.documents, self._folders)

    def on(self, method: str, handler: Callable[[Project, Any], Any], options: Any = None) -> None:
        """Handles a request about a document. One that is not open gets no answer."""

        def handle(params: Any) -> Any:
            document = self.server.document(params.text_document.uri)
            return document and handler(self.workspace.project(document), params)

        self.server.feature(method, options)(handle)

    def offset(self, project: Project, position: types.Position) -> int:
        return self.translator.offset(project.files[0].source, position)

    def range(self, project: Project, span: Span) -> types.Range:
        return self.translator.range(project.files[0].source, span)

    def location(self, source: Source, span: Span) -> types.Location:
        return types.Location(self.translator.uri(source.path), self.translator.range(source, span))

    def _folders(self) -> list[str]:
        workspace = self.server.workspace
        paths = [to_fs_path(uri) for uri in workspace.folders] or [workspace.root_path]
        return [path for path in paths if path]
