"""Solutions in Prolog's own order and number, which `findall` can see and sets forget."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Protocol

from causelog.facts.relations import Index, Positions, extend_index
from causelog.grounding.bindings import Bindings, BodyStep, Call, Entry
from causelog.grounding.goals import Compute, JoinGoal
from causelog.grounding.joins import Join, compile_join
from causelog.grounding.planning import known_positions, patterns_of
from causelog.limits import Budget
from causelog.program.bodies import NO_VALUE
from causelog.program.clauses import FIRST_PROOF, GROUPS, Clause, Role
from causelog.program.databases import Database
from causelog.program.patterns import Pattern, variables_in
from causelog.program.program import Program
from causelog.values import LIST, Predicate, Row, Value, constants_in, standard_order


class Solver(Protocol):
    """What proofs need from `Conditions`, which in turn needs them."""

    program: Program
    bindings: Bindings
    database: Database
    budget: Budget
    pinned: set[str]
    collected: dict[Predicate, list[Row]]

    def goal(self, clause: Clause, step: BodyStep, steps: Sequence[BodyStep]) -> JoinGoal: ...

    def answers(self, predicate: Predicate, inputs: Positions) -> Callable[..., Iterable[Row]]: ...

    def resolved(self, entry: Entry, in_order: bool, *values: Value) -> list[Row]: ...


class Proofs:
    """The solutions of goals, with their order and repeats."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._joins: dict[Entry, list[Join]] = {}
        self._indexes: dict[Entry, Index] = {}
        self._known: dict[tuple[Entry, Row], list[Row] | None] = {}

    def collector(self, predicate: Predicate) -> Callable[..., list[Row]]:
        """From all arguments but the last to the list of the last one's values."""
        entry = predicate, tuple(range(predicate.arity - 1))

        @cache
        def collect(*values: Value) -> list[Row]:
            found = (LIST, *(row[-1] for row in self.solutions(entry, *values)))
            self._solver.pinned.update(constants_in(found))
            self._solver.collected.setdefault(predicate, []).append((*values, found))
            return [(found,)]

        return collect

    def solutions(self, entry: Entry, *values: Value) -> list[Row]:
        if self._solver.bindings.needs_resolution(*entry):
            return self._solver.resolved(entry, True, *values)
        key = entry, values
        if key not in self._known:
            self._known[key] = None
            try:
                self._known[key] = list(self._prove(entry, values))
            finally:
                if self._known[key] is None:
                    del self._known[key]
        rows = self._known[key]
        if rows and entry[0].name.startswith(FIRST_PROOF):
            return rows[:1]
        if rows and entry[0].name.startswith(GROUPS):
            return sorted(set(rows), key=lambda row: list(map(standard_order, row)))
        if rows is None:  # Prolog would loop here, so take each tabled answer once.
            predicate, inputs = entry
            passed = inputs if self._solver.bindings.is_open(predicate) else ()
            tabled = self._solver.answers(predicate, passed)(*values[: len(passed)])
            return [row for row in tabled if tuple(row[i] for i in inputs) == values]
        return rows

    def _prove(self, entry: Entry, values: Row) -> Iterator[Row]:
        predicate, inputs = entry
        facts = self._solver.database.facts.get(predicate, [])
        if inputs and facts:
            if entry not in self._indexes:
                self._indexes[entry] = extend_index({}, inputs, facts)
            facts = self._indexes[entry].get(values if values[1:] else values[0], [])
        yield from facts
        if entry not in self._joins:
            program = self._solver.program
            clauses = (program.clauses[i] for i in program.clauses_of.get(predicate, ()))
            self._joins[entry] = [self._compile(c, inputs) for c in clauses if c.is_understood]
        for join in self._joins[entry]:
            for row in join([values]):
                self._solver.budget.grow(1)
                yield row

    def _compile(self, clause: Clause, inputs: Positions) -> Join:
        (head,) = clause.heads
        seed = [head.arguments[position] for position in inputs]
        bound = set(variables_in(seed))
        steps = self._solver.bindings.order(clause, bound)
        goals: list[JoinGoal] = []
        for step in steps:
            if isinstance(step, Call) and self._has_proofs(step):
                arguments = step.literal.arguments
                known = known_positions(arguments, bound)
                solutions = partial(self.solutions, (step.literal.predicate, known))
                goals.append(_for_each_proof(solutions, arguments, known))
            else:
                goals.append(self._solver.goal(clause, step, steps))
            bound.update(variables_in(patterns_of(goals[-1])))
        return compile_join(seed, goals, head.arguments, self._solver.budget)

    def _has_proofs(self, call: Call) -> bool:
        literal = call.literal
        is_builtin = self._solver.program.roles[literal.predicate] is Role.BUILTIN
        is_plain = not (is_builtin or literal.negated or literal.collects)
        return is_plain and not self._solver.bindings.loses_terms(call)


def _for_each_proof(
    solutions: Callable[..., list[Row]], arguments: tuple[Pattern, ...], known: Positions
) -> Compute:
    if not arguments:  # A goal without outputs is a test, which would pass only once.
        return Compute(lambda: [(NO_VALUE,)] * len(solutions()), (), (NO_VALUE,))
    return Compute(solutions, tuple(arguments[position] for position in known), arguments)
