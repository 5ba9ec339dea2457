"""Spots a rival whose ground graph is acyclic, but which ProbLog may still refuse to run."""

from collections.abc import Collection

from causelog.program.builtins import UNIFY
from causelog.program.clauses import Clause, Literal, is_auxiliary
from causelog.program.patterns import variables_in
from causelog.program.program import Program
from causelog.values import Predicate


def may_loop_in_problog(program: Program, rewritten: Collection[Predicate]) -> bool:
    """ProbLog runs goals from left to right, and rejects a negation among calls that form a cycle.

    A call that comes before the conditions which would rule it out can close one.
    """
    return any(
        _calls_too_early(program, program.clauses[index], stratum)
        for stratum in program.recursive_strata
        if any(predicate in rewritten for predicate in stratum) and program.negative_calls(stratum)
        for predicate in stratum
        for index in program.clauses_of[predicate]
    )


def _calls_too_early(program: Program, clause: Clause, stratum: list[Predicate]) -> bool:
    bound = variables_in(argument for head in clause.heads for argument in head.arguments)
    is_guarded = bool(clause.body) and clause.body[0].predicate.name == "=="

    def is_condition(literal: Literal) -> bool:
        is_inequality = literal.negated and (
            literal.predicate == UNIFY or is_auxiliary(literal.predicate)
        )
        return not program.can_vary(literal.predicate) and not (is_guarded and is_inequality)

    for position, literal in enumerate(clause.body):
        own = variables_in(literal.arguments)
        is_open = not own.keys() <= bound.keys()
        if literal.predicate in stratum and (
            is_open or any(map(is_condition, clause.body[position:]))
        ):
            return True
        bound |= own
    return False
