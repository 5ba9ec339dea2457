"""Tells an atom that is false from one that is misspelt."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from causelog.inference.errors import UNKNOWN_ATOM, QueryError
from causelog.program.clauses import Literal, is_auxiliary
from causelog.program.patterns import ListPattern, Pattern, leaves, show_pattern, structure
from causelog.program.program import Program
from causelog.prose import closest, code, did_you_mean, listed
from causelog.values import STRING, Predicate, Value, is_list, is_number, show

_MOST_CANDIDATES = 5000


class Vocabulary:
    """The predicates and constants of a program, leaving aside what only its queries mention."""

    def __init__(self, program: Program) -> None:
        self.program = program

    def is_defined(self, predicate: Predicate) -> bool:
        program = self.program
        return any(
            predicate in own for own in (program.clauses_of, program.with_facts, program.builtins)
        )

    def require_predicate(self, literal: Literal) -> None:
        predicate = literal.predicate
        if (
            self.is_defined(predicate)
            or predicate in self._called
            or self.program.may_be_empty(predicate)
        ):
            return
        known = [*self.program.clauses_of, *self.program.with_facts]
        namesakes = sorted({code(p) for p in known if p.name == predicate.name})
        hint = (
            f"; there is {listed(namesakes)}"
            if namesakes
            else did_you_mean(
                predicate.name, sorted({p.name for p in known if not is_auxiliary(p)})
            )
        )
        message = f"the program has no predicate {code(predicate)}{hint}"
        raise QueryError(UNKNOWN_ATOM.at(literal.span, message))

    def require_constants(self, literal: Literal) -> None:
        """Only for a literal that no clause or fact can make true."""
        if self.program.is_builtin(literal.predicate):
            return
        # A list is input, such as a sentence to parse, and may hold any word.
        for name in _names_in(a for a in literal.arguments if not _is_list(a)):
            if name in self._names:
                continue
            meant = self._meant_by(name)
            if meant is not None or not is_number(name):  # Any number may be computed.
                atom = show_pattern(structure(literal.predicate.name, literal.arguments))
                hint = "" if meant is None else f"; did you mean {code(show(meant))}?"
                message = f"{code(atom)} names {code(show(name))}, which the program never mentions"
                raise QueryError(UNKNOWN_ATOM.at(literal.span, message + hint))

    def _meant_by(self, name: Value) -> Value | None:
        """The same letters in other quotes, or else a similar word."""
        text, names = _unquoted(name), self._names_by_text
        if text in names or is_number(name):
            return names.get(text)
        by_length = sorted(names, key=lambda other: (abs(len(other) - len(text)), other))
        return names.get(closest(text, by_length[:_MOST_CANDIDATES]) or text)

    @cached_property
    def _called(self) -> set[Predicate]:
        return {predicate for called in self.program.dependencies.values() for predicate in called}

    @cached_property
    def _names(self) -> dict[Value, None]:
        program = self.program
        written = [p for clause in program.clauses + program.constraints for p in clause.patterns()]
        for database in program.databases:
            for rows in (*database.facts.values(), *database.observations.values()):
                written += dict.fromkeys(value for row in rows for value in row)
        return dict.fromkeys(_names_in(written))

    @cached_property
    def _names_by_text(self) -> dict[str, Value]:
        return {_unquoted(name): name for name in self._names}


def _names_in(patterns: Iterable[Pattern]) -> Iterator[Value]:
    """The atoms, strings and numbers, functors aside."""
    for leaf, _ in leaves(patterns):
        if type(leaf) is tuple and leaf[0] is not STRING:
            yield from _names_in(leaf[1:])
        elif type(leaf) in (str, tuple) or is_number(leaf):
            yield leaf


def _unquoted(name: Value) -> str:
    return str(name[1] if type(name) is tuple else name)


def _is_list(pattern: Pattern) -> bool:
    return type(pattern) is ListPattern or is_list(pattern)
