"""Reports the weights that the observations reject."""

from collections.abc import Iterator, Mapping, Sequence

from causelog.diagnostics import Check, Diagnostic, Edit, Fix, Label, Severity
from causelog.fitting.weights.annotations import AnnotatedClauses, as_numbers
from causelog.program.program import Program
from causelog.prose import code, counted, listed
from causelog.source import Sources
from causelog.values import Predicate

POOR_FIT = Check("poor-fit", Severity.WARNING)

_MOST_LABELS = 8


def poor_fit_diagnostics(
    program: Program, sources: Sources, rejected: Mapping[int, Sequence[float]]
) -> Iterator[Diagnostic]:
    """One for each predicate. `rejected` is that of a `WeightTest`."""
    groups: dict[Predicate, list[int]] = {}
    for index in rejected:
        groups.setdefault(program.clauses[index].heads[0].predicate, []).append(index)
    texts = AnnotatedClauses(program, sources)
    for predicate, indexes in groups.items():
        labels: list[tuple[float, Label]] = []
        edits: list[Edit] = []
        for index in indexes:
            clause, text, fitted = program.clauses[index], texts.get(index), rejected[index]
            shown = listed(f"{weight:.3g}" for weight in fitted[:-1])
            span = text.span(0) if text else clause.span
            if text:
                span = span._replace(end=text.span(-1).end)
                edits += text.edits(as_numbers(fitted, [True] * len(fitted)))
            pairs = zip(clause.probabilities, fitted, strict=False)
            change = max(abs((written or 0) - weight) for written, weight in pairs)
            labels.append((change, Label(span, f"the best fit is {shown}")))
        worst, *others = (label for _, label in sorted(labels, reverse=True))
        count = sum(len(program.clauses[index].heads) for index in indexes)
        weights = "this weight" if count == 1 else counted(count, "weight")
        name = code(predicate if predicate.arity else predicate.name)
        yield POOR_FIT.at(
            worst.span,
            f"the observations reject {weights} of {name}; here {worst.message}",
            labels=sorted(others[:_MOST_LABELS]),
            fixes=[Fix(f"Refit the weights of {name}", tuple(edits))] if edits else [],
        )
