"""Gives each token its terminal in the grammar: `-` can be an operator, a sign or an atom."""

import unicodedata
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from causelog.syntax.literals import number_value, quoted_value
from causelog.syntax.mistakes import CLOSERS, stray_character, unclosed
from causelog.syntax.operators import ARGUMENT_PRIORITY, Operator, Operators
from causelog.syntax.tokens import Token
from causelog.values import Value

_PUNCTUATION = {
    "(": "LPAR",
    ")": "RPAR",
    "[": "LSQB",
    "]": "RSQB",
    "{": "LBRACE",
    "}": "RBRACE",
    ",": "COMMA",
    "|": "BAR",
}
_SEPARATORS = {",": Operator(1000, "xfy", ","), "|": Operator(1100, "xfy", ";")}
_TERM_ENDINGS = {"CONSTANT", "VARIABLE", "POSTFIX", "RPAR", "RSQB", "RBRACE"}
# Notations that touch the term before them become tight operators: `tag{...}`, `name[...]`,
# `Dict.key` and ProbLog's `sum<X>`.
_ATTACHED = {"{": Operator(100, "yfx", "dict"), "[": Operator(100, "yfx", "[]")}
_KEY = Operator(100, "yfx", ".")
_AGGREGATE = Operator(100, "yfx", "<>")
_LONGEST_SPLIT = 12


class GrammarTerminal(NamedTuple):
    """A token with its part in the grammar."""

    type: str
    token: Token
    value: Value = None
    """The value of a constant, the name of a functor, or the `Operator`."""


