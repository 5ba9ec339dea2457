"""Lays out one statement. The author's line breaks stay, and only an overlong rule gets more."""

import re

from causelog.source import LINE_BREAK
from causelog.syntax import Statement
from causelog.syntax.facts import QUOTED
from causelog.syntax.layout.gaps import INDENT, column_after, laid_out
from causelog.syntax.layout.spacing import LayoutWord, spaces_before, words_of
from causelog.syntax.mistakes import CLOSERS
from causelog.syntax.operators import Operators

WIDTH = 100
_QUOTE_OR_GAP = re.compile(rf"({QUOTED})|[ \t]+")
_BRANCHES = (";", "|", "->", "*->")


def clause_text(statement: Statement, operators: Operators, line_break: str | None) -> str:
    """`line_break` is given if the statement has its line to itself, and so may be split."""
    text = statement.text
    if statement.fact:
        return _QUOTE_OR_GAP.sub(r"\1", text) if " " in text or "\t" in text else text
    words = words_of(text, operators)
    result = _Layout(text, words).text()
    if line_break and len(result) > WIDTH and not LINE_BREAK.search(result) and "/*" not in result:
        split = _one_goal_a_line(result, words_of(result, operators), line_break)
        result = _Layout(split, words_of(split, operators)).text()
    return result


def _one_goal_a_line(text: str, words: list[LayoutWord], line_break: str) -> str:
    pieces, end = [], 0
    for word in words:
        is_between_goals = word.text in (",", ";") and word.opener is None and not word.in_head
        if (word.is_neck or is_between_goals) and words[0].in_head:
            pieces.append(text[end : (end := word.terminal.token.end)])
    return line_break.join([*pieces, text[end:]])


class _Layout:
    def __init__(self, text: str, words: list[LayoutWord]) -> None:
        self._words = words
        ends = [0, *(word.terminal.token.end for word in words)]
        self._gaps = [
            text[end : w.terminal.token.start] for end, w in zip(ends, words, strict=False)
        ]
        self._starts_line = [bool(LINE_BREAK.search(gap)) for gap in self._gaps]
        self._branching = {
            word.opener
            for number, word in enumerate(words)
            if self._starts_line[number] and self._is_branch(word) and word.opener is not None
        }
        """Brackets whose `;` and `->` start lines, and so stand under the bracket."""
        self._margins: dict[int | None, tuple[int, int]] = {None: (INDENT, INDENT)}
        """For each bracket, the indents of its content and of its closer."""

    def text(self) -> str:
        pieces: list[str] = []
        column = old_column = line_indent = 0
        spaced = spaces_before(self._words)
        for number, (word, old_gap) in enumerate(zip(self._words, self._gaps, strict=True)):
            if self._starts_line[number] or old_gap.strip():
                indent = self._indent(number)
                comment_indent = max(indent, self._margins[word.opener][0] * (not word.in_head))
                gap = laid_out(old_gap, (old_column, column), (comment_indent, indent), 1)
                line_indent = indent if self._starts_line[number] else line_indent
            elif number and self._leads_branch(number - 1):
                gap = " " * max(INDENT - len(self._words[number - 1].text), 1)
            else:
                gap = " " * spaced[number]
            pieces += gap, word.text
            column = column_after(column, gap + word.text)
            old_column = column_after(old_column, old_gap + word.text)
            if word.text in CLOSERS:
                self._margins[number] = self._margins_inside(number, column, line_indent)
        return "".join(pieces)

    def _margins_inside(self, opener: int, column: int, line_indent: int) -> tuple[int, int]:
        if self._starts_line[opener + 1]:
            return line_indent + INDENT, line_indent
        return column + (INDENT - 1) * (opener in self._branching), column - 1

    def _indent(self, number: int) -> int:
        word, previous = self._words[number], self._words[number - 1]
        content, closer = self._margins[word.opener]
        if word.text in CLOSERS.values() or (self._is_branch(word) and word.opener is not None):
            return closer
        if word.in_head and word.opener is None and ";" in (word.text, previous.text):
            return 0
        is_continued = previous.type == "INFIX" and not (
            previous.is_neck or self._is_branch(previous)
        )
        return content + INDENT * (is_continued and not word.in_head)

    def _leads_branch(self, number: int) -> bool:
        word = self._words[number]
        is_under_bracket = self._starts_line[number] and word.opener in self._branching
        return number in self._branching or (is_under_bracket and self._is_branch(word))

    @staticmethod
    def _is_branch(word: LayoutWord) -> bool:
        return word.text in _BRANCHES and word.type in ("INFIX", "BAR") and not word.is_argument
