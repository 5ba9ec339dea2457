"""The requests behind the editor's commands for the whole program."""

from functools import partial

from pygls.exceptions import JsonRpcInvalidParams

from causelog.ide import commands
from causelog.ide.document import Document
from causelog.ide.inquiries import Priority
from causelog.ide.pages import markdown
from causelog.lsp.questions import Json, field, reply
from causelog.lsp.server import Server

_FORMATS = "bif", "dagitty", "dot", "json"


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
