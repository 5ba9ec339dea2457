"""Marks the coins that count as noise although no pragma says so."""

from collections.abc import Iterator

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.explain.checks.fixes import adding_pragma
from causelog.program.program import Program
from causelog.prose import code
from causelog.source import Sources

DEFAULT_NOISE = Check("default-noise", Severity.HINT)


def noise_diagnostics(program: Program, sources: Sources) -> Iterator[Diagnostic]:
    for coin, (literal, head) in program.default_noise.items():
        yield DEFAULT_NOISE.at(
            literal,
            f"{code(coin)} counts as the weight of this rule, not as a cause of {code(head)}",
            notes=[
                f"If it can be observed, say so with the {code('observed')} pragma. A second "
                "observed cause of a variable can settle the direction of the first."
            ],
            fixes=[adding_pragma(sources, f"observed {coin}")],
        )
