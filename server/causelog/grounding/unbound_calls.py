"""Calls in which a variable has no value even if the clause's own caller gives all it can."""

from collections.abc import Iterator

from causelog.diagnostics import UNSUPPORTED
from causelog.graphs import reachable
from causelog.grounding.bindings import Bindings, Call, Safety, Unbound
from causelog.grounding.conditions import Conditions
from causelog.grounding.failures import GoalFailed
from causelog.program.builtins import IDENTICAL
from causelog.program.clauses import Clause, is_auxiliary
from causelog.program.patterns import are_ground, variables_in
from causelog.prose import code


def unbound_calls(clauses: list[Clause], bindings: Bindings) -> Iterator[Call]:
    for clause in clauses:
        if not clause.body or not clause.is_understood or are_ground(clause.patterns()):
            continue
        in_heads = variables_in(argument for head in clause.heads for argument in head.arguments)
        for step in bindings.order(clause, in_heads):
            if isinstance(step, Call) and not is_auxiliary(predicate := step.literal.predicate):
                is_partial = len(step.inputs) < predicate.arity
                if is_partial and bindings.safety(predicate, step.inputs) is Safety.RANGED:
                    yield step


def refuse_tests_of_unbound(conditions: Conditions) -> None:
    """`X == a` is false while `X` is unbound. Ranging over a sort would make it true."""
    program, bindings = conditions.program, conditions.bindings
    if not any(IDENTICAL in called for called in program.dependencies.values()):
        return
    for call in unbound_calls(program.rules + program.calls, bindings):
        for callee in reachable(program.dependencies, [call.literal.predicate]):
            for index in program.clauses_of.get(callee, ()):
                if _tests_unbound(clause := program.clauses[index], bindings):
                    message = f"this call can reach {code('==')} with an unbound variable"
                    failure = GoalFailed(UNSUPPORTED.at(call.literal.span, message))
                    conditions.failures.record(failure, clause, [callee])


def _tests_unbound(clause: Clause, bindings: Bindings) -> bool:
    tests = (g for g in clause.body if g.predicate == IDENTICAL and not g.negated)
    tested = variables_in(argument for test in tests for argument in test.arguments)
    steps = bindings.order(clause, ()) if tested and clause.is_understood else ()
    return any(isinstance(step, Unbound) and step.variable in tested for step in steps)
