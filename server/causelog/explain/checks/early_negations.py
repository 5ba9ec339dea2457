"""Calls that carry an unbound variable into a negation in another clause."""

from collections.abc import Iterator

from causelog.diagnostics import Diagnostic, Label
from causelog.explain.checks.variables import GOAL_ORDER
from causelog.program.clauses import Clause, Literal
from causelog.program.patterns import Var, variables_in
from causelog.program.program import Program
from causelog.program.sorts import ArgumentSlot
from causelog.prose import code

type Negations = dict[ArgumentSlot, Literal]
"""For each argument that is negated before anything binds it, that negation."""


def early_negation_diagnostics(program: Program) -> Iterator[Diagnostic]:
    rules = [clause for clause in program.clauses if clause.body and clause.heads[0].arguments]
    negations = _negated_arguments(program, rules)
    for clause in program.clauses + program.calls if negations else ():
        in_heads = variables_in(argument for head in clause.heads for argument in head.arguments)
        for variable, call, negation in _first_uses(clause, negations):
            if variable not in in_heads and negation is not call:
                yield GOAL_ORDER.at(
                    call.span,
                    f"{code(variable)} has no value yet when this call reaches a negation, so the "
                    "engine tests all its values at once",
                    labels=[Label(call.span, "passes it"), Label(negation.span, "needs it")],
                    notes=["Causelog tests each value by itself. ProbLog and cplint do not."],
                )


def _negated_arguments(program: Program, rules: list[Clause]) -> Negations:
    negations: Negations = {}
    rank = {predicate: n for n, stratum in enumerate(program.strata) for predicate in stratum}
    rules.sort(key=lambda clause: rank[clause.heads[0].predicate])
    known = -1
    while len(negations) > known:
        known = len(negations)
        for clause in rules:
            for variable, _, negation in _first_uses(clause, negations):
                for head in clause.heads:
                    for position, argument in enumerate(head.arguments):
                        if type(argument) is Var and argument == variable:
                            negations.setdefault(ArgumentSlot(head.predicate, position), negation)
    return negations


def _first_uses(clause: Clause, negations: Negations) -> Iterator[tuple[Var, Literal, Literal]]:
    """Each variable whose first goal negates it, with that goal and the negation itself."""
    seen: set[Var] = set()
    for literal in clause.body:
        for position, argument in enumerate(literal.arguments):
            if type(argument) is Var and argument not in seen and not literal.collects:
                inner = negations.get(ArgumentSlot(literal.predicate, position))
                if negation := literal if literal.negated else inner:
                    yield argument, literal, negation
        seen.update(variables_in(literal.arguments))
