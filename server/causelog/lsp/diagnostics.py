"""Publishes diagnostics by file. Several programs may find faults in a data file they share."""

from collections.abc import Iterable
from itertools import islice

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from causelog.ide.document import Document, Finding
from causelog.ide.jobs import MOST_DIAGNOSTICS
from causelog.lsp.translation import Translator, path_of


class DiagnosticPublisher:
    """The diagnostics of each program, and what each file was last sent."""

    def __init__(
        self, server: LanguageServer, translator: Translator, documents: dict[str, Document]
    ) -> None:
        self._server = server
        self._translator = translator
        self._documents = documents
        self._by_program: dict[str, dict[str, list[types.Diagnostic]]] = {}
        self._published: dict[str, types.PublishDiagnosticsParams] = {}

    def update(self, program: str, findings: Iterable[Finding]) -> None:
        by_uri: dict[str, list[types.Diagnostic]] = {self._translator.uri(program): []}
        for finding in islice(findings, MOST_DIAGNOSTICS):
            uri = self._translator.uri(finding.diagnostic.span.path)
            by_uri.setdefault(uri, []).append(self._translator.diagnostic(finding))
        before = self._by_program.get(program, {})
        self._by_program[program] = by_uri
        for uri in by_uri | before:
            self._publish(uri)

    def withdraw(self, program: str) -> None:
        for uri in self._by_program.pop(program, {}):
            self._publish(uri)

    def _publish(self, uri: str) -> None:
        lists = [by_uri[uri] for by_uri in self._by_program.values() if uri in by_uri]
        distinct = {(repr(d.range), d.message): d for found in lists for d in found}
        document = self._documents.get(path_of(uri))
        params = types.PublishDiagnosticsParams(
            uri=uri,
            diagnostics=[*distinct.values()],
            version=document.version if document else None,
        )
        if params != self._published.pop(uri, None):
            self._server.text_document_publish_diagnostics(params)
        if lists:
            self._published[uri] = params
