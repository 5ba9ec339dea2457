"""The `% causelog:` comments that change how a program is read."""

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.program.declarations import predicate_indicator
from causelog.prose import Prose, closest, code, did_you_mean, listed
from causelog.source import Span
from causelog.syntax import Pragma, TermError, parse_term
from causelog.syntax.terms import operands
from causelog.values import Predicate

INVALID_PRAGMA = Check("invalid-pragma", Severity.ERROR)

PRAGMAS_WITH_PREDICATES = ("random", "noise", "observed", "hidden")
PRAGMAS_ABOUT_VARIABLES = (*PRAGMAS_WITH_PREDICATES, "order", "time", "randomized")
PRAGMA_NAMES = (
    *("data", "observations", *PRAGMAS_ABOUT_VARIABLES),
    *("same-direction", "ignore", "level"),
)
_MAX_ARITY = 255


class Pragmas(NamedTuple):
    """The predicates that each kind of pragma lists, with the pragma's span."""

    random: dict[Predicate, Span]
    noise: dict[Predicate, Span]
    observed: dict[Predicate, Span]
    hidden: dict[Predicate, Span]
    diagnostics: list[Diagnostic]


def read_pragmas(pragmas: Iterable[Pragma]) -> Pragmas:
    named: dict[str, dict[Predicate, Span]] = {name: {} for name in PRAGMAS_WITH_PREDICATES}
    diagnostics = []
    for name, argument, span in pragmas:
        if name not in PRAGMA_NAMES:
            names = listed(map(code, PRAGMA_NAMES), "or", most=len(PRAGMA_NAMES))
            advice = did_you_mean(name, PRAGMA_NAMES) or f"; expected {names}"
            diagnostics.append(INVALID_PRAGMA.at(span, f"unknown pragma {code(name)}{advice}"))
        elif name in named:
            if predicates := listed_predicates(argument):
                named[name].update(dict.fromkeys(predicates, span))
            else:
                message = f"expected a name and an arity, as in {code(name + ' stress/1')}"
                diagnostics.append(INVALID_PRAGMA.at(span, message))
    return Pragmas(**named, diagnostics=[*diagnostics, *_contradictions(named)])


def listed_predicates(argument: str) -> list[Predicate]:
    """Those of a text such as `a/0, b/1`, or none if it has another form."""
    try:
        found = list(map(predicate_indicator, operands(parse_term(argument), ",")))
    except TermError:
        return []
    valid = [predicate for predicate in found if predicate and predicate.arity <= _MAX_ARITY]
    return valid if valid == found else []


def why_not_random(predicate: Predicate, random: Collection[Predicate]) -> Prose:
    """The message for a pragma that names none of these predicates, with the likeliest one."""
    meant = [other for other in random if other.name == predicate.name]
    if not meant and (name := closest(predicate.name, (other.name for other in random))):
        meant = [other for other in random if other.name == name]
    advice = f"; did you mean {listed(map(code, meant), 'or')}?" if meant else ""
    return f"the program has no random predicate {code(predicate)}{advice}"


def _contradictions(named: dict[str, dict[Predicate, Span]]) -> Iterator[Diagnostic]:
    for first, second in combinations(("noise", "observed", "hidden"), 2):
        for predicate, span in named[second].items():
            if predicate in named[first]:
                message = f"{code(predicate)} cannot be both {code(first)} and {code(second)}"
                yield INVALID_PRAGMA.at(span, message)
