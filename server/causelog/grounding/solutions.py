"""Solves the body of a query on a finished grounding."""

from contextlib import suppress

from causelog.facts.relations import Relation
from causelog.grounding.bindings import Call
from causelog.grounding.conditions import Conditions
from causelog.grounding.failures import OpenTerm
from causelog.grounding.fixpoint import Fixpoint, Rule
from causelog.grounding.goals import JoinGoal, Match
from causelog.grounding.resolution import Resolver
from causelog.limits import Budget
from causelog.model.atoms import Atoms
from causelog.program.clauses import Clause, Literal, Role
from causelog.program.patterns import Var
from causelog.program.unification import applied
from causelog.values import Value


def solutions(
    call: Clause, conditions: Conditions, atoms: Atoms, budget: Budget
) -> list[dict[Var, Value]]:
    """A random goal counts as solved if it may hold. Raises one of `FAILURES`.

    A value may be a partly known term, as `length(L,2)` gives.
    """
    if not any(_needs_resolution(literal, conditions) for literal in call.body):
        with suppress(OpenTerm):
            return _joined(call, conditions, atoms, budget)
    named = atoms.ranges.keys() & {literal.predicate for literal in call.body}
    possible = {predicate: Relation(atoms.numbers[predicate]) for predicate in named}
    variables = call.variables()
    proofs = Resolver(conditions, budget, possible).proofs(call, {})
    return [dict(zip(variables, applied(variables, proof), strict=True)) for proof in proofs]


def _needs_resolution(literal: Literal, conditions: Conditions) -> bool:
    """In `same(X,X)`, a join would not tell an open helper that its arguments are one."""
    program, predicate = conditions.program, literal.predicate
    variables = [argument for argument in literal.arguments if type(argument) is Var]
    is_helper = program.roles.get(predicate) is Role.INTERNAL and not literal.negated
    repeats = is_helper and len(set(variables)) < len(variables)
    return program.is_procedural(literal) or (repeats and conditions.bindings.is_open(predicate))


def _joined(
    call: Clause, conditions: Conditions, atoms: Atoms, budget: Budget
) -> list[dict[Var, Value]]:
    steps = conditions.bindings.order(call, ())
    goals: list[JoinGoal] = []
    for step in steps:
        if not (isinstance(step, Call) and step.literal.predicate in atoms.ranges):
            goals.append(conditions.goal(call, step, steps))
        elif not step.literal.negated:
            possible = Relation(atoms.numbers[step.literal.predicate])
            goals.append(Match(possible, step.literal.arguments))
    found, variables = Relation(), call.variables()
    Fixpoint([Rule(call, goals, found, variables)], set(), budget).run()
    return [dict(zip(variables, row, strict=True)) for row in found.rows]
