"""Reads one clause with the lark grammar, and builds its term."""

from collections.abc import Iterator
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import TYPE_CHECKING, Any

from causelog.syntax.nesting import Progress, check_depth
from causelog.syntax.operators import Operators
from causelog.syntax.priorities import Operand, Run, nest, with_neck
from causelog.syntax.roles import GrammarTerminal, Roles
from causelog.syntax.terms import Compound, Constant, ListTerm, Term, Variable
from causelog.syntax.tokens import Token

if TYPE_CHECKING:
    from lark import Lark

_GRAMMAR_FILE = "problog.lark"


def read_clause(tokens: Iterator[Token], operators: Operators) -> tuple[Term, int]:
    """The term up to the next full stop, and the offset after that. Raises `Mistake`."""
    from lark import UnexpectedToken

    parser: Any = _parser().parse_interactive()
    progress = Progress()
    for terminal in Roles(tokens, operators):
        try:
            parser.feed_token(terminal)
        except UnexpectedToken:
            raise progress.explain(terminal) from None
        if terminal.type == "STOP":
            break
        progress.note(terminal)
    stop = terminal.token
    term = parser.feed_token(GrammarTerminal("$END", stop))
    check_depth(term)
    return term, stop.end


@cache
def _parser() -> Lark:
    # Imported late, because a file of plain facts never needs it.
    from lark import Lark

    packaged = Path(__file__).with_name(_GRAMMAR_FILE)
    in_checkout = Path(__file__).parents[3] / "grammar" / _GRAMMAR_FILE
    grammar = (packaged if packaged.exists() else in_checkout).read_text(encoding="utf-8")
    # Building the tables takes a tenth of a small check, so they are kept beside the byte code.
    tables = Path(cache_from_source(__file__)).with_name(f"{_GRAMMAR_FILE}.tables")
    return Lark(
        grammar,
        parser="lalr",
        lexer="basic",
        start="clause",
        transformer=_Builder(),
        cache=str(tables),
    )


class _Builder:
    """Lark calls the method named after each rule with the rule's children."""

    def clause(self, children: list[Any]) -> Term:
        return nest(with_neck(children[0]))

    def term(self, run: Run) -> Run:
        return run

    def argument(self, run: Run) -> Term:
        return nest(run)

    element = argument

    def constant(self, children: list[GrammarTerminal]) -> Operand:
        _, token, value = children[0]
        return _bare(Constant(value, token.start, token.end))

    def variable(self, children: list[GrammarTerminal]) -> Operand:
        token = children[0].token
        return _bare(Variable(token.text, token.start, token.end))

    def compound(self, children: list[Any]) -> Operand:
        return _bare(Compound(children[0].value, tuple(children[2:-1:2]), *_extent(children)))

    def list_term(self, children: list[Any]) -> Operand:
        items = children[1:-1:2]
        tail = items.pop() if items and children[-3].type == "BAR" else None
        return _bare(ListTerm(tuple(items), tail, *_extent(children)))

    def braces(self, children: list[Any]) -> Operand:
        if len(children) == 2:
            return _bare(Constant("{}", *_extent(children)))
        return _bare(Compound("{}", (nest(children[1]),), *_extent(children)))

    def group(self, children: list[Any]) -> Operand:
        return Operand(nest(children[1]), *_extent(children))


def _bare(term: Term) -> Operand:
    return Operand(term, term.start, term.end)


def _extent(children: list[GrammarTerminal]) -> tuple[int, int]:
    return children[0].token.start, children[-1].token.end
