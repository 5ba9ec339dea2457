"""Queries for an editor. The functions and their results can cross a process boundary."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

from causelog.analysis.levels import Levels
from causelog.analysis.questions.answering import outcomes
from causelog.analysis.questions.answers import ASSUMPTIONS, Answer, Outcome, figure
from causelog.analysis.questions.asking import Groundings
from causelog.analysis.snapshot import Snapshot
from causelog.causal.trust import Trust
from causelog.diagnostics import LIMIT_EXCEEDED, Diagnostic, Severity
from causelog.inference.errors import (
    IMPOSSIBLE_EVIDENCE,
    INVALID_QUERY,
    TYPED,
    UNKNOWN_ATOM,
    QueryError,
)
from causelog.inference.estimates import Strategy
from causelog.inference.scenarios import Scenario, typed
from causelog.prose import Prose, code, counted, sentence
from causelog.source import Span

_STRATEGY = Strategy(samples=20_000)
_MISTAKES = {check.code for check in (IMPOSSIBLE_EVIDENCE, INVALID_QUERY, UNKNOWN_ATOM)}
# Running into a limit again for each half would take far too long.
_SPARING_NONE = IMPOSSIBLE_EVIDENCE.code, LIMIT_EXCEEDED.code
_MOST_LISTED = 20
_MOST_DETAILED = 3
_kept: WeakKeyDictionary[Snapshot, dict[str | None, Groundings]] = WeakKeyDictionary()


class QueryHint(NamedTuple):
    """The answer to one query of a file, for an editor."""

    span: Span
    """The whole query."""
    text: str
    """For an inlay hint."""
    detail: tuple[Prose, ...]
    """For a hover, one paragraph each."""
    errors: tuple[Diagnostic, ...]


class AtomAnswers(NamedTuple):
    """The answers for the atoms of a graph view."""

    answers: dict[str, Answer]
    """By atom, printed without spaces. An atom that has no answer is left out."""
    errors: tuple[Diagnostic, ...]
    """The span of one that is about no place in a file has an empty path."""


def query_hints(snapshot: Snapshot) -> list[QueryHint]:
    """For each query of the program's files, in order. Raises `Cancelled`."""
    return [
        QueryHint(outcome.span, _hint(outcome), tuple(_detail(outcome, snapshot)), outcome.errors)
        for outcome in outcomes(_groundings(snapshot, None), Scenario(), _STRATEGY)
    ]


def query_faults(snapshot: Snapshot, hints: Sequence[QueryHint]) -> tuple[Diagnostic, ...]:
    """The mistakes in queries, evidence and interventions, unless the check has marked the place.

    A query that is only beyond reach, or that suffers from a fault elsewhere, is no mistake.
    """
    mistakes = dict.fromkeys(
        error._replace(
            span=error.span if error.span.path else hint.span,
            labels=tuple(label for label in error.labels if label.span.path),
        )
        for hint in hints
        for error in hint.errors
        if error.code in _MISTAKES
    )
    if not mistakes:
        return ()
    grave = Severity.ERROR, Severity.WARNING
    marked = [d.span for d in snapshot.report.diagnostics if d.severity in grave]
    new = (d for d in mistakes if not any(_overlap(d.span, span) for span in marked))
    return tuple(Levels(snapshot.settings.levels, snapshot.files).apply(new))


def marginals(
    snapshot: Snapshot,
    atoms: Sequence[str],
    given: Sequence[str] = (),
    do: Sequence[str] = (),
    observed: Sequence[str] = (),
    example: str | None = None,
) -> AtomAnswers:
    """Literals are written `a` or `\\+a`, and add to the file's own. Raises `Cancelled`."""
    try:
        setting, groundings = typed((), given, do, observed), _groundings(snapshot, example)
    except QueryError as error:
        return AtomAnswers({}, (error.diagnostic,))
    found = _independently(groundings, atoms, setting) if atoms else []
    return AtomAnswers(
        {answer.atom: answer for outcome in found for answer in outcome.answers},
        tuple(dict.fromkeys(error for outcome in found for error in outcome.errors)),
    )


def _groundings(snapshot: Snapshot, example: str | None) -> Groundings:
    """The questions about one snapshot share their plans, which go when the snapshot goes."""
    kept = _kept.setdefault(snapshot, {})
    if example not in kept:
        kept[example] = Groundings(proxy(snapshot), example)
    return kept[example]


def _independently(
    groundings: Groundings, atoms: Sequence[str], setting: Scenario
) -> list[Outcome]:
    """Atoms share their work, but one fault can stop them all. Halving finds those it spares."""
    try:
        found = outcomes(groundings, typed(atoms).under(setting), _STRATEGY)
    except QueryError as error:
        found = [Outcome(TYPED, (), (error.diagnostic,))]
    faults = {error for outcome in found for error in outcome.errors}
    is_stopped = len(faults) == 1 and all(outcome.errors for outcome in found)
    if not (is_stopped and atoms[1:]) or faults.pop().code in _SPARING_NONE:
        return found
    halves = atoms[: len(atoms) // 2], atoms[len(atoms) // 2 :]
    return [outcome for half in halves for outcome in _independently(groundings, half, setting)]


def _overlap(one: Span, other: Span) -> bool:
    return one.path == other.path and one.start < other.end and other.start < one.end


def _hint(outcome: Outcome) -> str:
    answers, errors = outcome.answers, outcome.errors
    if not answers:
        return "no answer" if errors else "no instances"
    ends = sorted(answers, key=lambda answer: answer.log_probability)
    text = " to ".join(dict.fromkeys([figure(ends[0]), figure(ends[-1])]))
    if answers[1:] or errors:
        text = f"{counted(len(answers), 'answer')}: {text}"
    trusts = {answer.trust for answer in answers} - {Trust.OBSERVATIONAL}
    words = [Trust.UNVERIFIED] if Trust.UNVERIFIED in trusts else list(trusts)
    return ", ".join([text, *words, *([f"{len(errors):,} without"] if errors else [])])


def _detail(outcome: Outcome, snapshot: Snapshot) -> Iterator[Prose]:
    answers, errors = outcome.answers, outcome.errors
    for error in errors[:_MOST_DETAILED]:
        yield sentence(error.message)
        yield from error.notes
    for answer in answers[:_MOST_LISTED]:
        yield f"{code(answer.question)} = {figure(answer)} ({answer.method}, {answer.trust})"
        if len(answers) <= _MOST_DETAILED:
            yield from answer.details(snapshot.sources)
    if hidden := len(answers[_MOST_LISTED:]):
        yield f"{code('causelog query')} lists {hidden:,} more."
    if len(answers) > _MOST_DETAILED:
        first = next((answer for answer in answers if answer.doubts), answers[0])
        yield from (f"For {code(first.atom)}: {line}" for line in first.details(snapshot.sources))
    if any(answer.do for answer in answers):
        yield ASSUMPTIONS
    if not answers and not errors:
        yield "No atom that fits this query can be true."
