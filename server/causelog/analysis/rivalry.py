"""Answers a request for the rival of one clause."""

from collections.abc import Callable
from typing import NamedTuple

from causelog.analysis.explaining.remedies import Remedies
from causelog.analysis.explaining.tallies import Example
from causelog.analysis.explaining.verdicts import Verdicts
from causelog.analysis.report import Status
from causelog.limits import Budget, OverBudget
from causelog.program.model import Program
from causelog.prose import Prose, code
from causelog.rivals.drafts import Draft
from causelog.rivals.reversal import NoRival
from causelog.rivals.rival import Rival, easiest, open_edges, rival_of
from causelog.source import Source, Span
from causelog.verification.findings import Findings

_REPLAY_STEPS = 5_000_000


class Refusal(NamedTuple):
    reason: Prose
    """A whole sentence."""


class Rivalry:
    """About the first undetermined clause that a span touches."""

    def __init__(self, verdicts: Verdicts, span: Span, findings: Findings | None) -> None:
        """Without `findings`, it uses the first database that leaves an edge of the clause open."""
        self._touched = {
            index: clause.status
            for index, clause in verdicts.clauses.items()
            if clause.span.path == span.path
            and clause.span.start <= span.end
            and span.start < clause.span.end
        }
        undetermined = (i for i, status in self._touched.items() if status is Status.UNDETERMINED)
        self._clause = next(undetermined, -1)
        first_open = verdicts.tallies[self._clause].first_open if self._clause >= 0 else None
        self._findings = first_open and (findings or first_open.findings)

    def rival(
        self, source: Source, read: Callable[[Draft], Program], budget: Budget
    ) -> Rival | Refusal:
        if not self._touched:
            return Refusal("There is no random clause here.")
        if not self._findings:
            status = code(list(self._touched.values())[-1])
            return Refusal(f"Only an undetermined clause has a rival, and this one is {status}.")
        try:
            return rival_of(self._findings, self._clause, source, read, budget)
        except NoRival as error:
            return Refusal(f"There is no rival to show: {error}.")
        except OverBudget as error:
            return Refusal(f"The rival was not built: {error.reason}.")

    def advice(self, budget: Budget) -> tuple[Prose, ...]:
        if not self._findings or not (edges := open_edges(self._findings, self._clause)):
            return ()
        example = Example(self._findings, easiest(self._findings, edges), None)
        return tuple(Remedies(budget, _REPLAY_STEPS).advice(example, self._clause))
