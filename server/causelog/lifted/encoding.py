"""Writes the ground graph of any database over a universe as an answer-set program.

Predicates, values and variables are numbered, so none of the user's text gets into it. Built-ins
and compound terms become tables. It only has to be close, because each witness is replayed.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice, product
from math import prod

from causelog.lifted.theory import probability_of
from causelog.lifted.universe import Universe
from causelog.limits import Budget, OverBudget
from causelog.program.arithmetic import EvaluationError
from causelog.program.builtins import UNIFY
from causelog.program.clauses import Clause, Literal, Role
from causelog.program.modes import Mode
from causelog.program.patterns import Pattern, Var, is_ground, match_all, variables_in
from causelog.program.program import Program
from causelog.program.sorts import Sort
from causelog.program.unification import applied, fresh_variable
from causelog.values import GroundAtom, Predicate, Row, Value

_LARGEST = 300_000
_MOST_SOLUTIONS = 32

Ranges = dict[Var, list[Value]]


class TooLarge(Exception):
    """The solver's grounding cannot be interrupted, so it is not started."""


class Encoding:
    """An answer-set program for the ground graph of any database over a universe.

    It chooses `fact/1`, and derives `wire/2`, `counts/2`, `same/2`, `node/1` and `defined/1`.
    """

    def __init__(
        self,
        program: Program,
        clauses: list[Clause],
        stored: Iterable[Predicate],
        universe: Universe,
        budget: Budget,
    ) -> None:
        self._program, self._universe, self._budget = program, universe, budget
        self._numbers: dict[Hashable, int] = {}
        self._size = 0
        self._ranged: dict[Sort, None] = {}
        self.facts: list[GroundAtom] = []
        """What each `fact(N)` stands for."""
        self.lines = ["varies(A) :- live(A), not sure(A).", ":- sure(A), not live(A)."]
        for clause in clauses:
            if not clause.is_ground_fact or universe.reaches(clause):
                self._add_clause(clause)
        self._add_facts(stored)

    def _add_facts(self, stored: Iterable[Predicate]) -> None:
        sorts, universe = self._program.sorts, self._universe
        for sort in self._ranged:
            known = (value for value in universe.of(sort) if value not in universe.strangers)
            self.lines += (f"{self._atom(sort, [value])}." for value in known)
        for predicate in stored:
            own = [sorts.of((predicate, position)) for position in range(predicate.arity)]
            ranges = list(map(universe.of, own))
            self._reserve(prod(map(len, ranges)) * (2 + predicate.arity))
            for row in product(*ranges):
                fact = f"fact({len(self.facts)})"
                self.facts.append((predicate, row))
                self.lines += f"{{{fact}}}.", f"{self._atom(predicate, row)} :- {fact}."
                for sort, value in zip(own, row, strict=True):
                    if sort in self._ranged:
                        self.lines.append(f"{self._atom(sort, [value])} :- {fact}.")

    def _add_clause(self, clause: Clause) -> None:
        program = self._program
        sorts = {v: program.sorts.of_variable(clause, v) for v in clause.variables()}
        ranges = {v: self._universe.of(sort) for v, sort in sorts.items() if sort}
        tests = [lit for lit in clause.body if program.roles[lit.predicate] is Role.BUILTIN]
        calls = [lit for lit in clause.body if lit not in tests and not lit.collects]
        heads = [self._flattened(literal, ranges, tests) for literal in clause.heads]
        calls = [self._flattened(literal, ranges, tests) for literal in calls]
        body = list(self._tables(tests, ranges))
        self._reserve(prod(map(len, ranges.values())) * (len(heads) + 1) * (len(calls) + 1))
        bound = variables_in(a for call in calls if not call.negated for a in call.arguments)
        for variable, values in ranges.items():
            body.append(self._table([variable], [(value,) for value in values]))
            if variable not in bound and (sort := sorts.get(variable)):
                self._ranged[sort] = None
                body.append(self._atom(sort, [variable]))
        causes = [call for call in calls if program.can_vary(call.predicate)]
        body += ("not " * c.negated + self._atom(*c[:2]) for c in calls if c not in causes)
        if heads and program.can_vary(heads[0].predicate):
            instance = self._atom(object(), list(ranges))
            self._add_instance(clause, instance, heads, causes, body)
        else:
            self._add_rule(self._atom(*heads[0][:2]) if heads else "", body)

    def _add_instance(
        self,
        clause: Clause,
        instance: str,
        heads: list[Literal],
        causes: list[Literal],
        condition: list[str],
    ) -> None:
        """The rules of pruning: `live` atoms can be true, and `sure` ones always are."""
        add = self._add_rule
        needed = [self._atom(*cause[:2]) for cause in causes if not cause.negated]
        denied = [self._atom(*cause[:2]) for cause in causes if cause.negated]
        can_hold = [f"live({a})" for a in needed] + [f"not sure({a})" for a in denied]
        must_hold = [f"sure({a})" for a in needed] + [f"not live({a})" for a in denied]
        add(instance, condition + can_hold + [f"{a} != {b}" for a in needed for b in denied])
        earlier: list[str] = []
        for number, head in enumerate(heads):
            if (probability := probability_of(clause, number)) == 0:
                continue
            atom = self._atom(*head[:2])
            if head.negated:
                add(f"inhibited({atom})", [instance])
                certain = f"barred({atom})", [instance, *must_hold]
            else:
                add(f"live({atom})", [instance, f"not barred({atom})"])
                certain = f"sure({atom})", [instance, *must_hold, f"not inhibited({atom})"]
            if probability == 1:
                add(*certain)
            active = [instance, f"varies({atom})"]
            is_defined = self._program.roles[head.predicate] is Role.DEFINITION
            if head.predicate not in self._program.noise:
                add(f"{'defined' if is_defined else 'node'}({atom})", active)
            for cause in needed + denied:
                edge = "wire" if is_defined and cause not in denied else "counts"
                add(f"{edge}({cause},{atom})", [*active, f"varies({cause})"])
            for other in earlier[-1:]:
                add(f"same({other},{atom})", [*active, f"varies({other})"])
            earlier.append(atom)

    def _flattened(self, literal: Literal, ranges: Ranges, tests: list[Literal]) -> Literal:
        """With a variable for each compound term, which a new test ties to it."""
        arguments = list(literal.arguments)
        for position, argument in enumerate(arguments):
            if type(argument) is not Var and not is_ground(argument):
                arguments[position] = whole = fresh_variable()
                sort = self._program.sorts.of((literal.predicate, position))
                ranges[whole] = self._universe.of(sort)
                tests.append(Literal(UNIFY, (whole, argument), literal.span))
        return literal._replace(arguments=tuple(arguments))

    def _tables(self, tests: list[Literal], ranges: Ranges) -> Iterator[str]:
        """A variable without a sort takes the values that a built-in gives it."""
        pending, builtins = list(tests), self._program.builtins
        while pending:
            options = [(test, mode) for test in pending for mode in builtins[test.predicate].modes]
            test, mode = min(options, key=lambda o: len(_inputs(*o).keys() - ranges.keys()))
            pending.remove(test)
            inputs = _inputs(test, mode)
            for variable in inputs:
                if variable not in ranges:
                    ranges[variable] = self._universe.of(None)
            self._reserve(prod(len(ranges[variable]) for variable in inputs) * 10)
            variables = list(variables_in(test.arguments))
            rows = [
                applied(variables, found)
                for values in product(*map(ranges.__getitem__, inputs))
                for found in _solutions(test, mode, dict(zip(inputs, values, strict=True)))
            ]
            for position, variable in enumerate(variables):
                ranges.setdefault(variable, list({row[position]: None for row in rows}))
            yield self._table(variables, rows)

    def _table(self, variables: list[Var], rows: list[Row]) -> str:
        name = "table", len(variables), tuple(rows)
        if name not in self._numbers:
            self.lines += [f"{self._atom(name, row)}." for row in rows]
        return self._atom(name, variables)

    def _add_rule(self, head: str, body: list[str]) -> None:
        self.lines.append(f"{head} :- {', '.join(body) or '#true'}.")

    def _atom(self, name: Hashable, arguments: Sequence[Pattern]) -> str:
        terms = ",".join("V" * (type(a) is Var) + self._number(a) for a in arguments)
        return f"p{self._number(name)}({terms})"

    def _number(self, thing: Hashable) -> str:
        return str(self._numbers.setdefault(thing, len(self._numbers)))

    def _reserve(self, size: int) -> None:
        self._budget.check()
        self._size += size
        if self._size > _LARGEST:
            raise TooLarge


def _inputs(test: Literal, mode: Mode) -> dict[Var, None]:
    return variables_in(
        test.arguments if test.negated else (test.arguments[i] for i in mode.inputs)
    )


def _solutions(test: Literal, mode: Mode, given: dict[Var, Value]) -> list[dict[Var, Value]]:
    arguments = applied(test.arguments, given)
    outputs = [a for position, a in enumerate(arguments) if position not in mode.inputs]
    try:
        result = mode.solve(*(arguments[position] for position in mode.inputs))
        rows = list(islice(result, _MOST_SOLUTIONS)) if outputs else [()] * bool(result)
    except EvaluationError, OverBudget:
        return []
    found = [values for row in rows if match_all(outputs, row, values := dict(given))]
    return ([] if found else [given]) if test.negated else found
