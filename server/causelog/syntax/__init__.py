"""Any text gives its readable statements and its errors, whatever edits led to it."""

from causelog.syntax.comments import Comment, Pragma
from causelog.syntax.facts import Fact
from causelog.syntax.files import ParsedFile, parse
from causelog.syntax.ground_rules import GroundRule
from causelog.syntax.lone_terms import TermError, parse_term
from causelog.syntax.mistakes import SYNTAX_ERROR
from causelog.syntax.statements import Statement
from causelog.syntax.terms import Compound, Constant, ListTerm, Term, Variable, operands, subterms

__all__ = [
    "SYNTAX_ERROR",
    "Comment",
    "Compound",
    "Constant",
    "Fact",
    "GroundRule",
    "ListTerm",
    "ParsedFile",
    "Pragma",
    "Statement",
    "Term",
    "TermError",
    "Variable",
    "operands",
    "parse",
    "parse_term",
    "subterms",
]
