"""Queries for an editor. Both functions and their results can cross a process boundary."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from causelog.analysis.answering import outcomes
from causelog.analysis.answers import Answer, Outcome, figure
from causelog.analysis.asking import Groundings
from causelog.analysis.snapshot import Snapshot
from causelog.diagnostics import Diagnostic
from causelog.inference.errors import QueryError
from causelog.inference.experiments import Effort
from causelog.inference.scenarios import Scenario, typed
from causelog.inference.trust import Trust
from causelog.prose import Prose, code, counted
from causelog.source import Span

_EFFORT = Effort(samples=20_000)
_MOST_LISTED = 20
_MOST_DETAILED = 3


class QueryHint(NamedTuple):
    span: Span
    """The whole query."""
    text: str
    """For an inlay hint."""
    detail: tuple[Prose, ...]
    """For a hover, one paragraph each."""
    errors: tuple[Diagnostic, ...]


class Marginals(NamedTuple):
    answers: dict[str, Answer]
    """By atom, printed without spaces. An atom that has no answer is left out."""
    errors: tuple[Diagnostic, ...]
    """The span of one that is about no place in a file has an empty path."""


def query_hints(snapshot: Snapshot) -> list[QueryHint]:
    """For each query of the program's files, in order. Raises `Cancelled`."""
    return [
        QueryHint(outcome.span, _hint(outcome), tuple(_detail(outcome, snapshot)), outcome.errors)
        for outcome in outcomes(Groundings(snapshot), Scenario(), _EFFORT)
    ]


def marginals(
    snapshot: Snapshot,
    atoms: Sequence[str],
    given: Sequence[str] = (),
    do: Sequence[str] = (),
    observed: Sequence[str] = (),
) -> Marginals:
    """Literals are written `a` or `\\+a`, and add to the file's own. Raises `Cancelled`."""
    try:
        scenario = typed(atoms, given, do, observed)
    except QueryError as error:
        return Marginals({}, (error.diagnostic,))
    found = outcomes(Groundings(snapshot), scenario, _EFFORT) if atoms else []
    return Marginals(
        {answer.atom: answer for outcome in found for answer in outcome.answers},
        tuple(dict.fromkeys(error for outcome in found for error in outcome.errors)),
    )


def _hint(outcome: Outcome) -> str:
    _, answers, errors = outcome
    if not answers:
        return "no answer" if errors else "no instances"
    ends = sorted(answers, key=lambda answer: answer.log_probability)
    text = " to ".join(dict.fromkeys([figure(ends[0], 4), figure(ends[-1], 4)]))
    if answers[1:] or errors:
        text = f"{counted(len(answers), 'answer')}: {text}"
    trusts = {answer.trust for answer in answers} - {Trust.OBSERVATIONAL}
    words = [Trust.UNVERIFIED] if Trust.UNVERIFIED in trusts else list(trusts)
    return ", ".join([text, *words, *([f"{len(errors):,} without"] if errors else [])])


def _detail(outcome: Outcome, snapshot: Snapshot) -> Iterator[Prose]:
    _, answers, errors = outcome
    for error in errors[:_MOST_DETAILED]:
        yield error.message[0].upper() + error.message[1:] + "." * (error.message[-1] != "?")
        yield from error.notes
    for answer in answers[:_MOST_LISTED]:
        yield f"{code(answer.question)} = {figure(answer, 8)} ({answer.method}, {answer.trust})"
        if len(answers) <= _MOST_DETAILED:
            yield from answer.details(snapshot.sources)
    if hidden := len(answers[_MOST_LISTED:]):
        yield f"{code('causelog query')} lists {hidden:,} more."
    if len(answers) > _MOST_DETAILED:
        first = next((answer for answer in answers if answer.doubts), answers[0])
        yield from (f"For {code(first.atom)}: {line}" for line in first.details(snapshot.sources))
    if not answers and not errors:
        yield "No atom that fits this query can be true."
