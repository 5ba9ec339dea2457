"""Decides whether a space stands between two tokens on one line."""

from itertools import pairwise
from typing import NamedTuple

from causelog.syntax.mistakes import CLOSERS
from causelog.syntax.operators import NECKS, Operators
from causelog.syntax.roles import GrammarTerminal, Roles
from causelog.syntax.tokens import scan

_NECKS = (":-", "-->", "==>", *NECKS)
_TIGHT = ("::", ":")
_COMPARISON_PRIORITY = 700
_ATTACHED_PRIORITY = 100


class LayoutWord(NamedTuple):
    """A token with what its spacing depends on."""

    terminal: GrammarTerminal
    opener: int | None
    """The number of the innermost opening bracket around this word, or of the one it closes."""
    is_argument: bool
    """That bracket holds arguments or the elements of a list."""
    in_head: bool

    @property
    def text(self) -> str:
        return self.terminal.token.text

    @property
    def type(self) -> str:
        return self.terminal.type

    @property
    def is_neck(self) -> bool:
        return self.in_head and self.opener is None and self.type == "INFIX" and self.text in _NECKS


def words_of(text: str, operators: Operators) -> list[LayoutWord]:
    """Of a statement that has no syntax error."""
    words: list[LayoutWord] = []
    brackets: list[tuple[int | None, bool]] = [(None, False)]
    in_head = not text.startswith((":-", "?-"))
    for terminal in Roles(scan(text, 0), operators):
        token = terminal.token
        if words and token.start < words[-1].terminal.token.end:  # The variable inside `sum<X>`.
            continue
        words.append(word := LayoutWord(terminal, *brackets[-1], in_head))
        in_head &= not word.is_neck
        if terminal.type == "STOP":
            break
        if token.text in CLOSERS:
            is_call = len(words) > 1 and words[-2].type == "FUNCTOR"
            brackets.append((len(words) - 1, is_call or token.text == "["))
        elif token.text in CLOSERS.values():
            brackets.pop()
    return words


def spaces_before(words: list[LayoutWord]) -> list[bool]:
    """For each word, whether a space precedes it if the word before is on the same line."""
    had_space = [
        False,
        *(a.terminal.token.end < b.terminal.token.start for a, b in pairwise(words)),
    ]
    spaced = [False] * len(words)
    roomy: set[int | None] = set()
    for number, word in enumerate(words):
        if word.type in ("INFIX", "POSTFIX") or (word.type == "BAR" and not word.is_argument):
            before, after = _around_infix(word, had_space[number], had_space[number + 1])
            spaced[number], spaced[number + 1] = before, after and word.type != "POSTFIX"
        elif word.type == "PREFIX":
            spaced[number + 1] = _after_prefix(word, words[number + 1], had_space[number + 1])
        elif word.type == "COMMA" and not word.is_argument:
            spaced[number + 1] = True
        else:
            continue
        if spaced[number + 1]:
            roomy |= _brackets_around(words, word)
    for number, (word, following) in enumerate(pairwise(words), 1):
        # Commas bind most loosely, so they get a space if anything between them has one.
        spaced[number] |= word.type == "COMMA" and word.opener in roomy
        spaced[number] |= had_space[number] and _would_join(word, following)
    return spaced


def _around_infix(word: LayoutWord, had_before: bool, had_after: bool) -> tuple[bool, bool]:
    priority = word.terminal.value.priority
    if word.terminal.token.kind == "word":
        return True, True
    if word.text in _TIGHT:
        return False, False
    if word.text == ";" and word.in_head and word.opener is None:
        return False, True
    if priority <= _ATTACHED_PRIORITY:
        return had_before, had_after
    # Authors space arithmetic to show its grouping, as in `A*B + C`.
    is_spaced = priority >= _COMPARISON_PRIORITY or had_before or had_after
    return is_spaced, is_spaced


def _after_prefix(word: LayoutWord, following: LayoutWord, had_space: bool) -> bool:
    if word.text in (":-", "?-") or word.terminal.token.kind == "word":
        return had_space or following.text != "("
    # `- 1` is not the number `-1`.
    return had_space and following.terminal.token.kind == "number"


def _would_join(word: LayoutWord, following: LayoutWord) -> bool:
    """Whether some engine might read the two differently without the space that they have."""
    is_operator = word.type in ("INFIX", "PREFIX")
    if is_operator and following.text in ("(", "{"):
        return True
    is_symbol = word.terminal.token.kind in ("symbol", "stray") and word.text not in "!;"
    return is_symbol and (following.text[0] in "-." or following.terminal.token.kind == "symbol")


def _brackets_around(words: list[LayoutWord], word: LayoutWord) -> set[int | None]:
    found: set[int | None] = set()
    while word.opener is not None:
        found.add(word.opener)
        word = words[word.opener]
    return found
