"""Answers `subquery` and `prob` in a body, which ask for a probability while grounding goes on."""

from dataclasses import replace

from causelog.diagnostics import UNSUPPORTED, Diagnostic
from causelog.graphs import reachable
from causelog.grounding.bindings import Bindings
from causelog.grounding.conditions import Conditions
from causelog.grounding.failures import GoalFailed
from causelog.inference.compiled_model import compile_program
from causelog.inference.conditioned_model import ConditionedModel
from causelog.inference.errors import QueryError
from causelog.inference.estimates import Method, Strategy
from causelog.inference.scenarios import Goal
from causelog.inference.spelling import Vocabulary
from causelog.limits import Budget
from causelog.program.databases import Database
from causelog.program.program import Program
from causelog.program.questions import Question
from causelog.program.variants import with_questions
from causelog.values import Row


def answer_subquery(
    program: Program, database: Database, question: Question, budget: Budget
) -> list[tuple[Row, float]]:
    """The arguments and exact probability of each atom that the question's goal stands for."""
    named = [literal.predicate for literal in question.goals + question.given]
    needed = reachable(program.dependencies, named)
    clauses = [c for c in program.clauses if any(head.predicate in needed for head in c.heads)]
    part = replace(program, clauses=clauses, constraints=[], requests=[], questions=[])
    part = with_questions(part, database, [question])
    conditions = Conditions(part, Bindings(part), database, budget)
    compiled = compile_program(conditions, Vocabulary(program))
    try:
        atoms = compiled.expand(Goal(question.goals, (), question.span), budget)
        given = compiled.expand_each((Goal((g,), (), g.span) for g in question.given), budget)
        estimates = ConditionedModel(compiled, budget, given).estimates(
            atoms, Strategy(Method.EXACT)
        )
        answers = []
        for (atom,), estimate in zip(atoms, estimates, strict=True):
            if isinstance(estimate, Diagnostic):
                raise QueryError(estimate)
            answers.append((atom.arguments, estimate.probability))
    except QueryError as error:
        message = f"this subquery has no answer: {error.diagnostic.message}"
        raise GoalFailed(UNSUPPORTED.at(question.span, message)) from None
    return answers
