"""Terms as they were written.

Offsets count from the start of the term's statement, so a tree can be cached by its text. A term's
span leaves out the parentheses around it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from causelog.values import Value


class Variable(NamedTuple):
    """A logical variable, as it was written."""

    name: str
    start: int
    end: int


class Constant(NamedTuple):
    """An atom, a number or a string."""

    value: Value
    start: int
    end: int


class Compound(NamedTuple):
    """A name with arguments, or an operator with its operands."""

    name: str
    arguments: tuple[Term, ...]
    start: int
    end: int


class ListTerm(NamedTuple):
    """A list in square brackets."""

    items: tuple[Term, ...]
    tail: Term | None
    start: int
    end: int


type Term = Variable | Constant | Compound | ListTerm


def operands(term: Term, operator: str) -> list[Term]:
    """The parts of a chain such as `a, b, c`, however it is bracketed."""
    found, pending = [], [term]
    while pending:
        match pending.pop():
            case Compound(name, (left, right)) if name == operator:
                pending += right, left
            case part:
                found.append(part)
    return found


def subterms(term: Term) -> Iterator[Term]:
    """The term and everything in it, from left to right."""
    pending = [term]
    while pending:
        yield (part := pending.pop())
        if isinstance(part, Compound):
            pending += reversed(part.arguments)
        elif isinstance(part, ListTerm):
            pending += reversed(part.items if part.tail is None else (*part.items, part.tail))
