"""What the editor asks about a snapshot. These run in the worker, and send back only a little."""

from collections.abc import Sequence
from typing import NamedTuple

from causelog.analysis import Snapshot
from causelog.analysis.picture.graph_view import GraphView, Viewpoint, graph_view
from causelog.analysis.questions.answers import figure
from causelog.analysis.questions.comparing import comparison, default_intervention
from causelog.analysis.questions.queries import QueryHint, marginals, query_faults, query_hints
from causelog.analysis.rivalry import Refusal
from causelog.diagnostics import Diagnostic
from causelog.fitting.comparison.results import Comparison
from causelog.ide.comparison_libraries import install_command, why_broken, why_missing
from causelog.ide.jobs import MOST_DIAGNOSTICS, other_sources
from causelog.prose import Prose, code
from causelog.source import Source, Span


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


class OwnQueries(NamedTuple):
    hints: list[QueryHint]
    faults: tuple[Diagnostic, ...]
    other_sources: dict[str, Source]


class Unequipped(NamedTuple):
    reason: Prose
    command: str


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
    answers, errors = marginals(snapshot, atoms, given, do, example=example)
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


def own_queries(snapshot: Snapshot) -> OwnQueries:
    hints = query_hints(snapshot)
    faults = query_faults(snapshot, hints)[:MOST_DIAGNOSTICS]
    own = [hint._replace(errors=()) for hint in hints if hint.span.path == snapshot.path]
    return OwnQueries(own, faults, other_sources(snapshot, faults))


def telling_intervention(snapshot: Snapshot, diagnostic: Span) -> str | Unequipped:
    """Empty if there is none to suggest."""
    if reason := why_missing():
        return _unequipped(reason)
    return default_intervention(snapshot, diagnostic) or ""


def compared(snapshot: Snapshot, do: str) -> Comparison | Refusal | Unequipped:
    snapshot.watcher.progress("Loading libraries")
    if reason := why_missing() or why_broken():
        return _unequipped(reason)
    return comparison(snapshot, do)


def _unequipped(reason: Prose) -> Unequipped:
    return Unequipped(f"{reason} This command installs them:", install_command())
