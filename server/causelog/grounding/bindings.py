"""Works out which literal gives each variable its value, and so which predicates need a caller.

A *closed* predicate binds all its own variables and is computed in full. An *open* one is computed
for the values that it is called with, and a variable that nothing binds ranges over its sort.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from causelog.facts.relations import Positions
from causelog.grounding.endless import endless_predicates
from causelog.grounding.planning import known_positions
from causelog.program.arithmetic import ARITHMETIC_COMPARISONS
from causelog.program.builtins import BUILTINS, UNIFY
from causelog.program.clauses import CALL, Clause, Literal, Role
from causelog.program.patterns import ListPattern, Var, is_ground, leaves, parts, variables_in
from causelog.program.program import Program
from causelog.program.sorts import Sort
from causelog.values import Predicate


class Safety(IntEnum):
    """How far a call binds its variables, from the best to the worst."""

    BOUND = 0
    RANGED = 1
    """Some variable takes the values of its sort."""
    STUCK = 2
    """Some variable could be any term at all."""


class Call(NamedTuple):
    """A literal as a step of its clause."""

    literal: Literal
    inputs: Positions
    """The arguments that are passed in. A closed predicate takes none."""


class Unbound(NamedTuple):
    """A step that makes a variable range over its sort."""

    variable: Var
    sort: Sort | None


type BodyStep = Call | Unbound
type Entry = tuple[Predicate, Positions]


class Bindings:
    """The order of each body, and the predicates that need their caller's values."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._safety: dict[Entry, Safety] = {}
        self._askers: dict[Entry, dict[Entry, None]] = {}
        self._unsettled: dict[Entry, None] = {}
        self._judging: Entry | None = None
        self._orders: dict[tuple[int, frozenset[Var]], tuple[Clause, list[BodyStep]]] = {}

    def is_open(self, predicate: Predicate) -> bool:
        is_called = predicate in self.endless or predicate in self._seeing_order
        return is_called or self.safety(predicate, ()) is not Safety.BOUND

    def needs_resolution(self, predicate: Predicate, inputs: Positions) -> bool:
        """Whether joins cannot compute this call of a logical predicate."""
        return predicate in self._resolved or self.safety(predicate, inputs) is Safety.STUCK

    def loses_terms(self, call: Call) -> bool:
        """Whether the callee needs a term that is only partly known, which a join cannot pass."""
        predicate, arguments = call.literal[:2]
        withheld = [a for i, a in enumerate(arguments) if i not in call.inputs and not is_ground(a)]
        if not withheld or predicate not in self._program.clauses_of or call.literal.collects:
            return False
        is_partial = any(type(argument) is not Var for argument in withheld)
        if predicate in self._seeing_order:
            return is_partial or len(set(withheld)) < len(withheld)
        if not is_partial:
            return False
        # Then the term may be all that keeps the call finite, as `[_,_]` does.
        has_length = any(type(a) is ListPattern and is_ground(a.tail) for a in withheld)
        is_bounding = has_length and (not call.inputs or self._program.can_vary(predicate))
        if is_bounding and predicate in self.endless:
            return True
        return self.safety(predicate, call.inputs) > Safety.BOUND

    @cached_property
    def _resolved(self) -> set[Predicate]:
        program = self._program
        strata = (s for s in program.strata if not program.procedural.isdisjoint(s))
        return {predicate for stratum in (*strata, *program.unstratified) for predicate in stratum}

    @cached_property
    def _seeing_order(self) -> dict[Predicate, Predicate]:
        """The logical predicates whose answers may depend on which arguments a call binds."""
        program = self._program
        reached = program.dependants(program.procedural) if program.procedural else {}
        return {p: cause for p, cause in reached.items() if not program.can_vary(p)}

    @cached_property
    def _rank(self) -> dict[Predicate, int]:
        return {p: number for number, stratum in enumerate(self._program.strata) for p in stratum}

    def is_computed_in_full(self, predicate: Predicate) -> bool:
        """For a random predicate: false if it only has the atoms that something asks for."""
        needs_values = predicate.arity and self.safety(predicate, ()) is Safety.STUCK
        return predicate not in self.endless and not needs_values

    @cached_property
    def endless(self) -> set[Predicate]:
        return endless_predicates(self._program)

    def safety(self, predicate: Predicate, inputs: Positions) -> Safety:
        """The least fixpoint: an entry counts as bound until one of its clauses shows otherwise."""
        entry = predicate, inputs
        program = self._program
        if predicate in program.propositional or predicate not in program.clauses_of:
            return Safety.BOUND
        if predicate in program.procedural:
            return Safety.BOUND
        if predicate.name == CALL and 0 not in inputs:
            return Safety.STUCK
        if entry not in self._safety:
            self._safety[entry] = Safety.BOUND
            self._unsettled[entry] = None
        if self._judging is None:
            self._settle()
        else:
            self._askers.setdefault(entry, {})[self._judging] = None
        return self._safety[entry]

    def safety_at_best(self, predicate: Predicate) -> Safety:
        """With a value for every argument."""
        return self.safety(predicate, tuple(range(predicate.arity)))

    def order(self, clause: Clause, known: Iterable[Var]) -> list[BodyStep]:
        """The body as written, except that a literal waits until its inputs have values."""
        key = id(clause), frozenset(known)
        if key not in self._orders:
            self._orders[key] = clause, list(self._steps(clause, set(key[1])))
        return self._orders[key][1]

    def _settle(self) -> None:
        while self._unsettled:
            self._judging = entry = self._unsettled.popitem()[0]
            found = max(self._judge(*entry), default=Safety.BOUND)
            if found > self._safety[entry]:
                self._safety[entry] = found
                self._unsettled |= self._askers.get(entry, {})
        self._judging = None

    def _judge(self, predicate: Predicate, inputs: Positions) -> Iterator[Safety]:
        for index in self._program.clauses_of[predicate]:
            clause = self._program.clauses[index]
            if clause.is_understood and not clause.is_ground_fact:
                for head in clause.heads:
                    if head.predicate == predicate:
                        known = set(variables_in(head.arguments[i] for i in inputs))
                        for step in self._steps(clause, known):
                            yield self._safety_of_step(step, predicate)

    def _safety_of_step(self, step: BodyStep, caller: Predicate) -> Safety:
        if isinstance(step, Unbound):
            return Safety.RANGED if step.sort else Safety.STUCK
        if self.loses_terms(step):
            return Safety.STUCK
        callee = step.literal.predicate
        safety = self.safety(callee, step.inputs)
        if safety is Safety.STUCK and len(step.inputs) == callee.arity - step.literal.collects:
            # Resolution answers a logical test, whatever terms it builds on the way.
            is_apart = (
                not self._program.can_vary(callee) and self._rank[callee] != self._rank[caller]
            )
            return Safety.BOUND if is_apart else safety
        return safety

    def _steps(self, clause: Clause, bound: set[Var]) -> Iterator[BodyStep]:
        pending = list(clause.body)
        unbound = [variable for variable in clause.variables() if variable not in bound]
        while pending or unbound:
            step = self._next_step(clause, pending, unbound, bound)
            yield step
            if isinstance(step, Unbound):
                bound.add(step.variable)
            else:
                pending.remove(step.literal)
                bound.update(variables_in(step.literal.arguments))
            unbound = [variable for variable in unbound if variable not in bound]

    def _next_step(
        self, clause: Clause, pending: list[Literal], unbound: list[Var], bound: set[Var]
    ) -> BodyStep:
        risky: list[tuple[Safety, Call]] = []
        for literal in pending:
            if call := self._call(literal, bound):
                if shaped := self._shaped_before(literal, pending, bound):
                    return Unbound(shaped, None)
                safety = self.safety(literal.predicate, call.inputs)
                if safety is Safety.BOUND or len(call.inputs) == len(literal.arguments):
                    return call
                risky.append((safety, call))
        if hopeless := self._never_bound(pending, unbound, bound):
            return self._unbound(clause, hopeless)
        call = min(risky, key=lambda option: option[0])[1]
        if guarded := self._guarding_variables(clause, call, pending, unbound):
            return self._unbound(clause, guarded)
        return call

    def _shaped_before(self, call: Literal, pending: list[Literal], bound: set[Var]) -> Var | None:
        """In `length(L,2), walk(L)`, it is the first goal that keeps the second one finite."""
        if call.predicate not in self.endless:
            return None
        earlier = (literal for literal in pending[: pending.index(call)] if not literal.negated)
        shaping = (g for g in earlier if self._builds_terms(g) or g.predicate in self.endless)
        shaped = variables_in(argument for literal in shaping for argument in literal.arguments)
        return next(
            (v for v in variables_in(call.arguments) if v in shaped and v not in bound), None
        )

    def _guarding_variables(
        self, clause: Clause, call: Call, pending: list[Literal], unbound: list[Var]
    ) -> list[Var]:
        """A recursive call must not overtake a test that stands before it, and may be its bound."""
        if (
            not clause.heads
            or self._rank.get(call.literal.predicate) != self._rank[clause.heads[0].predicate]
        ):
            return []
        earlier = pending[: pending.index(call.literal)]
        tests = (g for g in earlier if g.predicate.name in ARITHMETIC_COMPARISONS)
        tested = variables_in(argument for test in tests for argument in test.arguments)
        return [variable for variable in unbound if variable in tested]

    def _call(self, literal: Literal, bound: set[Var]) -> Call | None:
        known = known_positions(literal.arguments, bound)
        arity = len(literal.arguments)
        if literal.negated and len(known) < arity:
            return None
        if literal.collects:
            inputs = tuple(range(arity - 1))
            return Call(literal, inputs) if set(inputs) <= set(known) else None
        if self._program.roles[literal.predicate] is Role.BUILTIN:
            modes = (mode.inputs for mode in BUILTINS[literal.predicate].modes)
            return next((Call(literal, mode) for mode in modes if set(mode) <= set(known)), None)
        return Call(literal, known if self.is_open(literal.predicate) else ())

    def _never_bound(
        self, pending: list[Literal], unbound: list[Var], bound: set[Var]
    ) -> list[Var]:
        reached, before = set(bound), -1
        while len(reached) > before:
            before = len(reached)
            for literal in pending:
                if self._call(literal, reached):
                    reached.update(variables_in(literal.arguments))
        return [variable for variable in unbound if variable not in reached]

    def _unbound(self, clause: Clause, candidates: list[Var]) -> Unbound:
        """Prefer a variable that is no built-in's result, since the rest may follow from it."""
        results = variables_in(
            argument
            for literal in clause.body
            if self._program.roles[literal.predicate] is Role.BUILTIN and not literal.negated
            for position, argument in enumerate(literal.arguments)
            if position not in BUILTINS[literal.predicate].modes[0].inputs
        )
        variable = min(candidates, key=lambda candidate: candidate in results)
        in_heads = leaves(argument for head in clause.heads for argument in head.arguments)
        in_terms = variables_in(
            a for g in clause.body if self._builds_terms(g) for a in g.arguments
        )
        if variable in in_terms or any(leaf == variable and depth for leaf, depth in in_heads):
            return Unbound(variable, None)
        return Unbound(variable, self._program.sorts.of_variable(clause, variable))

    def _builds_terms(self, literal: Literal) -> bool:
        if literal.negated or self._program.roles[literal.predicate] is not Role.BUILTIN:
            return False
        if literal.predicate == UNIFY:
            return any(map(parts, literal.arguments))
        return BUILTINS[literal.predicate].builds_terms
