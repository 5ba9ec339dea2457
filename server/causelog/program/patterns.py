"""Arguments of literals: ground values, variables, and terms that hold variables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from causelog.limits import MAX_NESTING, OverBudget
from causelog.syntax.terms import Compound, Constant, Term, Variable
from causelog.values import (
    CONS,
    EMPTY_LIST,
    Row,
    Value,
    cons,
    constants_in,
    is_list,
    show,
    uncons,
)


class Var(NamedTuple):
    """A logical variable of a clause."""

    name: str

    def __str__(self) -> str:
        return self.name.partition("#")[0]


class Structure(NamedTuple):
    """A compound term that holds a variable."""

    functor: str
    arguments: tuple[Pattern, ...]


class ListPattern(NamedTuple):
    """A list that holds a variable."""

    items: tuple[Pattern, ...]
    tail: Pattern


type Pattern = Any
"""A `Value`, `Var`, `Structure` or `ListPattern`. The last two always hold a variable."""

_OPEN_KINDS = frozenset([Var, Structure, ListPattern])


def pattern_of(term: Term, depth: int = 0) -> Pattern:
    if isinstance(term, Constant):
        return term.value
    if isinstance(term, Variable):
        return Var(f"_#{term.start}" if term.name == "_" else term.name)
    if depth > MAX_NESTING:  # The parser lets a chain of commas pass, since most are bodies.
        raise OverBudget(f"it has a term nested more than {MAX_NESTING} deep")
    if isinstance(term, Compound):
        return structure(term.name, tuple([pattern_of(a, depth + 1) for a in term.arguments]))
    tail = EMPTY_LIST if term.tail is None else pattern_of(term.tail, depth + 1)
    return list_pattern(tuple([pattern_of(item, depth + 1) for item in term.items]), tail)


def structure(functor: str, arguments: tuple[Pattern, ...]) -> Pattern:
    if functor == CONS and len(arguments) == 2:
        return list_pattern(arguments[:1], arguments[1])
    if are_ground(arguments):
        return (functor, *arguments)
    return Structure(functor, arguments)


def list_pattern(items: tuple[Pattern, ...], tail: Pattern) -> Pattern:
    if is_ground(tail) and are_ground(items):
        return cons(items, tail)
    if type(tail) is ListPattern:
        return ListPattern(items + tail.items, tail.tail)
    return ListPattern(items, tail)


def is_ground(pattern: Pattern) -> bool:
    return type(pattern) not in _OPEN_KINDS


def are_ground(patterns: Iterable[Pattern]) -> bool:
    return _OPEN_KINDS.isdisjoint(map(type, patterns))


def parts(pattern: Pattern) -> tuple[Pattern, ...]:
    """The patterns directly inside a structure or list pattern."""
    if type(pattern) is Structure:
        return pattern.arguments
    return (*pattern.items, pattern.tail) if type(pattern) is ListPattern else ()


def leaves(patterns: Iterable[Pattern], depth: int = 0) -> Iterator[tuple[Pattern, int]]:
    """Each variable and ground value, with the number of terms around it."""
    for pattern in patterns:
        if inner := parts(pattern):
            yield from leaves(inner, depth + 1)
        else:
            yield pattern, depth


def variables_in(patterns: Iterable[Pattern]) -> dict[Var, None]:
    """The variables in order of appearance."""
    found: dict[Var, None] = {}
    for pattern in patterns:
        if type(pattern) is Var:
            found[pattern] = None
        elif type(pattern) in _OPEN_KINDS:
            found |= variables_in(parts(pattern))
    return found


def named_constants(patterns: Iterable[Pattern]) -> Iterator[str]:
    for leaf, _ in leaves(patterns):
        yield from constants_in(leaf)


def substitute(pattern: Pattern, bindings: Mapping[Var, Value]) -> Pattern:
    if type(pattern) is Var:
        return bindings.get(pattern, pattern)
    if is_ground(pattern):
        return pattern
    inner = tuple(substitute(part, bindings) for part in parts(pattern))
    if type(pattern) is Structure:
        return structure(pattern.functor, inner)
    return list_pattern(inner[:-1], inner[-1])


def match(pattern: Pattern, value: Value, bindings: dict[Var, Value]) -> bool:
    """Whether a ground value fits the pattern. It adds to `bindings`, even if it fails."""
    if type(pattern) is Var:
        return bool(bindings.setdefault(pattern, value) == value)
    if is_ground(pattern):
        return bool(pattern == value)
    if type(pattern) is Structure:
        fits = type(value) is tuple and value[0] == pattern.functor
        return fits and match_all(pattern.arguments, value[1:], bindings)
    cells = uncons(value, len(pattern.items))
    return cells is not None and match_all(parts(pattern), cells, bindings)


def match_all(patterns: Sequence[Pattern], row: Row, bindings: dict[Var, Value]) -> bool:
    return len(patterns) == len(row) and all(map(match, patterns, row, repeat(bindings)))


class _Verbatim(str):
    """`show` prints this as it is."""

    __repr__ = str.__str__


def _as_value(pattern: Pattern) -> Value:
    if type(pattern) is Structure:
        return pattern.functor, *map(_as_value, pattern.arguments)
    return pattern if is_ground(pattern) else _Verbatim(show_pattern(pattern))


def show_pattern(pattern: Pattern) -> str:
    if is_ground(pattern):
        return show(pattern)
    if type(pattern) is Var:
        return str(pattern)
    if type(pattern) is Structure:
        return show(_as_value(pattern))
    items = list(map(show_pattern, pattern.items))
    if is_list(pattern.tail):
        return f"[{','.join([*items, *map(show, pattern.tail[1:])])}]"
    return f"[{','.join(items)}|{show_pattern(pattern.tail)}]"
