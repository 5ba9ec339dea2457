"""What the user is typing: the word, the clause around it, and the call that it stands in."""

import re
from bisect import bisect_right

from causelog.ide.language.index import LONGEST_SKETCH, FileIndex
from causelog.ide.language.mentions import Mention, mentions_in
from causelog.syntax import Variable, subterms
from causelog.syntax.sketches import sketch
from causelog.syntax.tokens import WORD_TAIL, Token, scan

_WORD = re.compile(WORD_TAIL)
_STAND_IN = "x"


class TextCursor:
    """A place in a file, read as far as the half-typed text allows."""

    def __init__(self, file: FileIndex, offset: int) -> None:
        text = file.parsed.source.text
        self.offset = offset
        origin, end = _clause_around(file, offset)
        token = _token_before(text, origin, offset)
        self.comment = token.text if token and token.kind == "comment" else None
        """What comes before the cursor in the comment that it is in."""
        is_word = token and token.kind in ("word", "unclosed", "number", "quoted")
        self.start = origin + token.start if token and is_word else offset
        self.prefix = text[self.start : offset]
        rest = _WORD.match(text, offset)
        self.end = rest.end() if rest else offset
        if self.prefix.startswith("'") and text.startswith("'", self.end):
            self.end += 1
        self.preceding = text[max(self.start - 2, 0) : self.start]
        self.is_indexed = not any(span.start < offset <= span.end for span in file.parsed.skipped)
        self.following = text[self.end : self.end + 1]
        # A stand-in name takes the word's place, so that an empty word has a place in the term.
        before = text[origin : self.start]
        clause = f"{before}{_STAND_IN}{text[self.end : min(end, offset + LONGEST_SKETCH)]}"
        self._place = len(before)
        self._term = sketch(clause)
        self._clause = clause
        self._mentions = mentions_in(clause, self._term)

    @property
    def mention(self) -> Mention | None:
        """The word itself, if it stands where a predicate does."""
        return next((m for m in self._mentions if m.start == self._place), None)

    @property
    def call(self) -> tuple[Mention, int] | None:
        """The innermost call whose brackets hold the word, and the argument's position."""
        for mention in reversed(self._mentions):
            is_open = self._clause.startswith("(", mention.end) and mention.end < self._place
            if is_open and mention.term and self._place < mention.term.end:
                passed = sum(argument.end <= self._place for argument in mention.arguments)
                return mention, min(passed, len(mention.arguments) - 1)
        return None

    @property
    def variables(self) -> list[str]:
        names = (part.name for part in subterms(self._term) if isinstance(part, Variable))
        return [name for name in dict.fromkeys(names) if name != "_"]


def _clause_around(file: FileIndex, offset: int) -> tuple[int, int]:
    """From the start of the clause, or from the end of the one before if none has begun."""
    parsed = file.parsed
    number = bisect_right(parsed.starts, offset - 1) - 1
    start, end, is_finished = 0, 0, True
    if number >= 0:
        start, end = parsed.starts[number], file.passage(number).end
    for span in parsed.skipped:
        if start <= span.start < offset:
            start, end = span.start, span.end
            is_finished = parsed.source.text[start:end].rstrip().endswith(".")
    if offset >= end and is_finished:
        start = end
    return start, max(end, offset)


def _token_before(text: str, origin: int, offset: int) -> Token | None:
    """The one that ends at the cursor, with the text cut off there."""
    tokens = list(scan(text[origin:offset], 0, comments=True))[:-1]
    if not tokens or tokens[-1].end < offset - origin:
        return None
    last = tokens[-1]
    if last.text.startswith("/*"):
        return last._replace(kind="comment") if last.kind == "unclosed" else None
    return last
