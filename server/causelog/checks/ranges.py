"""Calls that leave a variable to range over a sort that was only inferred."""

from collections.abc import Iterator

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.grounding.bindings import Call, Safety
from causelog.grounding.conditions import Conditions
from causelog.program.clauses import Clause, is_auxiliary
from causelog.program.patterns import Var, variables_in
from causelog.prose import code, listed
from causelog.values import show

UNBOUND_CALL = Check("unbound-call", Severity.WARNING)


def range_diagnostics(conditions: Conditions) -> Iterator[Diagnostic]:
    """The head's variables count as bound, since a caller may bind them."""
    program = conditions.program
    if conditions.ranges:
        for clause in program.clauses + [request.call for request in program.requests]:
            if clause.body and clause.is_understood:
                yield from _unbound_calls(conditions, clause)


def _unbound_calls(conditions: Conditions, clause: Clause) -> Iterator[Diagnostic]:
    program, bindings = conditions.program, conditions.bindings
    in_heads = variables_in(argument for head in clause.heads for argument in head.arguments)
    for step in bindings.order(clause, in_heads):
        if not isinstance(step, Call) or is_auxiliary(step.literal.predicate):
            continue
        predicate, arguments = step.literal.predicate, step.literal.arguments
        ranges_anyway = bindings.safety(predicate, tuple(range(len(arguments)))) is Safety.RANGED
        if ranges_anyway or bindings.safety(predicate, step.inputs) is not Safety.RANGED:
            continue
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
