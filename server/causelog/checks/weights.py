"""Verdicts that only hold because of a clause that almost never fires."""

from collections.abc import Iterator
from contextlib import suppress

from causelog.diagnostics import Check, Diagnostic, Label, Severity
from causelog.grounding.graph import GroundGraph
from causelog.grounding.pruning import Pruned
from causelog.limits import Budget, OverBudget
from causelog.prose import code
from causelog.verification.findings import Findings
from causelog.verification.orientation import Orientation

NEGLIGIBLE_WEIGHT = Check("negligible-weight", Severity.WARNING)

NEGLIGIBLE = 1e-3


def weight_diagnostics(findings: Findings) -> Iterator[Diagnostic]:
    with suppress(OverBudget):  # This is advice. The verdicts do not rest on it.
        yield from _resting_on_faint(findings, findings.grounding.conditions.budget.renewed())


def _resting_on_faint(findings: Findings, budget: Budget) -> Iterator[Diagnostic]:
    graph, clauses = findings.graph, findings.graph.program.clauses
    faint = {
        index
        for index, clause in enumerate(clauses)
        if clause.body and clause.probabilities
        if all(type(p) is float and 0 < p < NEGLIGIBLE for p in clause.probabilities)
    }
    if not faint:
        return
    kept = graph.instances.chosen([not (i.causes and i.clause in faint) for i in graph.instances])
    if len(kept) == len(graph.instances):
        return
    without = GroundGraph(graph.program, graph.atoms, Pruned(kept, graph.constants), budget)
    reported: set[int] = set()
    for cause, effect in Orientation(without, findings.symmetries, budget).open_edges():
        index = without.parents[effect][cause][0]
        if index not in reported and findings.is_forced((cause, effect)):
            reported.add(index)
            nearby = (
                c for n in (effect, cause) for cs in graph.parents.get(n, {}).values() for c in cs
            )
            support = clauses[next((c for c in nearby if c in faint), min(faint))]
            span = clauses[index].heads[0].span
            yield NEGLIGIBLE_WEIGHT.at(
                span,
                f"{code(f'{graph.show(cause)} → {graph.show(effect)}')} is only forced by clauses "
                f"with a weight below {NEGLIGIBLE:g}",
                labels=[
                    Label(span, "verified"),
                    Label(support.heads[0].span, f"weight {support.probabilities[0]:.2g}"),
                ],
                notes=["A finite sample can hardly tell such a clause from none at all."],
            )
