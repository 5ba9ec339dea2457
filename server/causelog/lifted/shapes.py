"""When the shape of a clause forces its edges on every database that has enough individuals.

The argument copies individuals, so it needs rules that cannot tell an individual from its copy.
"""

from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

from causelog.graphs import reachable
from causelog.lifted.refutation import Refuter
from causelog.lifted.theory import Theory, goals_under, probability_of
from causelog.limits import Budget
from causelog.program.bodies import NO_VALUE
from causelog.program.clauses import Clause, Literal, Role, is_auxiliary
from causelog.program.patterns import Var, is_ground, show_pattern, variables_in
from causelog.program.program import Program
from causelog.program.unification import applied, numbering, renaming, unify
from causelog.prose import Prose, code
from causelog.source import Span
from causelog.values import Predicate


class Obstacle(NamedTuple):
    """A clause that keeps the argument from applying."""

    span: Span
    reason: Prose
    """Says what the clause at the span does."""


class Cause(NamedTuple):
    """A random literal of a clause, judged by its shape."""

    literal: Literal
    reason: Prose | None
    """Why its edges are forced, if the shape forces them."""
    need: Prose | None = None
    """What a database must have for that."""


class Shapes:
    """The tests of clauses' shapes for one program."""

    def __init__(self, program: Program, budget: Budget) -> None:
        self._program, self._budget = program, budget
        self._cancelling: dict[Predicate, Obstacle | None] = {}

    def obstacle(self, clause: Clause) -> Obstacle | None:
        """The first thing that keeps the argument from applying to this clause."""
        if any(head.predicate in self._disjoined for head in clause.heads):
            return Obstacle(clause.span, "has an effect that is part of an annotated disjunction")
        for pragma in self._program.hidden.values():
            return Obstacle(pragma, "declares a hidden variable")
        if self._first_obstacle:
            return self._first_obstacle
        if (head := clause.heads[0].predicate) not in self._cancelling:
            self._cancelling[head] = next(self._cancelling_clauses(head), None)
        return next(self._implied_causes(clause), self._cancelling[head])

    def causes(self, clause: Clause) -> list[Cause]:
        program = self._program
        random = (lit for lit in clause.body if program.can_vary(lit.predicate))
        causes = [literal for literal in random if literal.predicate not in program.noise]
        partners = [c for c in causes if not c.negated or self._always_exists(c, clause)]
        return [self._judge(cause, partners, clause) for cause in causes]

    def _implied_causes(self, clause: Clause) -> Iterator[Obstacle]:
        """Where a cause only ever follows from another, that other one changes nothing."""
        program = self._program
        causes = [literal for literal in clause.body if program.can_vary(literal.predicate)]
        for later in causes if causes[1:] else ():
            ancestors = reachable(program.dependencies, program.dependencies[later.predicate])
            earlier = next((c for c in causes if c is not later and c.predicate in ancestors), None)
            if earlier and not self._always_exists(later, clause):
                pair = f"{code(later.show({}))} may settle {code(earlier.show({}))}"
                yield Obstacle(clause.span, f"has two causes, and on another database {pair}")

    def _cancelling_clauses(self, head: Predicate) -> Iterator[Obstacle]:
        """Where both conditions hold, a cause and its negation may add up to no effect at all."""
        program = self._program
        conditions: dict[tuple[Predicate, bool], dict[Hashable, Span]] = {}
        for other in program.own_clauses(head):
            condition = self._condition(other)
            for literal in other.body:
                if program.can_vary(literal.predicate):
                    sign = literal.predicate, literal.negated != other.heads[0].negated
                    conditions.setdefault(sign, {})[condition] = other.span
        for (cause, negated), denying in conditions.items():
            affirming = conditions.get((cause, False))
            if negated and affirming and len(denying | affirming) > 1:
                reason = (
                    f"negates {code(cause)} under another condition than a clause that needs it"
                )
                yield Obstacle(next(iter(denying.values())), reason)

    def _condition(self, clause: Clause) -> Hashable:
        """The same for two clauses whose conditions differ only in the names of variables."""
        literals = [clause.heads[0]]
        literals += (g for g in clause.body if not self._program.can_vary(g.predicate))
        names = numbering(argument for literal in literals for argument in literal.arguments)
        return frozenset((g.predicate, applied(g.arguments, names), g.negated) for g in literals)

    def _judge(self, cause: Literal, partners: list[Literal], clause: Clause) -> Cause:
        head, sorts = clause.heads[0], self._program.sorts
        name, effect = code(cause.show({})), code(head.show({}))
        if other := next((p for p in partners if p.predicate != cause.predicate), None):
            reason = f"{name} meets a second cause, {code(other.show({}))}"
            return Cause(cause, reason, "one instance in which the causes can vary")
        in_cause, in_head = variables_in(cause.arguments), variables_in(head.arguments)
        if extra := next((v for v in in_cause if v not in in_head), None):
            reason = f"{name} has a variable, {code(extra)}, that the head lacks"
            return Cause(cause, reason, f"two values of {code(extra)} for each {effect}")
        taken = [sorts.of_variable(clause, variable) for variable in in_cause]
        if extra := next((v for v in in_head if sorts.of_variable(clause, v) not in taken), None):
            reason = f"the head has a variable, {code(extra)}, of a sort that {name} lacks"
            need = f"two interchangeable values of {code(extra)} for each {name}"
            return Cause(cause, reason, need)
        return Cause(cause, None)

    def _always_exists(self, cause: Literal, clause: Clause) -> bool:
        """Whether a clause without causes makes the atom possible wherever the condition holds."""
        program, theory = self._program, self._refuter.theory
        condition = theory.goals(lit for lit in clause.body if not program.can_vary(lit.predicate))
        for index in program.clauses_of[cause.predicate]:
            base = program.clauses[index]
            head, names = base.heads[0], renaming(base.patterns())
            has_causes = any(program.can_vary(literal.predicate) for literal in base.body)
            if has_causes or head.negated or base.heads[1:] or probability_of(base, 0) == 0:
                continue
            fit = unify(applied(head.arguments, names), cause.arguments, clause.variables())
            body = goals_under(theory.goals(base.body), names)
            if fit is not None and self._refuter.implies(
                (*condition, *theory.goals([cause._replace(negated=False)])),
                goals_under(body, fit),
            ):
                return True
        return False

    @cached_property
    def _refuter(self) -> Refuter:
        return Refuter(Theory(self._program), self._budget)

    @cached_property
    def _disjoined(self) -> set[Predicate]:
        return {h.predicate for c in self._program.clauses if c.heads[1:] for h in c.heads}

    @cached_property
    def _first_obstacle(self) -> Obstacle | None:
        clauses = self._program.clauses + self._program.constraints
        return next((Obstacle(c.span, why) for c in clauses for why in self._objections(c)), None)

    def _objections(self, clause: Clause) -> Iterator[Prose]:
        roles = self._program.roles
        for literal in clause.body:
            if literal.collects:
                yield "collects solutions"
            elif roles[literal.predicate] is Role.BUILTIN and literal.arguments:
                name = literal.predicate.name
                yield "uses " + code("\\=" if literal.negated and name == "=" else name)
        for literal in clause.heads + clause.body:
            for argument in literal.arguments:
                is_filler = argument == NO_VALUE and is_auxiliary(literal.predicate)
                if type(argument) is not Var and not is_filler:
                    kind = "constant" if is_ground(argument) else "compound term"
                    yield f"uses the {kind} {code(show_pattern(argument))}"
        for head in clause.heads:
            variables = [argument for argument in head.arguments if type(argument) is Var]
            if len(set(variables)) < len(variables):
                yield "repeats a variable in its head"
        if clause.heads and roles[clause.heads[0].predicate] is Role.RANDOM:
            yield from self._objections_to_mechanism(clause)

    def _objections_to_mechanism(self, clause: Clause) -> Iterator[Prose]:
        for literal in clause.body:
            if literal.predicate in self._program.noise:
                yield "uses noise, which could be shared on another database"
            elif self._program.roles[literal.predicate] is Role.DEFINITION:
                is_written = not is_auxiliary(literal.predicate)
                yield f"has a {'definition' if is_written else 'compound goal'} among its causes"
            elif literal.predicate in self._disjoined:
                yield "has an annotated disjunction among its causes"
        for probability in clause.probabilities or (1.0,):
            if probability == 1:
                yield "has probability 1"
            elif not is_ground(probability):
                yield "computes its probability, which could be 1"
