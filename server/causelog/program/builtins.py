"""The built-in predicates that Causelog evaluates, as pure functions on ground values."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import count, permutations
from typing import Any, NamedTuple

from causelog.limits import MAX_TERM_SIZE, OverBudget
from causelog.program.arithmetic import (
    ARITHMETIC_COMPARISONS,
    NAMES_OF_INFINITY,
    EvaluationError,
    as_problog_value,
    as_value,
    evaluate,
)
from causelog.program.clauses import AUXILIARY
from causelog.program.continuous.formulas import formula_of, is_symbolic, law_of, test_of, tokens_in
from causelog.prose import code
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
)


class NotEvaluated(EvaluationError):
    """The program is not at fault: Causelog cannot tell what an engine would give."""


class Mode(NamedTuple):
    inputs: tuple[int, ...]
    solve: Callable[..., Any]
    """From the inputs to rows of the other arguments, or to a truth value if there are none."""


class Builtin(NamedTuple):
    modes: tuple[Mode, ...]
    reads_names: bool = False
    """Its result depends on how constants are spelt, so no symmetry may move them."""
    can_fail_loudly: bool = True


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
BUILTINS: dict[Predicate, Builtin] = {}


def _define(name: str, modes: dict[str, Callable[..., Any]], **traits: bool) -> None:
    """A mode such as "+-" marks the inputs with `+`. The first mode that fits is used."""
    BUILTINS[Predicate(name, len(next(iter(modes))))] = Builtin(
        tuple(
            Mode(tuple(i for i, sign in enumerate(signs) if sign == "+"), solve)
            for signs, solve in modes.items()
        ),
        **traits,
    )


def _once(function: Callable[..., Value]) -> Callable[..., Iterable[Row]]:
    return lambda *inputs: ((function(*inputs),),)


def _on_items(function: Callable[..., Iterable[Value]]) -> Callable[..., Iterable[Row]]:
    """Lift a function from sequences to a sequence onto Prolog lists."""
    return _once(lambda *lists: (LIST, *function(*map(_items, lists))))


def _items(value: Value) -> Row:
    if not is_list(value):
        raise EvaluationError(f"{code(show(value))} is not a list")
    items: Row = value[1:]
    return items


def _integer(value: Value) -> int:
    if type(value) is not int:
        raise EvaluationError(f"{code(show(value))} is not an integer")
    return value


def _text(value: Value) -> str:
    if type(value) is tuple and value[0] is not STRING:
        raise EvaluationError(f"{code(show(value))} is not atomic")
    return str(value[1] if type(value) is tuple else value)


def _bounded(size: int) -> None:
    if size > MAX_TERM_SIZE:
        raise OverBudget(f"it builds a term of more than {MAX_TERM_SIZE:,} parts")


def _upper_end(high: Value) -> float:
    return math.inf if high in NAMES_OF_INFINITY else _integer(high)


def _between(low: Value, high: Value) -> Iterator[Row]:
    endless = _upper_end(high) == math.inf
    return zip(count(_integer(low)) if endless else range(_integer(low), high + 1))


def _numlist(low: Value, high: Value) -> list[Row]:
    _bounded(_integer(high) - _integer(low))
    return [((LIST, *range(low, high + 1)),)] if low <= high else []


def _joined(*values: Value) -> str:
    text = "".join(map(_text, values))
    _bounded(len(text))
    return text


def _splits(whole: Value) -> Iterator[Row]:
    items = _items(whole)
    return (((LIST, *items[:i]), (LIST, *items[i:])) for i in range(len(items) + 1))


def _selections(whole: Value) -> Iterator[Row]:
    items = _items(whole)
    return ((item, (LIST, *items[:i], *items[i + 1 :])) for i, item in enumerate(items))


def _insertions(item: Value, rest: Value) -> Iterator[Row]:
    return ((cons(before[1:], cons((item,), after)),) for before, after in _splits(rest))


def _permutations(whole: Value) -> Iterator[Row]:
    return (((LIST, *order),) for order in permutations(_items(whole)))


def _flattened(items: Row) -> Iterator[Value]:
    for item in items:
        yield from _flattened(item[1:]) if is_list(item) else (item,)


def _extreme(choose: Callable[..., Value], key: Callable[[Value], Any]) -> Callable[..., list[Row]]:
    return lambda whole: [(choose(items, key=key),)] if (items := _items(whole)) else []


def _pair_key(pair: Value) -> Any:
    if type(pair) is not tuple or len(pair) != 3 or pair[0] != "-":
        raise EvaluationError(f"{code(show(pair))} is not a pair")
    return standard_order(pair[1])


def _is_compound(value: Value) -> bool:
    return type(value) is tuple and value[0] is not STRING and len(value) > 1


def _parts(term: Value) -> Row:
    """The functor and the arguments."""
    if not _is_compound(term):
        return (term,)
    return ("[|]", term[1], (LIST, *term[2:])) if is_list(term) else tuple(term)


def _assemble(parts: Value) -> Value:
    match _items(parts):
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
    total = Builtin((Mode((0,), _once(lambda whole: stored(sum(map(value_of, _items(whole)))))),))
    return {
        Predicate("sum_list", 2): total,
        Predicate("sumlist", 2): total,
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


def _holds(test: Value) -> bool:
    """False for a test that only a run can decide."""
    compare = None if is_symbolic(test) else ARITHMETIC_COMPARISONS.get(test[0])
    return bool(compare and compare(evaluate(test[1]), evaluate(test[2])))


def _define_nth(name: str, first: int) -> None:
    def at(index: Value, whole: Value) -> Iterator[Row]:
        offset = _integer(index) - first
        return zip(_items(whole)[offset : offset + 1] if offset >= 0 else ())

    _define(name, {"++-": at, "-+-": lambda whole: enumerate(_items(whole), first)})


_same = _once(lambda value: value)
_define("fail", {"": lambda: False}, can_fail_loudly=False)
_define("=", {"++": operator.eq, "+-": _same, "-+": _same}, can_fail_loudly=False)
_define("==", {"++": operator.eq}, can_fail_loudly=False)
BUILTINS |= _arithmetic(evaluate, as_value)
for _name, _test in ARITHMETIC_COMPARISONS.items():
    if _test not in (operator.eq, operator.ne):
        _define("@" + _name, {"++": _comparison(_test, standard_order)}, reads_names=True)
_define("compare", {"-++": _once(_compare)}, reads_names=True)
_define(
    "between",
    {
        "+++": lambda low, high, n: type(n) is int and _integer(low) <= n <= _upper_end(high),
        "++-": _between,
    },
)
_define(
    "succ",
    {
        "+-": _once(lambda n: _integer(n) + 1),
        "-+": lambda n: [(n - 1,)] if _integer(n) > 0 else [],
    },
)
_difference = _once(lambda part, total: as_value(evaluate(("-", total, part))))
_define(
    "plus",
    {
        "++-": _once(lambda left, right: as_value(evaluate(("+", left, right)))),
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
}
for _name, _has_type in _TYPE_TESTS.items():
    _define(_name, {"+": _has_type}, can_fail_loudly=False)

_define(HAS_NO_REPEATS.name, {"+": _has_no_repeats})
_define(MAKE_TOKEN.name, {"+-": _same})
_define(MAKE_FORMULA.name, {"+-": _once(formula_of)})
_define(MAKE_LAW.name, {"+-": _once(law_of)})
_define(MAKE_TEST.name, {"+-": _once(test_of)})
_define(MENTIONS.name, {"+-": lambda term: zip(tokens_in(term))})
_define(IS_SYMBOLIC.name, {"+": is_symbolic})
_define(HOLDS.name, {"+": _holds})
_define("member", {"-+": lambda whole: zip(whole[1:] if is_list(whole) else ())})
_define("memberchk", {"++": lambda item, whole: item in _items(whole)})
_define("length", {"+-": _once(lambda whole: len(_items(whole)))})
_define("append", {"++-": _once(lambda front, back: cons(_items(front), back)), "--+": _splits})
_define("append", {"+-": _on_items(lambda lists: (x for part in lists for x in _items(part)))})
_define("select", {"-+-": _selections, "+-+": _insertions})
_define("permutation", {"+-": _permutations, "-+": _permutations})
_define("reverse", {"+-": _on_items(reversed), "-+": _on_items(reversed)})
_define("last", {"+-": lambda whole: zip(_items(whole)[-1:])})
_define("flatten", {"+-": _on_items(_flattened)})
_define("list_to_set", {"+-": _on_items(dict.fromkeys)})
_define("numlist", {"++-": _numlist})
_define("delete", {"++-": _once(lambda old, x: (LIST, *(y for y in _items(old) if y != x)))})
_define("subtract", {"++-": _on_items(lambda left, right: (x for x in left if x not in right))})
_define("intersection", {"++-": _on_items(lambda left, right: (x for x in left if x in right))})
_define("union", {"++-": _on_items(lambda a, b: (*(x for x in a if x not in b), *b))})
_define("subset", {"++": lambda left, right: set(_items(left)) <= set(_items(right))})
_define_nth("nth0", 0)
_define_nth("nth1", 1)
_define("max_list", {"+-": _extreme(max, evaluate)})
_define("min_list", {"+-": _extreme(min, evaluate)})

_NAME_READERS: list[tuple[str, dict[str, Callable[..., Any]]]] = [
    ("max_member", {"-+": _extreme(max, standard_order)}),
    ("min_member", {"-+": _extreme(min, standard_order)}),
    ("sort", {"+-": _on_items(lambda items: sorted(set(items), key=standard_order))}),
    ("msort", {"+-": _on_items(lambda items: sorted(items, key=standard_order))}),
    ("keysort", {"+-": _on_items(lambda items: sorted(items, key=_pair_key))}),
    ("=..", {"+-": _once(lambda term: (LIST, *_parts(term))), "-+": _once(_assemble)}),
    ("functor", {"+--": lambda term: [(_parts(term)[0], len(_parts(term)) - 1)]}),
    ("arg", {"-+-": lambda term: enumerate(_parts(term)[1:], 1)}),
    ("atom_length", {"+-": _once(lambda atom: len(_text(atom)))}),
    ("atom_chars", {"+-": _once(lambda atom: (LIST, *_text(atom)))}),
    ("atom_concat", {"++-": _once(_joined)}),
    ("atomic_list_concat", {"+-": _once(lambda whole: _joined(*_items(whole)))}),
]
for _name, _modes in _NAME_READERS:
    _define(_name, _modes, reads_names=True)

PROBLOG_BUILTINS = BUILTINS | _arithmetic(
    lambda value: evaluate(value, as_problog=True), as_problog_value
)
"""ProbLog divides and rounds as Python does."""
