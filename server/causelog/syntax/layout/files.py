"""Lays out a file. Text with a syntax error stays as it is, and so does the space around it."""

from bisect import bisect_left
from collections.abc import Iterator

from causelog.diagnostics import Edit, with_edits
from causelog.source import LINE_BREAK, Span
from causelog.syntax import ParsedFile
from causelog.syntax.layout.clauses import clause_text
from causelog.syntax.layout.gaps import column_after, laid_out
from causelog.syntax.operators import STANDARD

_BLANK_LINES = 2
_MARK = "\ufeff"


def formatted(parsed: ParsedFile) -> str:
    return with_edits(parsed.source.text, layout_edits(parsed))


def layout_edits(parsed: ParsedFile) -> Iterator[Edit]:
    """In order, and none that changes nothing."""
    end = 0
    for old, new in _pieces(parsed):
        start, end = end, end + len(old)
        if new != old:
            yield Edit(Span(parsed.source.path, start, end), new)


def _pieces(parsed: ParsedFile) -> Iterator[tuple[str, str]]:
    """Each gap and each statement, before and after."""
    text, operators = parsed.source.text, STANDARD
    line_break = parsed.source.line_break
    errors = [span.start for span in parsed.skipped]
    limits = [*parsed.starts, len(text)]
    end = column = old_column = 0
    for number, start in enumerate(limits):
        old = text[end:start]
        broken = parsed.skipped[bisect_left(errors, end) : bisect_left(errors, start)]
        if broken:
            new = old
        elif start < len(text):
            new = _gap(old, (old_column, column), end == 0)
        else:
            new = _gap(old + line_break, (old_column, column), end == 0)
            content = new.rstrip("\r\n")
            new = content + "".join(LINE_BREAK.findall(new, len(content))[:1])
        yield old, new
        if start == len(text):
            break
        column, old_column = column_after(column, new), column_after(old_column, old)
        statement = parsed.statements[number]
        end = start + len(statement.text)
        rest = text[end : limits[number + 1]].lstrip(" \t")
        ends_line = rest.startswith(("\r", "\n")) or (not rest and limits[number + 1] == len(text))
        is_alone = ends_line and (column == 0 or new.endswith(_MARK))
        # After an error without a full stop, this may be the rest of the same clause.
        if broken and not text[broken[-1].start : broken[-1].end].rstrip().endswith("."):
            new = statement.text
        else:
            new = clause_text(statement, operators, line_break if is_alone else None)
        yield statement.text, new
        column, old_column = column_after(column, new), column_after(old_column, statement.text)
        if not statement.plain:
            operators = operators.after(statement.term)


def _gap(old: str, columns: tuple[int, int], is_first: bool) -> str:
    if old in ("\n", "\r\n") and not is_first:
        return old
    mark = _MARK * (is_first and old.startswith(_MARK))
    new = laid_out(old.removeprefix(mark), columns, (0, 0), _BLANK_LINES)
    return mark + new.lstrip() if is_first else new
