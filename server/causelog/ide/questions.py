"""What the editor asks about a snapshot. These run in the worker, and send back only a little."""

from collections.abc import Sequence
from typing import NamedTuple

from causelog.analysis import Snapshot
from causelog.analysis.answers import figure
from causelog.analysis.graph_view import GraphView, Viewpoint, graph_view
from causelog.analysis.queries import QueryHint, marginals, query_hints
from causelog.prose import Prose, code
from causelog.source import Source


class PlacedView(NamedTuple):
    view: GraphView
    other_sources: dict[str, Source]
    """The files, apart from the program's own, that hold a clause of the picture."""


class Chance(NamedTuple):
    atom: str
    probability: float
    figure: str
    trust: str
    detail: list[Prose]


class Chances(NamedTuple):
    chances: list[Chance]
    problems: list[Prose]


def placed_view(snapshot: Snapshot, viewpoint: Viewpoint) -> PlacedView:
    view = graph_view(snapshot, viewpoint)
    paths = {span.path for edge in view.edges for span in edge.clauses} - {snapshot.path}
    return PlacedView(view, {path: snapshot.sources[path] for path in paths})


def chances(
    snapshot: Snapshot,
    atoms: Sequence[str],
    given: Sequence[str],
    do: Sequence[str],
    example: str | None,
) -> Chances:
    if example not in (None, snapshot.program.databases[0].name):
        return Chances([], ["Only the first mega-example has probabilities here."])
    answers, errors = marginals(snapshot, atoms, given, do)
    return Chances(
        [
            Chance(
                atom,
                answer.probability,
                figure(answer, 3),
                answer.trust,
                [
                    f"{code(answer.question)} = {figure(answer, 6)}",
                    *answer.details(snapshot.sources),
                ],
            )
            for atom, answer in answers.items()
        ],
        [f"No probability: {error.message}" for error in errors[:1]],
    )


def own_queries(snapshot: Snapshot) -> list[QueryHint]:
    own = (hint for hint in query_hints(snapshot) if hint.span.path == snapshot.path)
    return [hint._replace(errors=()) for hint in own]
