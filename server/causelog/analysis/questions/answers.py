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

_TRUST_MEANINGS = {
    Trust.VERIFIED: "Every rival program that fits the same data predicts this too.",
    Trust.COUNTERFACTUAL: "A counterfactual depends on how the clauses share their coins, which "
    "no data can verify.",
}


class Answer(NamedTuple):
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
    rival_range: tuple[float, float] | None = None
    """Bounds on what rival programs predict."""
    doubts: tuple[Doubt, ...] = ()
    """Why it is unverified."""
    notes: tuple[Prose, ...] = ()
    given: tuple[str, ...] = ()
    do: tuple[str, ...] = ()
    observed: tuple[str, ...] = ()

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
            yield f"Seeing instead of doing gives {figure(self.conditional, 6)}."
        if self.trust in _TRUST_MEANINGS:
            yield _TRUST_MEANINGS[self.trust]
        yield from (placed_sentence(*doubt, sources) for doubt in self.doubts)
        if self.rival_range:
            least, most = (f"{end:.6g}" for end in self.rival_range)
            span = least if least == most else f"between {least} and {most}"
            yield f"Rival programs predict {span}."
        yield from self.notes


class Outcome(NamedTuple):
    """Of one query as it was written. With variables it has any number of answers."""

    span: Span
    answers: tuple[Answer, ...] = ()
    errors: tuple[Diagnostic, ...] = ()


def figure(estimate: Answer | Estimate, digits: int) -> str:
    """The probability, with the half-width of its interval if it was sampled."""
    if estimate.interval:
        radius = max(abs(end - estimate.probability) for end in estimate.interval)
        return f"{estimate.probability:.{min(digits, 4)}g} ± {radius:.2g}"
    if estimate.probability < 1e-300 and estimate.log_probability > -inf:
        return (
            f"{Context(digits, Emin=-(10**9)).exp(Decimal(estimate.log_probability)).normalize():g}"
        )
    text = f"{estimate.probability:.{digits}g}"
    return f"{estimate.probability:.12g}" if text == "1" else text
