"""The logical part of a program on one database: everything that is simply true or false."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any

from causelog.diagnostics import UNSUPPORTED, Diagnostic
from causelog.facts.relations import Positions, Relation
from causelog.graphs import reachable, reverse
from causelog.grounding.bindings import Bindings, BodyStep, Call, Entry, Unbound
from causelog.grounding.demand import RuleSet
from causelog.grounding.failures import EVALUATION_ERROR, FAILURES, Failures, GoalFailed, OpenTerm
from causelog.grounding.fixpoint import Fixpoint
from causelog.grounding.goals import Compute, JoinGoal, Match
from causelog.grounding.proofs import Proofs
from causelog.grounding.resolution import Resolver
from causelog.limits import Budget
from causelog.program.arithmetic import EvaluationError
from causelog.program.bodies import NO_VALUE
from causelog.program.builtins import BUILTINS, NotEvaluated
from causelog.program.clauses import Clause, Literal, Role, is_auxiliary
from causelog.program.databases import Database
from causelog.program.engines import Engine
from causelog.program.modes import Builtin
from causelog.program.patterns import Pattern, Var, are_ground, leaves
from causelog.program.program import Program
from causelog.program.sorts import Sort
from causelog.prose import code
from causelog.values import Predicate, Row, Value, constants_in, is_number, show

_ORDERING = {"@<", "@>", "@=<", "@>=", "compare", "sort", "max_member", "min_member"}


class Conditions:
    """The relations of the predicates that are not random, computed on demand."""

    def __init__(
        self,
        program: Program,
        bindings: Bindings,
        database: Database,
        budget: Budget,
        earlier: Conditions | None = None,
    ) -> None:
        """`earlier` is for the same rules and facts, and spares all that it has computed."""
        self.program, self.bindings, self.database = program, bindings, database
        self.budget = budget
        self.failures = Failures()
        self.pinned: set[str] = set()
        """Constants whose spelling or order was consulted."""
        self.misordered: dict[tuple[Predicate, Row], tuple[Value, Value]] = {}
        """The goals that ordered two numbers otherwise than ProbLog does, with those numbers."""
        self.collected: dict[Predicate, list[Row]] = {}
        """Each `findall` with its result, which the order and repeats of facts can change."""
        self.ranges: dict[Sort, Relation] = {}
        """The sorts that some variable ranged over."""
        self.ranging: dict[Sort, dict[Predicate, None]] = {}
        """For each of them, the heads of the clauses with such a variable, or else their goals."""
        self.relations: dict[Predicate, Relation] = {}
        """The external and closed internal predicates that have been read."""
        self._procedures: dict[Entry, _Procedure] = {}
        self._proofs = Proofs(self)
        self._stratum_of = {p: stratum for stratum in program.strata for p in stratum}
        self._needs_sorts = program.dependants(
            p for p in program.clauses_of if not program.can_vary(p) and bindings.is_open(p)
        )
        if earlier:
            self.pinned, self.collected = earlier.pinned, earlier.collected
            self.relations, self.misordered = earlier.relations, earlier.misordered
            self.ranges = {program.sorts.of(s.slots[0]): r for s, r in earlier.ranges.items()}
        elif self._may_read_any_name():
            self.pinned.update(self._constants())
        self._resolver = Resolver(self, budget, {})
        self._unstratified = {
            predicate for stratum in program.unstratified for predicate in stratum
        }
        closed = [s for s in program.strata if program.roles[s[0]] is Role.INTERNAL]
        for stratum in sorted(closed, key=lambda stratum: stratum[0] in self._needs_sorts):
            if not any(map(bindings.is_open, stratum)):
                self.relation(stratum[0])
            elif stratum[0] in self._unstratified:
                self._look_for_negative_loop(stratum)

    def lose(self, predicates: Iterable[Predicate]) -> None:
        self.failures.lost.update(self.program.dependants(predicates))

    def relation(self, predicate: Predicate) -> Relation:
        if predicate not in self.relations:
            stratum = self._stratum_of.get(predicate, [predicate])
            relations = self._from_facts(stratum)
            self.relations |= relations
            if predicate in self._stratum_of and predicate not in self.failures.lost:
                (self._resolve if predicate in self._unstratified else self._compute)(relations)
        return self.relations[predicate]

    def solve(self, clause: Clause) -> list[Row] | None:
        """The values of a constraint's variables that satisfy its body, or `None` if unknown."""
        if any(literal.predicate in self.failures.lost for literal in clause.body):
            return None
        rules = self.rule_set({}, ())
        solutions = rules.solve(clause)
        try:
            Fixpoint(rules.rules, set(), self.budget).run()
        except FAILURES as error:
            self.failures.record(error, clause, None)
            return None
        return list(solutions.rows)

    def members(self, sort: Sort) -> Relation:
        if sort not in self.ranges:
            members = self.ranges[sort] = Relation(zip(sort.named_values))
            for predicate, position in sort.slots:
                is_plain = (
                    not self.program.can_vary(predicate) and predicate not in self._needs_sorts
                )
                rows = self.relation(predicate).rows if is_plain else self._facts(predicate)
                for found in rows, self.database.observations.get(predicate, ()):
                    members.add(dict.fromkeys(zip(map(itemgetter(position), found))))
            for unary in sort.listing_predicates:
                if self.program.roles.get(unary) in (Role.EXTERNAL, Role.INTERNAL):
                    members.add(dict.fromkeys(self._listed_by(unary)))
        return self.ranges[sort]

    def _listed_by(self, unary: Predicate) -> Iterable[Row]:
        try:
            return self.answers(unary, ())()
        except FAILURES as error:
            clause = self.program.clauses[self.program.clauses_of[unary][0]]
            self.failures.record(error, clause, [unary])
            return ()

    def answers(self, predicate: Predicate, inputs: Positions) -> Callable[..., Iterable[Row]]:
        """A function from the inputs of a logical predicate to its whole rows."""
        if not inputs and not self._is_procedure(predicate):
            return lambda: self.relation(predicate).rows
        if self.bindings.needs_resolution(predicate, inputs):
            return partial(self.resolved, (predicate, inputs), False)
        if (predicate, inputs) not in self._procedures:
            relations = self._from_facts(self._stratum_of[predicate])
            self._procedures[predicate, inputs] = _Procedure(self, relations, predicate, inputs)
        return self._procedures[predicate, inputs]

    def resolved(self, entry: Entry, in_order: bool, *values: Value) -> list[Row]:
        """The rows of a call that joins cannot compute. They must be ground."""
        predicate, inputs = entry
        given = dict(zip(inputs, values, strict=True))
        arguments = tuple(given.get(i, Var(f"_#output{i}")) for i in range(predicate.arity))
        rows = self._resolver.answers(predicate, arguments, in_order)
        if not all(map(are_ground, rows)):
            clause = self.program.clauses[self.program.clauses_of[predicate][0]]
            message = "this leaves a variable unbound, so it could be any term"
            raise OpenTerm(UNSUPPORTED.at(clause.heads[0].span, message))
        return rows

    def is_stored(self, predicate: Predicate) -> bool:
        """Whether a logical predicate has a relation with all its rows."""
        is_logical = not self.program.can_vary(predicate) and predicate not in self._unstratified
        return is_logical and not self._is_procedure(predicate)

    def in_order(self, predicate: Predicate, known: Positions, values: Row) -> list[Row]:
        return self._proofs.solutions((predicate, known), *values)

    def function_of(self, literal: Literal, inputs: Positions) -> Callable[..., Any]:
        return self._guarded(self.program.builtins[literal.predicate], inputs, literal, False)

    def rule_set(
        self,
        relations: dict[Predicate, Relation],
        in_full: Iterable[Predicate],
        isolates: bool = False,
    ) -> RuleSet:
        def outer_goals(clause: Clause, steps: Sequence[BodyStep]) -> list[JoinGoal | None]:
            return [
                None
                if isinstance(step, Call)
                and step.literal.predicate in relations
                and not self.bindings.loses_terms(step)
                else self.goal(clause, step, steps)
                for step in steps
            ]

        return RuleSet(self.program, self.bindings, relations, set(in_full), outer_goals, isolates)

    def goal(self, clause: Clause, step: BodyStep, steps: Sequence[BodyStep]) -> JoinGoal:
        if isinstance(step, Unbound):
            return self._range(clause, step)
        literal, inputs = step
        predicate, arguments = literal.predicate, literal.arguments
        passed = tuple(arguments[position] for position in inputs)
        if self.bindings.loses_terms(step):
            message = "this call passes a term that is only partly known"
            return _giving_up(UNSUPPORTED.at(literal.span, message), arguments)
        if literal.collects:
            return Compute(self._proofs.collector(predicate), passed, arguments[-1:])
        if self.program.roles[predicate] is Role.BUILTIN:
            builtin = self.program.builtins[predicate]
            # A sort may hold values that the clause was never meant for, such as `end` among times.
            is_lenient = any(isinstance(other, Unbound) for other in steps)
            function = self._guarded(builtin, inputs, literal, is_lenient)
            outputs = tuple(a for position, a in enumerate(arguments) if position not in inputs)
            return Compute(function, passed, outputs, literal.negated, builtin.can_fail_loudly)
        if self._is_procedure(predicate):
            return Compute(self.answers(predicate, inputs), passed, arguments, literal.negated)
        return Match(self.relation(predicate), arguments, literal.negated)

    def _may_read_any_name(self) -> bool:
        """Whether a rule could tell individuals apart in calls that this program never makes."""
        program = self.program
        return bool(program.procedural) or any(
            self.bindings.is_open(clause.heads[0].predicate)
            and not is_auxiliary(clause.heads[0].predicate)
            and any(literal.predicate in self._reading_names for literal in clause.body)
            for clause in program.clauses
            if clause.body and not clause.probabilities
        )

    @cached_property
    def _reading_names(self) -> set[Predicate]:
        """The built-ins and auxiliary predicates that see spelling or the order of facts."""
        program = self.program
        goals = [literal for clause in program.clauses for literal in clause.body]
        found = {
            g.predicate
            for g in goals
            if g.collects or (program.is_builtin(g.predicate) and BUILTINS[g.predicate].reads_names)
        }
        callers = reverse({p: own for p, own in program.dependencies.items() if is_auxiliary(p)})
        return set(reachable(callers, found))

    def _constants(self) -> Iterator[str]:
        tables = chain(self.database.facts.values(), self.database.observations.values())
        values = {value for rows in tables for row in rows for value in row}
        return (constant for value in values for constant in constants_in(value))

    def _is_procedure(self, predicate: Predicate) -> bool:
        return any(map(self.bindings.is_open, self._stratum_of.get(predicate, ())))

    def _facts(self, predicate: Predicate) -> list[Row]:
        own = (self.program.clauses[i] for i in self.program.clauses_of.get(predicate, ()))
        written = [c.heads[0].arguments for c in own if c.is_ground_fact and c.is_understood]
        given = self.database.facts.get(predicate, [])
        return given + written if written and not self.program.can_vary(predicate) else given

    def _from_facts(self, predicates: list[Predicate]) -> dict[Predicate, Relation]:
        return {predicate: Relation(self._facts(predicate)) for predicate in predicates}

    def _compute(self, relations: dict[Predicate, Relation]) -> None:
        indexes = sorted({i for predicate in relations for i in self.program.clauses_of[predicate]})
        rules = self.rule_set(relations, relations)
        size_before = self.budget.size
        fixpoint = None
        try:
            rules.compute_in_full(indexes)
            fixpoint = Fixpoint(rules.rules, {rule.target for rule in rules.rules}, self.budget)
            fixpoint.run()
        except FAILURES as error:
            at = fixpoint.running if fixpoint else None
            clause = at.clause if at else self.program.clauses[indexes[0]]
            self.failures.record(error, clause, relations)
            self.lose(relations)
            self.budget.size = size_before
            for relation in relations.values():
                relation.clear()

    def _resolve(self, relations: dict[Predicate, Relation]) -> None:
        """Rules that recurse through negation still have one meaning if no ground atom does."""
        try:
            for predicate, relation in relations.items():
                relation.add(dict.fromkeys(self.resolved((predicate, ()), False)))
        except FAILURES as error:
            self.failures.record(error, self.program.own_clauses(*relations)[0], relations)
            self.lose(relations)

    def _look_for_negative_loop(self, stratum: list[Predicate]) -> None:
        """Rules that need a caller may fail here for that reason, and are then judged on calls."""
        for predicate in () if stratum[0] in self.bindings.endless else stratum:
            try:
                self.resolved((predicate, ()), False)
            except FAILURES as error:
                if not isinstance(error, OpenTerm):
                    self.failures.record(error, self.program.own_clauses(predicate)[0], stratum)
                    self.lose(stratum)
                    return

    def _range(self, clause: Clause, step: Unbound) -> JoinGoal:
        variable, sort = step
        if sort is not None:
            members = self.members(sort)
            subjects = clause.heads or clause.body
            self.ranging.setdefault(sort, {}).update({lit.predicate: None for lit in subjects})
            uses = sum(leaf == variable for leaf, _ in leaves(clause.patterns()))
            if not members.rows and uses == 1 and not clause.probabilities:
                members = Relation([(NO_VALUE,)])  # `p(_) :- a.` holds even if nobody is named.
            return Match(members, (variable,))

        message = f"nothing gives {code(variable)} a value, so it could be any term"
        return _giving_up(UNSUPPORTED.at(clause.span, message), (variable,))

    def _guarded(
        self, builtin: Builtin, inputs: Positions, literal: Literal, is_lenient: bool
    ) -> Callable[..., Any]:
        solve = next(mode.solve for mode in builtin.modes if mode.inputs == inputs)
        is_ordering = self.program.engine is Engine.PROBLOG and literal.predicate.name in _ORDERING

        def recording(*values: Value) -> Any:
            result = solve(*values)
            rows = [] if isinstance(result, bool) else (result := list(result))
            self.pinned.update(c for row in (values, *rows) for v in row for c in constants_in(v))
            if is_ordering and (numbers := _misordered(values)):
                self.misordered.setdefault((literal.predicate, literal.arguments), numbers)
            return result

        def guarded(*values: Value) -> Any:
            try:
                return function(*values)
            except NotEvaluated as error:
                raise GoalFailed(UNSUPPORTED.at(literal.span, str(error))) from None
            except EvaluationError as error:
                if is_lenient:
                    return ()
                raise GoalFailed(EVALUATION_ERROR.at(literal.span, str(error))) from None

        function = recording if builtin.reads_names else solve
        return guarded if builtin.can_fail_loudly else function


