"""Carries a grounding over an edit that changed only layout, comments or probabilities."""

from copy import copy

from causelog.grounding.bindings import Bindings
from causelog.grounding.conditions import Conditions
from causelog.grounding.grounder import Grounding, Violation
from causelog.limits import Budget
from causelog.model.instances import Instances
from causelog.program.clauses import Clause
from causelog.program.databases import Database
from causelog.program.program import Program


def grounds_alike(old: Program, new: Program) -> bool:
    if old.gaps or new.gaps or len(old.clauses) != len(new.clauses):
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
    changed = {
        index: after.probabilities[0]
        for index, (before, after) in enumerate(zip(earlier.clauses, program.clauses, strict=True))
        if before.probabilities != after.probabilities
    }
    unpruned, model = copy(old.unpruned), copy(old.model)
    model.program = program
    if changed:
        unpruned.instances = _reweighted(unpruned.instances, changed)
        was_pruned = model.instances is not old.unpruned.instances
        model.instances = (
            _reweighted(model.instances, changed) if was_pruned else unpruned.instances
        )
        vars(model).pop("instances_of", None)
    violations = [
        Violation(program.constraints[earlier.constraints.index(constraint)], witnesses)
        for constraint, witnesses in old.violations
    ]
    conditions = Conditions(program, bindings, database, budget, old.conditions)
    return Grounding(conditions, violations, unpruned, model)


def _declared(program: Program) -> object:
    counts = len(program.constraints), len(program.calls)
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
    """0 and 1 decide what is pruned, and the heads of a disjunction may add up to 1."""
    weights = clause.probabilities
    is_any_weight = len(weights) == 1 and type(weights[0]) is float and 0 < weights[0] < 1
    literals = [
        (g.predicate, g.arguments, g.negated, g.collects) for g in clause.heads + clause.body
    ]
    return literals, len(clause.heads), is_any_weight or weights


def _reweighted(instances: Instances, weights: dict[int, float | None]) -> Instances:
    result = copy(instances)
    result.probabilities = list(instances.probabilities)
    for clause, weight in weights.items():
        own = instances.of_clause(clause)
        result.probabilities[own] = [weight] * (own.stop - own.start)
    return result
