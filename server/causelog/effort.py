"""Bounds one search by its steps, so that the same program always gets the same answer."""

from causelog.limits import Budget, OverBudget

_STEPS_BETWEEN_CHECKS = 5_000


class Effort:
    """The steps that one search may still take."""

    def __init__(self, steps: int, budget: Budget | None = None) -> None:
        self._left = self._next_check = steps
        self._budget = budget

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise OverBudget("there are too many combinations to try")
        if self._left <= self._next_check and self._budget:
            self._next_check = self._left - _STEPS_BETWEEN_CHECKS
            self._budget.check()
