"""What Causelog reads without complaint, and ProbLog may refuse to run."""

from collections.abc import Collection

from causelog.program.builtins import UNIFY
from causelog.program.clauses import Clause, Literal, is_auxiliary
from causelog.program.list_builtins import LIST_BUILTINS
from causelog.program.patterns import variables_in
from causelog.program.program import Program
from causelog.syntax.terms import Compound, Constant
from causelog.values import Predicate

_ONLY_IN_PROLOG = {
    *("pairs_keys_values", "pairs_keys", "pairs_values", "msort", "keysort", "sumlist"),
    *("atom_length", "atom_chars", "atom_concat", "atomic_list_concat"),
}


def is_unknown_to_problog(program: Program) -> bool:
    """Whether it has a directive or calls a built-in predicate that ProbLog lacks."""
    constraints, has_lists = {constraint.span for constraint in program.constraints}, False
    for written in program.written:
        match written.term:
            case Compound(
                ":-", (Compound("use_module", (Compound("library", (Constant("lists"),)),)),)
            ):
                has_lists = True
            case Compound(":-" | "?-", (_,)) if written.span not in constraints:
                return True
    return any(
        predicate.name in _ONLY_IN_PROLOG
        or (
            predicate in LIST_BUILTINS
            and not has_lists
            and predicate.name not in ("length", "sort")
        )
        for predicate in filter(program.is_builtin, program.roles)
    )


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
