"""Calls that leave a variable to range over a sort that was only inferred."""

from collections.abc import Iterator

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.grounding.bindings import Safety
from causelog.grounding.conditions import Conditions
from causelog.grounding.unbound_calls import unbound_calls
from causelog.program.patterns import Var
from causelog.prose import code, listed
from causelog.values import show

UNBOUND_CALL = Check("unbound-call", Severity.WARNING)


def range_diagnostics(conditions: Conditions) -> Iterator[Diagnostic]:
    program, bindings = conditions.program, conditions.bindings
    callers = program.clauses + [request.call for request in program.requests]
    for step in unbound_calls(callers, bindings) if conditions.ranges else ():
        predicate, arguments = step.literal.predicate, step.literal.arguments
        if bindings.safety_at_best(predicate) is Safety.RANGED:
            continue  # No caller could help, so the fault lies further in.
        for position, argument in enumerate(arguments):
            sort = program.sorts.of((predicate, position))
            others = tuple(i for i in range(len(arguments)) if i != position)
            is_free = position not in step.inputs and type(argument) is Var
            is_inferred = sort in conditions.ranges and not sort.declared_names
            if is_free and is_inferred and bindings.safety(predicate, others) is Safety.RANGED:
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
