"""Shows that no legal database satisfies some goals together. Failing to show it means nothing."""

from collections.abc import Iterable, Iterator

from causelog.lifted.bounds import are_contradictory
from causelog.lifted.theory import (
    Goals,
    LiftedGoal,
    LiftedRule,
    Theory,
    equations,
    goals_under,
    patterns_in,
)
from causelog.limits import Budget
from causelog.program.builtins import FAIL, IS, UNIFY
from causelog.program.patterns import variables_in
from causelog.program.unification import Substitution, applied, composed, renaming, unify

_STEPS_IN_ALL = 400_000
_STEPS_FOR_ONE = 3_000
_DEPTH = 6
_MOST_RULES = 16

type Supposed = dict[LiftedGoal, int]
"""Goals that are supposed to hold, each with the depth to which it may still be unfolded."""


class _Exhausted(Exception):
    pass


class Refuter:
    """Its effort is counted in steps, so that its answers do not depend on the machine."""

    def __init__(self, theory: Theory, budget: Budget) -> None:
        self.theory, self.budget = theory, budget
        self._steps = self._allowed = 0

    @property
    def is_exhausted(self) -> bool:
        return self._steps >= _STEPS_IN_ALL

    def refutes(self, goals: Iterable[LiftedGoal]) -> bool:
        self.budget.check()
        self._allowed = min(self._steps + _STEPS_FOR_ONE, _STEPS_IN_ALL)
        try:
            return self._closes(dict.fromkeys(goals, _DEPTH))
        except _Exhausted:
            return False

    def implies(self, goals: Goals, body: Goals) -> bool:
        """Whether the goals make the body true, for some values of the variables that it adds."""
        self._allowed = self._steps + _STEPS_FOR_ONE
        try:
            solutions = _Deduction(self, dict.fromkeys(goals, 0)).solutions(body, _DEPTH)
            return any(not doubts for _, doubts in solutions)
        except _Exhausted:
            return False

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > self._allowed:
            raise _Exhausted

    def fresh_rules(self, goal: LiftedGoal) -> Iterator[LiftedRule]:
        for head, body in self.theory.rules(goal.predicate)[:_MOST_RULES]:
            self.spend(1 + len(body))
            names = renaming([*head, *patterns_in(body)])
            yield LiftedRule(applied(head, names), goals_under(body, names))

    def _closes(self, supposed: Supposed) -> bool:
        """A derived atom comes from one of its rules, so it is enough to refute each of them."""
        known = self._saturated(supposed)
        if known is None:
            return True
        theory = self.theory
        derived = [
            goal
            for goal, depth in known.items()
            if depth and not goal.negated and theory.is_derived_only(goal.predicate)
            if len(theory.rules(goal.predicate)) <= _MOST_RULES
        ]
        if not derived:
            return False
        goal = min(derived, key=lambda goal: len(theory.rules(goal.predicate)))
        for head, body in self.fresh_rules(goal):
            inner = {g: 0 if g.predicate in theory.recursive else known[goal] - 1 for g in body}
            fits = dict.fromkeys(equations(goal.arguments, head), 0)
            if not self._closes(inner | known | fits | {goal: 0}):
                return False
        return True

    def _saturated(self, known: Supposed) -> Supposed | None:
        """With equations solved and forced goals added, or `None` on a contradiction."""
        while True:
            self.spend(len(known) + 1)
            if equal := [goal.arguments for goal in known if goal.is_equation]:
                solution = unify([left for left, _ in equal], [right for _, right in equal])
                if solution is None:
                    return None
                rest = {goal: depth for goal, depth in known.items() if not goal.is_equation}
                known = dict(zip(goals_under(rest, solution), rest.values(), strict=True))
            if are_contradictory(known) or any(_clashes(goal, known) for goal in known):
                return None
            deduction, forced = _Deduction(self, known), {}
            for denial in self._denials(known):
                for _, doubts in deduction.solutions(denial, _DEPTH):
                    if not doubts:
                        return None
                    if len(doubts) == 1:
                        forced[doubts[0].opposite] = _DEPTH
            if not forced:
                return known
            known = known | forced

    def _denials(self, known: Supposed) -> Iterator[Goals]:
        """The constraints, and the body of each rule whose head is supposed to be false."""
        for denial in self.theory.denials:
            self.spend(1)
            yield goals_under(denial, renaming(patterns_in(denial)))
        for goal in known:
            for head, body in self.fresh_rules(goal) if goal.negated else ():
                yield (*equations(goal.arguments, head), *body)


def _clashes(goal: LiftedGoal, known: Supposed) -> bool:
    if goal.is_builtin and goal.predicate == UNIFY:
        return bool(goal.arguments[0] == goal.arguments[1])
    if goal.is_builtin and goal.predicate == FAIL:
        return not goal.negated
    return goal.opposite in known


class _Deduction:
    """Runs bodies on the known goals, whose variables stand for individuals."""

    def __init__(self, refuter: Refuter, known: Supposed) -> None:
        self._refuter, self._known = refuter, known
        self._rigid = variables_in(patterns_in(known))

    def solutions(self, body: Goals, depth: int) -> Iterator[tuple[Substitution, Goals]]:
        """Each way to prove the atoms of a body, with its tests that are still in doubt."""
        index = next((i for i, goal in enumerate(body) if not _is_test(goal)), None)
        if index is None:
            if self._is_bound(body) and not any(_clashes(test, self._known) for test in body):
                yield {}, tuple({test: None for test in body if not self._passes(test)})
            return
        for found in self._proofs(body[index], depth):
            self._refuter.spend(len(body))
            rest = goals_under(body[:index] + body[index + 1 :], found)
            for more, doubts in self.solutions(rest, depth):
                yield composed(found, more), doubts

    def _proofs(self, goal: LiftedGoal, depth: int) -> Iterator[Substitution]:
        if goal.is_equation:
            candidates = [unify(goal.arguments[:1], goal.arguments[1:], self._rigid)]
        else:
            facts = (f for f in self._known if f.predicate == goal.predicate and not f.negated)
            candidates = [unify(goal.arguments, fact.arguments, self._rigid) for fact in facts]
        yield from (found for found in candidates if found is not None)
        is_recursive = goal.predicate in self._refuter.theory.recursive
        for head, body in self._refuter.fresh_rules(goal) if depth > 0 else ():
            if (fit := unify(goal.arguments, head, self._rigid)) is not None:
                deeper = depth - (3 if is_recursive else 1)
                for more, doubts in self.solutions(goals_under(body, fit), deeper):
                    # A variable that stays free ranges over a sort, which may be empty.
                    found = composed(fit, more)
                    if not doubts and self._is_bound(goals_under([goal, *body], found)):
                        yield found

    def _is_bound(self, goals: Goals) -> bool:
        return variables_in(patterns_in(goals)).keys() <= self._rigid.keys()

    def _passes(self, test: LiftedGoal) -> bool:
        if test in self._known or not test.is_builtin:
            return test in self._known
        if test.predicate == UNIFY:
            mirrored = test._replace(arguments=test.arguments[::-1])
            return mirrored in self._known or unify(test.arguments[:1], test.arguments[1:]) is None
        return are_contradictory([*self._known, test.opposite])


def _is_test(goal: LiftedGoal) -> bool:
    return goal.negated or (goal.is_builtin and goal.predicate not in (UNIFY, IS))
