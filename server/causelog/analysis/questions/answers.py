"""Answers to queries as plain data, and the words that every interface uses for them."""

from collections.abc import Iterator
from decimal import Context, Decimal
from math import inf
from typing import NamedTuple

from causelog.causal.trust import Doubt, Trust
from causelog.diagnostics import Diagnostic
from causelog.inference.estimates import Estimate, Method
from causelog.prose import Prose, counted, placed_sentence
from causelog.source import Sources, Span

ASSUMPTIONS = (
    "Assumes the program's distribution, and an acyclic, faithful"
    " truth with no undeclared hidden cause."
)
_DIGITS = 4
_TRUST_MEANINGS = {
    Trust.VERIFIED: "Every rival program with the same distribution predicts this too.",
    Trust.COUNTERFACTUAL: "A counterfactual depends on how the clauses share their coins, which "
    "no observation can verify.",
}


class Answer(NamedTuple):
    """The probability of one query, and how far it can be trusted."""

    atom: str
    probability: float
    log_probability: float
    """The natural logarithm, which keeps a probability that is too small for a float."""
    method: Method
    trust: Trust
    interval: tuple[float, float] | None = None
    """At 95%, for a sampled answer."""
    samples: int | None = None
    """The effective number."""
    conditional: Estimate | None = None
    """The answer if the interventions were merely seen, unless they never are."""
    rival_predictions: tuple[float, ...] = ()
    """One for each set of parents that a rival may give the intervened variable."""
    doubts: tuple[Doubt, ...] = ()
    """Why it is unverified."""
    notes: tuple[Prose, ...] = ()
    given: tuple[str, ...] = ()
    do: tuple[str, ...] = ()
    observed: tuple[str, ...] = ()

    @property
    def rival_range(self) -> tuple[float, float] | None:
        """Bounds on what rival programs predict."""
        predictions = self.rival_predictions
        return (min(predictions), max(predictions)) if predictions else None

    @property
    def question(self) -> str:
        """Such as `P(wet | do(rain), cold)`."""
        conditions = [*(f"do({atom})" for atom in self.do), *self.given]
        conditions += (f"observed({atom})" for atom in self.observed)
        if len(conditions) > 6:
            conditions[5:] = [f"{len(conditions) - 5:,} more"]
        return f"P({' | '.join(filter(None, [self.atom, ', '.join(conditions)]))})"

    def details(self, sources: Sources) -> Iterator[Prose]:
        if self.interval and self.samples:
            low, high = self.interval
            yield (
                f"Sampled by likelihood weighting: {low:.4g} to {high:.4g} with 95% confidence, "
                f"from {counted(self.samples, 'effective sample')}."
            )
        if self.conditional:
            yield f"Seeing instead of doing gives {figure(self.conditional)}."
        if self.trust in _TRUST_MEANINGS:
            yield _TRUST_MEANINGS[self.trust]
        yield from (placed_sentence(*doubt, sources) for doubt in self.doubts)
        if self.rival_range:
            least, most = map(_rounded, self.rival_range)
            span = least if least == most else f"between {least} and {most}"
            yield f"Rival programs predict {span}."
        yield from self.notes


class Outcome(NamedTuple):
    """Of one query as it was written. With variables it has any number of answers."""

    span: Span
    answers: tuple[Answer, ...] = ()
    errors: tuple[Diagnostic, ...] = ()
    query: str = ""


def figure(estimate: Answer | Estimate, digits: int = _DIGITS) -> str:
    """The probability, with the half-width of its interval if it was sampled."""
    if estimate.interval:
        radius = max(abs(end - estimate.probability) for end in estimate.interval)
        return f"{estimate.probability:.{digits}g} ± {radius:.2g}"
    if estimate.probability < 1e-300 and estimate.log_probability > -inf:
        tiny = Context(digits, Emin=-(10**9)).exp(Decimal(estimate.log_probability))
        return f"{tiny.normalize():g}"
    return _rounded(estimate.probability, digits)


def _rounded(probability: float, digits: int = _DIGITS) -> str:
    """With as many more digits as it takes not to look certain."""
    texts = (f"{probability:.{count}g}" for count in range(digits, 13))
    return next((text for text in texts if text != "1"), "1")
