"""Clauses and requests from the statements that were read without the grammar.

Whatever may have a meaning of its own, or is at fault, is left to the general way.
"""

import re

from causelog.program.clauses import Clause, Literal, Request, RequestKind
from causelog.program.library import LIBRARY_WORDS
from causelog.source import Span
from causelog.syntax import Fact, GroundRule
from causelog.values import atom_named_by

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
    r"(query|evidence)\([ \t]*+(.*?)[ \t]*+(?:,[ \t]*+(true|false)[ \t]*+)?\)[ \t]*+\."
)
_new = tuple.__new__  # A named tuple's own constructor takes twice as long.


def weighted_clause(plain: Fact | GroundRule, span: Span) -> Clause | None:
    if isinstance(plain, Fact):
        predicate, row, probability = plain
        if probability is None or probability > 1 or predicate.name in DECLARING_NAMES:
            return None
        head = _new(Literal, (predicate, row, span, False, False))
        return _new(Clause, ((head,), (), span, (probability,), True))
    atoms, probabilities = plain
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


def ground_request(text: str, fact: Fact, span: Span) -> Request | None:
    """`query(a(1)).`, `evidence(a(1)).` or `evidence(a(1),false).`"""
    match = _REQUEST.fullmatch(text)
    if not match or len(fact.row) != 1 + bool(match[3]) or (match[3] and match[1] == "query"):
        return None
    predicate, row = atom_named_by(fact.row[0])
    if type(predicate.name) is not str or not match[2][0].isalpha() or predicate.name in _SPECIAL:
        return None
    place = _new(Span, (span.path, span.start + match.start(2), span.start + match.end(2)))
    literal = _new(Literal, (predicate, row, place, match[3] == "false", False))
    kind = RequestKind.QUERY if match[1] == "query" else RequestKind.EVIDENCE
    return _new(Request, (kind, literal, (), span))
