"""Semi-naive evaluation: each new row is joined once with everything known so far."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from causelog.facts.relations import Positions, Relation
from causelog.grounding.goals import Compute, JoinGoal, Match
from causelog.grounding.joins import Join, compile_join
from causelog.grounding.planning import plan
from causelog.limits import MAX_TERM_SIZE, Budget, OverBudget
from causelog.program.clauses import Clause
from causelog.program.patterns import Pattern, Var, are_ground, is_ground, parts
from causelog.values import Row, Value

type Projection = Callable[[Sequence[Row]], Iterable[Row]]
type Follower = tuple[Relation, tuple[Pattern, ...]]

MAX_GROUND_NESTING = 200
_ROWS_BETWEEN_CHECKS = 50_000
_ONE_EMPTY_ROW: tuple[Row] = ((),)


class Rule(NamedTuple):
    """A join whose rows go into a relation."""

    clause: Clause
    """Where it came from."""
    body: Sequence[JoinGoal]
    target: Relation
    output: tuple[Pattern, ...]
    followers: Sequence[Follower] = ()
    """Further relations that get a row for each new one. The output is then all variables."""

    @property
    def sources(self) -> list[Relation]:
        return [goal.relation for goal in self.body if isinstance(goal, Match)]

    @property
    def targets(self) -> list[Relation]:
        return [self.target, *(relation for relation, _ in self.followers)]

    @property
    def builds_terms(self) -> bool:
        written = [*self.output, *(a for _, arguments in self.followers for a in arguments)]
        computes = any(isinstance(goal, Compute) and goal.outputs for goal in self.body)
        return computes or any(map(parts, written))


def projection(
    variables: Sequence[Var], arguments: Sequence[Pattern], budget: Budget
) -> Projection:
    """From rows of values for the variables to one row of arguments each."""
    if tuple(arguments) == tuple(variables):
        return lambda rows: rows
    if are_ground(arguments):
        return lambda rows: [tuple(arguments)] * len(rows)
    if any(type(argument) is not Var for argument in arguments):
        return compile_join(variables, [], arguments, budget)
    pick = itemgetter(*map(variables.index, arguments))
    return lambda rows: map(pick, rows) if len(arguments) > 1 else zip(map(pick, rows))


class _Step(NamedTuple):
    rule: Rule
    join: Join
    followers: list[tuple[Relation, Projection]]
    builds_terms: bool


class Fixpoint:
    """Rules whose targets feed each other. `running` is the rule at work, for error messages."""

    def __init__(self, rules: Sequence[Rule], growing: set[Relation], budget: Budget) -> None:
        self.running = rules[0] if rules else None
        self._budget, self._growing = budget, growing
        self._starters: list[Rule] = []
        # A rule only wakes for rows with the constants it names, so ground rules stay linear.
        self._triggers: dict[Relation, dict[Positions, dict[Row, list[tuple[Rule, int]]]]] = {}
        self._steps: dict[tuple[int, int], _Step] = {}
        for rule in rules:
            self._register(rule)
        self._pending = {relation: list(relation.rows) for relation in self._triggers}

    def seed(self, relation: Relation, row: Row) -> None:
        self._add(relation, {row: None})

    def run(self) -> None:
        for rule in self._starters:
            self._fire(self._compile(rule, None), _ONE_EMPTY_ROW)
        self._starters = []
        for round_number in range(self._budget.limits.rounds):
            if not self._pending:
                return
            if round_number % 64 == 63:
                self._budget.check()
            news, self._pending = self._pending, {}
            for relation, rows in news.items():
                self._wake(relation, rows)
        limit = self._budget.limits.rounds
        raise OverBudget(f"its recursion goes on for more than {limit:,} steps", "rounds")

    def _register(self, rule: Rule) -> None:
        is_recursive = False
        for place, goal in enumerate(rule.body):
            if isinstance(goal, Match) and goal.relation in self._growing:
                is_recursive = True
                fixed = tuple(i for i, argument in enumerate(goal.arguments) if is_ground(argument))
                by_constants = self._triggers.setdefault(goal.relation, {}).setdefault(fixed, {})
                constants = tuple(goal.arguments[i] for i in fixed)
                by_constants.setdefault(constants, []).append((rule, place))
        if not is_recursive:
            self._starters.append(rule)

    def _wake(self, relation: Relation, rows: list[Row]) -> None:
        for fixed, by_constants in self._triggers.get(relation, {}).items():
            groups: dict[Row, list[Row]] = {} if fixed else {(): rows}
            for row in rows if fixed else ():
                groups.setdefault(tuple([row[i] for i in fixed]), []).append(row)
            for constants, group in groups.items():
                for rule, place in by_constants.get(constants, ()):
                    if (step := self._steps.get((id(rule), place))) is None:
                        step = self._steps[id(rule), place] = self._compile(rule, place)
                    self._fire(step, group)

    def _compile(self, rule: Rule, seeded_at: int | None) -> _Step:
        self.running = rule
        self._budget.check()
        goals = list(rule.body)
        trigger = None if seeded_at is None else goals.pop(seeded_at)
        seed = trigger.arguments if isinstance(trigger, Match) else ()
        join = compile_join(seed, plan(goals, seed, self._growing), rule.output, self._budget)
        followers = [(r, projection(rule.output, a, self._budget)) for r, a in rule.followers]
        return _Step(rule, join, followers, rule.builds_terms)

    def _fire(self, step: _Step, seeds: Sequence[Row]) -> None:
        self.running, join, followers, builds_terms = step
        rows = join(seeds)
        found: dict[Row, None] = {}
        while chunk := list(islice(rows, _ROWS_BETWEEN_CHECKS)):
            if builds_terms:
                self._measure(chunk)
            found.update(dict.fromkeys(chunk))
            if len(chunk) < _ROWS_BETWEEN_CHECKS:
                break
            self._budget.require(len(found))
        if found and (new := self._add(step.rule.target, found)):
            for relation, project in followers:
                projected = dict.fromkeys(project(new))
                if builds_terms:
                    self._measure(projected)
                self._add(relation, projected)

    def _add(self, relation: Relation, rows: dict[Row, None]) -> list[Row]:
        if new := relation.add(rows):
            self._budget.grow(len(new))
            if relation in self._triggers:
                self._pending.setdefault(relation, []).extend(new)
        return new

    def _measure(self, rows: Iterable[Row]) -> None:
        """Large terms count towards the ground size, since they fill memory as rows do."""
        self._budget.grow(sum(map(measure, rows)))


def measure(row: Iterable[Pattern]) -> int:
    """How many rows' worth of memory its terms take. Raises `OverBudget` for an outsize term."""
    size = 0
    for value in row:
        if isinstance(value, tuple):
            size += _term_size(value) // 16
    return size


def _term_size(term: Value) -> int:
    size, level = 0, [term]
    for _ in range(MAX_GROUND_NESTING):
        size += sum(map(len, level))
        if size > MAX_TERM_SIZE:
            raise OverBudget(f"it builds a term of more than {MAX_TERM_SIZE:,} parts")
        level = [part for outer in level for part in outer if isinstance(part, tuple)]
        if not level:
            return size
    raise OverBudget(f"it builds a term nested more than {MAX_GROUND_NESTING} deep")
