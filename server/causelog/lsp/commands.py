"""The requests behind the editor's commands for the whole program."""

from functools import partial

from pygls.exceptions import JsonRpcInvalidParams

from causelog.analysis.picture.graph_view import other_values, search_atoms
from causelog.ide import commands
from causelog.ide.document import Document
from causelog.ide.inquiries import Priority
from causelog.ide.pages import markdown
from causelog.lsp.questions import Json, field, optional, reply
from causelog.lsp.server import Server

_FORMATS = "bif", "dagitty", "dot", "json"


async def atoms(server: Server, params: object) -> Json:
    question = partial(search_atoms, text=field(params, "text", str))
    return await reply(server, field(params, "uri", str), question, lambda _, names: names)


async def values(server: Server, params: object) -> Json:
    question = partial(other_values, text=field(params, "atom", str))
    return await reply(server, field(params, "uri", str), question, lambda _, names: names)


async def effect(server: Server, params: object) -> Json:
    uri, cause, outcome = (field(params, name, str) for name in ("uri", "cause", "effect"))
    versus = optional(params, "versus", str)
    question = partial(commands.effect_page, cause=cause, outcome=outcome, versus=versus)
    return await reply(server, uri, question, lambda _, page: markdown(page), Priority.SLOW)


async def export(server: Server, params: object) -> Json:
    if (form := field(params, "format", str)) not in _FORMATS:
        raise JsonRpcInvalidParams(f"format must be one of {', '.join(_FORMATS)}")
    question = partial(commands.export, form=form)
    return await reply(server, field(params, "uri", str), question, lambda _, t: t, Priority.SLOW)


async def fit(server: Server, params: object) -> Json:
    def drawn(_: Document, found: commands.Refit) -> Json:
        edit = server.translator.workspace_edit(found.edits, found.sources)
        return {"edit": edit, "markdown": markdown(found.page)}

    return await reply(server, field(params, "uri", str), commands.refit, drawn, Priority.SLOW)
