"""Rewrites clauses into rules that pass each call's values to the predicate it calls.

This is the supplementary magic-sets transformation. It leaves closed predicates as they are.
"""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from itertools import groupby

from causelog.facts.relations import Positions, Relation
from causelog.grounding.bindings import Bindings, BodyStep, Call, Entry, Safety, Unbound
from causelog.grounding.fixpoint import Follower, Rule
from causelog.grounding.goals import Compute, JoinGoal, Match
from causelog.grounding.planning import patterns_of
from causelog.program.clauses import Clause, Literal
from causelog.program.patterns import Pattern, Var, are_ground, variables_in
from causelog.program.program import Program
from causelog.values import Predicate

type OuterGoals = Callable[[Clause, Sequence[BodyStep]], list[JoinGoal | None]]
"""For each step its goal, or `None` if it calls a predicate of the group."""


class RuleSet:
    """The rules for a group of predicates that are computed together."""

    def __init__(
        self,
        program: Program,
        bindings: Bindings,
        relations: Mapping[Predicate, Relation],
        in_full: Container[Predicate],
        outer_goals: OuterGoals,
        isolates: bool,
    ) -> None:
        """If it `isolates`, a call that ranges over a sort never sees what other calls add."""
        self.rules: list[Rule] = []
        self.instances: dict[int, Relation] = {}
        """For each clause about random atoms, the values of its variables in each instance."""
        self._program, self._bindings, self._outer_goals = program, bindings, outer_goals
        self._relations, self._in_full = relations, in_full
        self._demands: dict[Entry, Relation] = {}
        self._unwritten: list[Entry] = []
        self._isolates = isolates
        self._isolated: dict[Entry, Relation] = {}

    def compute_in_full(self, indexes: Iterable[int]) -> None:
        for index in indexes:
            self._add_clause(index, [])
        self._write_demanded()

    def ask(self, predicate: Predicate, inputs: Positions) -> Relation:
        """The relation whose rows make the rules compute the predicate for those inputs."""
        demand = self._demand(predicate, inputs)
        self._write_demanded()
        return demand

    def solve(self, clause: Clause) -> Relation:
        """The values of the variables of a headless clause."""
        solutions = Relation()
        self._add_rules(clause, [], solutions, clause.variables(), [])
        self._write_demanded()
        return solutions

    def follow(self, calls: Iterable[Clause]) -> None:
        """Computes the atoms that headless clauses ask for. Single ground ones need no join."""
        for predicate, run in groupby(calls, _asked_atom):
            if predicate is None:
                for call in run:
                    if any(literal.predicate in self._relations for literal in call.body):
                        self.solve(call)
            elif predicate in self._relations:
                inputs = tuple(range(predicate.arity)) if self._bindings.is_open(predicate) else ()
                atoms = [call.body[0] for call in run]
                for demand, _ in self._calls(atoms[0], inputs):
                    demand.add({atom.arguments if inputs else (): None for atom in atoms})
                self._write_demanded()

    def asked(self) -> set[Predicate]:
        """Once the rules have run: the predicates that something has called."""
        return {predicate for (predicate, _), demand in self._demands.items() if demand.rows}

    def _demand(self, predicate: Predicate, inputs: Positions) -> Relation:
        if (predicate, inputs) not in self._demands:
            self._demands[predicate, inputs] = Relation()
            self._unwritten.append((predicate, inputs))
        return self._demands[predicate, inputs]

    def _write_demanded(self) -> None:
        while self._unwritten:
            predicate, inputs = entry = self._unwritten.pop()
            for index in self._program.clauses_of[predicate]:
                for head in self._program.clauses[index].heads:
                    if head.predicate == predicate:
                        passed = tuple(head.arguments[position] for position in inputs)
                        answers = self._answers(entry)
                        is_apart = answers is not self._relations[predicate] and not head.negated
                        copies = [(answers, head.arguments)] if is_apart else []
                        self._add_clause(index, [Match(self._demands[entry], passed)], copies)

    def _answers(self, entry: Entry) -> Relation:
        everything = self._relations[entry[0]]
        if not self._isolates or self._bindings.safety(*entry) is Safety.BOUND:
            return everything
        if entry not in self._isolated:
            self._isolated[entry] = Relation(everything.rows)
        return self._isolated[entry]

    def _add_clause(
        self, index: int, guard: list[JoinGoal], copies: Sequence[Follower] = ()
    ) -> None:
        clause = self._program.clauses[index]
        if not clause.is_understood or clause.is_ground_fact:
            return
        heads = [(self._relations[h.predicate], h.arguments) for h in clause.heads if not h.negated]
        if not self._program.can_vary(clause.heads[0].predicate):
            self._add_rules(clause, guard, *heads[0], [])
            return
        # An atom found through one clause needs the instances that its other clauses give it.
        # Those range over the same sorts, so what a sort gave needs no such call.
        steps = () if guard else self._bindings.order(clause, ())
        ranged = {step.variable for step in steps if isinstance(step, Unbound)}
        for head in clause.heads:
            is_from_sorts = ranged and ranged.issuperset(variables_in(head.arguments))
            is_covered = is_from_sorts and head.predicate in self._in_full
            if len(self._program.clauses_of[head.predicate]) > 1 and not is_covered:
                heads += self._calls(head, tuple(range(head.predicate.arity)))
        instances = self.instances.setdefault(index, Relation())
        if copies:  # An instance that another call has found is still news to this one.
            heads += (instances, clause.variables()), *copies
            instances = Relation()
        self._add_rules(clause, guard, instances, clause.variables(), heads)

    def _add_rules(
        self,
        clause: Clause,
        guard: list[JoinGoal],
        target: Relation,
        output: tuple[Pattern, ...],
        followers: list[Follower],
    ) -> None:
        steps = self._bindings.order(clause, _variables_of(guard))
        body = list(guard)
        for step, goal in zip(steps, self._outer_goals(clause, steps), strict=True):
            calls = []
            if goal is None:
                assert isinstance(step, Call)
                calls = self._calls(*step)
                if step.literal.negated:  # A random atom can be false, so it restricts nothing.
                    followers = followers + calls
                    continue
                goal = Match(
                    self._answers((step.literal.predicate, step.inputs)), step.literal.arguments
                )
            if calls or _takes_computed_value(goal, body):
                body = [self._materialise(clause, body, calls)]
            body.append(goal)
        self.rules.append(Rule(clause, body, target, output, followers))

    def _calls(self, literal: Literal, inputs: Positions) -> list[Follower]:
        """The demand that a literal makes, if it makes one."""
        predicate = literal.predicate
        if predicate in self._in_full and not (inputs and self._bindings.is_open(predicate)):
            return []
        passed = tuple(literal.arguments[position] for position in inputs)
        return [(self._demand(predicate, inputs), passed)]

    def _materialise(self, clause: Clause, body: list[JoinGoal], calls: list[Follower]) -> Match:
        """Store the join so far, so that the rest can look it up by any of its variables."""
        prefix = Match(Relation(), tuple(_variables_of(body)))
        self.rules.append(Rule(clause, body, prefix.relation, prefix.arguments, calls))
        return prefix


def _asked_atom(call: Clause) -> Predicate | None:
    """Its predicate, if the call is one ground atom."""
    body = call.body
    return body[0].predicate if len(body) == 1 and are_ground(body[0].arguments) else None


def _variables_of(goals: Iterable[JoinGoal]) -> dict[Var, None]:
    return variables_in(pattern for goal in goals for pattern in patterns_of(goal))


def _takes_computed_value(goal: JoinGoal, earlier: list[JoinGoal]) -> bool:
    """Such a join cannot start from the goal without a cross product: functions run one way."""
    if not isinstance(goal, Match) or goal.negated:
        return False
    computed = variables_in(p for g in earlier if isinstance(g, Compute) for p in g.outputs)
    return not computed.keys().isdisjoint(variables_in(goal.arguments))
