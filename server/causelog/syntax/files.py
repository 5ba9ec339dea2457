"""Reads a whole file, one statement after another."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from causelog.diagnostics import LIMIT_EXCEEDED, Diagnostic
from causelog.limits import Budget
from causelog.memory import collector_paused
from causelog.source import Source, Span
from causelog.syntax.comments import PRAGMA_MARK, Comment, Pragma, comments_between, pragmas_in
from causelog.syntax.fact_reader import FactReader
from causelog.syntax.mistakes import Mistake
from causelog.syntax.operators import STANDARD, Operators
from causelog.syntax.recovery import recover
from causelog.syntax.reuse import Barrier, Reading, Reuse
from causelog.syntax.statement_table import StatementTable
from causelog.syntax.statements import Statement, read_statement
from causelog.syntax.tokens import skip_layout

MAX_ERRORS = 1000
_CHARACTERS_BETWEEN_CHECKS = 10_000


class ParsedFile:
    """The statements, comments and errors of one file."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.table = StatementTable(source.text)
        self.starts = self.table.starts
        self.diagnostics: list[Diagnostic] = []
        self.skipped: list[Span] = []
        """For each diagnostic, the text that gave no statement."""
        self._reading = Reading(self.table, [])

    @cached_property
    def statements(self) -> list[Statement]:
        """An object for each, which outlives edits elsewhere. `table` is far smaller."""
        return self.table.all()

    @cached_property
    def pragmas(self) -> list[Pragma]:
        # Searching for the mark is far quicker than finding every comment of a large file.
        found: list[Pragma] = []
        end = 0
        while (mark := self.source.text.find(PRAGMA_MARK, end)) >= 0:
            start, end = self._stretch_around(mark)
            for comment in comments_between(self.source, start, end):
                found += pragmas_in(comment)
        return found

    def span_of(self, number: int) -> Span:
        """That of a statement."""
        start = self.starts[number]
        return Span(self.source.path, start, start + self.table.lengths[number])

    def comments(self) -> Iterator[Comment]:
        edges = sorted([0, *self.starts, *self._skipped_edges, len(self.source.text)])
        for start, end in pairwise(edges):
            yield from comments_between(self.source, start, end)

    @cached_property
    def _skipped_edges(self) -> list[int]:
        return [edge for span in self.skipped for edge in (span.start, span.end)]

    def _stretch_around(self, offset: int) -> tuple[int, int]:
        start, end = 0, len(self.source.text)
        for edges in self.starts, self._skipped_edges:
            index = bisect_right(edges, offset)
            start = max([start, *edges[max(index - 1, 0) : index]])
            end = min([end, *edges[index : index + 1]])
        return start, end


def parse(
    source: Source, previous: ParsedFile | None = None, budget: Budget | None = None
) -> ParsedFile:
    """With an earlier text of the file, it reads only what changed. Only the budget raises."""
    parsed = ParsedFile(source)
    if (null := source.text.find("\0")) >= 0:
        message = "this file has NUL characters, so it looks like UTF-16: save it as UTF-8"
        _skip(parsed, Mistake(message, null, null + 1), 0, len(source.text), STANDARD)
    else:
        earlier = previous or ParsedFile(Source(source.path, ""))
        with collector_paused():
            _read(parsed, Reuse(earlier._reading, source.text), budget)
    return parsed


def _read(parsed: ParsedFile, reuse: Reuse, budget: Budget | None) -> None:
    reading, facts = parsed._reading, FactReader(parsed.table)
    text, operators = parsed.source.text, STANDARD
    end = checked = 0
    while (start := skip_layout(text, end)) < len(text):
        if budget and start > checked:
            budget.check()
            checked = start + _CHARACTERS_BETWEEN_CHECKS
        if (end := reuse.copy(start, operators, reading)) > start:
            continue
        until = min(reuse.next_chance(start), start + _CHARACTERS_BETWEEN_CHECKS)
        if (end := facts.read(start, until)) > start:
            continue
        if operators is STANDARD and (end := facts.read_rule(start)) > start:
            continue
        try:
            statement = read_statement(text, start, operators)
        except Mistake as mistake:
            if len(parsed.diagnostics) < MAX_ERRORS:
                cause, end = recover(text, start, operators, mistake)
            else:
                message = f"reading stops here, after {MAX_ERRORS:,} syntax errors"
                cause, end = Mistake(message, 0, 1, check=LIMIT_EXCEEDED), len(text)
            _skip(parsed, cause, start, end, operators)
            continue
        parsed.table.add(start, statement)
        end = start + len(statement.text)
        if (changed := operators.after(statement.term)) is not operators:
            operators = changed
            reading.barriers.append(Barrier(start, operators))


def _skip(parsed: ParsedFile, cause: Mistake, start: int, end: int, operators: Operators) -> None:
    parsed.diagnostics.append(cause.diagnostic(parsed.source.path, start))
    parsed.skipped.append(Span(parsed.source.path, start, end))
    parsed._reading.barriers.append(Barrier(start, operators))
