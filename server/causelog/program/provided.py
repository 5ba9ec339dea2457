"""Every named goal that Causelog evaluates without a clause in the program."""

from functools import cache

from causelog.program.builtins import BUILTINS
from causelog.program.library import LIBRARY_NAMES, library
from causelog.program.plain_statements import COLLECTORS
from causelog.values import Predicate

_LOWERED = {
    0: "true false",
    1: "call once ignore cut not",
    2: "forall dif cut clause subquery prob",
}


@cache
def provided_goals() -> list[Predicate]:
    """Completion offers these, and the language reference lists them."""
    lowered = [
        Predicate(name, arity) for arity, names in _LOWERED.items() for name in names.split()
    ]
    lowered += (Predicate(name, 3) for name in (*COLLECTORS, "clause", "subquery", "prob"))
    return sorted(
        p for p in {*BUILTINS, *library(LIBRARY_NAMES), *lowered} if p.name.isidentifier()
    )
