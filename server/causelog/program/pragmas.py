"""The `% causelog:` comments that change how a program is read."""

from collections.abc import Iterable
from typing import NamedTuple

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.program.declarations import predicate_indicator
from causelog.prose import code, listed
from causelog.source import Span
from causelog.syntax import Pragma, TermError, parse_term
from causelog.syntax.terms import operands
from causelog.values import Predicate

INVALID_PRAGMA = Check("invalid-pragma", Severity.ERROR)

PRAGMA_NAMES = ("data", "random", "noise", "ignore", "level")
_MAX_ARITY = 255


class Pragmas(NamedTuple):
    random: dict[Predicate, Span]
    noise: dict[Predicate, Span]
    diagnostics: list[Diagnostic]


def read_pragmas(pragmas: Iterable[Pragma]) -> Pragmas:
    found = Pragmas({}, {}, [])
    for name, argument, span in pragmas:
        if name not in PRAGMA_NAMES:
            expected = listed(map(code, PRAGMA_NAMES), "or")
            message = f"unknown pragma {code(name)}; expected {expected}"
            found.diagnostics.append(INVALID_PRAGMA.at(span, message))
        elif name in ("random", "noise"):
            if predicates := _predicates(argument):
                target = found.random if name == "random" else found.noise
                target.update(dict.fromkeys(predicates, span))
            else:
                message = f"expected a name and an arity, as in {code(name + ' stress/1')}"
                found.diagnostics.append(INVALID_PRAGMA.at(span, message))
    return found


def _predicates(argument: str) -> list[Predicate]:
    try:
        found = list(map(predicate_indicator, operands(parse_term(argument), ",")))
    except TermError:
        return []
    valid = [predicate for predicate in found if predicate and predicate.arity <= _MAX_ARITY]
    return valid if valid == found else []
