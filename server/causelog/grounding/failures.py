"""The ways in which grounding stops short, and how each is reported."""

from collections.abc import Iterable
from copy import copy

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.limits import OverBudget, over_budget
from causelog.program.clauses import Clause
from causelog.program.program import Gap
from causelog.source import Span
from causelog.values import Predicate

EVALUATION_ERROR = Check("evaluation-error", Severity.ERROR)
UNSTRATIFIED = Check("unstratified", Severity.ERROR)
NEEDS_QUERY = Check("needs-query", Severity.WARNING)


class GoalFailed(Exception):
    """A goal that could not be evaluated, with its diagnostic."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic.message)
        self.diagnostic = diagnostic


class OpenTerm(GoalFailed):
    """A variable could be any term. Resolution from the file's requests may still bind it."""


FAILURES = (GoalFailed, OverBudget, RecursionError)


class Failures:
    """`lost` holds the predicates whose rows are unknown, and all that call them."""

    def __init__(self) -> None:
        self.diagnostics: dict[Diagnostic, None] = {}
        self.gaps: list[Gap] = []
        self.unasked: list[Gap] = []
        """These block verdicts, but no query: one grounds whatever it names."""
        self.lost: set[Predicate] = set()
        self.negative_loops: set[Span] = set()
        """The negations through which a ground atom depends on itself."""
        self.time_out: Diagnostic | None = None

    def copy(self) -> Failures:
        twin = Failures()
        vars(twin).update({name: copy(value) for name, value in vars(self).items()})
        return twin

    def leave_unasked(self, diagnostic: Diagnostic, predicate: Predicate) -> None:
        self.diagnostics[diagnostic] = None
        self.unasked.append(Gap(diagnostic.message, diagnostic.span, (predicate,)))

    def record(self, error: Exception, at: Clause, predicates: Iterable[Predicate] | None) -> None:
        if isinstance(error, GoalFailed):
            diagnostic = error.diagnostic
        elif not isinstance(error, OverBudget):
            diagnostic = over_budget(OverBudget("its calls nest too deeply"), at.span, "grounding")
        elif error.setting == "seconds":  # Everything after the first time-out only inherits it.
            diagnostic = self.time_out = self.time_out or over_budget(error, at.span, "grounding")
        else:
            diagnostic = over_budget(error, at.span, "grounding")
        if diagnostic.code != UNSTRATIFIED.code:  # That is reported with the whole loop.
            self.diagnostics[diagnostic] = None
        else:
            self.negative_loops.add(diagnostic.span)
        affected = None if predicates is None else tuple(predicates)
        self.gaps.append(Gap(diagnostic.message, diagnostic.span, affected))
