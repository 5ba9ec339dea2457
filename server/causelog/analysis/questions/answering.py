"""Answers the queries of a scenario together, and says how far each answer can be trusted."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from causelog.analysis.questions.answers import Answer, Outcome
from causelog.analysis.questions.asking import Groundings
from causelog.causal.rival_ranges import rival_predictions
from causelog.causal.trust import Trust, not_random
from causelog.diagnostics import Diagnostic
from causelog.inference.compiled_model import Conjunction
from causelog.inference.conditioned_model import ConditionedModel
from causelog.inference.errors import UNANSWERABLE, QueryError
from causelog.inference.estimates import Estimate, Method, Strategy
from causelog.inference.scenarios import Scenario, examples, requested, shown
from causelog.limits import Budget, OverBudget, over_budget
from causelog.memory import collector_paused
from causelog.prose import code

if TYPE_CHECKING:
    from causelog.causal.verification import Verification


def outcomes(groundings: Groundings, typed: Scenario, strategy: Strategy) -> list[Outcome]:
    """Of the typed queries, or else of the file's. The file's evidence and `do` always apply."""
    program = groundings.snapshot.program
    own = requested(program)
    setting = typed.under(own)
    if typed.queries:
        return outcomes_of(groundings, setting, strategy)
    alike: dict[object, Scenario] = {}
    for scenario in (own._replace(given=(), interventions=()), *examples(program)):
        key = tuple(tuple(shown(goal.literals) for goal in group) for group in scenario[1:])
        earlier = alike.get(key, Scenario()).queries
        alike[key] = scenario._replace(queries=earlier + scenario.queries)
    found = [
        outcome
        for scenario in alike.values()
        if scenario.queries
        for outcome in outcomes_of(groundings, scenario.under(setting), strategy)
    ]
    for span in filter(groundings.is_query, program.unread_requests):
        reason = next(
            d.message
            for d in program.diagnostics
            if d.span.path == span.path and span.start <= d.span.start < span.end
        )
        found.append(
            Outcome(span, (), (UNANSWERABLE.at(span, f"this query was not read: {reason}"),))
        )
    return sorted(found, key=lambda one: (one.span.path != groundings.snapshot.path, one.span))


def outcomes_of(groundings: Groundings, scenario: Scenario, strategy: Strategy) -> list[Outcome]:
    """One for each query of the scenario, whatever the file itself asks for."""
    found: dict[int, Outcome] = {}
    with collector_paused():
        for numbers in groundings.batches(scenario, _is_judged(scenario)):
            batch = scenario._replace(queries=tuple(scenario.queries[n] for n in numbers))
            found.update(zip(numbers, _of_batch(groundings, batch, strategy), strict=True))
    return [found[number] for number in sorted(found)]


def _is_judged(scenario: Scenario) -> bool:
    return bool(scenario.interventions) and not scenario.observed


def _of_batch(groundings: Groundings, scenario: Scenario, strategy: Strategy) -> list[Outcome]:
    try:
        return list(_answered(groundings, scenario, strategy))
    except QueryError as error:
        fault = error.diagnostic
    except OverBudget as error:
        fault = over_budget(error, scenario.queries[0].span, "inference")
    return [Outcome(goal.span, (), (fault,), shown(goal.literals)) for goal in scenario.queries]


def _answered(groundings: Groundings, scenario: Scenario, strategy: Strategy) -> Iterator[Outcome]:
    conditioned, verification = groundings.conditioned(scenario, _is_judged(scenario))
    progress, budget = groundings.snapshot.watcher.progress, groundings.budget()
    progress("Answering queries")
    meanings: list[list[Conjunction] | Diagnostic] = []
    for goal in scenario.queries:
        try:
            expanded = conditioned.compiled.expand(goal, budget)
            conditioned.compiled.require_boolean(literal for query in expanded for literal in query)
            meanings.append(expanded)
        except QueryError as error:
            meanings.append(error.diagnostic)
    queries = [query for meaning in meanings if isinstance(meaning, list) for query in meaning]
    estimates = conditioned.estimates(queries, strategy._replace(progress=progress))
    pairs = [(q, e) for q, e in zip(queries, estimates, strict=True) if isinstance(e, Estimate)]
    answers = _plain(conditioned, pairs)
    if conditioned.interventions and not conditioned.observed:
        answers = _judged(
            groundings, conditioned, [query for query, _ in pairs], answers, verification, strategy
        )
    remaining, unread = iter(estimates), iter(answers)
    for goal, meaning in zip(scenario.queries, meanings, strict=True):
        own = [next(remaining) for _ in meaning] if isinstance(meaning, list) else [meaning]
        yield Outcome(
            goal.span,
            tuple([next(unread) for one in own if isinstance(one, Estimate)]),
            tuple([one for one in own if isinstance(one, Diagnostic)]),
            shown(goal.literals),
        )


def _plain(
    conditioned: ConditionedModel, pairs: list[tuple[Conjunction, Estimate]]
) -> list[Answer]:
    given, do, observed = (
        tuple([shown([literal]) for literal in group])
        for group in (conditioned.given, conditioned.interventions, conditioned.observed)
    )
    answers = []
    for query, estimate in pairs:
        undefined = (conditioned.compiled.undefined_behind(literal.predicate) for literal in query)
        answers.append(
            Answer(
                shown(query),
                estimate.probability,
                min(estimate.log_probability, 0.0),
                estimate.method,
                Trust.COUNTERFACTUAL if do and observed else Trust.OBSERVATIONAL,
                estimate.interval,
                estimate.samples,
                notes=tuple(
                    [
                        f"{code(p)} has no clause or fact, so it counts as false."
                        for p in undefined
                        if p
                    ]
                ),
                given=given,
                do=do,
                observed=observed,
            )
        )
    return answers


def _judged(
    groundings: Groundings,
    conditioned: ConditionedModel,
    queries: Sequence[Conjunction],
    answers: list[Answer],
    verification: Verification | None,
    strategy: Strategy,
) -> list[Answer]:
    predictions, budget = {}, groundings.budget()
    if verification:
        doubts = groundings.doubts(verification, conditioned.interventions, conditioned.given)
        reasons = list(map(doubts.about, queries))
        triples = zip(queries, answers, reasons, strict=True)
        unsure = {
            q: one.probability for q, one, own in triples if own and one.method is Method.EXACT
        }
        with suppress(QueryError, OverBudget):
            predictions = rival_predictions(conditioned, unsure, verification, doubts, budget)
    else:
        program = conditioned.compiled.vocabulary.program
        levers = [do for do in conditioned.interventions if not program.can_vary(do.predicate)]
        reasons = [tuple(map(not_random, levers))] * len(queries)
    seen = _if_seen(conditioned, queries, strategy, budget)
    return [
        answer._replace(
            trust=Trust.UNVERIFIED if reasons[number] else Trust.VERIFIED,
            doubts=reasons[number],
            conditional=seen.get(queries[number]),
            rival_predictions=predictions.get(queries[number], ()),
        )
        for number, answer in enumerate(answers)
    ]


def _if_seen(
    conditioned: ConditionedModel,
    queries: Sequence[Conjunction],
    strategy: Strategy,
    budget: Budget,
) -> dict[Conjunction, Estimate]:
    given = [*conditioned.given, *conditioned.interventions]
    with suppress(QueryError, OverBudget):
        seeing = ConditionedModel(
            conditioned.compiled, budget.renewed(), given, narrows_conflicts=False
        )
        found = zip(queries, seeing.estimates(queries, strategy), strict=True)
        return {query: one for query, one in found if isinstance(one, Estimate)}
    return {}
