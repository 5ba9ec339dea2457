"""A graph on predicates, whose edges with their conditions cover those of every ground graph.

The heads of a disjunction are one vertex, which keeps only the arguments that they all share. So
the atoms of one node have the same vertex and arguments, though different nodes may have too.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from causelog.graphs import Partition
from causelog.lifted.columns import ArgumentChoice, Pairs, columns, equal_positions
from causelog.lifted.theory import Goals, Theory, goals_under, patterns_in, probability_of
from causelog.program.clauses import Clause, Literal, Role
from causelog.program.patterns import Pattern
from causelog.program.program import Program
from causelog.program.unification import (
    Arguments,
    Substitution,
    applied,
    numbering,
    renaming,
    unify,
)
from causelog.values import Predicate

_MOST_SHARED_ARGUMENTS = 8


class Arrow(NamedTuple):
    """An edge for each way to satisfy the condition."""

    source: Predicate
    cause: Arguments
    target: Predicate
    effect: Arguments
    condition: Goals
    is_negative: bool = False

    def patterns(self) -> list[Pattern]:
        return [*self.cause, *self.effect, *patterns_in(self.condition)]

    def under(self, substitution: Substitution) -> Arrow:
        return self._replace(
            cause=applied(self.cause, substitution),
            effect=applied(self.effect, substitution),
            condition=goals_under(self.condition, substitution),
        )

    def renamed(self) -> Arrow:
        return self.under(renaming(self.patterns()))


class LiftedGraph:
    """The predicates and the conditional edges between them."""

    def __init__(self, theory: Theory) -> None:
        self.theory, self.program = theory, theory.program
        clauses = list(_live_clauses(self.program))
        self._groups: Partition[Predicate] = Partition()
        self.merged = self._merge([clause for clause in clauses if clause.heads[1:]])
        """For each vertex with a disjunction, the arguments that it keeps."""
        self.parents: dict[Predicate, dict[Predicate, list[tuple[Clause, Literal]]]] = {}
        for clause in clauses:
            for literal in clause.body:
                if self.program.can_vary(literal.predicate):
                    causes = self.parents.setdefault(self.vertex(clause.heads[0].predicate), {})
                    causes.setdefault(self.vertex(literal.predicate), []).append((clause, literal))

    def vertex(self, predicate: Predicate) -> Predicate:
        return self._groups.find(predicate)

    def is_definition(self, vertex: Predicate) -> bool:
        return self.program.roles[vertex] is Role.DEFINITION

    def arrows(self, source: Predicate, target: Predicate) -> list[Arrow]:
        """Without repeats. Rename them apart before joining two."""
        found = (self._arrow(*origin) for origin in self.parents[target][source])
        return list({arrow.under(numbering(arrow.patterns())): None for arrow in found if arrow})

    def _arrow(self, clause: Clause, cause: Literal) -> Arrow | None:
        # That a recursive atom can be true seldom says anything, and would tell like arrows apart.
        needed = [
            literal
            for literal in (*clause.body, cause._replace(negated=False))
            if not self.program.can_vary(literal.predicate)
            or literal.predicate not in self.theory.recursive
        ]
        goals = dict.fromkeys(self.theory.goals(needed))
        equal = [goal.arguments for goal in goals if goal.is_equation]
        solution = unify([left for left, _ in equal], [right for _, right in equal])
        if solution is None:
            return None
        condition = tuple(goal for goal in goals if not goal.is_equation)
        ends = *self._place(cause), *self._place(clause.heads[0])
        return Arrow(*ends, condition, cause.negated).under(solution)

    def _place(self, literal: Literal) -> tuple[Predicate, Arguments]:
        vertex, arguments = self.vertex(literal.predicate), literal.arguments
        if vertex in self.merged:
            arguments = tuple(arguments[kept[literal.predicate]] for kept in self.merged[vertex])
        return vertex, arguments

    def _merge(self, disjunctions: list[Clause]) -> dict[Predicate, list[ArgumentChoice]]:
        pairs = [(clause.heads[0], head) for clause in disjunctions for head in clause.heads[1:]]
        for first, other in pairs:
            self._groups.join(first.predicate, other.predicate)
        links: dict[Predicate, list[tuple[Predicate, Predicate, Pairs]]] = {}
        for first, other in pairs:
            shared = equal_positions(first.arguments, other.arguments)
            link = first.predicate, other.predicate, shared
            links.setdefault(self.vertex(first.predicate), []).append(link)
        return {v: list(islice(columns(own), _MOST_SHARED_ARGUMENTS)) for v, own in links.items()}


def _live_clauses(program: Program) -> Iterator[Clause]:
    """Those about random atoms whose positive causes can all be true: a least fixpoint."""
    missing: dict[int, set[Predicate]] = {}
    waiting: dict[Predicate, list[int]] = {}
    ready = []
    for index, clause in enumerate(program.clauses):
        if not program.can_vary(clause.heads[0].predicate):
            continue
        if not clause.body:
            ready.append(index)
        elif not _denies_itself(clause):
            needed = (lit.predicate for lit in clause.body if not lit.negated)
            missing[index] = set(filter(program.can_vary, needed))
            for predicate in missing[index]:
                waiting.setdefault(predicate, []).append(index)
            if not missing[index]:
                ready.append(index)
    for index in ready:
        clause = program.clauses[index]
        possible = [h for n, h in enumerate(clause.heads) if probability_of(clause, n) != 0]
        if possible:
            yield clause
        for head in possible:
            for waiter in () if head.negated else waiting.pop(head.predicate, ()):
                missing[waiter].remove(head.predicate)
                if not missing[waiter]:
                    ready.append(waiter)


def _denies_itself(clause: Clause) -> bool:
    denied = {literal[:2] for literal in clause.body if literal.negated}
    return any(literal[:2] in denied for literal in clause.body if not literal.negated)
