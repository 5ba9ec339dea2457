"""Carries a grounding over an edit that changed only layout, comments or probabilities."""

from copy import copy

from causelog.grounding.bindings import Bindings
from causelog.grounding.conditions import Conditions
from causelog.grounding.grounder import Grounding, Violation
from causelog.limits import Budget
from causelog.model.parameters import first_parameters
from causelog.program.builtins import SUBQUERY
from causelog.program.clauses import Clause
from causelog.program.databases import Database
from causelog.program.patterns import are_ground
from causelog.program.program import Program


def grounds_alike(old: Program, new: Program) -> bool:
    if old.gaps or new.gaps or len(old.clauses) != len(new.clauses):
        return False
    if SUBQUERY in new.roles:  # Then weights decide which conditions hold.
        return False
    return _declared(old) == _declared(new) and all(
        _form(before) == _form(after)
        for before, after in zip(_all_clauses(old), _all_clauses(new), strict=True)
    )


def carried_over(
    old: Grounding, program: Program, bindings: Bindings, database: Database, budget: Budget
) -> Grounding:
    """For a program that `grounds_alike`. It shares the old one's tables, which never change."""
    earlier = old.model.program
    pairs = zip(earlier.clauses, program.clauses, first_parameters(program.clauses), strict=False)
    weights = {
        first + position: weight
        for before, after, first in pairs
        if before.probabilities != after.probabilities
        for position, weight in enumerate(after.probabilities)
    }
    unpruned, model = copy(old.unpruned), old.model.with_weights(weights, program, budget)
    unpruned.instances = model.unpruned
    violations = [
        Violation(program.constraints[earlier.constraints.index(constraint)], witnesses)
        for constraint, witnesses in old.violations
    ]
    conditions = Conditions(program, bindings, database, budget, old.conditions)
    return Grounding(conditions, violations, unpruned, model)


def _declared(program: Program) -> object:
    counts = len(program.constraints), len(program.premises), len(program.queries)
    return (
        counts,
        program.engine,
        program.signatures,
        program.roles,
        list(program.noise),
        program.databases,
        program.coverage,
    )


def _all_clauses(program: Program) -> list[Clause]:
    return program.clauses + program.constraints + program.calls


def _form(clause: Clause) -> object:
    """Two heads that can be one atom add their weights up, so those must stay."""
    weights, heads = clause.probabilities, clause.heads
    are_distinct = not heads[1:] or (
        are_ground(a for head in heads for a in head.arguments)
        and len({(head.predicate, head.arguments) for head in heads}) == len(heads)
    )
    is_any_weight = are_distinct and bool(weights) and all(type(w) is float for w in weights)
    literals = [
        (g.predicate, g.arguments, g.negated, g.collects) for g in clause.heads + clause.body
    ]
    return literals, len(clause.heads), is_any_weight or weights
