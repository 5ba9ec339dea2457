"""Lints about what a clause's literals can mean."""

import re
from collections.abc import Iterator
from itertools import combinations, count

from causelog.diagnostics import Check, Diagnostic, Edit, Fix, Label, Severity
from causelog.explain.checks.fixes import insertion
from causelog.limits import OverBudget
from causelog.program.arithmetic import MIRROR, SIGNS, EvaluationError
from causelog.program.builtins import UNIFY
from causelog.program.clauses import Clause, Literal, Role, is_auxiliary
from causelog.program.patterns import Structure, Var, is_ground, show_pattern
from causelog.program.program import Program
from causelog.program.sorts import Sort
from causelog.prose import code
from causelog.source import Sources, text_at
from causelog.values import is_number

IMPOSSIBLE_BODY = Check("impossible-body", Severity.WARNING)
UNEVALUATED_ARITHMETIC = Check("unevaluated-arithmetic", Severity.WARNING)

_OUTCOMES = SIGNS | {"=": "=", "==": "="}


def body_diagnostics(program: Program, sources: Sources) -> Iterator[Diagnostic]:
    for clause in program.rules:
        if clause.is_understood and not clause.is_ground_fact:
            yield from _unevaluated(program, clause, sources)
            if not is_auxiliary(clause.heads[0].predicate) and (clash := _clash(program, clause)):
                message = "these goals exclude each other" if clash[1:] else "this goal is false"
                labels = [Label(literal.span, "") for literal in clash]
                yield IMPOSSIBLE_BODY.at(
                    clash[-1].span, f"the body can never hold: {message}", labels=labels
                )


def _clash(program: Program, clause: Clause) -> tuple[Literal, ...]:
    seen: dict[object, Literal] = {}
    for literal in clause.body:
        first = seen.setdefault((literal.predicate, literal.arguments), literal)
        if first.negated != literal.negated:
            return first, literal
    tests = [
        literal
        for literal in clause.body
        if program.roles[literal.predicate] is Role.BUILTIN and literal.predicate.name in _OUTCOMES
    ]
    alone = ((test,) for test in tests if _is_false(program, test))
    return next(alone, ()) or next((p for p in combinations(tests[:50], 2) if _exclude(*p)), ())


def _outcomes(test: Literal) -> set[str]:
    holds = set(_OUTCOMES[test.predicate.name])
    if not test.negated:
        return holds
    # `1 \= 1.0` holds although the two are numerically equal.
    return set("<=>") if test.predicate.name in ("=", "==") else set("<=>") - holds


def _is_false(program: Program, test: Literal) -> bool:
    left, right = test.arguments
    if left == right:
        return ("=" in _OUTCOMES[test.predicate.name]) == test.negated
    try:
        solve = program.builtins[test.predicate].modes[0].solve
        return is_ground(left) and is_ground(right) and bool(solve(left, right)) == test.negated
    except EvaluationError, OverBudget:
        return False


def _exclude(first: Literal, second: Literal) -> bool:
    if first.arguments == second.arguments:
        return _outcomes(first).isdisjoint(_outcomes(second))
    if first.arguments == second.arguments[::-1]:
        return _outcomes(first).isdisjoint(o.translate(MIRROR) for o in _outcomes(second))
    (subject, one), (same, other) = first.arguments, second.arguments
    if subject != same or not (is_ground(one) and is_ground(other)):
        return False
    if is_number(one) and is_number(other) and one + 0 != other + 0:
        low, high = (first, second) if one < other else (second, first)
        return ">" not in _outcomes(low) and "<" not in _outcomes(high)
    return all(test.predicate == UNIFY and not test.negated for test in (first, second))


def _unevaluated(program: Program, clause: Clause, sources: Sources) -> Iterator[Diagnostic]:
    """`N+1` as an argument is a term. It is taken for a slip where numbers stand otherwise."""
    for literal in clause.heads + clause.body:
        if program.roles[literal.predicate] is Role.BUILTIN or is_auxiliary(literal.predicate):
            continue
        for position, argument in enumerate(literal.arguments):
            match argument:
                case Structure("+" | "-" | "*", (Var() as variable, number)) if is_number(number):
                    sorts = (
                        program.sorts.of((literal.predicate, position)),
                        program.sorts.of_variable(clause, variable),
                    )
                    if any(sort and _holds_numbers(program, sort) for sort in sorts):
                        written = f"{variable}{argument.functor}{show_pattern(number)}"
                        yield UNEVALUATED_ARITHMETIC.at(
                            literal.span,
                            f"{code(written)} is not computed here, so it equals no number",
                            notes=[f"Only {code('is')} and comparisons evaluate arithmetic."],
                            fixes=_computing(clause, literal, written, sources),
                        )


def _holds_numbers(program: Program, sort: Sort) -> bool:
    facts = program.databases[0].facts
    first_facts = (row[position] for p, position in sort.slots for row in facts.get(p, [])[:10])
    return any(map(is_number, sort.named_values)) or any(map(is_number, first_facts))


def _computing(clause: Clause, literal: Literal, written: str, sources: Sources) -> Iterator[Fix]:
    text, whole = text_at(sources, literal.span), text_at(sources, clause.span)
    spaced = r"\s*".join(map(re.escape, re.findall(r"[\w.]+|\S", written)))
    found = re.search(rf"(?<=[(,])\s*({spaced})\s*(?=[,)])", text)
    if not found or ";" in whole or not clause.body or not whole.endswith("."):
        return
    fresh = next(name for n in count(1) if (name := f"V{n}") not in whole)
    start, goal = literal.span.start, f"{fresh} is {found[1]}"
    renamed = Edit(
        literal.span._replace(start=start + found.start(1), end=start + found.end(1)), fresh
    )
    if literal in clause.heads:
        edits = renamed, insertion(clause.span, clause.span.end - 1, f", {goal}")
    else:
        edits = insertion(clause.span, start, f"{goal}, "), renamed
    yield Fix(f"Compute it with {code(goal)}", edits)
