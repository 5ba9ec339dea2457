"""Cuts text into tokens. Every repetition is possessive, so matching is linear."""

import re
from collections.abc import Iterator
from typing import NamedTuple

BLANK = r"[\s\ufeff]"
# Combining accents belong to a word, though \w leaves them out.
WORD_TAIL = r"[\w\u0300-\u036f]*+"
FULL_STOP = rf"\.(?={BLANK}|%|/\*|\Z)"

_COMMENT = r"%[^\r\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/|\A\ufeff?\#![^\r\n]*+"
_SYMBOL = r"(?:[-+*\\^<>=~:?@\#$&]|/(?!\*))"
# SWI-Prolog reads `1 2` as 12. That is more likely a lost comma, unless it ends in `000`.
_NUMBER = r"""
    0'(?:\\(?:x[0-9a-fA-F]++\\?|[0-7]++\\?|u[0-9a-fA-F]{4}|[^\r\n])|''?|[^\r\n])
  | 0x[0-9a-fA-F]++ | 0o[0-7]++ | 0b[01]++ | [1-9][0-9]?'[0-9a-zA-Z]++
  | [0-9]++\.[0-9]++(?:Inf|NaN) | [0-9]{1,3}+(?:\ [0-9]{3}){1,9}+(?<=000)(?![0-9])
  | (?:[0-9]++(?:_[0-9]++)*+(?:\.[0-9]++)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?
"""
_QUOTED = "|".join(
    rf"{quote}(?:[^{quote}\\]++|{quote * 2}|\\(?:x[0-9a-fA-F]++\\|[0-7]++\\|.))*+{quote}"
    for quote in "'\"`"
)
_TOKEN = re.compile(
    rf"""
      (?P<word>[^\W\d]{WORD_TAIL})
    | (?P<punctuation>[][(){{}},|])
    | (?P<comment>{_COMMENT})
    | (?P<blank>{BLANK}++)
    | (?P<stop>{FULL_STOP})
    | (?P<number>{_NUMBER})
    | (?P<quoted>{_QUOTED})
    | (?P<unclosed>(?:['"`]|/\*).*)
    | (?P<aggregate><[A-Z_]\w*+>(?=\s*+[,)]))
    | (?P<symbol>[!;]|{_SYMBOL}*+(?!{FULL_STOP})\.(?![0-9])(?:{_SYMBOL}|\.)*+|{_SYMBOL}++)
    | (?P<stray>.)
    """,
    re.VERBOSE | re.DOTALL,
)
_LAYOUT = re.compile(rf"(?:{_COMMENT}|{BLANK}++)*+")


class Token(NamedTuple):
    """The smallest piece of a program's text."""

    kind: str
    """A group name of the token pattern, or "end" for the empty token that follows the text."""
    text: str
    start: int
    end: int

    @property
    def is_variable(self) -> bool:
        return self.kind == "word" and (self.text[0] == "_" or self.text[0].isupper())

    @property
    def starts_term(self) -> bool:
        return self.kind not in ("punctuation", "stop", "end") or self.text in ("(", "[", "{")


def scan(text: str, origin: int, *, comments: bool = False) -> Iterator[Token]:
    """The tokens from `origin` on, with offsets that count from there."""
    end = 0
    for match in _TOKEN.finditer(text, origin):
        kind = match.lastgroup or ""
        if kind != "blank" and (comments or kind != "comment"):
            end = match.end() - origin
            yield Token(kind, match[0], match.start() - origin, end)
    yield Token("end", "", end, end)


def skip_layout(text: str, offset: int) -> int:
    """The offset of the next token, past blanks and comments."""
    match = _LAYOUT.match(text, offset)
    return match.end() if match else offset
