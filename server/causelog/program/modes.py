"""How a built-in predicate is written: a pure function on ground values for each way to call it."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from causelog.limits import MAX_TERM_SIZE, OverBudget
from causelog.program.arithmetic import EvaluationError
from causelog.prose import code
from causelog.values import Predicate, Row, Value, is_list, show


class Mode(NamedTuple):
    """One way to call a built-in: which arguments it needs, and what it then computes."""

    inputs: tuple[int, ...]
    solve: Callable[..., Any]
    """From the inputs to rows of the other arguments, or to a truth value if there are none."""


class Builtin(NamedTuple):
    """A built-in predicate."""

    modes: tuple[Mode, ...]
    reads_names: bool = False
    """Its result depends on how constants are spelt, so no symmetry may move them."""
    can_fail_loudly: bool = True
    builds_terms: bool = False
    """Whether it makes or takes apart terms, so its variables never range over a sort."""
    is_structural: bool = False
    """Whether the items and arguments of its inputs may be unbound, as it never reads them."""
    is_procedural: bool = False
    """Whether only resolution evaluates it, as it sees the order of proofs or what is bound."""


class Builtins(dict[Predicate, Builtin]):
    """A table of built-in predicates."""

    def define(self, name: str, modes: dict[str, Callable[..., Any]], **traits: bool) -> None:
        """A mode such as "+-" marks the inputs with `+`. The first mode that fits is used."""
        self[Predicate(name, len(next(iter(modes))))] = Builtin(
            tuple(
                Mode(tuple(i for i, sign in enumerate(signs) if sign == "+"), solve)
                for signs, solve in modes.items()
            ),
            **traits,
        )


def once(function: Callable[..., Value]) -> Callable[..., Iterable[Row]]:
    return lambda *inputs: ((function(*inputs),),)


def items_of(value: Value) -> Row:
    if not is_list(value):
        raise EvaluationError(f"{code(show(value))} is not a list")
    items: Row = value[1:]
    return items


def as_integer(value: Value) -> int:
    if type(value) is not int:
        raise EvaluationError(f"{code(show(value))} is not an integer")
    return value


def check_term_size(size: int) -> None:
    if size > MAX_TERM_SIZE:
        raise OverBudget(f"it builds a term of more than {MAX_TERM_SIZE:,} parts")
