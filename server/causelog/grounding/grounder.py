"""Runs the stages of grounding for one database."""

from typing import NamedTuple

from causelog.grounding.bindings import Bindings
from causelog.grounding.conditions import Conditions
from causelog.grounding.ground_program import GroundProgram
from causelog.limits import Budget, OverBudget
from causelog.model.atoms import Atoms
from causelog.model.causal_model import CausalModel
from causelog.model.instances import Instances
from causelog.program.clauses import Clause
from causelog.program.databases import Database
from causelog.program.program import Program
from causelog.values import Row


class Violation(NamedTuple):
    """A constraint that the database breaks."""

    constraint: Clause
    witnesses: list[Row]
    """Values for the constraint's variables."""


class Grounding(NamedTuple):
    """A program's model on one database, with what was computed on the way."""

    conditions: Conditions
    """Its `failures` say what could not be grounded."""
    violations: list[Violation]
    unpruned: GroundProgram
    model: CausalModel


def ground(program: Program, bindings: Bindings, database: Database, budget: Budget) -> Grounding:
    conditions = Conditions(program, bindings, database, budget)
    in_doubt = program.dependants(p for gap in program.gaps for p in gap.predicates or ())
    violations = [
        Violation(constraint, witnesses)
        for constraint in program.constraints
        if not any(literal.predicate in in_doubt for literal in constraint.body)
        and (witnesses := conditions.solve(constraint))
    ]
    unpruned = GroundProgram(conditions)
    model = CausalModel(program, unpruned.atoms, unpruned.instances, budget)
    return Grounding(conditions, violations, unpruned, model)


def with_graph(grounding: Grounding) -> Grounding:
    """With the model's graph derived. If that is past a limit, the model is empty and has a gap."""
    conditions, program = grounding.conditions, grounding.model.program
    try:
        _ = grounding.model.parents
    except OverBudget as error:
        conditions.failures.record(error, program.clauses[-1], None)
        return grounding._replace(
            model=CausalModel(program, Atoms({}), Instances(), conditions.budget)
        )
    return grounding
