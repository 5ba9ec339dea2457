"""Which engine a file is written for. They read a few things differently."""

from collections.abc import Iterable
from enum import StrEnum

from causelog.program.sections import Written
from causelog.syntax.terms import Compound, Constant

CPLINT_LIBRARIES = {
    *("pita", "pitaind", "mcintyre", "kbest", "viterbi", "cplint_util"),
    *("slipcover", "liftcover", "lemur"),
}


class Engine(StrEnum):
    PROBLOG = "ProbLog"
    CPLINT = "cplint"


def engine_of(
    path: str, written: list[Written], annotated: Iterable[str], has_blocks: bool
) -> Engine:
    """ProbLog, unless the file is marked as cplint's or has only cplint's kind of annotation."""
    if has_blocks or path.endswith((".cpl", ".lpad")) or any(map(_loads_cplint, written)):
        return Engine.CPLINT
    is_lpad = {"::" in text for text in annotated} == {False}
    return Engine.CPLINT if is_lpad and not path.endswith((".problog", ".pbl")) else Engine.PROBLOG


def _loads_cplint(written: Written) -> bool:
    match written.term:
        case Compound(":-", (Compound("use_module", (Compound("library", (Constant(name),)),)),)):
            return name in CPLINT_LIBRARIES
    return False
