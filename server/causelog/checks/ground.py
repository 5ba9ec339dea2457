"""All checks of one database's graph."""

from collections.abc import Iterator

from causelog.checks.constraints import constraint_diagnostics
from causelog.checks.cycles import cycle_diagnostics
from causelog.checks.faithfulness import faithfulness_diagnostics
from causelog.checks.quantities import overlap_diagnostics
from causelog.checks.ranges import range_diagnostics
from causelog.checks.triangles import triangle_diagnostics
from causelog.checks.weights import weight_diagnostics
from causelog.diagnostics import Diagnostic
from causelog.verification.findings import Findings


def ground_diagnostics(findings: Findings) -> Iterator[Diagnostic]:
    yield from findings.diagnostics
    yield from constraint_diagnostics(findings.grounding.violations)
    yield from cycle_diagnostics(findings.graph, findings.loops)
    yield from overlap_diagnostics(findings.quantities)
    yield from faithfulness_diagnostics(findings)
    yield from triangle_diagnostics(findings)
    yield from range_diagnostics(findings.grounding.conditions)
    yield from weight_diagnostics(findings)
