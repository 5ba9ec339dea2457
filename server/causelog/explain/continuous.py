"""Words the results about continuous predicates as the user wrote them, with their values."""

from causelog.explain.report import PredicateReport
from causelog.program.continuous.formulas import Quantity, as_written
from causelog.program.program import Program
from causelog.values import Predicate

_MEANING = "Each atom gives a random variable its value. Each variable is one node of the graph."


def with_values(
    program: Program, reports: dict[Predicate, PredicateReport]
) -> dict[Predicate, PredicateReport]:
    written = {
        predicate: own for predicate, own in reports.items() if type(predicate) is not Quantity
    }
    for quantity in sorted(reports.keys() - written.keys()):
        predicate, report = as_written(quantity), reports[quantity]
        position = program.value_positions[predicate]
        sorts = *report.sorts[:position], "number", *report.sorts[position:]
        written[predicate] = report._replace(predicate=predicate, meaning=_MEANING, sorts=sorts)
    return written
