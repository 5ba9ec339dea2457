"""Two-way matching of patterns, for reasoning about instances without making any."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import count

from causelog.program.patterns import (
    ListPattern,
    Pattern,
    Structure,
    Var,
    is_ground,
    list_pattern,
    substitute,
    variables_in,
)
from causelog.values import CONS, LIST, is_list

type Arguments = tuple[Pattern, ...]
type Substitution = dict[Var, Pattern]
"""No value holds a variable that is a key, so one pass of `substitute` applies it."""

_serials = count()


def unify(
    lefts: Sequence[Pattern], rights: Sequence[Pattern], rigid: Container[Var] = ()
) -> Substitution | None:
    """The most general unifier that leaves the rigid variables as they are."""
    found: Substitution = {}
    pending = list(zip(lefts, rights, strict=True))
    while pending:
        left, right = applied(pending.pop(), found)
        if left == right:
            continue
        if type(right) is Var and right not in rigid:
            left, right = right, left
        if type(left) is Var and left not in rigid:
            if left in variables_in([right]):
                return None
            found = composed(found, {left: right})
            continue
        if is_ground(left) and is_ground(right):
            return None
        (name, inner), (other_name, other_inner) = _taken_apart(left), _taken_apart(right)
        if not inner or name != other_name or len(inner) != len(other_inner):
            return None
        pending += zip(inner, other_inner, strict=True)
    return found


def applied(patterns: Iterable[Pattern], substitution: Substitution) -> Arguments:
    return tuple([substitute(pattern, substitution) for pattern in patterns])


def composed(first: Substitution, then: Substitution) -> Substitution:
    return {variable: substitute(value, then) for variable, value in first.items()} | then


def fresh_variable() -> Var:
    return Var(f"_#fresh{next(_serials)}")


def renaming(patterns: Iterable[Pattern]) -> Substitution:
    """Gives each variable a name that nothing else has."""
    return {variable: fresh_variable() for variable in variables_in(patterns)}


def numbering(patterns: Iterable[Pattern]) -> Substitution:
    """Names the variables in order, so that patterns of one shape become equal."""
    return {variable: Var(f"_#nth{n}") for n, variable in enumerate(variables_in(patterns))}


def proper_parts(pattern: Pattern) -> Iterator[Pattern]:
    """Every term inside a pattern that holds a variable, the tails of lists included."""
    pending = [pattern]
    while pending:
        if not is_ground(outer := pending.pop()):
            inner = _taken_apart(outer)[1]
            yield from inner
            pending += inner


def _taken_apart(pattern: Pattern) -> tuple[object, Arguments]:
    if type(pattern) is Structure:
        return pattern.functor, pattern.arguments
    if type(pattern) is ListPattern:
        first, *rest = pattern.items
        return CONS, (first, list_pattern(tuple(rest), pattern.tail) if rest else pattern.tail)
    if is_list(pattern):
        return CONS, (pattern[1], (LIST, *pattern[2:])) if pattern[1:] else ()
    return (pattern[0], pattern[1:]) if type(pattern) is tuple else (pattern, ())
