"""Comments, and the pragmas among them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from causelog.source import Source, Span
from causelog.syntax.tokens import scan

PRAGMA_MARK = "causelog:"
# A `%` ends an argument. In a file's name, it does so only after a space and outside quotes.
_FILE_NAME = r"""\s++(?:'[^']*+'|"[^"]*+")?(?:[^%]|(?<=\S)%)*+"""
_PRAGMA = re.compile(
    rf"(?<!%)%++[ \t\xa0]*+{PRAGMA_MARK}\s*+([^\s%]*+)"
    rf"((?:(?<=data)|(?<=observations)){_FILE_NAME}|[^%]*+)"
)


class Comment(NamedTuple):
    """One comment and its place."""

    text: str
    """With its `%` or `/* */`, and without the line break after it."""
    span: Span


class Pragma(NamedTuple):
    """A comment that starts with `causelog:`."""

    name: str
    argument: str
    span: Span
    """From the `%` through the argument."""


def comments_between(source: Source, start: int, end: int) -> Iterator[Comment]:
    """The comments in a stretch of text that starts and ends outside any token."""
    text = source.text[start:end]
    if "%" in text or "/*" in text or "#!" in text:
        for token in scan(text, 0, comments=True):
            if token.kind == "comment":
                yield Comment(token.text, Span(source.path, start + token.start, start + token.end))


def pragmas_in(comment: Comment) -> Iterator[Pragma]:
    """A comment that opens with a pragma may go on with others, each after its own `%`."""
    path, origin, _ = comment.span
    if _PRAGMA.match(comment.text):
        for match in _PRAGMA.finditer(comment.text):
            start = origin + match.start()
            yield Pragma(
                match[1], match[2].strip(), Span(path, start, start + len(match[0].rstrip()))
            )
