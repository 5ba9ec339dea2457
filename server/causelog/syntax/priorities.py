"""Nests a flat run of operands and operators by priority, without recursion."""

from collections.abc import Sequence
from typing import NamedTuple

from causelog.prose import code
from causelog.syntax.mistakes import Mistake
from causelog.syntax.operators import CLAUSE_PRIORITY, NECKS, Operator
from causelog.syntax.roles import GrammarTerminal
from causelog.syntax.terms import Compound, Term


class Operand(NamedTuple):
    """A term, and its extent with the parentheses around it."""

    term: Term
    start: int
    end: int


type Run = Sequence[Operand | GrammarTerminal]


def nest(run: Run) -> Term:
    operands: list[Operand] = []
    waiting: list[GrammarTerminal] = []

    def apply(terminal: GrammarTerminal) -> None:
        last = operands.pop()
        start, end = terminal.token.start, last.end
        arguments: tuple[Term, ...] = (last.term,)
        if terminal.type == "POSTFIX":
            start, end = last.start, terminal.token.end
        elif terminal.type != "PREFIX":
            first = operands.pop()
            start, arguments = first.start, (first.term, last.term)
        operands.append(Operand(Compound(terminal.value.name, arguments, start, end), start, end))

    for part in run:
        if isinstance(part, Operand):
            operands.append(part)
        elif part.type == "PREFIX":
            waiting.append(_fitted(part, waiting[-1]) if waiting else part)
        else:
            operator: Operator = part.value
            while waiting and operator.priority > waiting[-1].value.right_limit:
                if waiting[-1].value.priority > operator.left_limit:
                    raise _clash(waiting[-1], part)
                apply(waiting.pop())
            if part.type == "POSTFIX":
                apply(part)
            else:
                waiting.append(part)
    while waiting:
        apply(waiting.pop())
    return operands[0].term


def with_neck(run: Run) -> Run:
    """The outermost run of a clause, with `<-` or its like raised to the priority of `:-`."""
    first_places: dict[str, tuple[int, GrammarTerminal]] = {}
    for index, part in enumerate(run):
        if isinstance(part, GrammarTerminal):
            if part.value.priority == CLAUSE_PRIORITY and part.value.shape != "fy":
                return run
            if part.type == "INFIX":
                first_places.setdefault(part.value.name, (index, part))
    for name in NECKS:
        if name in first_places:
            index, neck = first_places[name]
            raised = neck._replace(value=Operator(CLAUSE_PRIORITY, "xfx", name))
            return [*run[:index], raised, *run[index + 1 :]]
    return run


def _fitted(prefix: GrammarTerminal, outer: GrammarTerminal) -> GrammarTerminal:
    """Lower a prefix operator to fit its place, as the engines do for `X = \\+a`."""
    limit = outer.value.right_limit
    if prefix.value.priority <= limit:
        return prefix
    if prefix.value.name in (":-", "?-"):
        message = f"expected a term between {code(outer.token.text)} and {code(prefix.token.text)}"
        raise Mistake(message, prefix.token.start, prefix.token.end)
    return prefix._replace(value=prefix.value._replace(priority=limit, shape="fy"))


def _clash(earlier: GrammarTerminal, later: GrammarTerminal) -> Mistake:
    pair = f"{code(earlier.token.text)} and {code(later.token.text)}"
    message = f"expected parentheses to show which of {pair} applies first"
    return Mistake(message, later.token.start, later.token.end)
