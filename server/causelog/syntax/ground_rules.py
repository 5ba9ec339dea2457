"""Weighted rules without variables, which learners and imports write by the thousand."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from causelog.syntax.facts import ATOMIC, NAME, NUMBER, bracketed
from causelog.syntax.operators import STANDARD
from causelog.syntax.tokens import BLANK, FULL_STOP
from causelog.values import Predicate, Row, Value

_GAP = r"[ \t\r\n]*+"
_FUNCTOR = rf"(?:{NAME}|'\w++')"
_ARGUMENTS = bracketed(ATOMIC.pattern)
_ATOM = rf"{_FUNCTOR}(?:{_ARGUMENTS})?+"
_BEFORE, _AFTER = rf"{NUMBER}{_GAP}::{_GAP}{_ATOM}", rf"{_ATOM}{_GAP}:{_GAP}{NUMBER}"
_LITERAL = rf"(?:\\\+{_GAP})?+{_ATOM}"
_HEADS = "|".join(rf"{head}(?:{_GAP};{_GAP}{head})*+" for head in (_BEFORE, _AFTER))
GROUND_RULE = re.compile(
    rf"(({_HEADS})(?:{_GAP}:-{_GAP}{_LITERAL}(?:{_GAP},{_GAP}{_LITERAL})*+)?+{_GAP}{FULL_STOP})"
    rf"{BLANK}*+"
)
_PART = re.compile(
    rf"(?:({NUMBER}){_GAP}::{_GAP})?+((\\\+{_GAP})?+({_ATOM}))(?:{_GAP}:{_GAP}({NUMBER}))?+"
)


class WrittenAtom(NamedTuple):
    """A head or a body literal. Its offsets count from the start of the statement."""

    predicate: Predicate
    row: Row
    start: int
    end: int
    negated: bool


class GroundRule(NamedTuple):
    """The atoms and weights of a rule without variables."""

    atoms: tuple[WrittenAtom, ...]
    """A head for each probability, and then the body."""
    probabilities: tuple[float, ...]


class GroundRuleReader:
    """A reader of such rules that needs no grammar."""

    def __init__(self, values: Mapping[str, Value]) -> None:
        self._values = values
        self._atoms: dict[str, tuple[Predicate, Row] | None] = {}

    def read(self, text: str) -> GroundRule | None:
        """For a text that fits `GROUND_RULE`. It is `None` if a name in it is also an operator."""
        atoms, probabilities = [], []
        for part in _PART.finditer(text):
            before, _, negation, spelling, after = part.groups()
            if not (atom := self._atoms.get(spelling) or self._atom(spelling)):
                return None
            atoms.append(tuple.__new__(WrittenAtom, (*atom, *part.span(2), bool(negation))))
            if before or after:
                probabilities.append(float(before or after))
        return GroundRule(tuple(atoms), tuple(probabilities))

    def _atom(self, spelling: str) -> tuple[Predicate, Row] | None:
        functor, _, arguments = spelling.partition("(")
        if functor in STANDARD.names:
            return None
        row = tuple(map(self._values.__getitem__, ATOMIC.findall(arguments)))
        atom = self._atoms[spelling] = Predicate(functor.strip("'"), len(row)), row
        return atom
