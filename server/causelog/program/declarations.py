"""Statements that speak about the program and are no part of its database."""

from collections.abc import Iterator
from typing import NamedTuple

from causelog.program.bodies import Lowering, NotUnderstood, variables_of, without_negation
from causelog.program.builtins import UNIFY
from causelog.program.clauses import Literal, Request, RequestKind
from causelog.program.heads import split_clause
from causelog.program.patterns import pattern_of
from causelog.syntax.terms import Compound, Constant, ListTerm, Term, Variable
from causelog.values import Predicate

_REQUESTS = {Predicate("query", 1), *(Predicate(n, k) for n in ("evidence", "do") for k in (1, 2))}
_LEARNER_SETTINGS = {"fold", "lookahead", "lookahead_cons", "banned", "bg", "in"}
_MODE_MARKS = {"+", "-", "#", "-#"}


class Signature(NamedTuple):
    """A predicate that a declaration mentions, with the name of each argument's sort if given."""

    predicate: Predicate
    sorts: tuple[str | None, ...] = ()


def declared_name(term: Term, in_learner_data: bool) -> Predicate | None:
    """The predicate of a statement that has the shape of a declaration.

    The shapes are narrow, since a fact mistaken for a declaration could fake a symmetry.
    """
    head, _ = split_clause(term)
    if not (isinstance(head, Compound) and head.arguments):
        return None
    predicate = Predicate(head.name, len(head.arguments))
    match head:
        case (
            Compound("base" | "mode", (Compound(),))
            | Compound("modeh" | "modeb", (_, _) | (_, _, _, _))
            | Compound("input" | "input_cw" | "output" | "learn", (Compound("/", (_, _)),))
            | Compound("determination", (Compound("/", (_, _)), _))
            | Compound("=>", (_, Constant(int() | float())))  # A utility, in cplint.
        ):
            return predicate
    takes_list = isinstance(head.arguments[-1], ListTerm | Variable)
    is_setting = in_learner_data and head.name in _LEARNER_SETTINGS and takes_list
    return predicate if is_setting or predicate in _REQUESTS else None


def requests_of(lowering: Lowering, term: Term) -> list[Request]:
    """Evidence whose truth value is a variable gives one request for each value."""
    head, body = split_clause(term)
    assert isinstance(head, Compound)
    if Predicate(head.name, len(head.arguments)) not in _REQUESTS:
        return []
    kind, literal = RequestKind(head.name), lowering.literal(head.arguments[0])
    literals = {"true": literal, "false": literal._replace(negated=not literal.negated)}
    conditions = () if body is None else lowering.body(body, variables_of(head))

    def request(value: str, *tests: Literal) -> Request:
        return Request(kind, literals[value], conditions + tests, lowering.span)

    match head.arguments[1:]:
        case ():
            return [request("true")]
        case (Constant("true" | "false" as value),):
            return [request(value)]
        case (Constant("none"),) if kind is RequestKind.EVIDENCE:
            return []
        case (Variable() as truth,) if kind is RequestKind.EVIDENCE and conditions:
            variable, span = pattern_of(truth), lowering.place(truth)
            return [request(v, Literal(UNIFY, (variable, v), span)) for v in literals]
    raise NotUnderstood(head.arguments[1], "expected true or false")


def signatures_of(term: Term) -> Iterator[Signature]:
    match term:
        case Compound("base", (Compound(name, arguments),)):
            yield Signature(Predicate(name, len(arguments)), tuple(map(_name, arguments)))
        case Compound("modeh" | "modeb", (_, modes, *_)):
            for mode in modes.items if isinstance(modes, ListTerm) else [modes]:
                yield from _mode_signature(without_negation(mode)[0])
        case Compound("input" | "input_cw" | "output" | "determination", indicators):
            yield from map(Signature, filter(None, map(predicate_indicator, indicators)))


def predicate_indicator(term: Term) -> Predicate | None:
    match term:
        case Compound("/", (Constant(str(name)), Constant(int(arity)))) if arity >= 0:
            return Predicate(name, arity)
    return None


def _mode_signature(mode: Term) -> Iterator[Signature]:
    match mode:
        case Constant(str(name)):
            yield Signature(Predicate(name, 0))
        case Compound(name, arguments):
            sorts = tuple(
                _name(a.arguments[-1])
                if isinstance(a, Compound) and a.name in _MODE_MARKS and a.arguments
                else None
                for a in arguments
            )
            yield Signature(Predicate(name, len(arguments)), sorts)


def _name(term: Term) -> str | None:
    return term.value if isinstance(term, Constant) and isinstance(term.value, str) else None
