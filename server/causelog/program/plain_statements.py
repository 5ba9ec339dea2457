"""Clauses and requests from the statements that were read without the grammar.

Whatever may have a meaning of its own, or is at fault, is left to the general way.
"""

import re

from causelog.program.clauses import Clause, Literal, Request, RequestKind
from causelog.program.library import LIBRARY_WORDS
from causelog.source import Span
from causelog.syntax import GroundRule
from causelog.values import Predicate, Row, atom_named_by

DECLARING_NAMES = {
    *("query", "evidence", "do", "true", "not", "abducible", "map_query", "begin", "end"),
    *("base", "mode", "modeh", "modeb", "fold", "lookahead", "lookahead_cons", "banned"),
    *("in", "bg"),
}
"""A fact with one of these names may turn out to be something else."""
OUTPUT_NAMES = {"write", "writeln", "writenl", "writeq", "print", "debugprint"}
EVERYDAY_NAMES = {
    *OUTPUT_NAMES,
    *("format", "nl", "db", "dif", "otherwise", "once", "ignore", "cut", "all", "all_or_none"),
    *("subquery", "prob", "=>"),
}
"""Goals that are lowered, unless the program defines them itself, as in `format(report,pdf)`."""
COLLECTORS = {"findall", "aggregate_all", "bagof", "setof", "all", "all_or_none"}
_SPECIAL = {
    *DECLARING_NAMES,
    *EVERYDAY_NAMES,
    *COLLECTORS,
    *LIBRARY_WORDS,
    "false",
    "fail",
    "is",
    "forall",
    "call",
}
_ROUNDING = 1e-12
_REQUEST = re.compile(
    r"(query|evidence)\([ \t]*+([a-z]\w*+(?:\(.*\))?)[ \t]*+"
    r"(?:,[ \t]*+(true|false)[ \t]*+)?\)[ \t]*+\."
)
_KINDS = {kind.value: kind for kind in RequestKind}
_new = tuple.__new__  # A named tuple's own constructor takes twice as long.


def weighted_fact(predicate: Predicate, row: Row, weight: float, span: Span) -> Clause:
    head = _new(Literal, (predicate, row, span, False, False))
    return _new(Clause, ((head,), (), span, (weight,), True))


def weighted_rule(rule: GroundRule, span: Span) -> Clause | None:
    atoms, probabilities = rule
    if max(probabilities) > 1 or sum(probabilities) > 1 + _ROUNDING:
        return None
    path, origin, _ = span
    literals = []
    for predicate, row, start, end, negated in atoms:
        if predicate.name in _SPECIAL:
            return None
        place = _new(Span, (path, origin + start, origin + end))
        literals.append(_new(Literal, (predicate, row, place, negated, False)))
    count = len(probabilities)
    return Clause(tuple(literals[:count]), tuple(literals[count:]), span, probabilities)


def ground_request(text: str, arguments: Row, span: Span) -> Request | None:
    """For a plain fact of a file: `query(a(1)).`, `evidence(a(1)).` or `evidence(a(1),false).`"""
    path, start, end = span
    if not (match := _REQUEST.fullmatch(text, start, end)):
        return None
    name, value = match.group(1, 3)
    if len(arguments) != (2 if value else 1) or (value and name == "query"):
        return None
    predicate, row = atom_named_by(arguments[0])
    if predicate.name in _SPECIAL:
        return None
    place = _new(Span, (path, *match.span(2)))
    literal = _new(Literal, (predicate, row, place, value == "false", False))
    return _new(Request, (_KINDS[name], literal, (), span))
