"""What the editor asks about a snapshot. These run in the worker, and send back only a little."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from causelog.analysis import Snapshot
from causelog.analysis.picture.graph_view import GraphView, Viewpoint, graph_view
from causelog.analysis.questions.answers import figure
from causelog.analysis.questions.comparing import comparison, default_intervention
from causelog.analysis.questions.queries import QueryHint, marginals, query_faults, query_hints
from causelog.analysis.refusal import Refusal
from causelog.diagnostics import Diagnostic
from causelog.fitting.comparison.results import Comparison
from causelog.ide.comparison_libraries import Unequipped, why_broken, why_missing
from causelog.ide.jobs import MOST_DIAGNOSTICS, other_sources
from causelog.prose import Prose, code
from causelog.source import Source, Span

_DIGITS = 4
_DO = re.compile(r"\s*do\((?P<literal>.+?)(?:,\s*(?P<truth>true|false)\s*)?\)\s*\.?\s*")


class PlacedView(NamedTuple):
    """A picture, with the texts that its clauses' spans count in."""

    view: GraphView
    other_sources: dict[str, Source]
    """The files, apart from the program's own, that hold a clause of the picture."""


class Marginal(NamedTuple):
    """The probability of one atom of the picture."""

    atom: str
    probability: float
    figure: str
    trust: str
    detail: list[Prose]


class NodeMarginals(NamedTuple):
    """The probabilities of a picture's atoms, and what they are conditioned on."""

    chances: list[Marginal]
    problems: list[Prose]
    given: list[str]
    do: list[str]
    """Like `given`, the literals in force, with those of the file."""


class OwnQueries(NamedTuple):
    """The answers to the queries that a file holds, and the mistakes in them."""

    hints: list[QueryHint]
    faults: tuple[Diagnostic, ...]
    other_sources: dict[str, Source]


def placed_view(snapshot: Snapshot, viewpoint: Viewpoint, chosen: list[str]) -> PlacedView:
    view = graph_view(snapshot, viewpoint, chosen)
    paths = {span.path for edge in view.edges for span in edge.clauses} - {snapshot.path}
    return PlacedView(view, {path: snapshot.sources[path] for path in paths})


def node_marginals(
    snapshot: Snapshot,
    atoms: Sequence[str],
    given: Sequence[str],
    do: Sequence[str],
    example: str | None,
) -> NodeMarginals:
    answers, errors = marginals(snapshot, atoms, given, do, example=example)
    return NodeMarginals(
        [
            Marginal(
                atom,
                answer.probability,
                figure(answer, _DIGITS),
                answer.trust,
                [
                    f"{code(answer.question)} = {figure(answer, _DIGITS)}",
                    *answer.details(snapshot.sources),
                ],
            )
            for atom, answer in answers.items()
        ],
        [f"No probability: {error.message}" for error in errors[:1]],
        list(dict.fromkeys(text for answer in answers.values() for text in answer.given)),
        list(dict.fromkeys(text for answer in answers.values() for text in answer.do)),
    )


def own_queries(snapshot: Snapshot) -> OwnQueries:
    hints = query_hints(snapshot)
    faults = query_faults(snapshot, hints)[:MOST_DIAGNOSTICS]
    own = [hint._replace(errors=()) for hint in hints if hint.span.path == snapshot.path]
    return OwnQueries(own, faults, other_sources(snapshot, faults))


def telling_intervention(snapshot: Snapshot, diagnostic: Span) -> str | Unequipped:
    """Empty if there is none to suggest."""
    return why_missing() or default_intervention(snapshot, diagnostic) or ""


def compared(snapshot: Snapshot, do: str) -> Comparison | Refusal | Unequipped:
    """The intervention may be written `a(5)` or `do(a(5))`."""
    snapshot.watcher.progress("Loading libraries")
    wrapped = _DO.fullmatch(do)
    literal = do if not wrapped else "\\+" * (wrapped["truth"] == "false") + wrapped["literal"]
    return why_missing() or why_broken() or comparison(snapshot, literal)
