"""Bounds on input and work, and the budget that enforces them while an analysis runs."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from time import process_time
from typing import NamedTuple, TypeVar

from causelog.diagnostics import LIMIT_EXCEEDED, Diagnostic
from causelog.prose import Prose, code
from causelog.source import Span

# These guard Python's own stack and integer printing, so they are not settings.
MAX_NESTING = 100
MAX_DIGITS = 1000
MAX_TERM_SIZE = 1_000_000

_LEAST_SECONDS = 0.5
_BATCH = 4096
_Item = TypeVar("_Item")


class Limits(NamedTuple):
    """The bounds that users can set."""

    file_megabytes: int = 32
    clauses: int = 1_000_000
    """In all of a program's files, facts included."""
    rule_megabytes: int = 2
    """The part of a file that is not plain facts, and so is far slower to read."""
    ground_size: int = 4_000_000
    """Derived facts, atoms and instances together, and also the number of edges."""
    rounds: int = 200_000
    """Steps of one recursion."""
    inference_megabytes: int = 512
    """The tables or decision diagrams of one exact answer. What needs more is sampled."""
    seconds: int = 8
    """Processor time for grounding and verifying together, and for each other stage."""
    table_rows: int = 5_000_000
    """The lines of one file of observations."""


class OverBudget(Exception):
    """Work stopped at a limit. Whoever catches this reports "unknown", never a partial result."""

    def __init__(self, reason: Prose, setting: str | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.setting = setting


def over_budget(error: OverBudget, span: Span, work: str) -> Diagnostic:
    setting = error.setting and code(f"limits.{error.setting}")
    notes = [f"If the program is meant to be this large, raise {setting}."] if setting else []
    return LIMIT_EXCEEDED.at(span, f"{work} stopped here: {error.reason}", notes=notes)


class Cancelled(Exception):
    """Nobody waits for the result any more."""


class Watcher(NamedTuple):
    """How the caller follows and stops an analysis."""

    progress: Callable[[str], None] = lambda stage: None
    is_cancelled: Callable[[], bool] = lambda: False


class Budget:
    """What one stage may still spend. Long loops call `check` every few milliseconds."""

    def __init__(self, limits: Limits, watcher: Watcher) -> None:
        self.limits = limits
        self.size = 0
        self._watcher = watcher
        self._deadline = process_time() + limits.seconds

    def renewed(self) -> Budget:
        """For the next stage."""
        return Budget(self.limits, self._watcher)

    def leftover(self, extra_seconds: float = 0) -> Budget:
        """For a stage that shares this one's time. It gets a moment even if that has run out."""
        budget = self.renewed()
        budget._deadline = max(self._deadline + extra_seconds, process_time() + _LEAST_SECONDS)
        return budget

    def check(self) -> None:
        if self._watcher.is_cancelled():
            raise Cancelled
        if process_time() > self._deadline:
            raise OverBudget(f"it takes more than {self.limits.seconds} s", "seconds")

    def checked(self, items: Iterable[_Item]) -> Iterator[_Item]:
        """For a long loop whose steps are too cheap for a check each."""
        remaining = iter(items)
        while batch := list(islice(remaining, _BATCH)):
            self.check()
            yield from batch

    def grow(self, count: int) -> None:
        self.size += count
        self.require(0)

    def require(self, room: int) -> None:
        if self.size + room > self.limits.ground_size:
            raise OverBudget(
                f"its ground size is more than {self.limits.ground_size:,}", "ground_size"
            )
