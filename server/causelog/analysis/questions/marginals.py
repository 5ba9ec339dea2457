"""The distribution of every variable at once, which one pass of a kept plan gives."""

from collections.abc import Sequence

from causelog.analysis.questions.asking import Groundings
from causelog.causal.rival_ranges import strata
from causelog.diagnostics import Diagnostic
from causelog.inference.errors import TYPED, QueryError
from causelog.inference.estimates import Method, Strategy
from causelog.inference.scenarios import requested, typed
from causelog.limits import OverBudget, over_budget


def all_marginals(groundings: Groundings, given: Sequence[str]) -> dict[str, dict[str, float]]:
    """For each variable, the exact probability of each value. Raises `QueryError`.

    The file's evidence and interventions apply too.
    """
    scenario = typed(given=given).under(requested(groundings.snapshot.program))
    try:
        conditioned, _ = groundings.conditioned(scenario, judged=False)
        compiled = conditioned.compiled
        compiled.require_whole()
        names, found = compiled.state_names, conditioned.marginals()
    except OverBudget as error:
        raise QueryError(over_budget(error, TYPED, "inference")) from None
    if found is None:
        events = [event for node in names for event in strata(compiled.model, [node])]
        numbers = []
        for estimate in conditioned.estimates(events, Strategy(Method.EXACT)):
            if isinstance(estimate, Diagnostic):
                raise QueryError(estimate)
            numbers.append(estimate.probability)
        unread = iter(numbers)
        found = {node: [next(unread) for _ in values] for node, (_, values) in names.items()}
    return {name: dict(zip(own, found[node], strict=True)) for node, (name, own) in names.items()}
