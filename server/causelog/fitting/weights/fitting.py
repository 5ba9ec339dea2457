"""Fits the weights of a program to observations, and writes them as edits."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from causelog.diagnostics import Edit
from causelog.fitting.weights.annotations import AnnotatedClause, as_numbers
from causelog.fitting.weights.likelihood import Likelihood
from causelog.fitting.weights.maximisation import climb_of, highest_peak
from causelog.fitting.weights.outcomes import Outcomes, StartingWeights, UnknownKey
from causelog.fitting.weights.polynomials import Vector
from causelog.fitting.weights.results import Determination, FitError, FittedProgram, FittedWeight
from causelog.fitting.weights.starts import ONLY_IF_NEEDED
from causelog.fitting.weights.tallying import ObservedModel
from causelog.fitting.weights.uncertainty import uncertainties
from causelog.limits import Budget
from causelog.model.instances import by_coin
from causelog.program.program import Program
from causelog.prose import Prose, code, counted, line_in_words
from causelog.source import Sources, text_at
from causelog.values import Row

_UNCHANGED = 1e-9


def fit_weights(
    program: Program,
    sources: Sources,
    annotated: Mapping[int, AnnotatedClause],
    starts: Mapping[int, StartingWeights],
    data: Sequence[ObservedModel],
    budget: Budget,
    progress: Callable[[str], None],
) -> FittedProgram:
    """Raises `FitError`, `OverBudget` and `Cancelled`."""
    progress("Counting observations")
    try:
        outcomes = _numbered(starts, data)
    except UnknownKey as error:
        place = line_in_words(sources, program.clauses[error.clause].span)
        reason = f"the {code('t(...)')} on {place} names a variable that no random atom there has"
        raise FitError(reason) from None
    likelihood = Likelihood(data, outcomes, budget)
    for _, omission in likelihood.tallies.omissions:
        if not omission.is_continuous:
            raise FitError(omission.reason)
    warnings = tuple(_warnings(likelihood, data))
    if warnings and program.databases[0].interpretations:
        data = [_without_impossible_examples(likelihood, observed) for observed in data]
        likelihood = Likelihood(data, outcomes, budget)
    start = _with_exhaustive_disjunctions(likelihood)
    peak = highest_peak(likelihood, start, progress)
    progress("Finding standard errors")
    assessed = uncertainties(likelihood, peak)
    weights: list[FittedWeight] = []
    numbers: dict[int, dict[Row, list[str | None]]] = {}
    for (index, keys), own in outcomes.of_clauses.items():
        clause, text, (_, is_free, names) = (
            program.clauses[index],
            annotated.get(index),
            starts[index],
        )
        has_data = assessed[own[0]].determination is not Determination.NO_DATA
        values = (peak.weights if has_data else start)[own].tolist()
        stated = clause.probabilities
        shown = as_numbers(values, is_free)
        pairs = zip(stated, values, strict=False)
        if None in stated or (has_data and any(abs(a - b) > _UNCHANGED for a, b in pairs)):
            numbers.setdefault(index, {})[keys] = shown
        else:
            shown = [repr(weight) for weight in stated]
        for position, head in enumerate(clause.heads):
            if is_free[position] and (number := shown[position]):
                determination, spread = assessed[own[position]]
                span = text.span(position) if text else clause.span
                name = head.show(dict(zip(names, keys, strict=True)))
                weight = FittedWeight(
                    span, name, stated[position], float(number), spread, determination, not text
                )
                weights.append(weight)
    return FittedProgram(
        tuple(sorted(_edits(sources, annotated, numbers))),
        tuple(sorted(weights, key=lambda weight: weight.span)),
        float(peak.expectation.log_likelihoods.sum()),
        sum(observations.runs for _, observations in data),
        peak.has_converged,
        warnings,
    )


def _numbered(starts: Mapping[int, StartingWeights], data: Sequence[ObservedModel]) -> Outcomes:
    """Every weight gets a number, whether or not an observation depends on it."""
    outcomes = Outcomes(starts.get)
    for index, start in starts.items():
        if not start.keys:
            outcomes.of_clause(index)
            continue
        for model, _ in data:
            own = range(len(model.instances))[model.instances.of_clause(index)]
            for coin in by_coin(model.instances[number] for number in own):
                outcomes.of_coin(model, coin)
    return outcomes


def _without_impossible_examples(likelihood: Likelihood, observed: ObservedModel) -> ObservedModel:
    """`problog lfi` leaves such an example out whole. Of other data, the rest of a row counts."""
    model, observations = observed
    counts = observations.counts.copy()
    counts[list(observations.impossible)] = 0
    for source, _, rows in likelihood.tallies.unexplained:
        if source is observed:
            counts[rows] = 0
    return ObservedModel(model, replace(observations, counts=counts))


def _with_exhaustive_disjunctions(likelihood: Likelihood) -> Vector:
    """A chance of no head stays only where some observation cannot do without it."""
    start = likelihood.start
    is_doubtful = likelihood.is_free & (start > 0) & (start <= ONLY_IF_NEEDED)
    if not is_doubtful.any():
        return start
    is_needed = likelihood.expectation(start).outcomes > 1e-3
    amounts = np.where(is_doubtful, 0.1 * is_needed, start)
    return climb_of(likelihood, likelihood.is_free).normalised(amounts, start)


def _edits(
    sources: Sources,
    annotated: Mapping[int, AnnotatedClause],
    numbers: Mapping[int, Mapping[Row, Sequence[str | None]]],
) -> Iterator[Edit]:
    for index, own in numbers.items():
        if text := annotated.get(index):
            edits = [text.copies(sources, own)] if text.keys else text.edits(own[()])
            yield from (edit for edit in edits if edit.replacement != text_at(sources, edit.span))


def _warnings(likelihood: Likelihood, data: Sequence[ObservedModel]) -> Iterator[Prose]:
    if unexplained := likelihood.tallies.unexplained:
        count = round(sum(own.source.observations.counts[own.rows].sum() for own in unexplained))
        (model, observations), vertex, rows = unexplained[0]
        yield (
            f"Left out {counted(count, 'observation')} that no weights could explain, such as "
            f"that of {code(model.show(vertex))} in {observations.describe_row(rows[0])}."
        )
    contradictions = (
        f"{observations.describe_row(row)}, since {reason}"
        for _, observations in data
        for row, reason in observations.impossible.items()
    )
    if first := next(contradictions, None):
        yield f"Left out observations that no clause allows, such as one in {first}."
    if likelihood.tallies.omissions:
        yield "Continuous variables, and all that depends on them, are not fitted."