def _giving_up(diagnostic: Diagnostic, outputs: tuple[Pattern, ...]) -> JoinGoal:
    def give_up() -> Iterator[Row]:
        raise OpenTerm(diagnostic)

    return Compute(give_up, (), outputs)


def _misordered(values: Row) -> tuple[Value, Value] | None:
    """Two numbers among these values or their parts whose texts have the opposite order."""
    parts = list(values)
    for part in parts:
        parts += part[1:] if type(part) is tuple else ()
    numbers = sorted(set(filter(is_number, parts)))
    return next(((a, b) for a, b in pairwise(numbers) if a < b and show(a) > show(b)), None)


class _Procedure:
    """An open predicate with chosen inputs, computed for each new call and remembered."""

    def __init__(
        self,
        conditions: Conditions,
        relations: dict[Predicate, Relation],
        predicate: Predicate,
        inputs: Positions,
    ) -> None:
        self._conditions, self._relations, self._entry = conditions, relations, (predicate, inputs)
        self._engine: tuple[Fixpoint, Relation] | None = None
        self._answers: dict[Row, list[Row]] = {}
        self._error: Exception | None = None

    def __call__(self, *values: Value) -> list[Row]:
        if values not in self._answers:
            if self._error:  # The relations are half filled, so no later answer can be trusted.
                raise self._error
            try:
                self._answers[values] = self._compute(values)
            except FAILURES as error:
                self._error = error
                raise
        return self._answers[values]

    def _compute(self, values: Row) -> list[Row]:
        predicate, inputs = self._entry
        if self._engine is None:
            rules = self._conditions.rule_set(self._relations, ())
            demand = rules.ask(predicate, inputs)
            growing = {demand, *(relation for rule in rules.rules for relation in rule.targets)}
            self._engine = Fixpoint(rules.rules, growing, self._conditions.budget), demand
        fixpoint, demand = self._engine
        fixpoint.seed(demand, values)
        fixpoint.run()
        return self._relations[predicate].matching(inputs, values)
