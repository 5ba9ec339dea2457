"""A cursor over the words and signs of a network file, which knows where each one stands."""

import re
from typing import NamedTuple

from causelog.formats.network import InvalidNetwork
from causelog.prose import Prose, code
from causelog.source import Source, Span

_LONGEST_SHOWN = 40


class Word(NamedTuple):
    """A name, number or sign, and its place."""

    text: str
    span: Span


class Cursor:
    """`pattern` skips layout, then matches one of the groups `word`, `quoted`, `sign` and `end`."""

    def __init__(self, source: Source, pattern: re.Pattern[str]) -> None:
        self._source, self._pattern = source, pattern
        self.jump_to(0)

    @property
    def span(self) -> Span:
        return Span(self._source.path, *self._match.span(self.kind))

    @property
    def is_at_name(self) -> bool:
        return self.kind in ("word", "quoted")

    def jump_to(self, offset: int) -> None:
        match = self._pattern.match(self._source.text, offset)
        assert match and match.lastgroup
        self._match, self.kind = match, match.lastgroup
        self.text: str = match[self.kind]

    def advance(self) -> None:
        self.jump_to(self._match.end())

    def accept(self, *texts: str) -> bool:
        if is_here := self.text in texts and self.kind != "quoted":
            self.advance()
        return is_here

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(code(text))

    def name(self, meaning: Prose = "a name") -> Word:
        if not self.is_at_name:
            raise self.unexpected(meaning)
        word = Word(self.text, self.span)
        if "\ufffd" in word.text:
            raise InvalidNetwork(word.span, "this name is not UTF-8; save the file as UTF-8")
        self.advance()
        return word

    def unexpected(self, expected: Prose) -> InvalidNetwork:
        found = "the end of the file" if self.kind == "end" else code(self.text[:_LONGEST_SHOWN])
        return InvalidNetwork(self.span, f"expected {expected}, found {found}")
