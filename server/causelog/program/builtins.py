"""The built-in predicates that Causelog evaluates, as pure functions on ground values."""

import math
import operator
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from causelog.program.arithmetic import (
    ARITHMETIC_COMPARISONS,
    NAMES_OF_INFINITY,
    EvaluationError,
    as_problog_value,
    as_value,
    evaluate,
)
from causelog.program.clauses import AUXILIARY, Literal
from causelog.program.continuous.formulas import formula_of, is_symbolic, law_of, test_of, tokens_in
from causelog.program.list_builtins import LIST_BUILTINS
from causelog.program.modes import (
    Builtin,
    Builtins,
    Mode,
    as_integer,
    check_term_size,
    items_of,
    once,
)
from causelog.program.patterns import Var, variables_in
from causelog.prose import code
from causelog.syntax import Constant, TermError, parse_term
from causelog.values import (
    LIST,
    STRING,
    Predicate,
    Real,
    Row,
    Value,
    cons,
    is_list,
    is_number,
    show,
    standard_order,
    uncons,
)


class NotEvaluated(EvaluationError):
    """The program is not at fault: Causelog cannot tell what an engine would give."""


UNIFY = Predicate("=", 2)
IDENTICAL = Predicate("==", 2)
IS = Predicate("is", 2)
FAIL = Predicate("fail", 0)
HAS_NO_REPEATS = Predicate(AUXILIARY + "has no repeats", 1)
MAKE_TOKEN = Predicate(AUXILIARY + "make token", 2)
MAKE_FORMULA = Predicate(AUXILIARY + "make formula", 2)
MAKE_LAW = Predicate(AUXILIARY + "make law", 2)
MAKE_TEST = Predicate(AUXILIARY + "make test", 2)
MENTIONS = Predicate(AUXILIARY + "mentions", 2)
IS_SYMBOLIC = Predicate(AUXILIARY + "is symbolic", 1)
HOLDS = Predicate(AUXILIARY + "holds", 1)
CUT = Predicate("!", 0)
COPY = Predicate("copy_term", 2)
FIRST = Predicate("lists:first", 3)
IS_DISPATCHED = Predicate(AUXILIARY + "is dispatched", 2)
IS_GIVEN = Predicate(AUXILIARY + "is given", 1)
SUBQUERY = Predicate(AUXILIARY + "subquery", 3)
REDUCERS = {
    name: f"lists:{name}"
    for name in [
        "length",
        "sum_list",
        "max_list",
        "min_list",
        "sort",
        "list_to_set",
        "member",
        "pairs_keys",
    ]
}
"""Second names, under which lowered goals reach these even if the program defines its own."""
BUILTINS = Builtins(LIST_BUILTINS)
_define = BUILTINS.define


def _text(value: Value) -> str:
    if type(value) is tuple and value[0] is not STRING:
        raise EvaluationError(f"{code(show(value))} is not atomic")
    return str(value[1] if type(value) is tuple else value)


def _upper_end(high: Value) -> float:
    return math.inf if high in NAMES_OF_INFINITY else as_integer(high)


def _between(low: Value, high: Value) -> Iterator[Row]:
    endless = _upper_end(high) == math.inf
    return zip(count(as_integer(low)) if endless else range(as_integer(low), high + 1))


def _joined(*values: Value) -> str:
    text = "".join(map(_text, values))
    check_term_size(len(text))
    return text


def _is_compound(value: Value) -> bool:
    return type(value) is tuple and value[0] is not STRING and len(value) > 1


def _parts(term: Value) -> Row:
    """The functor and the arguments."""
    if not _is_compound(term):
        return (term,)
    return ("[|]", term[1], (LIST, *term[2:])) if is_list(term) else tuple(term)


def _assemble(parts: Value) -> Value:
    match items_of(parts):
        case (atomic,):
            return atomic
        case ("[|]", head, tail):
            return cons((head,), tail)
        case (str(), *_) as term:
            return term
    raise EvaluationError(f"{code(show(parts))} does not start with a name")


def _compare(left: Value, right: Value) -> str:
    first, second = standard_order(left), standard_order(right)
    return "<" if first < second else ">" if first > second else "="


def _comparison(test: Callable[[Any, Any], Any], key: Callable[[Value], Any]) -> Callable[..., Any]:
    return lambda left, right: test(key(left), key(right))


def _arithmetic(
    value_of: Callable[[Value], Any], stored: Callable[[Any], Value]
) -> dict[Predicate, Builtin]:
    add_up = once(lambda whole: stored(sum(map(value_of, items_of(whole)))))
    total = Builtin((Mode((0,), add_up),), builds_terms=True)
    return {
        Predicate("sum_list", 2): total,
        Predicate("sumlist", 2): total,
        Predicate(REDUCERS["sum_list"], 2): total,
        IS: Builtin((Mode((1,), lambda expression: ((stored(value_of(expression)),),)),)),
        **{
            Predicate(name, 2): Builtin((Mode((0, 1), _comparison(test, value_of)),))
            for name, test in ARITHMETIC_COMPARISONS.items()
        },
    }


def _has_no_repeats(candidates: Value) -> bool:
    if len(set(candidates)) < len(candidates):
        raise NotEvaluated("this collects a random goal that can prove one solution twice")
    return True


def _only_by_resolution() -> bool:
    raise NotEvaluated("this goal depends on the order of proofs")


def _is_dispatched(goal: Value, others: Value) -> bool:
    name, *arguments = _parts(goal)
    if ("/", (STRING, name), len(arguments)) in others:
        raise NotEvaluated(f"no term in the program's text passes {code(name)} as a goal")
    return True


def _first_and_rest(whole: Value) -> list[Row]:
    return [cells] if (cells := uncons(whole, 1)) else []


def _as_number(atom: Value) -> list[Row]:
    try:
        term = parse_term(_text(atom))
    except TermError:
        return []
    return [(term.value,)] if isinstance(term, Constant) and is_number(term.value) else []


def _holds(test: Value) -> bool:
    """False for a test that only a run can decide."""
    compare = None if is_symbolic(test) else ARITHMETIC_COMPARISONS.get(test[0])
    return bool(compare and compare(evaluate(test[1]), evaluate(test[2])))


_same = once(lambda value: value)
_define("fail", {"": lambda: False}, can_fail_loudly=False)
_define("=", {"++": operator.eq, "+-": _same, "-+": _same}, can_fail_loudly=False)
_define("==", {"++": operator.eq}, can_fail_loudly=False)
BUILTINS |= _arithmetic(evaluate, as_value)
for _name, _test in ARITHMETIC_COMPARISONS.items():
    if _test not in (operator.eq, operator.ne):
        _define("@" + _name, {"++": _comparison(_test, standard_order)}, reads_names=True)
_define("compare", {"-++": once(_compare)}, reads_names=True)
_define(
    "between",
    {
        "+++": lambda low, high, n: type(n) is int and as_integer(low) <= n <= _upper_end(high),
        "++-": _between,
    },
)
_define(
    "succ",
    {
        "+-": once(lambda n: as_integer(n) + 1),
        "-+": lambda n: [(n - 1,)] if as_integer(n) > 0 else [],
    },
)
_difference = once(lambda part, total: as_value(evaluate(("-", total, part))))
_define(
    "plus",
    {
        "++-": once(lambda left, right: as_value(evaluate(("+", left, right)))),
        "+-+": _difference,
        "-++": _difference,
    },
)

_TYPE_TESTS: dict[str, Callable[[Value], bool]] = {
    "atom": lambda value: type(value) is str,
    "number": is_number,
    "integer": lambda value: type(value) is int,
    "float": lambda value: type(value) is Real,
    "atomic": lambda value: not _is_compound(value),
    "compound": _is_compound,
    "is_list": is_list,
    "callable": lambda value: type(value) is str or _is_compound(value),
}
for _name, _has_type in _TYPE_TESTS.items():
    _define(_name, {"+": _has_type}, can_fail_loudly=False)

_define(CUT.name, {"": _only_by_resolution}, is_procedural=True)
_define(COPY.name, {"--": _only_by_resolution}, is_procedural=True)
_define(SUBQUERY.name, {"---": _only_by_resolution}, is_procedural=True)
for _name in "var", "nonvar", "ground":
    _define(_name, {"-": _only_by_resolution}, is_procedural=True)
_define(IS_DISPATCHED.name, {"++": _is_dispatched}, builds_terms=True, is_structural=True)
_define(IS_GIVEN.name, {"+": lambda _: True}, builds_terms=True, can_fail_loudly=False)
_define(FIRST.name, {"+--": _first_and_rest}, builds_terms=True, is_structural=True)
_define(HAS_NO_REPEATS.name, {"+": _has_no_repeats})
_define(MAKE_TOKEN.name, {"+-": _same})
_define(MAKE_FORMULA.name, {"+-": once(formula_of)})
_define(MAKE_LAW.name, {"+-": once(law_of)})
_define(MAKE_TEST.name, {"+-": once(test_of)})
_define(MENTIONS.name, {"+-": lambda term: zip(tokens_in(term))})
_define(IS_SYMBOLIC.name, {"+": is_symbolic})
_define(HOLDS.name, {"+": _holds})

_NAME_READERS: list[tuple[str, dict[str, Callable[..., Any]]]] = [
    ("=..", {"+-": once(lambda term: (LIST, *_parts(term))), "-+": once(_assemble)}),
    ("functor", {"+--": lambda term: [(_parts(term)[0], len(_parts(term)) - 1)]}),
    ("arg", {"-+-": lambda term: enumerate(_parts(term)[1:], 1)}),
    ("atom_number", {"+-": _as_number, "-+": once(_text)}),
    ("atom_length", {"+-": once(lambda atom: len(_text(atom)))}),
    ("atom_chars", {"+-": once(lambda atom: (LIST, *_text(atom)))}),
    ("atom_concat", {"++-": once(_joined)}),
    ("atomic_list_concat", {"+-": once(lambda whole: _joined(*items_of(whole)))}),
]
for _name, _modes in _NAME_READERS:
    _of_terms = _name in ("=..", "functor", "arg")
    _define(_name, _modes, reads_names=True, builds_terms=_of_terms, is_structural=_of_terms)
for _name, _second_name in REDUCERS.items():
    BUILTINS[Predicate(_second_name, 2)] = BUILTINS[Predicate(_name, 2)]


def bound_by(builtin: Literal, bound: set[Var]) -> set[Var]:
    """All its variables if some mode has its inputs, and otherwise none."""
    modes = BUILTINS[builtin.predicate].modes
    needs = (variables_in(builtin.arguments[i] for i in mode.inputs) for mode in modes)
    return set(variables_in(builtin.arguments)) if any(map(bound.issuperset, needs)) else set()


PROBLOG_BUILTINS = BUILTINS | _arithmetic(
    lambda value: evaluate(value, as_problog=True), as_problog_value
)
"""ProbLog divides and rounds as Python does."""
