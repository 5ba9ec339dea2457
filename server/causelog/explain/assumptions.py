"""Says what a verdict still assumes, and which assumptions were checked."""

from functools import cached_property

from causelog.causal.assumptions.faithfulness import CONTINUOUS, Faithfulness
from causelog.causal.examination import Examination
from causelog.explain.hidden_causes import ONLY_DIRECTIONS
from causelog.explain.tallies import WHOLE_PROGRAM
from causelog.prose import Prose

_STANDING = (
    "The program has the true distribution.",
    "The true causal model is acyclic and faithful: no two effects cancel out exactly.",
)
_NOTHING_HIDDEN = "Every variable is observed, and there is no hidden common cause."
_SOME_HIDDEN = "In a part of the graph that has no hidden common cause, the truth has none."


class AssumptionNotes:
    """The sentences that say what a verdict assumes."""

    def __init__(self, examination: Examination) -> None:
        self._verification = [examined.verification for examined in examination.examined]
        self._has_hidden = any(v.model.hidden or v.confounding.nodes for v in self._verification)

    def of(self, clause: int) -> tuple[Prose, ...]:
        """For a clause index or `WHOLE_PROGRAM`."""
        reasons = [
            reason
            for own, by_clause in self._doubts
            if (reason := own.doubt if clause == WHOLE_PROGRAM else by_clause.get(clause))
        ]
        if CONTINUOUS in reasons:
            faithful = f"The program is faithful to its own graph. This is assumed: {CONTINUOUS}."
        elif reason := next(iter(reasons), None):
            faithful = (
                "The program is faithful to its own graph. Each cause was checked to make a "
                f"difference; the rest is assumed, because {reason}."
            )
        else:
            faithful = "The program is faithful to its own graph. This was checked exactly."
        return (*_STANDING, _SOME_HIDDEN if self._has_hidden else _NOTHING_HIDDEN, faithful)

    @cached_property
    def _doubts(self) -> list[tuple[Faithfulness, dict[int, Prose]]]:
        found = ((own.assumptions.faithfulness, own.model) for own in self._verification)
        return [(own, own.doubts_by_clause(model)) for own, model in found]

    def positivity(self) -> Prose:
        if any(own.confounding.nodes for own in self._verification):
            return ONLY_DIRECTIONS
        shortfalls = [
            verification.assumptions.shortfall
            for verification in self._verification
            if verification.assumptions.shortfall
        ]
        if not shortfalls:
            return "Every combination of causes can occur, so every rival agrees on interventions."
        is_failure, reason = max(shortfalls, key=lambda shortfall: shortfall.is_failure)
        outcome = "fails" if is_failure else "is unknown"
        return f"Rivals may still disagree on some interventions. Positivity {outcome}: {reason}."
