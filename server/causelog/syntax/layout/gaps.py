"""Lays out what stands between two tokens: line breaks and comments."""

from causelog.source import LINE_BREAK
from causelog.syntax.tokens import scan

INDENT = 4
_TAB = 8


def column_after(column: int, text: str) -> int:
    line_start = max(text.rfind("\n"), text.rfind("\r")) + 1
    stops, rest = (0, 0) if line_start else divmod(column, _TAB)
    return stops * _TAB + len((" " * rest + text[line_start:]).expandtabs(_TAB))


def laid_out(gap: str, columns: tuple[int, int], indents: tuple[int, int], blank_lines: int) -> str:
    """`columns` are where the gap started before and starts now. `indents` are those of a comment
    and of a token that starts a line. Each line break keeps its spelling."""
    (old_column, column), (comment_indent, token_indent) = columns, indents
    pieces: list[str] = []
    end = 0
    for comment in scan(gap, 0, comments=True):
        is_last = comment.kind == "end"
        blank = gap[end:] if is_last else gap[end : comment.start]
        old_column = column_after(old_column, blank)
        if breaks := LINE_BREAK.findall(blank):
            # The lines of a block comment are not ours to move, so its first one stays too.
            is_block = LINE_BREAK.search(comment.text)
            indent = token_indent if is_last else old_column if is_block else comment_indent
            blank = "".join(breaks[: blank_lines + 1]) + " " * indent
        elif column == 0:
            blank = ""
        elif len(blank.expandtabs()) > 1 and not is_last:  # It is lined up with others.
            blank = " " * max(old_column - column, 1)
        else:
            blank = " "
        pieces += blank, comment.text
        column = column_after(column, blank + comment.text)
        old_column = column_after(old_column, comment.text)
        end = comment.end
    return "".join(pieces)
