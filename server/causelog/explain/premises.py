"""Finds the pragmas that a verdict rests on."""

from collections.abc import Iterable, Sequence
from itertools import chain

from causelog.causal.verification import Verification
from causelog.effort import Effort
from causelog.explain.report import Explanation
from causelog.explain.tallies import WHOLE_PROGRAM
from causelog.limits import Budget, OverBudget
from causelog.prose import Prose, code, line_in_words, listed
from causelog.source import Sources, Span, text_at

_STEPS = 1_000_000
_STEPS_PER_TRIAL = 100


def given(sources: Sources, pragmas: Iterable[Span]) -> Prose:
    """The end of a claim, such as ", given line 2"."""
    lines = dict.fromkeys(line_in_words(sources, span) for span in sorted(pragmas))
    return f", given {listed(lines, most=len(lines))}" if lines else ""


class Premises:
    """Leaves out one pragma after another, and keeps those without which an edge would be open."""

    def __init__(
        self, verifications: Sequence[Verification], sources: Sources, budget: Budget
    ) -> None:
        self._informed = [own for own in verifications if own.restrictions and own.orientation]
        self._pragmas = sorted(
            {span for own in self._informed for span in own.restrictions.pragmas}
        )
        self._sources, self._budget, self._effort = sources, budget, Effort(_STEPS, budget)
        self._open_clauses: dict[frozenset[Span], set[int]] = {}

    def of(self, clause: int) -> tuple[Span, ...]:
        """For a clause index or `WHOLE_PROGRAM`, whose edges are all forced."""
        if not (needed := frozenset(self._pragmas)):
            return ()
        try:
            if clause not in self._open_under(frozenset()):
                return ()
            for pragma in reversed(self._pragmas):
                if clause not in self._open_under(fewer := needed - {pragma}):
                    needed = fewer
        except OverBudget:
            pass  # Those that are left suffice, though fewer might.
        return tuple(sorted(needed))

    def given(self, pragmas: tuple[Span, ...]) -> Prose:
        return given(self._sources, pragmas)

    def resting_on(self, pragmas: tuple[Span, ...], explanation: Explanation) -> Explanation:
        """With the pragmas in its headline and among its assumptions."""
        if not pragmas:
            return explanation
        sources = self._sources
        stated = (
            f"What {line_in_words(sources, span)} states is true: {code(text_at(sources, span))}"
            for span in pragmas
        )
        return explanation._replace(
            headline=f"{explanation.headline.removesuffix('.')}{given(sources, pragmas)}.",
            assumptions=(*explanation.assumptions, *stated),
        )

    def _open_under(self, pragmas: frozenset[Span]) -> set[int]:
        if pragmas not in self._open_clauses:
            clauses: set[int] = set()
            for own in self._informed:
                parents = own.model.parents
                self._effort.spend(_STEPS_PER_TRIAL + len(parents))
                orientation = own.orientation_under(own.restrictions.only(pragmas), self._budget)
                given = {parents[effect][cause] for cause, effect in orientation.open_edges()}
                clauses.update(chain.from_iterable(given))
            self._open_clauses[pragmas] = clauses | {WHOLE_PROGRAM} if clauses else clauses
        return self._open_clauses[pragmas]
