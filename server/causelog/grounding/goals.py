"""The goals of a join: a look-up in a relation, or a call of a function."""

from collections.abc import Callable
from typing import Any, NamedTuple

from causelog.facts.relations import Relation
from causelog.program.patterns import Pattern


class Match(NamedTuple):
    """Looks rows up. A negated one has all its variables bound."""

    relation: Relation
    arguments: tuple[Pattern, ...]
    negated: bool = False


class Compute(NamedTuple):
    """Calls a function, which gives rows of outputs, or a truth value if there are no outputs."""

    function: Callable[..., Any]
    inputs: tuple[Pattern, ...]
    outputs: tuple[Pattern, ...]
    negated: bool = False
    keeps_its_place: bool = True
    """Whether it may raise or run on without the goals before it, which must then stay there."""


type JoinGoal = Match | Compute
