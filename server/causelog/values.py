"""Ground terms as native Python values, so that joins hash and compare them at C speed.

An atom is a `str`, an integer an `int`, and `f(a,1)` the tuple `("f", "a", 1)`. A proper list is
flat, `(LIST, "a", "b")`, so a long list is not a deep one.
"""

import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

type Value = Any
"""`str | int | Real | tuple`. Joins are untyped, so a union would only add casts."""
type Row = tuple[Value, ...]


class Functor(Enum):
    """Heads of tuples that no user's name can equal."""

    LIST = "list"
    STRING = "string"

    __hash__ = object.__hash__  # Enum's own hash is written in Python.


LIST = Functor.LIST
STRING = Functor.STRING
EMPTY_LIST = (LIST,)
CONS = "[|]"


class Real(float):
    """A float that differs from the integer of the same size, as `1.0` does from `1` in Prolog."""

    __slots__ = ()
    __hash__ = float.__hash__

    def __eq__(self, other: object) -> bool:
        return type(other) is Real and float.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other


class Predicate(NamedTuple):
    """A name with an arity."""

    name: str
    arity: int

    def __str__(self) -> str:
        return f"{show(self.name)}/{self.arity}"


_predicate = lru_cache(maxsize=256, typed=True)(Predicate)  # A million atoms then share one.

type GroundAtom = tuple[Predicate, Row]


def atom_named_by(term: Value) -> GroundAtom:
    """The atom that stands as an argument, as in `neg(ill(ann))`."""
    parts = term if type(term) is tuple else (term,)
    return _predicate(parts[0], len(parts) - 1), parts[1:]


def without(row: Row, position: int) -> Row:
    return row[:position] + row[position + 1 :]


def is_number(value: Value) -> bool:
    return type(value) in (int, Real)


def is_list(value: Value) -> bool:
    return type(value) is tuple and value[0] is LIST


def cons(items: Row, tail: Value) -> Value:
    """The list `[Items|Tail]`."""
    if is_list(tail):
        return (LIST, *items, *tail[1:])
    for item in reversed(items):
        tail = (CONS, item, tail)
    return tail


def uncons(value: Value, count: int) -> Row | None:
    """The first so many items and then the tail, if the value has that many."""
    if is_list(value):
        return (*value[1 : count + 1], (LIST, *value[count + 1 :])) if len(value) > count else None
    items: list[Value] = []
    while len(items) < count and type(value) is tuple and value[0] == CONS and len(value) == 3:
        _, item, value = value
        items.append(item)
    return (*items, value) if len(items) == count else None


def constants_in(value: Value) -> Iterator[str]:
    """The atoms and strings inside a value, functors aside."""
    if type(value) is str:
        yield value
    elif type(value) is tuple:
        for argument in value[1:]:
            yield from constants_in(argument)


def standard_order(value: Value) -> tuple[Any, ...]:
    """A sort key for Prolog's standard order of terms."""
    if type(value) is str:
        return (1, value)
    if type(value) is not tuple:
        return (0, value + 0, type(value) is int)
    if value == EMPTY_LIST:
        return (1, "[]")
    if value[0] is STRING:
        return (2, value[1])
    if value[0] is LIST:
        return (3, 2, CONS, [standard_order(item) for item in value[1:]])
    return (3, len(value) - 1, value[0], [standard_order(item) for item in value[1:]])


_BARE_NAME = re.compile(r"[^\W\d_]\w*")
_NEEDS_ESCAPE = re.compile(r"[\\'\"\x00-\x1f\x7f-\x9f\u2028\u2029]")
_OPERATORS = {CONS, ",", "-", "+", "*", "/"}
_NAMED_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t"}


def show(value: Value) -> str:
    """Prolog text without spaces, which reads back as the same value."""
    if type(value) is str:
        return _shown_name(value)
    if type(value) is not tuple:
        return repr(value)
    if value[0] is STRING:
        return _quoted(value[1], '"')
    if _operator_of(value):
        return _infix(*value)
    arguments = ",".join(map(show, value[1:]))
    return f"[{arguments}]" if value[0] is LIST else f"{show(value[0])}({arguments})"


@lru_cache(maxsize=1 << 14)
def _shown_name(name: str) -> str:
    return name if _BARE_NAME.fullmatch(name) and not name[0].isupper() else _quoted(name, "'")


def _operator_of(value: Value) -> str | None:
    is_binary = type(value) is tuple and len(value) == 3
    return value[0] if is_binary and value[0] in _OPERATORS else None


def _infix(operator: str, left: Value, right: Value) -> str:
    first, second = show(left), show(right)
    if operator == CONS:
        return f"[{first}|{second}]"
    if operator == ",":
        return f"({first},{second[1:-1] if _operator_of(right) == ',' else second})"
    if _operator_of(left) not in (None, CONS, ",", operator) or first[0] == "-":
        first = f"({first})"
    if _operator_of(right) not in (None, CONS, ",") or second[0] == "-":
        second = f"({second})"
    return first + operator + second


def show_atom(name: str, arguments: Row) -> str:
    return show((name, *arguments) if arguments else name)


def _quoted(text: str, quote: str) -> str:
    def escape(match: re.Match[str]) -> str:
        character = match[0]
        if character in "'\"":
            return "\\" + character if character == quote else character
        return _NAMED_ESCAPES.get(character) or f"\\x{ord(character):x}\\"

    return quote + _NEEDS_ESCAPE.sub(escape, text) + quote
