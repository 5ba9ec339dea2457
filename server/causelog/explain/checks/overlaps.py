"""Continuous variables that can get two values at once."""

from collections.abc import Iterator

from causelog.causal.continuous import ContinuousPart
from causelog.diagnostics import Check, Diagnostic, Label, Severity
from causelog.prose import code
from causelog.values import show_atom, without

OVERLAPPING_VALUES = Check("overlapping-values", Severity.ERROR)


def overlap_diagnostics(continuous: ContinuousPart) -> Iterator[Diagnostic]:
    """Once for each pair of clauses."""
    model = continuous.model
    pairs = {(o.first.clause, o.second.clause): o for o in reversed(continuous.overlaps)}
    for first, second in pairs.values():
        spans = [model.program.clauses[i.clause].heads[0].span for i in (first, second)]
        predicate, row = model.atoms.predicates[first.head], model.atoms.arguments[first.head]
        position = model.program.finite_positions.get(predicate, len(row))
        name = code(show_atom(predicate.name, without(row, position)))
        if first.clause == second.clause:
            subject, labels = "two instances of this clause", []
            advice = "Give the head an argument that tells them apart."
        else:
            subject = "two clauses"
            labels = [Label(spans[0], "one value"), Label(spans[1], "another")]
            advice = "Make their bodies exclude each other, by a negation or a disjunction."
        message = f"{subject} can give {name} a value in the same run"
        yield OVERLAPPING_VALUES.at(spans[1], message, labels=labels, notes=[advice])
