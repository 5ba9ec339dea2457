"""Calls to predicates that nothing defines."""

from collections.abc import Iterator
from itertools import chain

from causelog.diagnostics import Check, Diagnostic, Edit, Fix, Severity
from causelog.program.clauses import Literal, Role, is_auxiliary
from causelog.program.engine_predicates import why_unsupported
from causelog.program.program import Program
from causelog.prose import closest, code, listed
from causelog.source import Sources, text_at
from causelog.values import Predicate, show

UNDEFINED_PREDICATE = Check("undefined-predicate", Severity.WARNING)

_MOST_SUGGESTIONS = 100


def undefined_diagnostics(program: Program, sources: Sources) -> Iterator[Diagnostic]:
    if any(gap.predicates is None for gap in program.gaps):
        return  # The missing clauses may be in the part that was not read.
    unread = {p for gap in program.gaps for p in gap.predicates or ()}
    defined = [
        predicate
        for predicate, role in program.roles.items()
        if role is not Role.BUILTIN and not is_auxiliary(predicate)
        if role is not Role.EXTERNAL or predicate in program.with_facts
    ]
    calls: dict[Predicate, list[Literal]] = {}
    asked = [
        literal for request in program.requests for literal in (*request.body, request.literal)
    ]
    for literal in chain(*(clause.body for clause in program.rules + program.constraints), asked):
        if program.roles[literal.predicate] is Role.EXTERNAL:
            calls.setdefault(literal.predicate, []).append(literal)
    missing = [
        p for p in calls if not (p in program.with_facts or p in unread or program.may_be_empty(p))
    ]
    for rank, predicate in enumerate(
        p for p in missing if not (why_unsupported(p) or is_auxiliary(p))
    ):
        known = defined if rank < _MOST_SUGGESTIONS else []
        yield _undefined(program, predicate, calls[predicate], known, sources)


def _undefined(
    program: Program,
    predicate: Predicate,
    calls: list[Literal],
    known: list[Predicate],
    sources: Sources,
) -> Diagnostic:
    span, message = calls[0].span, f"{code(predicate)} has no clause, so it is always false"
    if others := [code(other) for other in known if other.name == predicate.name]:
        return UNDEFINED_PREDICATE.at(span, f"{message}; did you mean {listed(others, 'or')}?")
    if meant := closest(predicate.name, (o.name for o in known if o.arity == predicate.arity)):
        old, edits = show(predicate.name), []
        for call in calls:
            if (offset := text_at(sources, call.span).find(old)) >= 0:
                start = call.span.start + offset
                edits.append(
                    Edit(call.span._replace(start=start, end=start + len(old)), show(meant))
                )
        fixes = [Fix(f"Change to {code(show(meant))}", tuple(edits))] if edits else []
        return UNDEFINED_PREDICATE.at(
            span, f"{message}; did you mean {code(show(meant))}?", fixes=fixes
        )
    if not program.with_facts and (predicate.arity or program.is_learned):
        note = f"Add facts, or name a file of them with {code('% causelog: data FILE')}."
        message = f"{code(predicate)} has no facts yet"
        return UNDEFINED_PREDICATE.at(span, message, notes=[note], severity=Severity.INFORMATION)
    note = f"If it is meant to be empty, declare {code(f':- dynamic {predicate}.')}"
    return UNDEFINED_PREDICATE.at(span, message, notes=[note])
