"""Fits the weights of a snapshot's program to its observations. The result can be pickled."""

import sys
from collections.abc import Iterator, Mapping

from causelog.analysis.snapshot import Snapshot
from causelog.causal.cycles import LoopKind, find_loops
from causelog.causal.examination import alike_databases
from causelog.diagnostics import Severity
from causelog.fitting.matching import match_observations
from causelog.fitting.weights.annotations import AnnotatedClauses
from causelog.fitting.weights.fitting import fit_weights
from causelog.fitting.weights.results import FitError, FittedProgram
from causelog.fitting.weights.starts import off_bounds, starting_weights
from causelog.fitting.weights.tallying import ObservedModel
from causelog.grounding.grounder import ground
from causelog.limits import Budget, OverBudget
from causelog.memory import collector_paused
from causelog.program.patterns import is_ground
from causelog.program.program import Gap
from causelog.prose import Prose, code, line_in_words, sentence


def fit_program(snapshot: Snapshot, every_weight: bool = False) -> FittedProgram:
    """`every_weight` fits the numbers of a program with `t(...)` too.

    Raises `FitError` and `Cancelled`.
    """
    program, sources = snapshot.program, snapshot.sources
    _refuse_gaps(snapshot, program.gaps)
    texts = AnnotatedClauses(program, sources)
    annotated = {n: text for n in range(len(program.clauses)) if (text := texts.get(n))}
    for clause in program.clauses:
        if None in clause.probabilities and not all(map(is_ground, clause.probabilities)):
            place = line_in_words(sources, clause.span)
            raise FitError(f"{place} has both {code('t(_)')} and a computed weight")
    if not (starts := starting_weights(program, annotated, every_weight)):
        raise FitError("the program has no weight that is a number or " + code("t(_)"))
    # The search ends after a fixed number of steps, so no clock decides its result.
    untimed = Budget(snapshot.settings.limits._replace(seconds=sys.maxsize), snapshot.watcher)
    warnings: dict[Prose, None] = {}
    try:
        with collector_paused():
            data = list(_observed_models(snapshot, off_bounds(program, starts), warnings))
            if not data:
                pragma, option = code("% causelog: observations FILE"), code("--observations")
                raise FitError(f"there are no observations; name a table with {pragma} or {option}")
            progress = snapshot.watcher.progress
            fitted = fit_weights(program, sources, annotated, starts, data, untimed, progress)
    except OverBudget as error:
        raise FitError(error.reason) from None
    return fitted._replace(warnings=(*warnings, *fitted.warnings))


def _observed_models(
    snapshot: Snapshot, weights: Mapping[int, float], warnings: dict[Prose, None]
) -> Iterator[ObservedModel]:
    """Fitting needs no verdict, so this only grounds."""
    snapshot.watcher.progress("Grounding")
    for databases in alike_databases(snapshot.program):
        budget = Budget(snapshot.settings.limits, snapshot.watcher)
        grounding = ground(snapshot.program, snapshot.bindings, databases[0], budget)
        _refuse_gaps(snapshot, grounding.conditions.failures.gaps)
        model = grounding.model.with_weights(weights) if weights else grounding.model
        if any(loop.kind is LoopKind.NEGATIVE for loop in find_loops(model)):
            raise FitError("a cycle through negation leaves the program without a distribution")
        observations, diagnostics = match_observations(model, databases)
        for diagnostic in diagnostics:
            if diagnostic.severity is Severity.ERROR:
                raise FitError(diagnostic.message)
            warnings[sentence(diagnostic.message)] = None
        if observations is not None:
            yield ObservedModel(model, observations)


def _refuse_gaps(snapshot: Snapshot, gaps: list[Gap]) -> None:
    """What was not read could explain the observations just as well."""
    for reason, span, _ in gaps:
        is_placed = span.path in snapshot.sources
        raise FitError(
            f"{reason} ({line_in_words(snapshot.sources, span)})" if is_placed else reason
        )
