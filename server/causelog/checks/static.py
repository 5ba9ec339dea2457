"""All checks that need no grounding."""

from collections.abc import Iterator

from causelog.checks.stratification import stratification_diagnostics
from causelog.diagnostics import Diagnostic
from causelog.program.model import Program


def static_diagnostics(program: Program) -> Iterator[Diagnostic]:
    yield from program.diagnostics
    yield from stratification_diagnostics(program)
