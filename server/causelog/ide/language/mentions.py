"""Finds the places where a statement names a predicate, as opposed to data of the same name."""

from enum import Enum, auto
from typing import NamedTuple

from causelog.ide.language.vocabulary import CLAUSE, DATA, DECLARATIONS, HIGHER_ORDER, INDICATOR
from causelog.program.heads import alternatives, split_clause
from causelog.syntax import Compound, Constant, Fact, ListTerm, Term, Variable
from causelog.syntax.tokens import scan
from causelog.values import Predicate

UNKNOWN_GOAL = Predicate("", -1)
"""What a variable in the place of a goal mentions."""

_CONNECTIVES = {",", ";", "->", "*->", "&"}
_GRAMMAR_ARGUMENTS = 2
_MOST_MISSING = 4
_MOST_ARGUMENTS = 1024


class Use(Enum):
    """The ways in which a statement names a predicate."""

    FACT = auto()
    RULE = auto()
    CHANCE = auto()
    """A head with a probability."""
    CALL = auto()
    INDICATOR = auto()
    """As in `name/2`."""
    KEYWORD = auto()
    """The head of a declaration, such as `query`."""

    @property
    def defines(self) -> bool:
        return self in (Use.FACT, Use.RULE, Use.CHANCE)


class Mention(NamedTuple):
    """One place where a statement names a predicate."""

    predicate: Predicate
    use: Use
    start: int
    end: int
    """Of the name alone, counted from the start of the statement."""
    term: Term | None = None
    """Missing for a plain fact, which is never parsed."""
    within: Predicate | None = None
    """The predicate whose argument it is. Only if the engine provides that is this a mention."""

    @property
    def arguments(self) -> tuple[Term, ...]:
        return self.term.arguments if isinstance(self.term, Compound) else ()


def mention_of_fact(text: str, fact: Fact) -> Mention:
    name = fact.predicate.name
    start = text.index(name, text.index("::")) if text[0].isdigit() else 0
    return Mention(fact.predicate, use_of_fact(fact), start, start + len(name))


def use_of_fact(fact: Fact) -> Use:
    return Use.FACT if fact.probability is None else Use.CHANCE


def mentions_in(text: str, term: Term, place: str = CLAUSE) -> list[Mention]:
    """From left to right. `place` says what the term is, as in the vocabulary's tables."""
    finder = _Finder(text)
    finder.pending.append((term, place, None))
    while finder.pending:
        term, place, finder.within = finder.pending.pop()
        if isinstance(term, ListTerm):
            finder.visit(place, *term.items)
        elif place == CLAUSE:
            finder.clause(term)
        elif place == INDICATOR:
            finder.indicator(term)
        elif place != DATA:
            finder.goal(term, int(place))
    return sorted(finder.found, key=lambda mention: mention.start)


