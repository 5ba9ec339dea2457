"""All checks that need no grounding."""

from collections.abc import Iterator

from causelog.causal.knowledge.pragmas import read_knowledge
from causelog.diagnostics import Diagnostic
from causelog.explain.checks.bodies import body_diagnostics
from causelog.explain.checks.dialects import dialect_diagnostics
from causelog.explain.checks.early_negations import early_negation_diagnostics
from causelog.explain.checks.learned import learner_diagnostics
from causelog.explain.checks.noise import noise_diagnostics
from causelog.explain.checks.predicates import undefined_diagnostics
from causelog.explain.checks.variables import variable_diagnostics
from causelog.program.loading import Files
from causelog.program.program import Program


def static_diagnostics(program: Program, files: Files) -> Iterator[Diagnostic]:
    yield from program.diagnostics
    yield from read_knowledge(program).diagnostics
    yield from undefined_diagnostics(program, files.sources)
    yield from dialect_diagnostics(program, files)
    yield from body_diagnostics(program, files.sources)
    yield from learner_diagnostics(program, files.sources)
    yield from early_negation_diagnostics(program)
    yield from noise_diagnostics(program, files.sources)
    for written in program.written:
        yield from variable_diagnostics(written, files.sources)
