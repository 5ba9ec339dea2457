"""Reports internal predicates that recurse through negation."""

from collections.abc import Iterator

from causelog.diagnostics import Diagnostic, Label, Severity
from causelog.explain.checks.witnesses import chain
from causelog.graphs import restrict, shortest_cycle
from causelog.grounding.conditions import Conditions
from causelog.grounding.failures import UNSTRATIFIED
from causelog.program.clauses import Literal, is_auxiliary
from causelog.program.program import Program
from causelog.prose import code
from causelog.values import Predicate

_FAULT = "A ground atom depends on its own negation, so nothing that needs it gets a verdict."
_NO_FAULT = "No ground atom depends on its own negation here, but one may on another database."


def stratification_diagnostics(conditions: Conditions) -> Iterator[Diagnostic]:
    program = conditions.program
    for stratum in program.unstratified:
        is_faulty = not conditions.failures.negative_loops.isdisjoint(
            literal.span for clause in program.own_clauses(*stratum) for literal in clause.body
        )
        graph = restrict(program.dependencies, stratum)
        loop, _ = shortest_cycle(graph, program.negative_calls(stratum))
        calls = [_call(program, *step) for step in zip(loop, loop[1:] + loop[:1], strict=True)]
        named = [str(predicate) for predicate in loop if not is_auxiliary(predicate)]
        way = "findall" if calls[0].collects else "negation"
        yield UNSTRATIFIED.at(
            calls[0].span,
            f"these rules recurse through {way}: {chain([*named, named[0]])}",
            labels=[_label(caller, call) for caller, call in zip(loop, calls, strict=True)],
            notes=[_FAULT if is_faulty else _NO_FAULT],
            severity=None if is_faulty else Severity.INFORMATION,
        )


def _call(program: Program, caller: Predicate, callee: Predicate) -> Literal:
    literals = (
        literal
        for index in program.clauses_of[caller]
        for literal in program.clauses[index].body
        if literal.predicate == callee
    )
    return max(literals, key=lambda literal: literal.negated or literal.collects)


def _label(caller: Predicate, call: Literal) -> Label:
    subject = "this goal" if is_auxiliary(caller) else code(caller)
    verb = "collects" if call.collects else "negates" if call.negated else "calls"
    target = "this goal" if is_auxiliary(call.predicate) else code(call.predicate)
    return Label(call.span, f"{subject} {verb} {target}")
