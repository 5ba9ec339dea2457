"""Statements, which know nothing of their place in a file and so can be shared between texts."""

import re

from causelog.syntax.facts import Fact, term_of
from causelog.syntax.grammar import read_clause
from causelog.syntax.ground_rules import GroundRule
from causelog.syntax.operators import Operators
from causelog.syntax.terms import Term
from causelog.syntax.tokens import FULL_STOP, scan

_LONGEST_CACHED = 2000
_MOST_CACHED = 20_000
_STOP = re.compile(FULL_STOP)


class Statement:
    """A clause or directive, from its first token through its full stop."""

    __slots__ = ("_term", "plain", "text")

    def __init__(
        self, text: str, plain: Fact | GroundRule | None, term: Term | None = None
    ) -> None:
        self.text = text
        self.plain = plain
        """What it says, if it was read without the grammar."""
        self._term = term

    def __repr__(self) -> str:
        return f"Statement({self.text!r})"

    @property
    def fact(self) -> Fact | None:
        return self.plain if type(self.plain) is Fact else None

    @property
    def term(self) -> Term:
        if self._term is None:
            self._term = term_of(self.text, self.fact)
        return self._term


_cache: dict[tuple[str, Operators], Statement] = {}


def read_statement(text: str, start: int, operators: Operators) -> Statement:
    """The statement whose first token is at `start`. Raises `Mistake`."""
    # The first stop may lie in a quote or comment. Then the text before it is in no cache.
    stop = _STOP.search(text, start, start + _LONGEST_CACHED)
    is_short = stop and stop.end() < start + _LONGEST_CACHED
    if stop and is_short and (known := _cache.get((text[start : stop.end()], operators))):
        return known
    term, length = read_clause(scan(text, start), operators)
    statement = Statement(text[start : start + length], None, term)
    if length < _LONGEST_CACHED:
        if len(_cache) >= _MOST_CACHED:
            _cache.clear()
        _cache[statement.text, operators] = statement
    return statement
