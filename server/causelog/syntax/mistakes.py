"""What stops a clause from being read, in the user's words."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from causelog.diagnostics import LIMIT_EXCEEDED, Check, Diagnostic, Edit, Fix, Severity
from causelog.limits import MAX_NESTING
from causelog.prose import Prose, code, listed
from causelog.source import Span
from causelog.syntax.tokens import Token

SYNTAX_ERROR = Check("syntax-error", Severity.ERROR)

CLOSERS = {"(": ")", "[": "]", "{": "}"}
_STRAIGHT_QUOTES = {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"'}
_PROLOG_SPELLINGS = {
    "<=": "=<",
    "\u2264": "=<",
    "\u2265": ">=",
    "<>": "\\=",
    "!=": "\\=",
    "/=": "\\=",
    "\u2260": "\\=",
    "&&": ",",
    "and": ",",
    "or": ";",
    "\u2190": ":-",
}
_LONGEST_SHOWN = 40


class Repair(NamedTuple):
    """Text to put in the place of a mistake."""

    title: Prose
    replacement: str


class Mistake(Exception):
    """Offsets count from the start of the clause."""

    def __init__(
        self,
        message: Prose,
        start: int,
        end: int,
        repair: Repair | None = None,
        *,
        check: Check = SYNTAX_ERROR,
        noticed: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.start = start
        self.end = end
        self.repair = repair
        self.check = check
        # Where reading stopped, which can be long after the cause.
        self.noticed = start if noticed is None else noticed

    def diagnostic(self, path: str, origin: int) -> Diagnostic:
        span = Span(path, origin + self.start, origin + self.end)
        repairs = [self.repair] if self.repair else []
        fixes = [Fix(title, (Edit(span, replacement),)) for title, replacement in repairs]
        return self.check.at(span, self.message, fixes=fixes)


def shown(text: str) -> Prose:
    return code(text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "...")


def unexpected(
    found: Token, previous: Token | None, brackets: Sequence[Token], wants_term: bool
) -> Mistake:
    """Explain a token that the grammar refuses, given the brackets still open."""
    if found.kind in ("stop", "end") and previous:
        return _ended_early(found, previous, brackets, wants_term)
    if found.text in CLOSERS.values():
        if not brackets:
            return _at(found, f"{shown(found.text)} has no opening bracket")
        if found.text != (closer := CLOSERS[brackets[-1].text]):
            return _at(found, f"expected {code(closer)} before {shown(found.text)}")
    if not previous and found.text.startswith("//"):
        return _at(found, f"a comment starts with {code('%')}, not {code('//')}")
    if not previous:
        return _at(found, f"expected a clause, but found {shown(found.text)}")
    if wants_term:
        return _at(found, f"expected a term between {shown(previous.text)} and {shown(found.text)}")
    return _after_term(found, previous, brackets)


def _ended_early(
    found: Token, previous: Token, brackets: Sequence[Token], wants_term: bool
) -> Mistake:
    if wants_term and previous.text not in CLOSERS:
        return _at(previous, f"expected a term after {shown(previous.text)}", noticed=found.start)
    if brackets:
        opener = brackets[-1]
        message = f"this {code(opener.text)} is never closed: expected {code(CLOSERS[opener.text])}"
        return _at(opener, message, noticed=found.start)
    message = f"expected a full stop after {shown(previous.text)}"
    return _at(previous, message, Repair("Add a full stop", previous.text + "."), found.start)


def _after_term(found: Token, previous: Token, brackets: Sequence[Token]) -> Mistake:
    if spelling := _PROLOG_SPELLINGS.get(found.text):
        message = f"{code(found.text)} is written {code(spelling)} in Prolog"
        return _at(found, message, Repair(f"Write {code(spelling)}", spelling))
    if found.text == "(" and previous.is_variable:
        message = f"{shown(previous.text)} is a variable, so it takes no arguments"
        return _at(previous, f"{message}: start a name with a small letter", noticed=found.start)
    if found.text == "(" and previous.kind in ("word", "quoted") and previous.end < found.start:
        message = f"expected no space between {shown(previous.text)} and its {code('(')}"
        return Mistake(message, previous.end, found.start, noticed=found.start)
    if found.text == "." and brackets:
        return _at(found, f"expected quotes around a name that has a {code('.')} in it")
    if found.text == ".":
        return _at(found, "expected a space after the full stop", Repair("Add a space", ". "))
    if found.kind == "symbol" and found.text != "!":
        return _at(found, f"{shown(found.text)} is not an operator that can follow a term")
    ending = code(CLOSERS[brackets[-1].text]) if brackets else "a full stop"
    # The grammar refuses a comma or a bar after a term only in the tail of a list.
    others = [] if found.text in (",", "|") else ["a comma", "an operator"]
    return _at(found, f"expected {listed([*others, ending], 'or')} before {shown(found.text)}")


def stray_character(token: Token) -> Mistake:
    if token.text == "\ufffd":
        return not_utf8(token.start)
    if straight := _STRAIGHT_QUOTES.get(token.text):
        return _at(token, f"{code(token.text)} is a curly quote: expected {code(straight)}")
    name = unicodedata.name(token.text, "control character").lower()
    return _at(token, f"the character U+{ord(token.text):04X} ({name}) is allowed only in quotes")


def not_utf8(offset: int) -> Mistake:
    message = "this character cannot be read, because the file is not UTF-8: save it as UTF-8"
    return Mistake(message, offset, offset + 1)


def unclosed(token: Token) -> Mistake:
    is_comment = token.text.startswith("/*")
    what, closer = ("comment", "*/") if is_comment else ("quote", token.text[0])
    message = f"this {what} is never closed: expected {code(closer)}"
    return Mistake(message, token.start, token.start + len(closer))


def second_neck(token: Token) -> Mistake:
    return _at(token, f"a clause has only one {code(':-')}: expected a full stop before this one")


def too_deep(start: int, end: int) -> Mistake:
    message = f"this term is nested more than {MAX_NESTING} deep"
    return Mistake(message, start, end, check=LIMIT_EXCEEDED)


def _at(
    token: Token, message: Prose, repair: Repair | None = None, noticed: int | None = None
) -> Mistake:
    return Mistake(message, token.start, token.end, repair, noticed=noticed)
