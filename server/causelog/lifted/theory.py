"""What the rules and constraints say about every legal database, as plain logic."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from causelog.program.builtins import FAIL, IDENTICAL, UNIFY
from causelog.program.clauses import AUXILIARY, Clause, Literal, Role, is_auxiliary
from causelog.program.patterns import Pattern
from causelog.program.program import Program
from causelog.program.unification import Arguments, Substitution, applied
from causelog.values import Predicate


class LiftedGoal(NamedTuple):
    """A statement about the database. Of a random atom, it says that the atom can be true."""

    predicate: Predicate
    arguments: Arguments
    negated: bool = False
    is_builtin: bool = False

    @property
    def opposite(self) -> LiftedGoal:
        return self._replace(negated=not self.negated)

    @property
    def is_equation(self) -> bool:
        return self.is_builtin and self.predicate == UNIFY and not self.negated


type Goals = tuple[LiftedGoal, ...]


class LiftedRule(NamedTuple):
    """A head with the body that implies it."""

    head: Arguments
    body: Goals


def comparison(name: str, left: Pattern, right: Pattern) -> LiftedGoal:
    return LiftedGoal(Predicate(name, 2), (left, right), is_builtin=True)


def equations(lefts: Iterable[Pattern], rights: Iterable[Pattern]) -> Goals:
    return tuple(comparison("=", *pair) for pair in zip(lefts, rights, strict=True))


def goals_under(goals: Iterable[LiftedGoal], substitution: Substitution) -> Goals:
    return tuple(
        [LiftedGoal(p, applied(row, substitution), neg, built) for p, row, neg, built in goals]
    )


def patterns_in(goals: Iterable[LiftedGoal]) -> Iterator[Pattern]:
    return (argument for goal in goals for argument in goal.arguments)


def probability_of(clause: Clause, head: int) -> Pattern | None:
    return clause.probabilities[head] if clause.probabilities else 1.0


def stored_predicates(program: Program) -> dict[Predicate, None]:
    """Those for which a database may hold any facts."""
    return {
        predicate: None
        for predicate, role in program.roles.items()
        if is_plain_data(program, predicate)
        or (role is Role.INTERNAL and predicate in program.with_facts)
    }


def is_plain_data(program: Program, predicate: Predicate) -> bool:
    """`p(_) :- fail.` is how a ProbLog file declares a predicate whose facts are yet to come."""
    role = program.roles[predicate]
    if role is not Role.INTERNAL or is_auxiliary(predicate):
        return role is Role.EXTERNAL
    bodies = (clause.body for clause in program.own_clauses(predicate))
    return all([(lit.predicate, lit.negated) for lit in body] == [(FAIL, False)] for body in bodies)


class Theory:
    """The rules and constraints of a program, as implications."""

    def __init__(self, program: Program, addition: Program | None = None) -> None:
        """`addition` holds further constraints, and the rules that only they use."""
        self.program = program
        self.stored = stored_predicates(program)
        self._parts = [program, addition] if addition else [program]
        self.recursive = {p for part in self._parts for s in part.recursive_strata for p in s}
        self.denials = [_goals(part, c.body) for part in self._parts for c in part.constraints]
        """Conjunctions that no legal database satisfies."""
        self._rules: dict[Predicate, list[LiftedRule]] = {}

    def rules(self, predicate: Predicate) -> list[LiftedRule]:
        if predicate not in self._rules:
            self._rules[predicate] = [
                LiftedRule(head.arguments, _goals(part, clause.body))
                for part in self._parts
                for clause in map(part.clauses.__getitem__, part.clauses_of.get(predicate, ()))
                for head in clause.heads
                if head.predicate == predicate and not head.negated
            ]
        return self._rules[predicate]

    def is_derived_only(self, predicate: Predicate) -> bool:
        """Whether each of its atoms comes from one of its rules."""
        has_clause = any(predicate in part.clauses_of for part in self._parts)
        return has_clause and predicate not in self.stored

    def goals(self, literals: Iterable[Literal]) -> Goals:
        return _goals(self.program, literals)


def _goals(program: Program, literals: Iterable[Literal]) -> Goals:
    """Negated random atoms drop out: such an atom can always be false, for all we know."""
    goals = []
    for predicate, arguments, _, negated, collects in literals:
        role = program.roles[predicate]
        if collects:
            predicate = predicate._replace(name=AUXILIARY + predicate.name)
        elif role is Role.BUILTIN and predicate == IDENTICAL:
            predicate = UNIFY
        if not (negated and role.can_vary):
            goals.append(LiftedGoal(predicate, arguments, negated, role is Role.BUILTIN))
    return tuple(goals)
