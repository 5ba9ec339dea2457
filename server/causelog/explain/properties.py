"""The structural properties of a program on its own databases, each with three values."""

from collections.abc import Callable

from causelog.causal.cycles import LoopKind
from causelog.causal.verification import Verification
from causelog.program.program import Program


def properties_of(program: Program, verification: list[Verification]) -> dict[str, str]:
    def on_every_graph(has_fault: Callable[[Verification], bool | None]) -> str:
        faults = list(map(has_fault, verification))
        is_certain = None not in faults and all(found.is_whole for found in verification)
        return "fails" if any(faults) else "holds" if is_certain else "unknown"

    is_all_read = all(gap.predicates == () for gap in program.gaps)
    return {
        "stratified": "fails" if program.unstratified else "holds" if is_all_read else "unknown",
        "acyclic": on_every_graph(
            lambda found: any(loop.kind is not LoopKind.DEFINITIONS for loop in found.loops)
        ),
        "triangle_free": on_every_graph(
            lambda found: None if found.triangles is None else bool(found.triangles)
        ),
        "acyclic_everywhere": "unknown",
        "triangle_free_everywhere": "unknown",
        "faithful": on_every_graph(_is_unfaithful).replace("unknown", "assumed"),
        "positive": on_every_graph(_lacks_positivity),
    }


def _is_unfaithful(found: Verification) -> bool | None:
    if found.assumptions.faithfulness.faults:
        return True
    return None if found.assumptions.faithfulness.doubt or _is_any_blocked(found) else False


def _lacks_positivity(found: Verification) -> bool | None:
    if found.assumptions.shortfall and found.assumptions.shortfall.is_failure:
        return True
    return None if found.assumptions.shortfall or _is_any_blocked(found) else False


def _is_any_blocked(found: Verification) -> bool:
    return bool(found.blocks.everything or found.blocks.nodes)
