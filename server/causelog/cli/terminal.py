"""Draws messages with source excerpts, in colour on a terminal."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import TextIO

from causelog.diagnostics import Diagnostic, Label
from causelog.prose import Prose, pieces
from causelog.source import Sources, Span

_COLOURS = {
    "red": ("error", "contradicted"),
    "yellow": ("warning", "undetermined", "inconclusive", "unverified"),
    "green": ("verified", "verified-everywhere", "directions-verified"),
    "magenta": ("blocked",),
}
_ANSI = {"red": "1;31", "yellow": "1;33", "green": "1;32", "magenta": "1;35", "blue": "1;34"}
_ANSI |= {"bold": "1", "code": "36"}
# A file must not be able to move the cursor or reorder the text around it.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]")
_EXCERPT_WIDTH = 110


class Terminal:
    """A stream that messages are drawn on."""

    def __init__(self, stream: TextIO, sources: Sources) -> None:
        self._stream, self._sources = stream, sources
        wanted = os.environ.get("FORCE_COLOR") or (stream.isatty() and os.getenv("TERM") != "dumb")
        self._has_colour = bool(wanted) and not os.environ.get("NO_COLOR")

    def write(self, line: str = "") -> None:
        self._stream.write(line + "\n")

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{_ANSI[style]}m{text}\x1b[0m" if self._has_colour else text

    def word(self, word: str) -> str:
        """A severity, status or verdict in its colour."""
        return self.paint(word, _colour_of(word))

    def prose(self, prose: Prose) -> str:
        return "".join(
            self.paint(_printable(text), "code") if is_code else text
            for text, is_code in pieces(prose)
        )

    def location(self, span: Span) -> str:
        line, column = self._sources[span.path].position(span.start)
        return f"{_printable(span.path)}:{line + 1}:{column + 1}"

    def diagnostic(self, diagnostic: Diagnostic) -> None:
        code, severity, span, message, labels, notes, fixes = diagnostic
        fixing = tuple(f"Fix: {fix.title}" for fix in fixes)
        self.message(f"{severity}[{code}]", message, span, labels, notes + fixing)

    def message(
        self, title: str, text: Prose, span: Span, labels: Iterable[Label], notes: Iterable[Prose]
    ) -> None:
        colour = _colour_of(title.partition("[")[0])
        marked = sorted(labels)
        if not any(label.span == span or _is_inside(label.span, span) for label in marked):
            marked = sorted([Label(span, ""), *marked])
        last_line = max(self._sources[s.path].position(s.start).line for s, _ in marked)
        margin = " " * len(str(last_line + 1))
        self.write(f"{self.paint(title, colour)}: {self.prose(text)}")
        self.write(f"{margin}{self.paint('-->', 'blue')} {self.location(span)}")
        for line in self._excerpts(marked, span.path, len(margin), colour):
            self.write(line)
        for note in notes:
            self.write(f"{margin} {self.paint('=', 'blue')} {self.prose(note)}")
        self.write()

    def _excerpts(self, labels: list[Label], path: str, margin: int, colour: str) -> Iterator[str]:
        drawn = None
        for span, message in labels:
            if span.path != path:
                path = span.path
                yield f"{' ' * margin}{self.paint(':::', 'blue')} {self.location(span)}"
            source = self._sources[path]
            number, column = source.position(span.start)
            line = source.line(number)
            start = 0 if column < _EXCERPT_WIDTH - 20 else column - 30
            end = start + _EXCERPT_WIDTH
            before = "…" * bool(start) + _printable(line[start:column])
            if drawn != (path, number, start):
                drawn = path, number, start
                shown = before + _printable(line[column:end]) + "…" * (len(line) > end)
                yield f"{self.paint(f'{number + 1:>{margin}} |', 'blue')} {shown}".rstrip()
            covered = _printable(line[column : min(end, column + span.end - span.start)])
            carets = self.paint("^" * max(_width(covered), 1), colour)
            gutter = self.paint(f"{' ' * margin} |", "blue")
            yield f"{gutter} {' ' * _width(before)}{carets} {self.prose(message)}".rstrip()


def _colour_of(word: str) -> str:
    return next((colour for colour, words in _COLOURS.items() if word in words), "blue")


def _is_inside(inner: Span, outer: Span) -> bool:
    return inner.path == outer.path and outer.start <= inner.start and inner.end <= outer.end


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text).replace("\t", "    ")


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )
