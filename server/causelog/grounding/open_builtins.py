"""Built-in predicates on terms that may hold unbound variables."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any, Protocol

from causelog.diagnostics import UNSUPPORTED
from causelog.grounding.failures import OpenTerm
from causelog.limits import Budget
from causelog.program.builtins import COPY, IDENTICAL, SUBQUERY, UNIFY
from causelog.program.clauses import Literal
from causelog.program.databases import Database
from causelog.program.modes import Mode, check_term_size
from causelog.program.patterns import (
    ListPattern,
    Pattern,
    Structure,
    Var,
    are_ground,
    is_ground,
    list_pattern,
    structure,
)
from causelog.program.program import Program
from causelog.program.questions import Question
from causelog.program.unification import Arguments, applied, fresh_variable, renaming
from causelog.prose import code
from causelog.values import EMPTY_LIST, LIST, Predicate, Real, Row, Value, cons, is_list

_TYPE_TESTS = {"atom", "number", "integer", "float", "atomic", "compound", "callable"}


class Evaluator(Protocol):
    """The built-ins that resolution can call."""

    program: Program
    database: Database
    budget: Budget

    def function_of(self, literal: Literal, inputs: tuple[int, ...]) -> Callable[..., Any]: ...


def solve_builtin(
    evaluator: Evaluator, goal: Literal, arguments: Arguments, in_random_clause: bool
) -> Iterable[Arguments]:
    """Rows that the arguments are then unified with."""
    predicate = goal.predicate
    if predicate == UNIFY:
        return [(arguments[0],) * 2]
    if predicate == COPY:
        return [(arguments[0], *applied(arguments[:1], renaming(arguments[:1])))]
    if predicate == SUBQUERY:
        return _subquery(evaluator, goal, *arguments[:2])
    builtin = evaluator.program.builtins[predicate]
    may_inspect = builtin.is_procedural or not (are_ground(arguments) or in_random_clause)
    if may_inspect and (holds := _inspected(predicate, arguments)) is not None:
        return [arguments] * holds
    for mode in builtin.modes:
        inputs = [arguments[position] for position in mode.inputs]
        if are_ground(inputs) or (builtin.is_structural and all(map(_has_known_shape, inputs))):
            if predicate.name == "append" and not are_ground(inputs) and not arguments[2:]:
                break  # It looks into its items, which are lists.
            return _rows(evaluator.function_of(goal, mode.inputs), mode, arguments)
    if (rows := _generated(predicate, arguments)) is not None:
        return rows
    message = f"{code(predicate)} is reached with an unbound variable, which could be any term"
    raise OpenTerm(UNSUPPORTED.at(goal.span, message))


def _subquery(
    evaluator: Evaluator, call: Literal, goal: Pattern, evidence: Pattern
) -> Iterator[Arguments]:
    answer, asked = evaluator.program.answer_subquery, _literal_of(goal, call)
    if answer is None or not is_list(evidence):
        message = "the evidence of a subquery must be a list without variables"
        raise OpenTerm(UNSUPPORTED.at(call.span, message))
    given = tuple(_literal_of(item, call) for item in evidence[1:])
    question = Question((asked,), given, (), call.span)
    for row, probability in answer(
        evaluator.program, evaluator.database, question, evaluator.budget
    ):
        atom = structure(asked.predicate.name, row) if row else asked.predicate.name
        yield structure(goal[0], (atom,)) if asked.negated else atom, evidence, Real(probability)


def _literal_of(goal: Pattern, call: Literal) -> Literal:
    match _as_value(goal):
        case Var():
            pass
        case str(name):
            return Literal(Predicate(name, 0), (), call.span)
        case ("\\+" | "not", inner):
            if not (atom := _literal_of(_as_pattern(inner), call)).negated:
                return atom._replace(negated=True)
        case (str(name), *values) if name not in (",", ";"):
            return Literal(Predicate(name, len(values)), tuple(map(_as_pattern, values)), call.span)
    raise OpenTerm(UNSUPPORTED.at(call.span, "a subquery needs an atom or a negated one"))


def _inspected(predicate: Predicate, arguments: Arguments) -> bool | None:
    """The tests whose outcome depends on what is bound."""
    first = arguments[0]
    match predicate.name:
        case "var" | "nonvar" as name:
            return (type(first) is Var) == (name == "var")
        case "ground":
            return is_ground(first)
        case IDENTICAL.name:
            return bool(first == arguments[1])
        case "is_list":  # To ProbLog, a list with an open end is one.
            return type(first) is ListPattern
        case name if name in _TYPE_TESTS:
            return type(first) is not Var and name in ("compound", "callable")
    return None


def _has_known_shape(pattern: Pattern) -> bool:
    return is_list(pattern.tail) if type(pattern) is ListPattern else type(pattern) is not Var


def _rows(solve: Callable[..., Any], mode: Mode, arguments: Arguments) -> Iterator[Arguments]:
    result = solve(*(_as_value(arguments[position]) for position in mode.inputs))
    is_plain = are_ground(arguments[position] for position in mode.inputs)
    for outputs in [()] * bool(result) if len(mode.inputs) == len(arguments) else result:
        values = iter(outputs if is_plain else map(_as_pattern, outputs))
        yield tuple(a if i in mode.inputs else next(values) for i, a in enumerate(arguments))


def _as_value(pattern: Pattern) -> Value:
    """With each variable left in place, where a structural built-in takes it for a constant."""
    if type(pattern) is Structure:
        return pattern.functor, *map(_as_value, pattern.arguments)
    if type(pattern) is ListPattern:
        return cons(tuple(map(_as_value, pattern.items)), _as_value(pattern.tail))
    return pattern


def _as_pattern(value: Value) -> Pattern:
    if type(value) is not tuple:
        return value
    inner = tuple(map(_as_pattern, value[1:]))
    return list_pattern(inner, EMPTY_LIST) if value[0] is LIST else structure(value[0], inner)


def _generated(predicate: Predicate, arguments: Arguments) -> Iterable[Arguments] | None:
    """The calls that make a term of new variables."""
    match predicate.name.removeprefix("lists:"), arguments:
        case "first", _:
            item, rest = fresh_variable(), fresh_variable()
            return [(ListPattern((item,), rest), item, rest)]
        case "length", (_, int(size)):
            return [(_blank_list(size), size)] if size >= 0 else []
        case "length", (whole, Var()) if type(whole) in (Var, ListPattern):
            return ((_blank_list(size), size) for size in count())
        case "functor", (Var(), name, int(size)) if is_ground(name):
            return [(structure(name, _blanks(size)) if size > 0 else name, name, size)]
        case "append", (front, back, _) if _has_known_shape(front) and type(front) is not Structure:
            items = front.items + front.tail[1:] if type(front) is ListPattern else front[1:]
            return [(front, back, list_pattern(items, back) if items else back)]
        case "append", (ListPattern(pieces, tail), whole) if is_list(tail) and is_list(whole):
            return (((LIST, *cut), whole) for cut in _cuts(whole[1:], len(pieces) + len(tail) - 1))
    return None


def _blanks(size: int) -> Arguments:
    check_term_size(size)
    return tuple(fresh_variable() for _ in range(size))


def _blank_list(size: int) -> Pattern:
    return list_pattern(_blanks(size), EMPTY_LIST)


def _cuts(items: Row, pieces: int) -> Iterator[Row]:
    """Each way to cut a list into so many."""
    if pieces == 1:
        yield ((LIST, *items),)
    for end in range(len(items) + 1) if pieces > 1 else ():
        yield from (((LIST, *items[:end]), *rest) for rest in _cuts(items[end:], pieces - 1))
