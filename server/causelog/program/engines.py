"""Which engine a file is written for. They read a few things differently."""

import re
from collections.abc import Iterable
from enum import StrEnum

from causelog.program.sections import Sections
from causelog.syntax.terms import Compound, Constant, ListTerm, Term, operands, subterms

CPLINT_LIBRARIES = {
    *("pita", "pitaind", "mcintyre", "kbest", "viterbi", "cplint_util"),
    *("slipcover", "liftcover", "lemur"),
}
_PRODUCTS = {"*", "/", "//", "mod", "rem", "div", "rdiv", "<<", ">>"}
_NO_WEIGHT = re.compile(r"0(?:\.0*)?\s*::")


class Engine(StrEnum):
    """The system that a file is written for."""

    PROBLOG = "ProbLog"
    CPLINT = "cplint"


def engine_of(path: str, sections: Sections, annotated: Iterable[str]) -> Engine:
    """ProbLog, unless the file is marked as cplint's or has only cplint's kind of annotation."""
    has_blocks = sections.has_blocks or sections.has_learner_data
    loads_cplint = any(loaded_library(w.term) in CPLINT_LIBRARIES for w in sections.program.others)
    if has_blocks or loads_cplint or path.endswith((".cpl", ".lpad")):
        return Engine.CPLINT
    is_lpad = False
    for text in () if path.endswith((".problog", ".pbl")) else annotated:
        if "::" in text and not _NO_WEIGHT.match(text):
            return Engine.PROBLOG
        is_lpad |= "::" not in text
    return Engine.CPLINT if is_lpad else Engine.PROBLOG


def as_problog_reads(term: Term) -> Term:
    """There `^` binds as loosely as `*`, so `a^b/c` is `a^(b/c)` and `-X^2` is `(-X)^2`."""
    has_power = any(isinstance(part, Compound) and part.name == "^" for part in subterms(term))
    return _regrouped(term) if has_power else term


def _regrouped(term: Term) -> Term:
    if isinstance(term, ListTerm):
        return term._replace(items=tuple(map(_regrouped, term.items)))
    if not isinstance(term, Compound):
        return term
    if term.name == "," and len(term.arguments) == 2:  # A body may be too long to recurse over.
        *goals, whole = map(_regrouped, operands(term, ","))
        for goal in reversed(goals):
            whole = Compound(",", (goal, whole), goal.start, whole.end)
        return whole._replace(start=term.start, end=term.end)
    name, arguments, start, end = term._replace(arguments=tuple(map(_regrouped, term.arguments)))
    # An operand in brackets starts after its operator's term does, and ends before it.
    match arguments:
        case (Compound("^", (base, exponent)) as power, right) if (
            name in _PRODUCTS and power.start == start
        ):
            inner = Compound(name, (exponent, right), exponent.start, end)
            return Compound("^", (base, inner), start, end)
        case (Compound("^", (base, exponent)) as power,) if name == "-" and power.end == end:
            return Compound("^", (Compound(name, (base,), start, base.end), exponent), start, end)
    return Compound(name, arguments, start, end)


def loaded_library(statement: Term) -> str | None:
    match statement:
        case Compound(
            ":-", (Compound("use_module", (Compound("library", (Constant(str(name)),)), *_)),)
        ):
            return name
    return None
