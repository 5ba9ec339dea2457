"""A best guess at the term of half-typed text. It guides the editor, and never the analysis."""

from causelog.syntax.literals import quoted_value
from causelog.syntax.mistakes import CLOSERS, Mistake
from causelog.syntax.operators import CLAUSE_PRIORITY, STANDARD, Operator
from causelog.syntax.priorities import Operand, nest, with_neck
from causelog.syntax.roles import GrammarTerminal
from causelog.syntax.terms import Compound, Constant, ListTerm, Term, Variable
from causelog.syntax.tokens import Token, scan

_COMMA = Operator(1000, "xfy", ",")


def sketch(text: str) -> Term:
    """Never raises. Brackets close at the end, and a missing term is a constant without value."""
    levels = [_Level(Token("punctuation", "", 0, 0), None)]
    functor = None
    for token in scan(text, 0):
        level = levels[-1]
        if token.kind in ("word", "quoted") and text.startswith("(", token.end):
            functor = token
        elif token.text in CLOSERS:
            levels.append(_Level(token, functor))
            functor = None
        elif token.text in CLOSERS.values():
            if len(levels) > 1:
                levels[-2].add(levels.pop().close(token.start, token.end))
        elif token.text in (",", "|") and level.has_items:
            level.end_item(token.start)
        elif token.kind not in ("stop", "end"):
            level.read(token)
    while len(levels) > 1:
        levels[-2].add(levels.pop().close(len(text), len(text)))
    return levels[0].close(len(text), len(text))


class _Level:
    """What stands inside one pair of brackets."""

    def __init__(self, bracket: Token, functor: Token | None) -> None:
        self.has_items = functor is not None or bracket.text == "["
        self._bracket, self._functor = bracket, functor
        self._items: list[Term] = []
        self._run: list[Operand | GrammarTerminal] = []

    def read(self, token: Token) -> None:
        infix = _COMMA if token.text == "," else STANDARD.infix.get(token.text)
        prefix = STANDARD.prefix.get(token.text)
        if prefix and self._wants_term and not (self._run and prefix.priority == CLAUSE_PRIORITY):
            self._run.append(GrammarTerminal("PREFIX", token, prefix))
        elif infix and not (self._wants_term and token.kind == "word"):
            self._fill_hole(token.start)
            # Operators that all group to the right cannot clash.
            self._run.append(GrammarTerminal("INFIX", token, infix._replace(shape="xfy")))
        elif token.is_variable:
            self.add(Variable(token.text, token.start, token.end))
        else:
            self.add(Constant(_value(token), token.start, token.end))

    def add(self, term: Term) -> None:
        if not self._wants_term:
            self.read(Token("punctuation", ",", term.start, term.start))
        self._run.append(Operand(term, term.start, term.end))

    def end_item(self, offset: int) -> None:
        self._fill_hole(offset)
        try:
            self._items.append(nest(self._run if self._bracket.text else with_neck(self._run)))
        except Mistake:
            self._items.append(Constant(None, offset, offset))
        self._run = []

    def close(self, offset: int, end: int) -> Term:
        self.end_item(offset)
        if self._functor:
            return Compound(str(_value(self._functor)), (*self._items,), self._functor.start, end)
        if self.has_items:
            return ListTerm(tuple(self._items), None, self._bracket.start, end)
        return self._items[0]

    @property
    def _wants_term(self) -> bool:
        return not self._run or isinstance(self._run[-1], GrammarTerminal)

    def _fill_hole(self, offset: int) -> None:
        if self._wants_term:
            self.add(Constant(None, offset, offset))


def _value(token: Token) -> object:
    if token.kind == "word":
        return token.text
    if token.text.isdecimal() and len(token.text) < 10:
        return int(token.text)
    try:
        return quoted_value(token) if token.kind == "quoted" else None
    except Mistake:
        return None
