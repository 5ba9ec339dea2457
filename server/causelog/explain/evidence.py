"""The stage of an analysis that holds each verdict against the user's observations."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from causelog.diagnostics import Label
from causelog.explain.edge_reasons import arrow
from causelog.explain.premises import given
from causelog.explain.report import ClauseReport, Explanation, Report, Status, Verdict
from causelog.explain.rewritten_tables import reversal_fix
from causelog.fitting.base_rates import base_rates
from causelog.fitting.evidence.findings import EdgeEvidence, EdgeKind, Evidence, ModelEvidence
from causelog.prose import Prose, code, counted, listed
from causelog.source import Sources, Span

_RANKS = {evidence: rank for rank, evidence in enumerate(Evidence)}
_CLAIMS = Status.VERIFIED, Status.UNDETERMINED
_SUPPORTED = "The observations support the direction of every edge"
_FORCED = "The program's own distribution forces these directions"


class _Weighed(NamedTuple):
    world: ModelEvidence
    kind: EdgeKind


def without_evidence(report: Report, reason: Prose) -> Report:
    """While there are observations that were not weighed, nothing is verified."""
    explanation = Explanation(f"{_FORCED}, but the observations do not confirm them: {reason}.")

    def held_back(clause: ClauseReport) -> ClauseReport:
        if clause.status is Status.VERIFIED:
            clause = clause._replace(status=Status.INCONCLUSIVE, explanation=explanation)
        return clause._replace(evidence=Evidence.INCONCLUSIVE) if clause.edges else clause

    report = report._replace(clauses=tuple(map(held_back, report.clauses)))
    if report.verdict is Verdict.BLOCKED or not _count(report, Status.INCONCLUSIVE):
        return report
    return report._replace(verdict=Verdict.INCONCLUSIVE, explanation=explanation)


def with_evidence(report: Report, worlds: Sequence[ModelEvidence], sources: Sources) -> Report:
    """Call it before `on_every_database`, which raises the statuses that are still `verified`."""
    by_clause: dict[Span, list[_Weighed]] = {}
    for world in worlds:
        clauses = world.model.program.clauses
        for kind in world.kinds:
            cause, effect = kind.example
            for index in world.model.parents[effect][cause]:
                by_clause.setdefault(clauses[index].span, []).append(_Weighed(world, kind))
    assumptions = tuple(dict.fromkeys(own for world in worlds for own in world.assumptions))
    judge = _Clauses(sources, assumptions)
    clauses_found = (
        judge.weighed(clause, by_clause[clause.span])
        if clause.edges and clause.span in by_clause
        else clause
        for clause in report.clauses
    )
    report = _concluded(report._replace(clauses=tuple(clauses_found)), worlds, assumptions, sources)
    return _with_base_rates(report, worlds)


def describe(world: ModelEvidence, kind: EdgeKind) -> Prose:
    """One or two sentences on an edge's margin and its best rival."""
    edge, found = arrow(world.model, kind.example), kind.found
    if found.obstacle or not found.rival:
        return f"The observations cannot decide {edge}, because {found.obstacle}."
    unit = "pooled neighbourhood" if found.is_pooled else "row"
    rows, margin = counted(found.rows, unit), f"{abs(found.margin):,.1f}"
    rival = _rival(found)
    match found.evidence:
        case Evidence.SUPPORTED:
            return f"On {rows}, {edge} has a margin of {margin} over its best rival, which {rival}."
        case Evidence.CONTRADICTED if found.rival.reverses:
            return f"On {rows}, {edge} loses by {margin} to the best graph, which {rival}."
        case Evidence.CONTRADICTED:
            return (
                f"On {rows}, the best graph lacks {edge}, and no effect at all beats the one that "
                f"the program gives it by {margin}."
            )
    if margin == "0.0":
        standing = "only ties with"
    elif found.margin > 0:
        standing = f"has a margin of only {margin} over"
    else:
        standing = f"is {margin} behind"
    sentence = f"On {rows}, {edge} {standing} its best rival, which {rival}."
    if found.rows_needed:
        return (
            f"{sentence} It would take about {counted(found.rows_needed, unit)} or more to decide."
        )
    return sentence


