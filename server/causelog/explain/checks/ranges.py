"""Checks of the values that variables took while the program was grounded."""

from collections.abc import Iterator

from causelog.diagnostics import Check, Diagnostic, Label, Severity
from causelog.explain.checks.dialects import order_diagnostics
from causelog.explain.checks.stratification import stratification_diagnostics
from causelog.grounding.bindings import Safety
from causelog.grounding.conditions import Conditions
from causelog.grounding.unbound_calls import unbound_calls
from causelog.program.clauses import Literal
from causelog.program.patterns import Var, are_ground
from causelog.program.program import Program
from causelog.prose import code, listed
from causelog.values import show

UNBOUND_CALL = Check("unbound-call", Severity.WARNING)


def range_diagnostics(conditions: Conditions) -> Iterator[Diagnostic]:
    yield from stratification_diagnostics(conditions)
    yield from order_diagnostics(conditions)
    yield from _unbound_calls(conditions)


def _unbound_calls(conditions: Conditions) -> Iterator[Diagnostic]:
    program, bindings = conditions.program, conditions.bindings
    if not conditions.ranges:
        return
    asking = (r for r in program.requests if r.body or not are_ground(r.literal.arguments))
    for step in unbound_calls(program.rules + [request.call for request in asking], bindings):
        predicate, arguments = step.literal.predicate, step.literal.arguments
        if bindings.safety_at_best(predicate) is Safety.RANGED:
            continue  # No caller could help, so the fault lies further in.
        for position, argument in enumerate(arguments):
            sort = program.sorts.of((predicate, position))
            others = tuple(i for i in range(len(arguments)) if i != position)
            is_free = position not in step.inputs and type(argument) is Var
            is_inferred = sort in conditions.ranges and not sort.declared_names
            if is_free and is_inferred and bindings.safety(predicate, others) is Safety.RANGED:
                if slip := _variable_in_fact(program, step.literal, position):
                    yield slip
                    break
                values = listed(code(show(value)) for (value,) in conditions.ranges[sort].rows)
                yield UNBOUND_CALL.at(
                    step.literal.span,
                    f"neither this call nor {code(predicate)} binds {code(argument)}, so it ranges "
                    f"over {values or 'nothing'}",
                    notes=[
                        "These are the constants seen in the same argument positions. Bind the "
                        f"variable first, or name its sort with {code('base/1')}."
                    ],
                )
                break


def _variable_in_fact(program: Program, call: Literal, position: int) -> Diagnostic | None:
    """`owns(ann,Thing).` is far more often a constant with a capital than a claim about all."""
    for clause in program.own_clauses(call.predicate):
        if clause.body or clause.probabilities:
            continue
        argument = clause.heads[0].arguments[position]
        if type(argument) is Var and not argument.name.startswith("_"):
            return UNBOUND_CALL.at(
                clause.span,
                f"{code(argument)} is a variable, so this fact holds for anything",
                labels=[Label(clause.span, ""), Label(call.span, "this call gives it no value")],
                notes=["A constant starts with a small letter, or stands in single quotes."],
            )
    return None
