"""The requests behind the lens that compares a branching program with a learned graph."""

from base64 import b64encode
from functools import partial

from causelog.fitting.comparison.results import Comparison, Stage
from causelog.ide import questions
from causelog.ide.document import Document
from causelog.ide.inquiries import Priority
from causelog.lsp.questions import Json, field, paragraphs, reply
from causelog.lsp.server import Server

COMMAND = "causelog.showComparison"


async def intervention(server: Server, params: object) -> Json:
    return await _intervention(server, field(params, "uri", str), field(params, "loop", int))


async def comparison(server: Server, params: object) -> Json:
    return await _comparison(server, field(params, "uri", str), field(params, "do", str))


async def show_comparison(server: Server, uri: str, loop: int) -> None:
    """What a click on the lens does in an editor that has no view of its own for it."""
    found = await _intervention(server, uri, loop)
    if "answer" in found:
        found = await _comparison(server, uri, found["answer"])
    if "answer" in found:
        said = *found["answer"]["summary"], *found["answer"]["conclusion"]
        lines = ["".join(run["text"] for run in runs) for runs in said]
    else:
        lines = [found[key] for key in ("failure", "install") if found.get(key)]
    server.tell("\n".join(lines))


async def _intervention(server: Server, uri: str, loop: int) -> Json:
    document = server.document(uri)
    if not (span := document and dict(enumerate(document.branching_loops())).get(loop)):
        return {"failure": "That diagnostic is no longer there."}
    question = partial(questions.telling_intervention, diagnostic=span)
    return await reply(server, uri, question, lambda _, text: text)


async def _comparison(server: Server, uri: str, do: str) -> Json:
    return await reply(server, uri, partial(questions.compared, do=do), _drawn, Priority.SLOW)


def _drawn(_: Document, found: Comparison) -> Json:
    return {
        "intervention": found.intervention,
        "summary": paragraphs([*found.summary(), *found.notes]),
        "conclusion": paragraphs([found.conclusion()]),
        "graphs": found.graphs,
        "before": _stage(found.before),
        "after": _stage(found.after),
    }


def _stage(stage: Stage) -> Json:
    return {
        "fits": [fit._asdict() for fit in stage.fits],
        "components": stage.components,
        "plot": b64encode(stage.plot).decode(),
    }