class _Clauses:
    """The rows of one table share their edges, and so their sentences and their fixes."""

    def __init__(self, sources: Sources, assumptions: tuple[Prose, ...]) -> None:
        self._sources, self._assumptions = sources, assumptions
        self._describe = cache(describe)
        self._fix = cache(lambda world, edge: reversal_fix(world, edge, sources))

    def weighed(self, clause: ClauseReport, kinds: list[_Weighed]) -> ClauseReport:
        kinds = sorted(
            kinds, key=lambda own: (-_RANKS[own.kind.found.evidence], own.kind.found.margin)
        )
        evidence = kinds[0].kind.found.evidence
        clause = clause._replace(evidence=evidence)
        if clause.status not in _CLAIMS:
            return clause
        alike = [own for own in kinds if own.kind.found.evidence is evidence]
        headline, reasons, assumptions = clause.explanation
        distinct = {id(own.kind.found): own for own in reversed(alike)}
        shown = [self._describe(*own) for own in reversed(distinct.values())][:3]
        explanation = Explanation(headline, (*shown, *reasons), assumptions + self._assumptions)
        world, kind = alike[0]
        edge = arrow(world.model, kind.example)
        share = f"{sum(own.kind.size for own in alike):,} of "
        share += counted(sum(own.kind.size for own in kinds), "edge")
        if evidence is Evidence.CONTRADICTED:
            is_reversed = kind.found.rival and kind.found.rival.reverses
            fix = is_reversed and self._fix(world, kind.example)
            return clause._replace(
                status=Status.CONTRADICTED,
                explanation=Explanation(
                    f"The observations contradict {edge}.", tuple(shown), explanation.assumptions
                ),
                focus=_focus(clause, alike[0], f"{share} contradicted"),
                has_rival=False,
                fixes=(fix,) if fix else (),
            )
        if clause.status is Status.UNDETERMINED:
            return clause._replace(explanation=explanation._replace(reasons=(*reasons, shown[0])))
        if evidence is Evidence.SUPPORTED:
            headline = f"{_SUPPORTED} of this clause{given(self._sources, clause.given)}."
            return clause._replace(explanation=explanation._replace(headline=headline))
        headline = f"The program forces {edge}, but the observations do not decide it."
        return clause._replace(
            status=Status.INCONCLUSIVE,
            explanation=explanation._replace(headline=headline),
            focus=_focus(clause, alike[0], f"{share} not supported"),
        )


def _concluded(
    report: Report,
    worlds: Sequence[ModelEvidence],
    assumptions: tuple[Prose, ...],
    sources: Sources,
) -> Report:
    if report.verdict is Verdict.BLOCKED:
        return report
    headline, reasons, assumed = report.explanation
    verdict, missing = report.verdict, list(_missing_causes(worlds))
    if (contradicted := _count(report, Status.CONTRADICTED)) or missing:
        verdict = Verdict.CONTRADICTED
        faults = [f"contradict {counted(contradicted, 'clause')}"] * bool(contradicted)
        faults += [f"show {counted(len(missing), 'missing cause')}"] * bool(missing)
        headline = f"The observations {listed(faults)}."
        reasons = (*_first_reasons(report, Status.CONTRADICTED), *missing[:3])
    elif inconclusive := _count(report, Status.INCONCLUSIVE):
        verdict = Verdict.INCONCLUSIVE
        headline = f"The observations do not decide {counted(inconclusive, 'clause')}."
        reasons = _first_reasons(report, Status.INCONCLUSIVE)
    elif verdict in (Verdict.VERIFIED, Verdict.DIRECTIONS_VERIFIED):
        pragmas = {span for clause in report.clauses for span in clause.given}
        headline = f"{_SUPPORTED}{given(sources, pragmas)}."
    explanation = Explanation(headline, reasons, assumed and assumed + assumptions)
    return report._replace(verdict=verdict, explanation=explanation)


def _with_base_rates(report: Report, worlds: Sequence[ModelEvidence]) -> Report:
    predicates, explanation = dict(report.predicates), report.explanation
    for predicate, rate in base_rates((w.model, w.observations) for w in worlds).items():
        estimate = (
            f"The base rate of {code(predicate)} is about {rate.probability:.3g}: "
            f"{rate.true:,} of {counted(rate.observed, 'observed atom')} are true."
        )
        meaning = f"A pragma makes it random. {estimate}"
        predicates[predicate] = predicates[predicate]._replace(meaning=meaning)
        explanation = explanation._replace(reasons=(*explanation.reasons, estimate))
    return report._replace(predicates=predicates, explanation=explanation)


def _missing_causes(worlds: Sequence[ModelEvidence]) -> Iterator[Prose]:
    for world in worlds:
        for missing in world.missing_causes:
            effect = code(world.model.show(missing.effect))
            yield f"{effect} depends on {code(missing.cause_name)}, which the program leaves out."


def _first_reasons(report: Report, status: Status) -> tuple[Prose, ...]:
    reasons = (c.explanation.reasons[0] for c in report.clauses if c.status is status)
    return tuple(dict.fromkeys(reasons))[:3]


def _count(report: Report, status: Status) -> int:
    return sum(clause.status is status for clause in report.clauses)


def _rival(found: EdgeEvidence) -> Prose:
    assert found.rival
    reverses, added, dropped = found.rival
    changes = ["reverses it" if reverses else "drops it"]
    for verb, edges in ("adds", added), ("drops", dropped):
        if edges:
            changes.append(f"{verb} {listed((code(' → '.join(edge)) for edge in edges), most=2)}")
    is_long = max(len(added), len(dropped)) > 1
    return f"{', '.join(changes[:-1])}, and {changes[-1]}" if is_long else listed(changes)


def _focus(clause: ClauseReport, weighed: _Weighed, summary: Prose) -> Label:
    model = weighed.world.model
    links = model.links(*model.route(*weighed.kind.example)[-2:])
    own = (
        link for link in links if model.program.clauses[link.instance.clause].span == clause.span
    )
    return Label(next((link.literal.span for link in own), clause.span), summary)
