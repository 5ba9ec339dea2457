"""Tells an atom that is false from one that is misspelt."""

from collections.abc import Iterator
from functools import cached_property

from causelog.inference.errors import UNKNOWN_ATOM, QueryError
from causelog.program.clauses import Literal, is_auxiliary
from causelog.program.patterns import ListPattern, Pattern, named_constants, show_pattern, structure
from causelog.program.program import Program
from causelog.prose import closest, code, did_you_mean, listed
from causelog.values import Predicate, constants_in, is_list, show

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
        if self.is_defined(predicate) or predicate in self._called:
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
        for name in named_constants(a for a in literal.arguments if not _is_list(a)):
            if name not in self._constants:
                atom = show_pattern(structure(literal.predicate.name, literal.arguments))
                meant = closest(name, self._similar_to(name))
                hint = f"; did you mean {code(show(meant))}?" if meant else ""
                message = f"{code(atom)} names {code(show(name))}, which the program never mentions"
                raise QueryError(UNKNOWN_ATOM.at(literal.span, message + hint))

    def _similar_to(self, name: str) -> list[str]:
        by_length = sorted(self._constants, key=lambda other: (abs(len(other) - len(name)), other))
        return by_length[:_MOST_CANDIDATES]

    @cached_property
    def _called(self) -> set[Predicate]:
        return {predicate for called in self.program.dependencies.values() for predicate in called}

    @cached_property
    def _constants(self) -> set[str]:
        return {*self.program.named_constants, *self._constants_in_data()}

    def _constants_in_data(self) -> Iterator[str]:
        for database in self.program.databases:
            for rows in (*database.facts.values(), *database.observations.values()):
                for value in {value for row in rows for value in row}:
                    yield from constants_in(value)


def _is_list(pattern: Pattern) -> bool:
    return type(pattern) is ListPattern or is_list(pattern)
