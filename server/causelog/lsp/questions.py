"""The requests that wait for the worker. Each reply names the revision that it is about."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from causelog.analysis import Snapshot
from causelog.analysis.picture import graph_view
from causelog.analysis.picture.graph_view import Viewpoint
from causelog.analysis.refusal import Refusal
from causelog.ide import questions
from causelog.ide.comparison_libraries import Unequipped
from causelog.ide.document import Document
from causelog.ide.inquiries import Outdated, Priority, Unanswered
from causelog.lsp.server import Server
from causelog.prose import Prose, pieces, plain
from causelog.source import Source

type Json = dict[str, Any]

RIVAL_COMMAND = "causelog.showRival"


async def graph(server: Server, params: object) -> Json:
    def drawn(document: Document, placed: questions.PlacedView) -> Json:
        view, sources = placed.view, {**placed.other_sources, document.path: document.source}
        return {
            "nodes": [node._asdict() for node in view.nodes],
            "edges": [_edge(server, edge, sources) for edge in view.edges],
            "notes": paragraphs(view.notes),
            "isPartial": view.is_partial,
            "examples": view.examples,
            "example": view.example,
            "predicates": view.predicates,
            "missing": view.missing,
        }

    question = partial(
        questions.placed_view, viewpoint=_viewpoint(params), chosen=_texts(params, "chosen")
    )
    return await reply(server, field(params, "uri", str), question, drawn)


async def search(server: Server, params: object) -> Json:
    text = field(params, "text", str)
    question = partial(graph_view.search, viewpoint=_viewpoint(params), text=text)
    return await reply(server, field(params, "uri", str), question, lambda _, m: m._asdict())


async def edge_reasons(server: Server, params: object) -> Json:
    cause, effect = field(params, "cause", str), field(params, "effect", str)
    question = partial(
        graph_view.edge_reasons, viewpoint=_viewpoint(params), cause=cause, effect=effect
    )
    return await reply(server, field(params, "uri", str), question, lambda _, r: paragraphs(r))


async def marginals(server: Server, params: object) -> Json:
    def drawn(_: Document, found: questions.NodeMarginals) -> Json:
        chances = [{**c._asdict(), "detail": paragraphs(c.detail)} for c in found.chances]
        return {**found._asdict(), "chances": chances, "problems": paragraphs(found.problems)}

    atoms, given, do = (_texts(params, name) for name in ("atoms", "given", "do"))
    example = optional(params, "example", str)
    question = partial(questions.node_marginals, atoms=atoms, given=given, do=do, example=example)
    return await reply(server, field(params, "uri", str), question, drawn, Priority.SLOW)


async def rival(server: Server, params: object) -> Json:
    return await _rival(server, field(params, "uri", str), field(params, "clause", int))


async def show_rival(server: Server, uri: str, clause: int) -> None:
    """What a click on the lens does in an editor that has no diff of its own for it."""
    found = await _rival(server, uri, clause)
    server.tell(found["answer"]["text"] if "answer" in found else found["failure"])


async def reply[Answer](
    server: Server,
    uri: str,
    question: Callable[[Snapshot], Answer | Refusal | Unequipped],
    translate: Callable[[Document, Answer], object],
    priority: Priority = Priority.QUICK,
) -> Json:
    """Either `revision` and `answer`, or `failure`, which is a sentence."""
    try:
        if not (document := server.document(uri)):
            raise Unanswered("the program is not open")
        answer = await server.programs.ask(document, question, priority)
    except Unanswered as error:
        failure = f"There is no answer, because {plain(error.reason)}."
        return {"failure": failure, "isOutdated": isinstance(error, Outdated)}
    if isinstance(answer, Refusal):
        return {"failure": plain(answer.reason)}
    if isinstance(answer, Unequipped):
        return {"failure": plain(answer.reason), "install": answer.command}
    return {"revision": document.revision, "answer": translate(document, answer)}


def field[Answer](params: object, name: str, kind: type[Answer]) -> Answer:
    if not isinstance(value := getattr(params, name, None), kind):
        raise JsonRpcInvalidParams(f"{name} must be of type {kind.__name__}")
    return value


def optional[Answer](params: object, name: str, kind: type[Answer]) -> Answer | None:
    return None if getattr(params, name, None) is None else field(params, name, kind)


def range_field(params: object) -> types.Range:
    ends = (getattr(getattr(params, "range", None), end, None) for end in ("start", "end"))
    return types.Range(
        *(types.Position(field(end, "line", int), field(end, "character", int)) for end in ends)
    )


def paragraphs(texts: list[Prose]) -> list[list[Json]]:
    return [[{"text": run, "isCode": is_code} for run, is_code in pieces(text)] for text in texts]


async def _rival(server: Server, uri: str, number: int) -> Json:
    document = server.document(uri)
    spans = [span for found, _, span in document.claims() if found == number] if document else []
    if not spans:
        return {"failure": "That clause is no longer there."}
    return await reply(
        server,
        uri,
        partial(Snapshot.rival, span=spans[0]),
        lambda document, found: {
            "original": document.source.text,
            "text": found.text,
            "cause": found.cause,
            "effect": found.effect,
        },
    )


def _texts(params: object, name: str) -> list[str]:
    texts = optional(params, name, list) or []
    if not all(isinstance(text, str) for text in texts):
        raise JsonRpcInvalidParams(f"{name} must hold only strings")
    return texts


def _viewpoint(params: object) -> Viewpoint:
    return Viewpoint(
        bool(optional(params, "byPredicate", bool)),
        optional(params, "focus", str),
        optional(params, "example", str),
        optional(params, "page", int) or 0,
    )


def _edge(server: Server, edge: graph_view.ViewEdge, sources: dict[str, Source]) -> Json:
    translator = server.translator
    return {
        **{name: getattr(edge, name) for name in ("cause", "effect", "status", "size", "forced")},
        "isRobust": edge.is_robust,
        "marks": [mark._asdict() for mark in edge.marks],
        "clauses": [
            types.Location(translator.uri(span.path), translator.range(sources[span.path], span))
            for span in edge.clauses
        ],
    }
