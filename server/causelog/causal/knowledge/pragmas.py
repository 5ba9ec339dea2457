"""Reads the pragmas `order`, `time`, `randomized` and `same-direction`."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from causelog.diagnostics import Check, Diagnostic, Label, Severity
from causelog.graphs import is_cyclic, restrict, shortest_cycle, strongly_connected
from causelog.limits import OverBudget
from causelog.program.clauses import Literal, Role, is_auxiliary
from causelog.program.continuous.formulas import as_written
from causelog.program.declarations import predicate_indicator
from causelog.program.patterns import Var, pattern_of, variables_in
from causelog.program.pragmas import INVALID_PRAGMA, listed_predicates, why_not_random
from causelog.program.program import Program
from causelog.prose import Prose, code
from causelog.source import Span
from causelog.syntax import Compound, Pragma, TermError, operands, parse_term
from causelog.values import Predicate

KNOWLEDGE_VIOLATED = Check("knowledge-violated", Severity.ERROR)

_EXAMPLES = {
    "order": "order old/0, sex/0 < quit/0 < death/0",
    "time": "time inf(_,T), rain(T)",
    "randomized": "randomized incentive/0",
}
# Prolog's `<` does not chain, so an order is split before it is parsed. Quoted names stay whole.
_GROUP = re.compile(r"(?:^|<)((?:'(?:\\.|[^'\\])*+'|[^<])*+)")


class Order(NamedTuple):
    """Groups of predicates, from the earliest to the latest."""

    groups: tuple[tuple[Predicate, ...], ...]
    span: Span


class Clock(NamedTuple):
    """Atoms that carry their time in place of one variable."""

    atoms: tuple[Literal, ...]
    time: Var
    span: Span


class Knowledge(NamedTuple):
    """The valid pragmas of a program. One with a fault is left out whole."""

    orders: tuple[Order, ...]
    clocks: tuple[Clock, ...]
    randomized: Mapping[Predicate, Span]
    """Decisions are among them."""
    same_direction: Span | None
    contradicted: Mapping[Predicate, Span]
    """The predicates that the orders put before themselves."""
    diagnostics: tuple[Diagnostic, ...]


class _InvalidPragma(Exception):
    """Its text is the message."""


def read_knowledge(program: Program, *added: Pragma) -> Knowledge:
    orders, clocks, diagnostics = [], [], []
    randomized = dict(program.decisions)
    same_direction = None
    for pragma in (*program.pragmas, *added):
        try:
            match pragma.name:
                case "order":
                    orders.append(_order(program, pragma))
                case "time":
                    clocks.append(_clock(program, pragma))
                case "randomized":
                    named = _predicates(program, pragma, pragma.argument)
                    randomized = dict.fromkeys(named, pragma.span) | randomized
                case "same-direction" if pragma.argument:
                    raise _InvalidPragma(f"{code(pragma.name)} takes no argument")
                case "same-direction":
                    same_direction = same_direction or pragma.span
        except _InvalidPragma as error:
            diagnostics.append(INVALID_PRAGMA.at(pragma.span, str(error)))
    contradicted: dict[Predicate, Span] = {}
    for predicates, diagnostic in _contradictions(orders):
        contradicted |= dict.fromkeys(predicates, diagnostic.span)
        diagnostics.append(diagnostic)
    consistent = (o for o in orders if all(contradicted.keys().isdisjoint(g) for g in o.groups))
    return Knowledge(
        tuple(consistent),
        tuple(clocks),
        randomized,
        same_direction,
        contradicted,
        tuple(diagnostics),
    )


def _order(program: Program, pragma: Pragma) -> Order:
    groups = tuple(_predicates(program, pragma, text) for text in _GROUP.findall(pragma.argument))
    if len(groups) < 2:
        raise _expected(f"two or more groups with {code('<')} between them", pragma)
    return Order(groups, pragma.span)


def _clock(program: Program, pragma: Pragma) -> Clock:
    malformed = _expected("atoms that share one variable for the time", pragma)
    atoms = []
    try:
        for term in operands(parse_term(pragma.argument), ","):
            if not isinstance(term, Compound) or predicate_indicator(term):
                raise malformed
            predicate = Predicate(term.name, len(term.arguments))
            _require_random(program, predicate)
            literal = Literal(predicate, tuple(map(pattern_of, term.arguments)), pragma.span)
            atoms.append(program.without_value(literal))
    except TermError, OverBudget:
        raise malformed from None
    shared = set.intersection(*(set(variables_in(atom.arguments)) for atom in atoms))
    named = [Var("T")] if Var("T") in shared else [v for v in shared if str(v) != "_"]
    if len(named) != 1:
        raise malformed
    return Clock(tuple(atoms), named[0], pragma.span)


def _predicates(program: Program, pragma: Pragma, text: str) -> tuple[Predicate, ...]:
    if not (predicates := listed_predicates(text)):
        raise _expected("names with their arities", pragma)
    for predicate in predicates:
        _require_random(program, predicate)
    return tuple(map(program.as_node, predicates))


def _expected(what: Prose, pragma: Pragma) -> _InvalidPragma:
    return _InvalidPragma(f"expected {what}, as in {code(_EXAMPLES[pragma.name])}")


def _require_random(program: Program, predicate: Predicate) -> None:
    role = program.roles.get(program.as_node(predicate))
    if role is Role.RANDOM:
        return
    if role is Role.DEFINITION:
        raise _InvalidPragma(
            f"{code(predicate)} is a definition and no variable; name the random predicates "
            "that it rests on"
        )
    if role:
        raise _InvalidPragma(f"{code(predicate)} is not random, so no edge meets it")
    if any(gap.predicates is None for gap in program.gaps):
        return  # Its clauses may be in the part that was not read.
    random = [
        as_written(known)
        for known, role in program.roles.items()
        if role is Role.RANDOM and not is_auxiliary(known)
    ]
    raise _InvalidPragma(why_not_random(predicate, random))


def _contradictions(orders: list[Order]) -> Iterator[tuple[list[Predicate], Diagnostic]]:
    later: dict[Predicate, dict[Predicate, Span]] = {}
    for order in orders:
        for first, second in pairwise(order.groups):
            for predicate in first:
                later.setdefault(predicate, {}).update(dict.fromkeys(second, order.span))
    for predicates in strongly_connected(later):
        if is_cyclic(predicates, later):
            inside = restrict(later, predicates)
            cycle = shortest_cycle(inside, inside)[0]
            steps = list(pairwise([*cycle, cycle[0]]))
            names = {predicate: code(predicate) for predicate in cycle}
            labels = [Label(later[a][b], f"{names[a]} is before {names[b]}") for a, b in steps]
            span = max(label.span for label in labels)
            message = f"this order cannot hold: it puts {names[cycle[0]]} before itself"
            yield predicates, KNOWLEDGE_VIOLATED.at(span, message, labels=labels)
