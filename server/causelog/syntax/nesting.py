"""Follows how a clause nests, to explain a refusal and to keep terms within the limit."""

from causelog.limits import MAX_NESTING
from causelog.syntax.mistakes import CLOSERS, Mistake, second_neck, too_deep, unexpected
from causelog.syntax.roles import GrammarTerminal, ends_term
from causelog.syntax.terms import Compound, ListTerm, Term
from causelog.syntax.tokens import Token

_CHAINS = (",", ";")


class Progress:
    """What the grammar has accepted of one clause. It stops hopeless reading early."""

    def __init__(self) -> None:
        self._previous: GrammarTerminal | None = None
        self._brackets: list[Token] = []
        self._has_neck = False
        self._last_operator = ""
        self._repeats = 0

    def note(self, terminal: GrammarTerminal) -> None:
        self._previous = terminal
        token = terminal.token
        if terminal.type in ("PREFIX", "INFIX", "POSTFIX"):
            self._note_operator(terminal)
        elif token.kind == "punctuation":
            self._repeats = 0
            if token.text in CLOSERS:
                self._brackets.append(token)
            elif token.text in CLOSERS.values():
                self._brackets.pop()
        if len(self._brackets) + self._repeats > MAX_NESTING:
            raise too_deep(token.start, token.end)

    def explain(self, refused: GrammarTerminal) -> Mistake:
        previous = self._previous
        wants_term = not (previous and ends_term(previous))
        before = previous.token if previous else None
        return unexpected(refused.token, before, self._brackets, wants_term)

    def _note_operator(self, terminal: GrammarTerminal) -> None:
        name = terminal.value.name
        if name == ":-" and not self._brackets:
            if self._has_neck:
                raise second_neck(terminal.token)
            self._has_neck = True
        # Each repeat of one operator, as in `1+1+1`, is a level deeper.
        operator = f"{terminal.type} {name}"
        is_repeat = operator == self._last_operator and name not in _CHAINS
        self._repeats = self._repeats + 1 if is_repeat else 0
        self._last_operator = operator


def check_depth(term: Term) -> None:
    if term.end - term.start <= MAX_NESTING:
        return
    pending = [(term, 0)]
    while pending:
        part, depth = pending.pop()
        if depth > MAX_NESTING:
            raise too_deep(part.start, part.end)
        match part:
            case Compound(name, (left, Compound(inner, (_, _)) as rest)) if (
                name == inner and name in _CHAINS
            ):
                pending += (left, depth + 1), (rest, depth)
            case Compound(_, children) | ListTerm(children, None):
                pending += ((child, depth + 1) for child in children)
            case ListTerm(items, tail) if tail:
                pending += ((child, depth + 1) for child in (*items, tail))
