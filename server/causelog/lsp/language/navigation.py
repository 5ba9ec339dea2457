"""Definitions, references, highlights, symbols and folding."""

from itertools import islice

from lsprotocol import types

from causelog.ide.language import navigation, outline
from causelog.ide.language.completion import matcher
from causelog.ide.language.project import Project
from causelog.lsp.language.context import Context
from causelog.prose import counted

_MOST_SYMBOLS = 1000


class Navigation:
    """The handlers that find places."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def register(self) -> None:
        self._context.on(types.TEXT_DOCUMENT_DEFINITION, self._definition)
        self._context.on(types.TEXT_DOCUMENT_REFERENCES, self._references)
        self._context.on(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, self._highlights)
        self._context.on(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, self._document_symbols)
        self._context.on(types.TEXT_DOCUMENT_FOLDING_RANGE, self._folds)
        # pygls marks a handler with attributes, which a bound method cannot take.
        self._context.server.feature(types.WORKSPACE_SYMBOL)(lambda p: self._workspace_symbols(p))

    def _definition(self, project: Project, params: types.DefinitionParams) -> list[types.Location]:
        context = self._context
        offset = context.offset(project, params.position)
        places = navigation.definitions(context.workspace, project, offset)
        return [context.location(source, span) for source, span, _ in places]

    def _references(self, project: Project, params: types.ReferenceParams) -> list[types.Location]:
        context = self._context
        offset = context.offset(project, params.position)
        return [
            context.location(source, span)
            for source, span, defines in navigation.references(context.workspace, project, offset)
            if params.context.include_declaration or not defines
        ]

    def _highlights(
        self, project: Project, params: types.DocumentHighlightParams
    ) -> list[types.DocumentHighlight]:
        kinds = types.DocumentHighlightKind
        offset = self._context.offset(project, params.position)
        return [
            types.DocumentHighlight(
                self._context.range(project, span), kinds.Write if defines else kinds.Read
            )
            for _, span, defines in navigation.highlights(project, offset)
        ]

    def _document_symbols(
        self, project: Project, params: object
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
        context, file = self._context, project.files[0]
        symbols = outline.symbols(file)[:_MOST_SYMBOLS]
        kind = types.SymbolKind.Function
        capability = "text_document.document_symbol.hierarchical_document_symbol_support"
        if not context.server.supports(capability):
            return [
                types.SymbolInformation(
                    name=str(predicate), kind=kind, location=context.location(file.source, extent)
                )
                for predicate, _, extent, _ in symbols
            ]
        return [
            types.DocumentSymbol(
                name=str(predicate),
                kind=kind,
                range=context.range(project, extent),
                selection_range=context.range(project, name),
                detail=", ".join(filter(None, [project.role(predicate), counted(count, "clause")])),
            )
            for predicate, name, extent, count in symbols
        ]

    def _workspace_symbols(
        self, params: types.WorkspaceSymbolParams
    ) -> list[types.SymbolInformation]:
        letters = matcher(params.query)
        found = (
            types.SymbolInformation(
                name=str(predicate),
                kind=types.SymbolKind.Function,
                location=self._context.location(file.source, name),
            )
            for file in self._context.workspace.everything()
            if any(letters.search(str(predicate)) for predicate in file.uses)
            for predicate, name, _, _ in outline.symbols(file)
            if letters.search(str(predicate))
        )
        return list(islice(found, _MOST_SYMBOLS))

    def _folds(self, project: Project, params: object) -> list[types.FoldingRange]:
        comment = types.FoldingRangeKind.Comment
        return [
            types.FoldingRange(first, last, kind=comment if is_comment else None)
            for first, last, is_comment in outline.folds(project.files[0])
        ]
