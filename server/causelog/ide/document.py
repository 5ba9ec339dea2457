"""An open program: its text, and what is known about this text and the ones before it."""

import os
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote

from causelog.analysis.questions.queries import QueryHint
from causelog.diagnostics import Diagnostic, Label
from causelog.explain.checks.branches import BRANCH_DEPENDENT_DIRECTION
from causelog.explain.report import ClauseReport, Report
from causelog.ide.clause_table import ClauseTable
from causelog.ide.editing import Drift
from causelog.ide.inputs import Buffer, Stamp
from causelog.ide.jobs import Ended, StageResult
from causelog.ide.questions import OwnQueries
from causelog.limits import Limits, OverBudget
from causelog.paths import identity
from causelog.program.loading import program_text
from causelog.prose import Prose
from causelog.source import Source, Span
from causelog.syntax import ParsedFile, parse

_numbers = count()
_TYPED = 10_000
"""A change of fewer characters is quicker to read than a large file is to measure."""


class Finding(NamedTuple):
    """A diagnostic, with the texts that its spans count in."""

    diagnostic: Diagnostic
    sources: dict[str, Source]


class Document:
    """One open program, with the latest results and whether they are about its present text."""

    source: Source
    buffer: Buffer
    parsed: ParsedFile
    version: int
    revision: int
    """Changes whenever the text or a file that it reads does."""

    def __init__(self, source: Source, version: int) -> None:
        self.path = source.path
        self.name = unquote(os.path.basename(source.path)).removeprefix("untitled:")
        self.identity = identity(source.path)
        self.stamps: dict[str, Stamp] = {}
        """The other files that its analysis has tried to read, by path."""
        self.reads: set[str] = set()
        """The identities of the same files."""
        self.open_readers: list[str] = []
        self.closed_readers: list[str] | None = None
        """None until the disk has been searched."""
        self.report: Report | None = None
        self.is_current = False
        """Whether the report is about this revision."""
        self.is_busy = True
        self.failure: Prose | None = None
        self.has_current_answers = False
        self.query_failure: Prose | None = None
        self._answers: list[QueryHint] = []
        self._query_faults: list[Finding] = []
        self.reported_sources = {self.path: source}
        """The texts that the report is about."""
        self._answered_source = source
        self._clauses = ClauseTable(self.path)
        self._stages: list[list[Finding]] = []
        """What each stage added, starting with the parser here. A stage stays until its successor
        replaces it, so that a slow check does not blink while the user types."""
        self._current_stages = 0
        self.parsed = parse(Source(self.path, ""))
        self.change(source, version)

    def change(self, source: Source, version: int) -> None:
        self.source = source
        self.version = version
        self.buffer = Buffer(source.text, next(_numbers))
        self.parsed = parse(self._text_to_parse(), self.parsed)
        self._drifts: dict[Source, Drift] = {}
        self._stages[:1] = [[Finding(d, {self.path: source}) for d in self.parsed.diagnostics]]
        self.outdate()

    def _text_to_parse(self) -> Source:
        """A file past a default limit is left to the worker, which knows the project's own."""
        is_typed = abs(len(self.source.text) - len(self.parsed.source.text)) < _TYPED
        try:
            return program_text(self.source, None if is_typed else Limits())[0]
        except OverBudget:
            return Source(self.path, "")

    def outdate(self) -> None:
        self.revision = next(_numbers)
        self.is_current = self.has_current_answers = False
        self.is_busy = True
        self.failure = self.query_failure = None
        self._current_stages = 1

    @property
    def readers(self) -> list[str]:
        """The paths of the programs that this file is part of."""
        return list(dict.fromkeys([*self.open_readers, *(self.closed_readers or ())]))

    @property
    def _reported_source(self) -> Source:
        return self.reported_sources[self.path]

    @property
    def is_answering(self) -> bool:
        """Whether the file's own queries are still to be answered."""
        return not (self.has_current_answers or self.query_failure)

    def accept(self, stage: StageResult) -> None:
        sources = {**stage.other_sources, self.path: self.source}
        # A stage lists all diagnostics so far, so it can also withdraw one.
        fresh = dict.fromkeys(stage.diagnostics)
        stages = [
            [finding for finding in findings if finding.diagnostic in fresh]
            for findings in self._stages[: self._current_stages]
        ]
        known = {finding.diagnostic for findings in stages for finding in findings}
        stages.append([Finding(d, sources) for d in fresh if d not in known])
        self._current_stages = len(stages)
        self._stages[: len(stages)] = stages
        if not stage.may_have_queries:
            self.accept_answers(OwnQueries([], (), {}))
        if stage.report:
            self.report, self._clauses = stage.report, stage.clauses
            self.is_current = True
            self.reported_sources = sources

    def end(self, ended: Ended) -> None:
        self.is_busy = False
        self.failure = self.query_failure = ended.failure
        del self._stages[self._current_stages :]

    def accept_answers(self, answers: OwnQueries) -> None:
        self._answers, self._answered_source = answers.hints, self.source
        sources = {**answers.other_sources, self.path: self.source}
        self._query_faults = [Finding(fault, sources) for fault in answers.faults]
        self.has_current_answers = True

    def queries(self) -> Iterator[tuple[QueryHint, Span]]:
        """The latest answers, with the places of their queries in this text."""
        for answer in self._answers:
            if span := self._follow(answer.span, self._answered_source):
                yield answer, span

    def findings(self) -> Iterator[Finding]:
        for index, findings in enumerate(self._stages):
            if index < self._current_stages:
                yield from findings
            else:
                yield from filter(None, map(self._carried_over, findings))
        if self.has_current_answers:
            yield from self._query_faults
        elif not self.query_failure:
            yield from filter(None, map(self._carried_over, self._query_faults))

    def branching_loops(self) -> list[Span]:
        """Where each is reported."""
        found = (finding.diagnostic for finding in self.findings())
        return [d.span for d in found if d.code == BRANCH_DEPENDENT_DIRECTION.code]

    def claims(self) -> Iterator[tuple[int, ClauseReport, Span]]:
        """The clauses that have causes, with their numbers and their places in this text."""
        for number, (clause, reported) in enumerate(self._clauses.claims()):
            if span := self._follow(reported, self._reported_source):
                yield number, clause, span

    def clause_at(self, offset: int) -> tuple[ClauseReport, Span] | None:
        """The end of a clause counts too, because its inlay hint is there."""
        origin = self._drift(self._reported_source).origin(offset)
        if found := self._clauses.last_starting_by(origin):
            clause, reported = found
            span = self._follow(reported, self._reported_source)
            if span and span.start <= offset <= span.end:
                return clause, span
        return None

    def _carried_over(self, finding: Finding) -> Finding | None:
        """An older finding at its new place, without fixes, which might no longer fit."""
        old, source = finding.diagnostic, finding.sources[self.path]
        if not (span := self._follow(old.span, source)):
            return None
        labels = tuple(
            Label(moved, label.message)
            for label in old.labels
            if (moved := self._follow(label.span, source))
        )
        diagnostic = old._replace(span=span, labels=labels, fixes=())
        return Finding(diagnostic, {**finding.sources, self.path: self.source})

    def _follow(self, span: Span, old: Source) -> Span | None:
        return self._drift(old).follow(span) if span.path == self.path else span

    def _drift(self, old: Source) -> Drift:
        if old not in self._drifts:
            self._drifts[old] = Drift(old.text, self.source.text)
        return self._drifts[old]
