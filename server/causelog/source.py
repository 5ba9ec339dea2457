"""Source text and places in it. Offsets and columns count code points from 0."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

# Only these end a line in an editor; str.splitlines knows several more.
LINE_BREAK = re.compile(r"\r\n?|\n")


class Span(NamedTuple):
    """A range of offsets in one file."""

    path: str
    start: int
    end: int


class Position(NamedTuple):
    """A line and a column."""

    line: int
    column: int


class Source:
    """The text of one file, which never changes."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text

    @cached_property
    def line_starts(self) -> array[int]:
        return array("i", chain([0], map(re.Match.end, LINE_BREAK.finditer(self.text))))

    @property
    def line_break(self) -> str:
        """The one to use in new text."""
        return found[0] if (found := LINE_BREAK.search(self.text)) else "\n"

    def position(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, offset) - 1
        return Position(line, offset - self.line_starts[line])

    def line(self, number: int) -> str:
        """The text of a line, without its line break."""
        starts = self.line_starts
        end = starts[number + 1] if number + 1 < len(starts) else len(self.text)
        return self.text[starts[number] : end].rstrip("\r\n")


type Sources = Mapping[str, Source]
"""By path. The main file comes first."""


def text_at(sources: Sources, span: Span) -> str:
    return sources[span.path].text[span.start : span.end]


def common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """The lengths of what both start with and of what both end with, which do not overlap."""
    shorter = min(len(old), len(new))
    front = _longest(shorter, lambda low, high: old[low:high] == new[low:high])
    back = _longest(
        shorter - front,
        lambda low, high: old[-high : len(old) - low] == new[-high : len(new) - low],
    )
    return front, back


def _longest(most: int, agrees: Callable[[int, int], bool]) -> int:
    """The length of a common run. Halving lets slices do the comparing, at C speed."""
    low, high = 0, most
    while low < high:
        middle = (low + high + 1) // 2
        if agrees(low, middle):
            low = middle
        else:
            high = middle - 1
    return low