class _Finder:
    """A walk over one statement that gathers its mentions."""

    def __init__(self, text: str) -> None:
        self.found: list[Mention] = []
        self.pending: list[tuple[Term, str, Predicate | None]] = []
        self.within: Predicate | None = None
        self._text = text

    def visit(self, place: str, *terms: Term) -> None:
        self.pending += ((term, place, self.within) for term in terms)

    def clause(self, term: Term) -> None:
        match term:
            case Compound(":-" | "?-", (ListTerm(),)):
                pass
            case Compound(":-" | "?-" | "<-", (goal,)):
                self.visit("0", goal)
            case Compound("=", (Variable(), ListTerm() as clause)) | Compound(
                "abducible", (clause,)
            ):
                self.visit(CLAUSE, clause)
            case Compound("-->", (head, body)):
                self._note(head, Use.RULE, _GRAMMAR_ARGUMENTS)
                self.visit(str(_GRAMMAR_ARGUMENTS), body)
            case Compound(":=", (head, body)):
                self._heads(head, Use.RULE)
                self.visit("0", body)
            case _:
                head, conditions = split_clause(term)
                self._heads(head, Use.FACT if conditions is None else Use.RULE)
                self.visit("0", *filter(None, [conditions]))

    def goal(self, term: Term, extra: int) -> None:
        match term:
            case Compound(name, (_, _) as parts) if name in _CONNECTIVES:
                self.visit(str(extra), *parts)
            case Compound("\\+", (inner,)) | Compound(":" | "^", (_, inner)):
                self.visit(str(extra), inner)
            case Compound(">>", (_, inner)) | Compound("{}" | "~=", (inner, *_)):
                self.visit("0", inner)
            case Compound("do", (inner,)) if self.within:
                self.visit("0", inner)
            case _:
                predicate = self._note(term, Use.CALL, extra)
                # A bracket that is still open may yet get more arguments.
                is_open = term.end == len(self._text) and not self._text.endswith(")")
                for missing in range(_MOST_MISSING if is_open else 1):
                    if (
                        whole := Predicate(predicate.name, predicate.arity + missing)
                    ) in HIGHER_ORDER:
                        self._arguments(term, whole, HIGHER_ORDER[whole])
                        break

    def indicator(self, term: Term) -> None:
        match term:
            case Compound(",", parts):
                self.visit(INDICATOR, *parts)
            case Compound(":", (_, inner)) | Compound("as", (inner, _)):
                self.visit(INDICATOR, inner)
            case Compound("/" | "//" as slash, (Constant() as name, Constant(int(arity)))):
                if 0 <= arity <= _MOST_ARGUMENTS:
                    self._note(name, Use.INDICATOR, arity + _GRAMMAR_ARGUMENTS * (slash == "//"))
            case Compound("/", (Constant() as name, _)):
                self._note(name, Use.INDICATOR)
            case Compound(name) | Constant(name) if name not in ("/", "op"):
                self._note(term, Use.INDICATOR)

    def _heads(self, head: Term, use: Use) -> None:
        for atom, annotation in alternatives(head):
            own_use = Use.CHANCE if annotation else use
            while isinstance(atom, Compound):
                match atom:
                    case Compound("\\+" | "not" | "abducible", (inner,)) | Compound(
                        ":", (_, inner)
                    ):
                        atom = inner
                    case Compound("::", (_, inner)) | Compound("~", (inner, _)):
                        atom, own_use = inner, Use.CHANCE
                    case _:
                        break
            if isinstance(atom, Compound) and not annotation and _is_declaration(atom):
                predicate = self._note(atom, Use.KEYWORD)
                self._arguments(atom, predicate, DECLARATIONS[predicate])
            else:
                self._note(atom, own_use)

    def _arguments(self, term: Term, predicate: Predicate, places: str) -> None:
        if isinstance(term, Compound):
            pairs = zip(term.arguments, places, strict=False)
            self.pending += ((argument, place, predicate) for argument, place in pairs)

    def _note(self, term: Term, use: Use, extra: int = 0) -> Predicate:
        start, end = term.start, term.end
        match term:
            case Variable():
                predicate = UNKNOWN_GOAL
            case Constant(str(name)) if name:
                predicate = Predicate(name, extra)
            case Compound(name, arguments):
                predicate = Predicate(name, len(arguments) + extra)
                start, end = self._name_extent(term)
            case _:
                return UNKNOWN_GOAL
        self.found.append(Mention(predicate, use, start, end, term, self.within))
        return predicate

    def _name_extent(self, term: Compound) -> tuple[int, int]:
        token, first = next(scan(self._text, term.start)), next(iter(term.arguments), None)
        if not first or (first.start > term.start and token.kind != "punctuation"):
            return term.start, term.start + token.end
        operator = self._text.find(term.name, first.end, term.end)
        return (operator, operator + len(term.name)) if operator >= 0 else (first.end, first.end)


def _is_declaration(head: Compound) -> bool:
    """Users also call their own facts `input` or `mode`, so the arguments have to fit."""
    places = DECLARATIONS.get(Predicate(head.name, len(head.arguments)))
    if places is None:
        return False
    first = head.arguments[0]
    if places[0] == INDICATOR:
        return isinstance(first, Compound) and first.name == "/"
    if places[0] == CLAUSE:
        return isinstance(first, ListTerm)
    return head.name not in ("base", "mode") or isinstance(first, Compound)