class Roles:
    """The terminals of one clause. Reading is lazy, so a mistake costs only the text before it."""

    def __init__(self, tokens: Iterator[Token], operators: Operators) -> None:
        self._tokens = tokens
        self._operators = operators
        self._ahead: deque[Token] = deque()
        self._in_dict_access = False

    def __iter__(self) -> Iterator[GrammarTerminal]:
        previous: GrammarTerminal | None = None
        while True:
            token = self._take()
            if previous and ends_term(previous):
                terminals = self._after_term(token, previous)
            else:
                terminals = [self._before_term(token)]
            yield from terminals
            previous = terminals[-1]

    def _before_term(self, token: Token) -> GrammarTerminal:
        match token.kind:
            case "word" if token.is_variable:
                return GrammarTerminal("VARIABLE", token)
            case "word":
                return self._name(token)
            case "punctuation" if token.text in "[{" and self._names_compound(token):
                closer = self._take()
                name = token.text + closer.text
                return GrammarTerminal(
                    "FUNCTOR", Token("quoted", name, token.start, closer.end), name
                )
            case "punctuation":
                return GrammarTerminal(_PUNCTUATION[token.text], token, _SEPARATORS.get(token.text))
            case "number":
                return GrammarTerminal("CONSTANT", token, number_value(token))
            case "quoted":
                value = quoted_value(token)
                is_functor = isinstance(value, str) and self._touches_bracket(token)
                return GrammarTerminal("FUNCTOR" if is_functor else "CONSTANT", token, value)
            case "symbol":
                return self._symbol(token)
            case "stray" if _is_symbol(token.text):
                return self._name(token._replace(kind="symbol"))
            case "stray":
                raise stray_character(token)
            case "unclosed":
                raise unclosed(token)
        return GrammarTerminal("STOP" if token.kind == "stop" else "UNREADABLE", token)

    def _after_term(self, token: Token, previous: GrammarTerminal) -> list[GrammarTerminal]:
        if token.start == previous.token.end and (attached := self._attached(token, previous)):
            return attached
        self._in_dict_access &= token.kind == "punctuation"
        if token.text == "!" and self._peek().text == "=":
            # Neither is allowed here. Joined, they get the message for `!=`.
            token = Token("symbol", "!=", token.start, self._take().end)
        elif token.kind == "symbol":
            token = self._first_operator(token)
        if token.kind in ("word", "symbol"):
            infix = self._operators.infix.get(token.text)
            postfix = self._operators.postfix.get(token.text)
            if postfix and not (infix and self._peek().starts_term):
                return [GrammarTerminal("POSTFIX", token, postfix)]
            if infix:
                return [GrammarTerminal("INFIX", token, infix)]
        return [self._before_term(token)]

    def _attached(self, token: Token, previous: GrammarTerminal) -> list[GrammarTerminal]:
        if token.kind == "aggregate":
            variable = Token("word", token.text[1:-1], token.start + 1, token.end - 1)
            return [
                GrammarTerminal("INFIX", token, _AGGREGATE),
                GrammarTerminal("VARIABLE", variable),
            ]
        is_quoted_tag = token.text == "{" and previous.token.text.startswith("'")
        if token.text in _ATTACHED and (previous.token.kind == "word" or is_quoted_tag):
            return [
                GrammarTerminal("INFIX", token, _ATTACHED[token.text]),
                self._before_term(token),
            ]
        # After any other term, a dot is far more likely a full stop that lacks its space.
        may_be_dict = previous.type in ("VARIABLE", "RBRACE") or self._in_dict_access
        if may_be_dict and token.kind == "symbol" and token.text == ".":
            self._in_dict_access = True
            return [GrammarTerminal("INFIX", token, _KEY)]
        return []

    def _symbol(self, token: Token) -> GrammarTerminal:
        following = self._peek()
        if token.text == "-" and following.kind == "number" and following.start == token.end:
            signed = Token("number", "-" + following.text, token.start, following.end)
            value = number_value(self._take())
            return GrammarTerminal("CONSTANT", signed, type(value)(-value))
        # Any other run of symbols is an atom or the name of a compound, as in SWI-Prolog.
        is_glued = following.start == token.end and following.starts_term and following.text != "("
        if is_glued or token.text.startswith(("?::", ":-\\+")):
            token = self._first_operator(token)
        return self._name(token)

    def _name(self, token: Token) -> GrammarTerminal:
        name = token.text
        # As in ProbLog, `\+(a, b)` negates a conjunction.
        if name != "\\+" and self._touches_bracket(token):
            return GrammarTerminal("FUNCTOR", token, name)
        if name in self._operators.names and self._peek().starts_term:
            prefix = self._operators.prefix.get(name)
            if prefix and self._has_operand(prefix):
                return GrammarTerminal("PREFIX", token, prefix)
            following = self._peek()
            if not prefix and following.kind != "symbol" and not self._is_infix(following):
                return GrammarTerminal("INFIX", token)
        return GrammarTerminal("CONSTANT", token, name)

    def _has_operand(self, prefix: Operator) -> bool:
        """Whether a prefix operator applies to what follows, or is an atom as in `table - 1`."""
        following = self._peek()
        if following.kind == "symbol":
            self._ahead.appendleft(following := self._first_operator(self._take()))
        if not self._is_infix(following):
            return True
        after = self._peek(1)
        if not after.starts_term or (self._is_infix(after) and not self._is_prefix(after)):
            return True
        is_keyword = prefix.name[0].isalpha() and prefix.priority > ARGUMENT_PRIORITY
        if is_keyword and following.kind == "symbol":
            return False
        return self._is_prefix(following) or (after.text == "(" and after.start == following.end)

    def _first_operator(self, token: Token) -> Token:
        """Split off the start of a run such as `:-\\+`, which ProbLog reads as two operators."""
        text = token.text
        if text in self._operators.names or len(text) > _LONGEST_SPLIT:
            return token
        for cut in range(len(text) - 1, 0, -1):
            first, rest = text[:cut], text[cut:]
            if (first == "?" and rest.startswith("::")) or (
                first in self._operators.names and self._are_prefixes(rest)
            ):
                self._ahead.appendleft(Token("symbol", rest, token.start + cut, token.end))
                return Token("symbol", first, token.start, token.start + cut)
        return token

    def _are_prefixes(self, text: str) -> bool:
        return not text or any(
            text[:cut] in self._operators.prefix and self._are_prefixes(text[cut:])
            for cut in range(len(text), 0, -1)
        )

    def _is_infix(self, token: Token) -> bool:
        return token.text in self._operators.infix

    def _is_prefix(self, token: Token) -> bool:
        return token.text in self._operators.prefix

    def _touches_bracket(self, token: Token) -> bool:
        following = self._peek()
        return following.text == "(" and following.start == token.end

    def _names_compound(self, opener: Token) -> bool:
        """As in `{}(X)`."""
        is_empty = self._peek().text == CLOSERS[opener.text]
        return is_empty and self._peek(1).text == "(" and self._peek(1).start == opener.end + 1

    def _take(self) -> Token:
        return self._ahead.popleft() if self._ahead else next(self._tokens)

    def _peek(self, distance: int = 0) -> Token:
        while len(self._ahead) <= distance:
            self._ahead.append(next(self._tokens))
        return self._ahead[distance]


def ends_term(terminal: GrammarTerminal) -> bool:
    return terminal.type in _TERM_ENDINGS


def _is_symbol(character: str) -> bool:
    return character != "\ufffd" and unicodedata.category(character).startswith("S")
