"""Reports internal predicates that recurse through negation."""

from collections.abc import Iterator

from causelog.diagnostics import Check, Diagnostic, Label, Severity
from causelog.explain.checks.witnesses import chain
from causelog.graphs import restrict, shortest_cycle
from causelog.program.clauses import Literal, is_auxiliary
from causelog.program.program import Program
from causelog.prose import code
from causelog.values import Predicate

UNSTRATIFIED = Check("unstratified", Severity.ERROR)


def stratification_diagnostics(program: Program) -> Iterator[Diagnostic]:
    for stratum in program.unstratified:
        graph = restrict(program.dependencies, stratum)
        loop, _ = shortest_cycle(graph, program.negative_calls(stratum))
        calls = [_call(program, *step) for step in zip(loop, loop[1:] + loop[:1], strict=True)]
        named = [str(predicate) for predicate in loop if not is_auxiliary(predicate)]
        way = "findall" if calls[0].collects else "negation"
        yield UNSTRATIFIED.at(
            calls[0].span,
            f"these rules recurse through {way}: {chain([*named, named[0]])}",
            labels=[_label(caller, call) for caller, call in zip(loop, calls, strict=True)],
            notes=[
                "A rule may only negate a predicate that can be computed before it. Nothing that "
                "depends on these rules gets a verdict."
            ],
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
