"""Answers a request for the rival of one clause."""

from collections.abc import Callable
from typing import NamedTuple

from causelog.causal.rivals.drafts import Draft
from causelog.causal.rivals.reversal import NoRival
from causelog.causal.rivals.rival import Rival, easiest, open_edges, rival_of
from causelog.causal.verification import Verification
from causelog.explain.remedies import Remedies
from causelog.explain.report import Status
from causelog.explain.tallies import Example
from causelog.explain.verdicts import Verdicts
from causelog.limits import Budget, OverBudget
from causelog.program.program import Program
from causelog.prose import Prose, code
from causelog.source import Source, Span

_REPLAY_STEPS = 5_000_000


class Refusal(NamedTuple):
    reason: Prose
    """A whole sentence."""


class Rivalry:
    """About the first undetermined clause that a span touches."""

    def __init__(self, verdicts: Verdicts, span: Span, verification: Verification | None) -> None:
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
        self._verification = first_open and (verification or first_open.verification)

    def rival(
        self, source: Source, read: Callable[[Draft], Program], budget: Budget
    ) -> Rival | Refusal:
        if not self._touched:
            return Refusal("There is no random clause here.")
        if not self._verification:
            status = code(list(self._touched.values())[-1])
            return Refusal(f"Only an undetermined clause has a rival, and this one is {status}.")
        try:
            return rival_of(self._verification, self._clause, source, read, budget)
        except NoRival as error:
            return Refusal(f"There is no rival to show: {error}.")
        except OverBudget as error:
            return Refusal(f"The rival was not built: {error.reason}.")

    def advice(self, budget: Budget) -> tuple[Prose, ...]:
        if not self._verification or not (edges := open_edges(self._verification, self._clause)):
            return ()
        example = Example(self._verification, easiest(self._verification, edges), None)
        return tuple(Remedies(budget, _REPLAY_STEPS).advice(example, self._clause))
