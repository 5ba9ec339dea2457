"""Reads a term that stands outside any file, such as a command-line argument."""

from causelog.prose import plain
from causelog.syntax.grammar import read_clause
from causelog.syntax.mistakes import Mistake
from causelog.syntax.operators import STANDARD
from causelog.syntax.terms import Term
from causelog.syntax.tokens import scan, skip_layout


class TermError(ValueError):
    """Its text is a plain message for the user."""


def parse_term(text: str) -> Term:
    """The one term in `text`, whose full stop is optional."""
    if skip_layout(text, 0) == len(text):
        raise TermError("expected a term")
    tokens = (
        token._replace(kind="stop") if token.kind == "end" else token for token in scan(text, 0)
    )
    try:
        term, end = read_clause(tokens, STANDARD)
    except Mistake as mistake:
        raise TermError(plain(mistake.message)) from None
    if skip_layout(text, end) < len(text):
        raise TermError("expected one term, but more follows its full stop")
    return term
