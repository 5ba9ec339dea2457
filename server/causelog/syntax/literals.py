"""The values that numbers and quoted text stand for."""

import re
import sys
from math import isinf

from causelog.diagnostics import LIMIT_EXCEEDED
from causelog.limits import MAX_DIGITS
from causelog.syntax.mistakes import Mistake, not_utf8, shown
from causelog.syntax.tokens import Token
from causelog.values import STRING, Real, Value

_BASES = {"0x": 16, "0o": 8, "0b": 2}
_ESCAPED = dict(zip("abefnrstv\\'\"`", "\a\b\x1b\f\n\r \t\v\\'\"`", strict=True))
_SPECIAL = re.compile(
    r"""(?P<doubled>''|""|``) | (?P<newline>\r\n?) | \\(?:
        (?P<continued>\r\n?|\n|c\s*+) | (?P<octal>[0-7]++)\\?
      | (?P<hexadecimal>x[0-9a-fA-F]++\\?|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}) | (?P<named>.))""",
    re.VERBOSE,
)


def number_value(token: Token) -> int | Real:
    text = token.text
    if len(text) > MAX_DIGITS:
        message = f"this number has more than {MAX_DIGITS:,} digits"
        raise Mistake(message, token.start, token.end, check=LIMIT_EXCEEDED)
    if text.startswith("0'"):
        return ord(_unescaped(text[2:], "'", token)[:1] or " ")
    if text.endswith(("Inf", "NaN")):
        return Real(text[-3:])
    base, quote, digits = text.partition("'")
    try:
        value = int(digits, int(base)) if quote else decimal_or_prefixed(text.replace(" ", ""))
    except ValueError:
        message = f"{shown(text)} is not a number in base {base}"
        raise Mistake(message, token.start, token.end) from None
    if isinstance(value, Real) and isinf(value):
        raise Mistake(f"{shown(text)} is too large for a float", token.start, token.end)
    return value


def decimal_or_prefixed(text: str) -> int | Real:
    if text[:2] in _BASES:
        return int(text, _BASES[text[:2]])
    return Real(text) if "." in text or "e" in text or "E" in text else int(text)


def quoted_value(token: Token) -> Value:
    if (lost := token.text.find("\ufffd")) >= 0:
        raise not_utf8(token.start + lost)
    quote = token.text[0]
    content = _unescaped(token.text[1:-1], quote, token)
    return content if quote == "'" else (STRING, content)


def _unescaped(text: str, quote: str, token: Token) -> str:
    def character(code_point: int) -> str:
        if code_point > sys.maxunicode or 0xD800 <= code_point <= 0xDFFF:
            raise Mistake("an escape in this text stands for no character", token.start, token.end)
        return chr(code_point)

    def meaning(match: re.Match[str]) -> str:
        match match.lastgroup:
            case "doubled":
                return quote if quote in match[0] else match[0]
            case "newline":
                return "\n"
            case "continued":
                return ""
            case "octal":
                return character(int(match["octal"], 8))
            case "hexadecimal":
                return character(int(match["hexadecimal"][1:].rstrip("\\"), 16))
        # ProbLog has no unknown escapes: it keeps the backslash.
        return _ESCAPED.get(match["named"], match[0])

    return _SPECIAL.sub(meaning, text)
