"""Says what a verdict still assumes, and which assumptions were checked."""

from collections.abc import Iterator
from functools import cached_property

from causelog.causal.assumptions.faithfulness import CONTINUOUS, Faithfulness
from causelog.causal.examination import Examination
from causelog.causal.independence import MIN_PAIRS, IndependenceTest
from causelog.explain.tallies import WHOLE_PROGRAM
from causelog.prose import Prose, code, counted

_STANDING = (
    "The program has the true distribution.",
    "The true causal model is acyclic and faithful: no two effects cancel out exactly.",
    "Every variable is observed, and there is no hidden common cause.",
)


class Assumptions:
    def __init__(self, examination: Examination) -> None:
        self._verification = [examined.verification for examined in examination.examined]
        self._tests = examination.tests

    def of(self, clause: int) -> tuple[Prose, ...]:
        """For a clause index or `WHOLE_PROGRAM`."""

        def doubt(own: Faithfulness, by_clause: dict[int, Prose]) -> Prose | None:
            return own.doubt if clause == WHOLE_PROGRAM else by_clause.get(clause)

        reasons = list(filter(None, (doubt(*pair) for pair in self._doubts)))
        if CONTINUOUS in reasons:
            faithful = f"The program is faithful to its own graph. This is assumed: {CONTINUOUS}."
        elif reason := next(iter(reasons), None):
            faithful = (
                "The program is faithful to its own graph. Each cause was checked to make a "
                f"difference; the rest is assumed, because {reason}."
            )
        else:
            faithful = "The program is faithful to its own graph. This was checked exactly."
        return (*_STANDING, faithful, *self._passed_tests)

    @cached_property
    def _doubts(self) -> list[tuple[Faithfulness, dict[int, Prose]]]:
        found = ((own.assumptions.faithfulness, own.model) for own in self._verification)
        return [(own, own.doubts_by_clause(model)) for own, model in found]

    def positivity(self) -> Prose:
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

    def failed_tests(self) -> Iterator[Prose]:
        for (first, second), test in self._tests.items():
            if not test.passed and (test.pairs or not any(t.pairs for t in self._tests.values())):
                yield _test_result(code(first), code(second), test)

    @cached_property
    def _passed_tests(self) -> list[Prose]:
        tests = self._tests.items()
        return [_test_result(code(a), code(b), test) for (a, b), test in tests if test.passed]


def _test_result(first: Prose, second: Prose, test: IndependenceTest) -> Prose:
    subject = f"The atoms of {first}" if first == second else f"{first} and {second}"
    pairs = counted(test.pairs, "observed pair")
    if test.p_value is None:
        return (
            f"{subject} cannot be tested on {pairs}: a chi-squared test needs {MIN_PAIRS}, with "
            "both values common."
        )
    outcome = "passed" if test.passed else "failed"
    return (
        f"{subject} {outcome} a chi-squared independence test on {pairs} (p = {test.p_value:.2g})."
    )
