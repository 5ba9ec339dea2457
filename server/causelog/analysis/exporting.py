"""A program's graph or tables as the text of a file."""

import json
from collections.abc import Iterator
from functools import cache

from causelog.analysis.snapshot import Snapshot
from causelog.causal.verification import Verification
from causelog.formats.bif.writing import bif_lines
from causelog.formats.dagitty.writing import dagitty_lines
from causelog.formats.edge_lists import (
    JudgedEdge,
    JudgedGraph,
    dot_lines,
    graph_as_json,
    text_lines,
)
from causelog.formats.exports import NotExportable, diagram_of, network_of
from causelog.limits import OverBudget

WITHOUT_VERDICTS = ("bif", "dagitty")
GRAPH_FORMATS = ("text", "json", "dot", *WITHOUT_VERDICTS)


def exported(snapshot: Snapshot, verification: Verification, form: str) -> str:
    """`form` is one of `GRAPH_FORMATS`. Raises `NotExportable`."""
    if form not in GRAPH_FORMATS:
        raise ValueError(f"the format must be one of {', '.join(GRAPH_FORMATS)}")
    try:
        return "".join(line + "\n" for line in _lines(snapshot, verification, form))
    except OverBudget as error:
        raise NotExportable(error.reason) from None


def judged_graph(snapshot: Snapshot, verification: Verification) -> JudgedGraph:
    @cache
    def lines(clauses: tuple[int, ...]) -> list[int]:
        spans = (snapshot.program.clauses[index].span for index in clauses)
        return sorted({snapshot.sources[s.path].position(s.start).line + 1 for s in spans})

    model = verification.model
    names = {node: model.show(node) for node in model.nodes if node not in model.hidden}
    edges = [
        JudgedEdge(
            names[cause],
            names[effect],
            forced=verification.is_forced((cause, effect)),
            blocked=verification.blocks.of_edge((cause, effect)) is not None,
            robust=verification.is_robust((cause, effect)),
            lines=lines(clauses),
            evidence=snapshot.weighing.evidence(model, (cause, effect)),
        )
        for effect, causes in model.parents.items()
        for cause, clauses in causes.items()
    ]
    confounders = {
        model.show(node): [names[effect] for effect in fed]
        for node, fed in model.confounders.items()
    }
    return JudgedGraph(list(names.values()), edges, confounders)


def _lines(snapshot: Snapshot, verification: Verification, form: str) -> Iterator[str]:
    if form in WITHOUT_VERDICTS and not verification.is_whole:
        # Unlike the other formats, these have no way to mark an edge as blocked.
        raise NotExportable("a part of it was not read, and could change the graph")
    match form:
        case "bif":
            return bif_lines(network_of(verification.model))
        case "dagitty":
            return dagitty_lines(diagram_of(verification.model))
        case "json":
            return iter([json.dumps(graph_as_json(judged_graph(snapshot, verification)))])
    return (dot_lines if form == "dot" else text_lines)(judged_graph(snapshot, verification))
