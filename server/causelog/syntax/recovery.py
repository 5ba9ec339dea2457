"""Finds the real cause of a mistake, and where the next clause starts.

Layout is the best evidence left in a broken clause: a line that is indented no further than the
clause's first line probably starts another one.
"""

import re
from itertools import takewhile

from causelog.source import LINE_BREAK
from causelog.syntax.grammar import read_clause
from causelog.syntax.mistakes import CLOSERS, Mistake, unclosed
from causelog.syntax.operators import NECKS, Operators
from causelog.syntax.statements import read_statement
from causelog.syntax.tokens import Token, scan

_INDENT = r"[ \t\xa0]"
_CLAUSE_OPENING = r"(?::-|[\w./]++(?:\(|[ \t]*+:)|\w++\.)"
_NECKS = (":-", "-->", *NECKS)
_ENDINGS = (")", "]", "}", "!", ".")


def recover(text: str, start: int, operators: Operators, mistake: Mistake) -> tuple[Mistake, int]:
    """The mistake to report for the clause at `start`, and the offset at which to read on."""
    clause = _BrokenClause(text, start, operators, mistake)
    cause, length = clause.runaway_token() or clause.unfinished() or (mistake, clause.length())
    return cause, start + length


class _BrokenClause:
    """Offsets count from the start of the clause."""

    def __init__(self, text: str, start: int, operators: Operators, mistake: Mistake) -> None:
        self._text = text
        self._start = start
        self._operators = operators
        self._noticed = mistake.noticed
        self._read = list(takewhile(lambda token: token.start <= self._noticed, scan(text, start)))
        line_start = text.rfind("\n", 0, start) + 1
        line_start = max(line_start, text.rfind("\r", line_start, start) + 1)
        before = text[line_start:start].lstrip("\ufeff")
        indent = len(before) - len(before.lstrip())
        self._margin = rf"[\r\n]{_INDENT}{{0,{indent}}}+"
        self._gap_to_margin = re.compile(self._margin + r"\Z")

    def runaway_token(self) -> tuple[Mistake, int] | None:
        """A quote or comment that was left open, and swallowed the lines after it."""
        for token in self._read:
            if token.kind == "unclosed" or (
                _is_multiline_quote(token)
                and (token in self._read[-2:] or LINE_BREAK.split(token.text, 1)[0].endswith("."))
            ):
                return unclosed(token), self._line_after(token)
        return None

    def unfinished(self) -> tuple[Mistake, int] | None:
        """A clause that breaks off, so that the mistake was only noticed in the next one."""
        for index in range(len(self._read) - 1, 0, -1):
            previous, token = self._read[index - 1 : index + 1]
            is_at_margin = self._is_at_margin(previous, token)
            if self._interrupts(index) or (is_at_margin and self._parses_from(token)):
                return self._mistake_in(self._read[:index]), token.start
            if is_at_margin:
                break
        return None

    def length(self) -> int:
        """Up to the next full stop, or the next line that looks like a new clause."""
        previous = self._read[-1]
        if previous.kind == "stop" or (previous.text == "." and not _is_nested(self._read)):
            return previous.end
        origin = previous.end
        for kind, text, start, end in scan(self._text, self._start + origin):
            token = Token(kind, text, origin + start, origin + end)
            if _can_part(previous, token) and self._is_at_margin(previous, token):
                return token.start
            if kind == "unclosed" or _is_multiline_quote(token):
                return self._line_after(token)
            previous = token
            if kind == "stop":
                break
        return previous.end

    def _interrupts(self, index: int) -> bool:
        """Whether reading stopped at the first token of a line, right after a complete term."""
        previous, token = self._read[index - 1 : index + 1]
        if token.start != self._noticed or not _can_part(previous, token):
            return False
        if self._is_at_margin(previous, token):
            return True
        # In a body or in brackets, an indented line more likely lacks a comma.
        before = self._read[:index]
        is_fact = not _is_nested(before) and not any(each.text in _NECKS for each in before)
        return is_fact and bool(LINE_BREAK.search(self._gap(previous, token)))

    def _parses_from(self, token: Token) -> bool:
        try:
            read_statement(self._text, self._start + token.start, self._operators)
        except Mistake:
            return False
        return True

    def _mistake_in(self, tokens: list[Token]) -> Mistake:
        end = tokens[-1].end
        try:
            read_clause(iter([*tokens, Token("end", "", end, end)]), self._operators)
        except Mistake as mistake:
            return mistake
        raise AssertionError("a clause without a full stop was accepted")

    def _is_at_margin(self, previous: Token, token: Token) -> bool:
        return bool(self._gap_to_margin.search(self._gap(previous, token)))

    def _gap(self, previous: Token, token: Token) -> str:
        return self._text[self._start + previous.end : self._start + token.start]

    def _line_after(self, token: Token) -> int:
        """The next line that opens like a clause, found without trusting any quote."""
        # After an unclosed comment, every later one is unclosed too.
        comment = "%" if token.text.startswith("/*") else r"%|/\*"
        opening = re.compile(rf"{self._margin}(?={_CLAUSE_OPENING}|{comment})")
        match = opening.search(self._text, self._start + token.start)
        return (match.end() if match else len(self._text)) - self._start


def _is_nested(tokens: list[Token]) -> bool:
    return sum((each.text in CLOSERS) - (each.text in CLOSERS.values()) for each in tokens) > 0


def _is_multiline_quote(token: Token) -> bool:
    return token.kind == "quoted" and bool(LINE_BREAK.search(token.text))


def _can_part(previous: Token, token: Token) -> bool:
    """Whether one clause could end with the first token, and the next start with the second."""
    can_end = previous.kind in ("word", "number", "quoted") or previous.text.endswith(_ENDINGS)
    return can_end and (token.kind in ("word", "number", "quoted") or token.text == ":-")
