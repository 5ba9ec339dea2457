"""A program as its files stood at one moment, with results that are computed on first use.

Each result imports its own stages, which a plain query then never loads.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cache, cached_property
from typing import TYPE_CHECKING

from causelog.analysis.levels import Levels
from causelog.analysis.settings import Settings, find_settings
from causelog.analysis.tables import read_tables
from causelog.diagnostics import Diagnostic
from causelog.grounding.bindings import Bindings
from causelog.grounding.grounder import Grounding, ground
from causelog.limits import Budget, Limits, Watcher
from causelog.memory import collector_paused
from causelog.program.databases import Database
from causelog.program.lfi import holds_examples
from causelog.program.loading import Files
from causelog.program.program import Program
from causelog.program.questions import Question
from causelog.program.reader import read_program
from causelog.program.tables import DataTable, Fingerprint, Tables
from causelog.prose import Prose, code
from causelog.source import Source, Span
from causelog.syntax import ParsedFile
from causelog.values import Row

if TYPE_CHECKING:
    from causelog.analysis.evidence import Weighing
    from causelog.analysis.refusal import Refusal
    from causelog.causal.examination import Examination
    from causelog.causal.rivals.rival import Rival
    from causelog.causal.verification import Verification
    from causelog.explain.report import Report
    from causelog.explain.verdicts import Verdicts
    from causelog.fitting.evidence.memory import ContestMemory
    from causelog.fitting.matching import Matched
    from causelog.lifted.answers import RuleAnswers

_DEFAULT_LIMITS, _UNWATCHED = Limits(), Watcher()


class Snapshot:
    """A program's files at one moment, and the results for them."""

    def __init__(
        self,
        path: str,
        read: Callable[[str], str],
        *,
        data: Sequence[str] = (),
        observations: Sequence[str | DataTable] = (),
        limits: Limits = _DEFAULT_LIMITS,
        watcher: Watcher = _UNWATCHED,
        previous: Snapshot | None = None,
    ) -> None:
        """`read` gives a file's text or raises `OSError`. Project settings override `limits`."""
        self.path, self.watcher = path, watcher
        self._read, self._default_limits = read, limits
        examples = [name for name in observations if isinstance(name, str) and holds_examples(name)]
        self._data = [*data, *examples]
        self._given_tables = [source for source in observations if source not in examples]
        self._read_tables: dict[Fingerprint, DataTable] = previous._read_tables if previous else {}
        self._parsed: dict[str, ParsedFile] = previous._parsed if previous else {}
        """The last reading that was finished, since an edit may cancel one."""
        self._rule_answers: Callable[[], RuleAnswers] = (
            previous._rule_answers if previous else cache(_new_rule_answers)
        )
        self._contests: Callable[[], ContestMemory] = (
            previous._contests if previous else cache(_new_contests)
        )
        self._groundings: list[Grounding] = previous._groundings if previous else []

    @cached_property
    def settings(self) -> Settings:
        return find_settings(self.path, self._read, self._default_limits)

    @cached_property
    def files(self) -> Files:
        """Raises `OSError` if the main file cannot be read."""
        files = Files(self.path, self._read, self._data, self._budget(), self._parsed)
        self._parsed = {file.parsed.source.path: file.parsed for file in files.loaded}
        return files

    @cached_property
    def tables(self) -> Tables:
        given, earlier = self._given_tables, self._read_tables
        tables = read_tables(self.files, given, self._read, self.watcher, earlier)
        self._read_tables = tables.by_fingerprint
        return tables

    @property
    def sources(self) -> dict[str, Source]:
        return self.files.sources

    @property
    def paths(self) -> list[str]:
        """Every file whose change, creation or removal could change a result."""
        return self.files.tried + self.tables.tried + self.settings.tried

    @cached_property
    def program(self) -> Program:
        with collector_paused():
            return read_program(self.files, self.tables, _answer_subquery)

    @cached_property
    def bindings(self) -> Bindings:
        return Bindings(self.program)

    @cached_property
    def static_diagnostics(self) -> tuple[Diagnostic, ...]:
        from causelog.explain.checks.static import static_diagnostics

        found = static_diagnostics(self.program, self.files)
        return self._presented([*found, *self.settings.diagnostics, *self._levels.diagnostics])

    @cached_property
    def examination(self) -> Examination:
        from causelog.causal.examination import examine

        with collector_paused():
            limits = self.settings.limits
            return examine(self.program, self.bindings, limits, self.watcher, self._groundings)

    def early_grounding(self, budget: Budget) -> Grounding:
        """For a query that needs no verdict, on a single database. A later check takes it over."""
        self.watcher.progress("Grounding")
        grounding = ground(self.program, self.bindings, self.program.databases[0], budget)
        kept = copy(grounding.conditions)
        kept.pinned = set(kept.pinned)  # What a query compares must break no symmetry.
        self._groundings[:] = [grounding._replace(conditions=kept)]
        return grounding

    @cached_property
    def matched(self) -> tuple[Matched, ...]:
        """The observations of each examined model, or nothing if the program has none."""
        from causelog.causal.examination import has_observations

        if not has_observations(self.program):
            return ()
        from causelog.fitting.matching import match_observations

        with collector_paused():
            return tuple(match_observations(v.model, same) for v, same in self.examination.examined)

    @cached_property
    def weighing(self) -> Weighing:
        """What the observations say about each examined model."""
        from causelog.analysis.evidence import Weighing, weigh_observations
        from causelog.causal.examination import has_observations

        if not has_observations(self.program):
            return Weighing(())
        limits = self.settings.limits
        with collector_paused():
            return weigh_observations(
                self.examination, self.matched, self._contests(), limits, self.watcher
            )

    def reports(self) -> Iterator[Report]:
        """Ever more complete reports. Each is safe to show."""
        from causelog.causal.examination import has_observations

        early = self._on_this_database
        if has_observations(self.program):
            from causelog.analysis.evidence import STILL_WEIGHING
            from causelog.explain.evidence import without_evidence

            early = without_evidence(early, STILL_WEIGHING)
        yield early
        yield self.report

    @cached_property
    def report(self) -> Report:
        from causelog.causal.examination import has_observations
        from causelog.explain.everywhere import on_every_database

        report = self._on_this_database
        report = report._replace(explanation=self._verdicts.explanation(with_experiments=True))
        if has_observations(self.program):
            report = self.weighing.completed(report, self.sources, self._presented)
        if self.program.passes_values:  # Then the rules alone do not show which edges there are.
            return report
        budget = self._budget()
        if self.examination.has_timed_out:  # The refusal must not wait for a second limit.
            budget = budget.leftover(-budget.limits.seconds)
        self.watcher.progress("Checking every database")
        with collector_paused():
            return on_every_database(
                report,
                self.program,
                self.bindings,
                self.examination,
                self.sources,
                budget,
                self._rule_answers(),
                self._presented,
            )

    @cached_property
    def _on_this_database(self) -> Report:
        from causelog.explain.continuous import with_values
        from causelog.explain.predicates import predicate_reports
        from causelog.explain.properties import properties_of
        from causelog.explain.report import Report
        from causelog.explain.tallies import WHOLE_PROGRAM

        verification = [examined.verification for examined in self.examination.examined]
        with collector_paused():
            verdicts = self._verdicts
            total = verdicts.tallies[WHOLE_PROGRAM]
            return Report(
                verdicts.verdict,
                verdicts.explanation(with_experiments=False),
                total.edges,
                total.forced,
                properties_of(self.program, verification),
                tuple(verdicts.clauses.values()),
                with_values(self.program, predicate_reports(self.program, verification[0])),
                self.static_diagnostics + self._presented(self._ground_diagnostics()),
            )

    def rival(self, span: Span, verification: Verification | None = None) -> Rival | Refusal:
        """For the undetermined clause that the span touches. A verification picks a database."""
        from causelog.analysis.rivals import find_rival

        with collector_paused():
            return find_rival(self._verdicts, span, verification, self.sources, self._budget())

    def advice(self, span: Span, verification: Verification | None = None) -> tuple[Prose, ...]:
        """What would settle that clause, from a longer search than a report can afford."""
        from causelog.analysis.rivals import find_advice

        with collector_paused():
            return find_advice(self._verdicts, span, verification, self._budget())

    @cached_property
    def _verdicts(self) -> Verdicts:
        from causelog.explain.verdicts import Verdicts

        return Verdicts(self.program, self.examination, self.sources, self._budget())

    def _budget(self) -> Budget:
        return Budget(self.settings.limits, self.watcher)

    def _ground_diagnostics(self) -> Iterator[Diagnostic]:
        """A fault that several mega-examples share is shown for the first."""
        from causelog.explain.checks.ground import ground_diagnostics

        yield from (diagnostic for own in self.matched for diagnostic in own.diagnostics)
        shown: set[object] = set()
        for verification, (database, *_) in self.examination.examined:
            faults = ground_diagnostics(verification)
            found = [d for d in faults if (d.code, d.severity, d.span) not in shown]
            shown.update((d.code, d.severity, d.span) for d in found)
            where = () if database.name is None else (f"In mega-example {code(database.name)}.",)
            yield from (d._replace(notes=d.notes + where) for d in found)

    @cached_property
    def _levels(self) -> Levels:
        return Levels(self.settings.levels, self.files)

    def _presented(self, diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
        unique = dict.fromkeys(self._levels.apply(diagnostics))
        return tuple(sorted(unique, key=lambda d: (d.span.path != self.path, d.span)))


def _answer_subquery(
    program: Program, database: Database, question: Question, budget: Budget
) -> list[tuple[Row, float]]:
    from causelog.inference.subqueries import answer_subquery  # A check seldom needs inference.

    return answer_subquery(program, database, question, budget)


def _new_rule_answers() -> RuleAnswers:
    from causelog.lifted.answers import RuleAnswers

    return RuleAnswers()


def _new_contests() -> ContestMemory:
    from causelog.fitting.evidence.memory import ContestMemory

    return ContestMemory()
