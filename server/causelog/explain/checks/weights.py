"""Verdicts that only hold because of a clause that almost never fires."""

from collections.abc import Iterator
from contextlib import suppress

from causelog.causal.orientation import orient
from causelog.causal.verification import Verification
from causelog.diagnostics import Check, Diagnostic, Label, Severity
from causelog.limits import Budget, OverBudget
from causelog.prose import code

NEGLIGIBLE_WEIGHT = Check("negligible-weight", Severity.WARNING)

NEGLIGIBLE = 1e-3


def weight_diagnostics(verification: Verification) -> Iterator[Diagnostic]:
    with suppress(OverBudget):  # This is advice. The verdicts do not rest on it.
        yield from _resting_on_faint(
            verification, verification.grounding.conditions.budget.renewed()
        )


def _resting_on_faint(verification: Verification, budget: Budget) -> Iterator[Diagnostic]:
    model, clauses = verification.model, verification.model.program.clauses
    faint = {
        index
        for index, clause in enumerate(clauses)
        if clause.body and clause.probabilities
        if all(type(p) is float and 0 < p < NEGLIGIBLE for p in clause.probabilities)
    }
    if not faint:
        return
    kept = model.instances.chosen([not (i.causes and i.clause in faint) for i in model.instances])
    if len(kept) == len(model.instances):
        return
    without = model.with_instances(kept)
    reported: set[int] = set()
    for cause, effect in orient(without, verification.symmetries, budget).open_edges():
        index = without.parents[effect][cause][0]
        if index not in reported and verification.is_forced((cause, effect)):
            reported.add(index)
            nearby = (
                c for n in (effect, cause) for cs in model.parents.get(n, {}).values() for c in cs
            )
            support = clauses[next((c for c in nearby if c in faint), min(faint))]
            span = clauses[index].heads[0].span
            yield NEGLIGIBLE_WEIGHT.at(
                span,
                f"{code(f'{model.show(cause)} → {model.show(effect)}')} is only forced by clauses "
                f"with a weight below {NEGLIGIBLE:g}",
                labels=[
                    Label(span, "verified"),
                    Label(support.heads[0].span, f"weight {support.probabilities[0]:.2g}"),
                ],
                notes=["A finite sample can hardly tell such a clause from none at all."],
            )
