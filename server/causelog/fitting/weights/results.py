"""What fitting found, as plain data that a worker can send."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from causelog.diagnostics import Edit
from causelog.prose import Prose, counted, listed
from causelog.source import Span


class Determination(StrEnum):
    """How far the observations decide a weight."""

    ESTIMATED = "estimated"
    AT_BOUND = "at-bound"
    """The best weight is 0 or 1, where a standard error means nothing."""
    NOT_IDENTIFIED = "not-identified"
    """Other values fit just as well."""
    NO_DATA = "no-data"
    """No observation depends on it."""
    NOT_ASSESSED = "not-assessed"
    """Whether it is fitted, but its standard error would take too long."""


class FittedWeight(NamedTuple):
    """One weight, and how well the observations fix it."""

    span: Span
    """Of the annotation, or of the pragma for a base rate."""
    head: str
    written: float | None
    """`None` for `t(...)` and for a base rate."""
    value: float
    standard_error: float | None
    determination: Determination
    is_base_rate: bool
    """Whether it is that of a `random` predicate, which has no number to rewrite."""


class FittedProgram(NamedTuple):
    """The weights of greatest likelihood, and the edits that write them."""

    edits: tuple[Edit, ...]
    weights: tuple[FittedWeight, ...]
    log_likelihood: float
    runs: int
    has_converged: bool
    warnings: tuple[Prose, ...]

    def summary(self) -> Iterator[Prose]:
        """What was done, and then all that the user should not miss."""
        kinds = [weight.determination for weight in self.weights]
        fitted = counted(len(kinds) - kinds.count(Determination.NO_DATA), "weight")
        yield (
            f"Fitted {fitted} to {counted(self.runs, 'run')}. "
            f"The log-likelihood is {self.log_likelihood + 0.0:,.4f}."
        )
        reasons = {
            Determination.NO_DATA: "{} that no observation depends on",
            Determination.NOT_IDENTIFIED: "{} for which other values fit just as well",
        }
        loose = [
            reason.format(counted(kinds.count(kind), "weight"))
            for kind, reason in reasons.items()
            if kind in kinds
        ]
        if loose:
            yield f"The data cannot fix {listed(loose)}."
        if Determination.NOT_ASSESSED in kinds:
            yield "Some standard errors take too long, so those weights may be unidentified."
        if not self.has_converged:
            yield "The search had not converged when it reached its last step."
        yield from self.warnings


class FitError(Exception):
    """There are no fitted weights. Its text is `Prose`, and completes "..., because"."""
