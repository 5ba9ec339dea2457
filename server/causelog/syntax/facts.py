"""Plain ground facts: the text that needs no grammar."""

import re
from typing import NamedTuple

from causelog.syntax.grammar import read_clause
from causelog.syntax.operators import STANDARD
from causelog.syntax.terms import Compound, Constant, Term
from causelog.syntax.tokens import BLANK, FULL_STOP, scan
from causelog.values import Predicate, Row, Value

# Short enough that no number is past a limit or overflows. The grammar takes the rest.
NUMBER = r"[0-9]{1,50}+(?:\.[0-9]{1,50}+)?+(?:[eE](?:-[0-9]{1,3}+|\+?[0-9]{1,2}+))?+"
NAME = r"[a-z]\w*+"
QUOTED = "|".join(rf"{quote}[^{quote}\\\r\n\ufffd]*+{quote}" for quote in "'\"")
_ATOMIC = rf"(?:{NAME}|-?{NUMBER}|{QUOTED})"
ATOMIC = re.compile(_ATOMIC)
_GAP = r"[ \t]*+"


def bracketed(argument: str, opener: str = r"\(", closer: str = r"\)") -> str:
    item = rf"{_GAP}{argument}{_GAP}(?:,(?!{closer})|(?={closer}))"
    return rf"{opener}(?:{item}){{1,1000}}+{closer}"


# One level of nesting covers `neg(ill(p1))`, `evidence(on(3),true)` and `ring([a,b])`.
_LIST = bracketed(_ATOMIC, r"\[", r"\]")
ARGUMENT = re.compile(rf"(?:{NAME}(?:{bracketed(_ATOMIC)})?+|-?{NUMBER}|{QUOTED}|{_LIST}|\[\])")
FACT = re.compile(
    rf"((?:({NUMBER}){_GAP}::{_GAP})?+({NAME})({bracketed(ARGUMENT.pattern)})?+{_GAP}"
    rf"(?(2)|(?::{_GAP}({NUMBER}){_GAP})?+){FULL_STOP}){BLANK}*+"
)


class Fact(NamedTuple):
    """A ground atom without a body, perhaps with a probability."""

    predicate: Predicate
    row: Row
    probability: float | None


def term_of(text: str, fact: Fact | None) -> Term:
    if fact is None or fact.probability is not None or "[" in text or '"' in text:
        return read_clause(scan(text, 0), STANDARD)[0]
    return _term(text, 0, (fact.predicate.name, *fact.row) if fact.row else fact.predicate.name)


def _term(text: str, offset: int, value: Value) -> Term:
    """Places a value that is known to be the next thing in the text."""
    atomic = ATOMIC.search(text, offset)
    assert atomic
    start, end = atomic.span()
    if type(value) is not tuple:
        return Constant(value, start, end)
    arguments = []
    for argument in value[1:]:
        arguments.append(term := _term(text, end, argument))
        end = term.end
    return Compound(value[0], tuple(arguments), start, text.index(")", end) + 1)
