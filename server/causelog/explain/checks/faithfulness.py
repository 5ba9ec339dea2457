"""Reports an independence that the program's distribution has and its graph lacks."""

from collections.abc import Iterator

from causelog.causal.assumptions.faithfulness import describe, place
from causelog.causal.assumptions.local_faults import Flaw, Unfaithfulness
from causelog.causal.verification import Verification
from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.source import Span

UNFAITHFUL = Check("unfaithful", Severity.WARNING)

_WHY = {
    Flaw.MASKED_CAUSE: "It would only count in a combination of causes that never occurs.",
    Flaw.FIXED_CAUSE: "No data can tell an atom's part from the part of the atoms that fix it.",
    Flaw.INDEPENDENCE: "The graph connects them, but the probabilities hide that connection.",
}
_CONSEQUENCE = "Directions are read from dependences, so this part of the graph gets no verdict."


def faithfulness_diagnostics(verification: Verification) -> Iterator[Diagnostic]:
    """One for each place, however many instances share the fault."""
    model = verification.model
    faults: dict[Span, Unfaithfulness] = {}
    for fault in verification.assumptions.faithfulness.faults:
        faults.setdefault(place(model, fault), fault)
    for span, fault in faults.items():
        yield UNFAITHFUL.at(span, describe(model, fault), notes=[_WHY[fault.flaw], _CONSEQUENCE])
