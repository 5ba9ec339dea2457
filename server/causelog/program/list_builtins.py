"""The predicates of `library(lists)` and `library(pairs)` that Causelog evaluates."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, permutations
from typing import Any

from causelog.program.arithmetic import EvaluationError, evaluate
from causelog.program.modes import Builtins, as_integer, check_term_size, items_of, once
from causelog.prose import code
from causelog.values import LIST, Row, Value, cons, is_list, show, standard_order, without

LIST_BUILTINS = Builtins()
_STRUCTURAL = [
    "member",
    "nextto",
    "length",
    "proper_length",
    "same_length",
    "append",
    "prefix",
    "select",
    "permutation",
    "reverse",
    "last",
    "nth0",
    "nth1",
    "pairs_keys",
    "pairs_values",
    "pairs_keys_values",
]


def _define(name: str, modes: dict[str, Callable[..., Any]], reads_names: bool = False) -> None:
    traits = {"builds_terms": name != "numlist", "is_structural": name in _STRUCTURAL}
    LIST_BUILTINS.define(name, modes, reads_names=reads_names, **traits)


def _on_items(function: Callable[..., Iterable[Value]]) -> Callable[..., Iterable[Row]]:
    """Lift a function from sequences to a sequence onto Prolog lists."""
    return once(lambda *lists: (LIST, *function(*map(items_of, lists))))


def _numlist(low: Value, high: Value) -> list[Row]:
    check_term_size(as_integer(high) - as_integer(low))
    return [((LIST, *range(low, high + 1)),)] if low <= high else []


def _splits(whole: Value) -> Iterator[Row]:
    items = items_of(whole)
    return (((LIST, *items[:i]), (LIST, *items[i:])) for i in range(len(items) + 1))


def _selections(whole: Value) -> Iterator[Row]:
    items = items_of(whole)
    return ((item, (LIST, *without(items, i))) for i, item in enumerate(items))


def _without_first(item: Value, whole: Value) -> list[Row]:
    items = items_of(whole)
    return [((LIST, *without(items, items.index(item))),)] if item in items else []


def _insertions(item: Value, rest: Value) -> Iterator[Row]:
    return ((cons(before[1:], cons((item,), after)),) for before, after in _splits(rest))


def _permutations(whole: Value) -> Iterator[Row]:
    return (((LIST, *order),) for order in permutations(items_of(whole)))


def _flattened(items: Row) -> Iterator[Value]:
    for item in items:
        yield from _flattened(item[1:]) if is_list(item) else (item,)


def _extreme(choose: Callable[..., Value], key: Callable[[Value], Any]) -> Callable[..., list[Row]]:
    return lambda whole: [(choose(items, key=key),)] if (items := items_of(whole)) else []


def _pair(value: Value) -> Row:
    if type(value) is not tuple or len(value) != 3 or value[0] != "-":
        raise EvaluationError(f"{code(show(value))} is not a pair")
    return value[1:]


def _unpaired(pairs: Value) -> list[Row]:
    sides = list(map(_pair, items_of(pairs)))
    return [((LIST, *(key for key, _ in sides)), (LIST, *(value for _, value in sides)))]


def _paired(keys: Value, values: Value) -> list[Row]:
    pairs = zip(items_of(keys), items_of(values), strict=False)
    return [((LIST, *(("-", *pair) for pair in pairs)),)] if len(keys) == len(values) else []


def _define_nth(name: str, first: int) -> None:
    def at(index: Value, whole: Value) -> Row:
        offset = as_integer(index) - first
        return items_of(whole)[offset : offset + 1] if offset >= 0 else ()

    def taken_at(index: Value, whole: Value) -> Iterator[Row]:
        return ((item, without(whole, index - first + 1)) for item in at(index, whole))

    def taken(whole: Value) -> Iterator[Row]:
        return ((index, *selection) for index, selection in enumerate(_selections(whole), first))

    def each(whole: Value) -> Iterator[Row]:
        return enumerate(items_of(whole), first)

    _define(name, {"++-": lambda index, whole: zip(at(index, whole)), "-+-": each})
    _define(name, {"++--": taken_at, "-+--": taken})


_define("member", {"-+": lambda whole: zip(whole[1:] if is_list(whole) else ())})
_define("memberchk", {"++": lambda item, whole: item in items_of(whole)})
_define("nextto", {"--+": lambda whole: pairwise(items_of(whole))})
_define("length", {"+-": once(lambda whole: len(items_of(whole)))})
_define("proper_length", {"+-": lambda whole: [(len(whole) - 1,)] if is_list(whole) else []})
_define("same_length", {"++": lambda left, right: len(items_of(left)) == len(items_of(right))})
_define("append", {"++-": once(lambda front, back: cons(items_of(front), back)), "--+": _splits})
_define("append", {"+-": _on_items(lambda lists: (x for part in lists for x in items_of(part)))})
_define("prefix", {"-+": lambda whole: ((front,) for front, _ in _splits(whole))})
_define("select", {"-+-": _selections, "+-+": _insertions})
_define("selectchk", {"++-": _without_first})
_define("permutation", {"+-": _permutations, "-+": _permutations})
_define("reverse", {"+-": _on_items(reversed), "-+": _on_items(reversed)})
_define("last", {"+-": lambda whole: zip(items_of(whole)[-1:])})
_define("flatten", {"+-": _on_items(_flattened)})
_define("is_set", {"+": lambda whole: is_list(whole) and len(set(whole)) == len(whole)})
_define("list_to_set", {"+-": _on_items(dict.fromkeys)})
_define("numlist", {"++-": _numlist})
_define("delete", {"++-": once(lambda old, x: (LIST, *(y for y in items_of(old) if y != x)))})
_define("subtract", {"++-": _on_items(lambda left, right: (x for x in left if x not in right))})
_define("intersection", {"++-": _on_items(lambda left, right: (x for x in left if x in right))})
_define("union", {"++-": _on_items(lambda a, b: (*(x for x in a if x not in b), *b))})
_define("subset", {"++": lambda left, right: set(items_of(left)) <= set(items_of(right))})
_define_nth("nth0", 0)
_define_nth("nth1", 1)
_define("max_list", {"+-": _extreme(max, evaluate)})
_define("min_list", {"+-": _extreme(min, evaluate)})
_define("pairs_keys_values", {"+--": _unpaired, "-++": _paired})
_define("pairs_keys", {"+-": _on_items(lambda pairs: (_pair(pair)[0] for pair in pairs))})
_define("pairs_values", {"+-": _on_items(lambda pairs: (_pair(pair)[1] for pair in pairs))})

_ORDERING: dict[str, dict[str, Callable[..., Any]]] = {
    # ProbLog has the list first, and SWI-Prolog last.
    "max_member": {"-+": _extreme(max, standard_order), "+-": _extreme(max, standard_order)},
    "min_member": {"-+": _extreme(min, standard_order), "+-": _extreme(min, standard_order)},
    "sort": {"+-": _on_items(lambda items: sorted(set(items), key=standard_order))},
    "msort": {"+-": _on_items(lambda items: sorted(items, key=standard_order))},
    "keysort": {"+-": _on_items(lambda ps: sorted(ps, key=lambda p: standard_order(_pair(p)[0])))},
}
for _name, _modes in _ORDERING.items():
    _define(_name, _modes, reads_names=True)
