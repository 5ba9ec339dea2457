"""Semantic tokens."""

from lsprotocol import types

from causelog.ide.language.colours import MOST_CHARACTERS, coloured
from causelog.ide.language.project import Project
from causelog.lsp.language.context import Context
from causelog.program.clauses import Role

# The four standard types that themes most often give a colour each.
_TYPES: dict[str, str] = {
    Role.RANDOM: types.SemanticTokenTypes.Type,
    Role.DEFINITION: types.SemanticTokenTypes.Keyword,
    Role.INTERNAL: types.SemanticTokenTypes.Function,
    Role.EXTERNAL: types.SemanticTokenTypes.EnumMember,
}
_NUMBERS = {role: number for number, role in enumerate(_TYPES)}
_NUMBERS["noise"] = _NUMBERS[Role.RANDOM]
_LEGEND = types.SemanticTokensLegend([*_TYPES.values()], [types.SemanticTokenModifiers.Definition])


class Colours:
    """The handlers for semantic tokens."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def register(self) -> None:
        # Only ranges are offered, so that an edit costs a screenful. Neovim asks for all anyway.
        options = types.SemanticTokensRegistrationOptions(legend=_LEGEND, range=True)
        self._context.on(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, self._range, options)
        self._context.on(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, self._full, options)

    def _range(
        self, project: Project, params: types.SemanticTokensRangeParams
    ) -> types.SemanticTokens:
        source = project.files[0].source
        return self._tokens(project, *self._context.translator.offsets(source, params.range))

    def _full(self, project: Project, params: object) -> types.SemanticTokens | None:
        length = len(project.files[0].source.text)
        return self._tokens(project, 0, length) if length <= MOST_CHARACTERS else None

    def _tokens(self, project: Project, start: int, end: int) -> types.SemanticTokens:
        source, encoding = project.files[0].source, self._context.translator.encoding
        data: list[int] = []
        last_line = last_column = 0
        for span, role, defines in coloured(project, start, end):
            line, column = encoding.position(source, span.start)
            end_line, end_column = encoding.position(source, span.end)
            if end_line == line and role in _NUMBERS:
                step = column - last_column if line == last_line else column
                data += line - last_line, step, end_column - column, _NUMBERS[role], int(defines)
                last_line, last_column = line, column
        return types.SemanticTokens(data)
