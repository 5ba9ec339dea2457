"""All checks of one database's graph."""

from collections.abc import Iterator

from causelog.causal.verification import Verification
from causelog.diagnostics import Diagnostic
from causelog.explain.checks.constraints import constraint_diagnostics
from causelog.explain.checks.cycles import cycle_diagnostics
from causelog.explain.checks.faithfulness import faithfulness_diagnostics
from causelog.explain.checks.idle_causes import idle_cause_diagnostics
from causelog.explain.checks.knowledge import knowledge_diagnostics
from causelog.explain.checks.overlaps import overlap_diagnostics
from causelog.explain.checks.ranges import range_diagnostics
from causelog.explain.checks.triangles import triangle_diagnostics
from causelog.explain.checks.weights import weight_diagnostics


def ground_diagnostics(verification: Verification) -> Iterator[Diagnostic]:
    yield from verification.diagnostics
    yield from constraint_diagnostics(verification.grounding.violations)
    yield from cycle_diagnostics(verification.model, verification.loops)
    yield from knowledge_diagnostics(verification)
    yield from overlap_diagnostics(verification.continuous)
    yield from idle_cause_diagnostics(verification)
    yield from faithfulness_diagnostics(verification)
    yield from triangle_diagnostics(verification)
    yield from range_diagnostics(verification.grounding.conditions)
    yield from weight_diagnostics(verification)
