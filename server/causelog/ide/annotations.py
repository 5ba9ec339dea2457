"""The short texts beside a program: inlay hints, code lenses and the status bar."""

import os
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from causelog.explain.checks.noise import DEFAULT_NOISE
from causelog.explain.report import ClauseReport, Report, Status, Verdict
from causelog.fitting.evidence.findings import Evidence
from causelog.ide.document import Document
from causelog.prose import Prose, code, counted, line_in_words, listed
from causelog.source import Span

ANALYSING = "analysing"
UNKNOWN = "unknown"
_MOST_READERS = 3
_EVIDENCE = {
    Evidence.NONE: "",
    Evidence.SUPPORTED: ", supported by the data",
    Evidence.INCONCLUSIVE: ", not decided by the data",
    Evidence.CONTRADICTED: ", contradicted by the data",
}


class Hint(NamedTuple):
    """A label after a piece of the text."""

    offset: int
    label: str


class Opens(Enum):
    """What a click on a lens opens."""

    EXPLANATION = auto()
    RIVAL = auto()
    COMPARISON = auto()
    READER = auto()


class Lens(NamedTuple):
    """A link above a line."""

    span: Span
    title: str
    number: int | None
    """Of the clause, branching loop or reader that it is about, or None for the program."""
    opens: Opens = Opens.EXPLANATION


class Summary(NamedTuple):
    """What the status bar says."""

    state: str
    """The verdict on the present text, or `ANALYSING` or `UNKNOWN`."""
    label: str
    detail: Prose


def hints(document: Document, start: int, end: int) -> Iterator[Hint]:
    for _, clause, span in document.claims():
        if start <= span.end <= end:
            label = _standing(document, clause.status) + _premises(document, clause)
            yield Hint(span.end, _dated(document, label))
    for diagnostic, _ in document.findings():
        path, _, offset = diagnostic.span
        if (
            diagnostic.code == DEFAULT_NOISE.code
            and path == document.path
            and start <= offset <= end
        ):
            yield Hint(offset, "noise")


def query_hints(document: Document, start: int, end: int) -> Iterator[Hint]:
    for answer, span in document.queries():
        if start <= span.end <= end:
            yield Hint(
                span.end,
                _dated_if(document.has_current_answers, document.query_failure, answer.text),
            )


def clause_lenses(document: Document) -> Iterator[Lens]:
    for number, clause, span in document.claims():
        yield Lens(span, _dated(document, edge_count(clause)), number)
        if clause.has_rival and not document.failure:
            yield Lens(span, "Show a rival", number, Opens.RIVAL)
    for number, span in enumerate(() if document.failure else document.branching_loops()):
        place = span if span.path == document.path else Span(document.path, 0, 0)
        yield Lens(place, "Compare with a learned graph", number, Opens.COMPARISON)


def program_lens(document: Document) -> Lens:
    if document.failure and not document.is_current:
        title = f"{UNKNOWN}, because {document.failure}"
    elif report := document.report:
        title = _dated(document, _verdict_with_count(document, report) + _alone(document))
    else:
        title = f"{ANALYSING}…"
    return Lens(Span(document.path, 0, 0), f"Causelog: {title}", None)


def reader_lenses(document: Document) -> Iterator[Lens]:
    for number, name in enumerate(_reader_names(document)[:_MOST_READERS]):
        yield Lens(Span(document.path, 0, 0), f"Open {name}, which reads it", number, Opens.READER)


def judged_alone(document: Document) -> list[Prose]:
    """The warning for a file that is part of other programs, or nothing."""
    if not document.readers:
        return []
    readers = listed(map(code, _reader_names(document)), most=_MOST_READERS)
    return [f"This file is judged alone here. As part of {readers}, its verdicts may differ."]


def summary(document: Document) -> Summary:
    if document.is_current and (report := document.report):
        detail = " ".join([report.explanation.headline, *judged_alone(document)])
        return Summary(
            report.verdict, _standing(document, report.verdict) + _alone(document), detail
        )
    if document.failure:
        detail = f"There is no verdict, because {document.failure}. Edit or save to try again."
        return Summary(UNKNOWN, UNKNOWN, detail)
    return Summary(ANALYSING, ANALYSING, "The analysis is running.")


def in_words(status: Status | Verdict) -> str:
    if status is Status.VERIFIED_EVERYWHERE:
        return "verified on every database"
    return status.replace("-", " ")


def edge_count(clause: ClauseReport) -> str:
    if clause.status is Status.BLOCKED:
        return "no verdict"
    return _forced(clause) + _EVIDENCE[clause.evidence]


def _alone(document: Document) -> str:
    return ", judged alone" if document.readers else ""


def _reader_names(document: Document) -> list[str]:
    return list(map(os.path.basename, document.readers))


def _standing(document: Document, status: Status | Verdict) -> str:
    """What is forced is inconclusive until the observations have been weighed."""
    is_pending = status == Status.INCONCLUSIVE and document.is_current and document.is_busy
    return "weighing the data" if is_pending else in_words(status)


def _premises(document: Document, clause: ClauseReport) -> str:
    """The pragmas that the status rests on."""
    if len(clause.given) == 1 and clause.given[0].path == document.path:
        return f", given {line_in_words(document.reported_sources, clause.given[0], document.path)}"
    return f", given {counted(len(clause.given), 'pragma')}" if clause.given else ""


def _verdict_with_count(document: Document, report: Report) -> str:
    if report.verdict in (Verdict.BLOCKED, Verdict.NO_CAUSAL_CLAIMS):
        return in_words(report.verdict)
    return f"{_standing(document, report.verdict)} · {_forced(report)}"


def _forced(report: Report | ClauseReport) -> str:
    if not report.edges:
        return "no edges"
    return f"{report.forced:,} of {counted(report.edges, 'edge')} forced"


def _dated(document: Document, text: str) -> str:
    return _dated_if(document.is_current, document.failure, text)


def _dated_if(is_current: bool, failure: Prose | None, text: str) -> str:
    if is_current:
        return text
    return UNKNOWN if failure else f"{text} (out of date)"
