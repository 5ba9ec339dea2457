"""What the observations hold against an answer about an intervention."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from causelog.model.causal_model import Node
from causelog.prose import Prose
from causelog.source import Span

type Objection = tuple[Prose, Span | None]
"""A reason, and the first clause at fault."""


class Objections(NamedTuple):
    """Without observations there are none."""

    to_setting: Callable[[Node], Iterable[Objection]] = lambda variable: ()
    """An edge at the variable is not supported, or is missing."""
    to_using: Callable[[Node], Iterable[Objection]] = lambda vertex: ()
    """The mechanism of a variable or noise is contradicted, lacks a cause or fits poorly."""
