"""Directives that only set an engine up, and so mean nothing for the analysis."""

from causelog.program.engines import CPLINT_LIBRARIES
from causelog.program.loading import consulted_files
from causelog.syntax.terms import Compound, Constant, Term

_SET_UP = {
    *("dynamic", "discontiguous", "table", "multifile", "module", "op", "style_check", "unknown"),
    *("set_prolog_flag", "use_rendering", "encoding", "meta_predicate"),
    *("pita", "pitaind", "mc", "kbest", "viterbi", "action", "mcaction", "end_cplint"),
    *("set_pita", "set_pitaind", "set_mc", "set_sc", "set_lift", "set_lm"),
}
# Each predicate of these is built in or listed in `engine_predicates`.
_KNOWN_LIBRARIES = {
    *(
        "lists",
        "apply",
        "aggregate",
        "assert",
        "collect",
        "cut",
        "between",
        "ordsets",
        "pairs",
        "random",
    ),
    *CPLINT_LIBRARIES,
}


def is_set_up(goal: Term) -> bool:
    match goal:
        case Compound("use_module", (Compound("library", (Constant(library),)), *_)):
            return library in _KNOWN_LIBRARIES
        case Compound("initialization", (Constant(), *_)):  # Its rules are judged on their own.
            return True
        case Constant(name) | Compound(name) if name in _SET_UP:
            return not shares_coins(goal)
    return consulted_files(goal) is not None


def shares_coins(goal: Term) -> bool:
    """Whether it gives each clause one coin in place of one for each instance."""
    match goal:
        case Compound("set_pita" | "set_mc", (Constant("single_var"), Constant("true"))):
            return True
    return False
