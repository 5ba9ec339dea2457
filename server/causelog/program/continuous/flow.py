"""Follows continuous values through argument positions, to find the variables that may hold one."""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import NamedTuple

from causelog.program.builtins import BUILTINS, IS, UNIFY, bound_by
from causelog.program.clauses import Clause, Literal, is_auxiliary
from causelog.program.continuous.formulas import Quantity
from causelog.program.patterns import Pattern, Var, variables_in
from causelog.values import Predicate

type SourceQuantities = frozenset[Quantity]
"""The continuous predicates that a value may be computed from."""
type ValuePosition = tuple[Predicate, int]

_NO_SOURCES: SourceQuantities = frozenset()


class Holders(NamedTuple):
    """The variables of one clause that may hold a continuous value."""

    sources: dict[Var, SourceQuantities]
    binders: dict[Var, tuple[int, int]]
    """The goal and argument that give each its value. The caller gives the rest."""

    def behind(self, patterns: Iterable[Pattern]) -> SourceQuantities:
        return _NO_SOURCES.union(*(self.sources.get(v, ()) for v in variables_in(patterns)))


class Flow:
    """The argument positions that continuous values can reach."""

    def __init__(
        self, clauses: list[Clause], positions: Mapping[Predicate, int], own: Set[Predicate]
    ) -> None:
        """`positions` says which argument of each continuous predicate is its value."""
        self.builtins = BUILTINS.keys() - own
        self.outputs: dict[ValuePosition, SourceQuantities] = {
            (predicate, position): frozenset([Quantity(predicate.name, predicate.arity - 1)])
            for predicate, position in positions.items()
        }
        """Where a call may get a continuous value back."""
        self._fixed = set(self.outputs)
        self._inputs: dict[ValuePosition, SourceQuantities] = {}
        rules = [clause for clause in clauses if not clause.is_ground_fact]
        mentioning: dict[Predicate, list[int]] = {}
        for index, clause in enumerate(rules):
            for literal in clause.heads + clause.body:
                mentioning.setdefault(literal.predicate, []).append(index)
        stale = dict.fromkeys(reversed(range(len(rules))))
        while stale:
            for predicate in set(self._spread(rules[stale.popitem()[0]])):
                stale |= dict.fromkeys(mentioning[predicate])

    def given(self, head: Literal) -> Iterator[tuple[int, Pattern, SourceQuantities]]:
        """The arguments in which a caller may pass a continuous value."""
        for position, argument in enumerate(head.arguments):
            place = head.predicate, position
            if place in self._inputs and place not in self.outputs:
                yield position, argument, self._inputs[place]

    def holders(self, clause: Clause) -> Holders:
        found = Holders({}, {})
        goals = [(index, goal) for index, goal in enumerate(clause.body) if not goal.negated]
        returned = {goal.arguments[i] for _, goal in goals for i in self.returned(goal)}
        returned |= _assigned(clause)
        for head in clause.heads:
            for _, argument, sources in self.given(head):
                if type(argument) is Var and argument not in returned:
                    found.sources[argument] = found.behind([argument]) | sources
        known, computed = set(found.sources), set[Var]()
        for index, goal in goals:
            if goal.predicate in self.builtins:
                computed.update(_results(goal, known | computed) - known)
                continue
            outputs = self.returned(goal)
            others = (a for position, a in enumerate(goal.arguments) if position not in outputs)
            known.update(variables_in(others).keys() - computed)
            for position, sources in outputs.items():
                variable = goal.arguments[position]
                if type(variable) is Var and variable not in known and variable not in computed:
                    known.add(variable)
                    found.sources[variable], found.binders[variable] = sources, (index, position)
        before = None
        while before != found.sources:
            before = dict(found.sources)
            for index, goal in goals:
                if goal.predicate in (IS, UNIFY):
                    _bind_by_equation(index, goal, found, known)
        return found

    def returned(self, goal: Literal) -> dict[int, SourceQuantities]:
        places = ((goal.predicate, position) for position in range(goal.predicate.arity))
        return {place[1]: self.outputs[place] for place in places if place in self.outputs}

    def _spread(self, clause: Clause) -> Iterator[Predicate]:
        """The predicates with a position that this clause adds a source to."""
        found = self.holders(clause)
        for head in clause.heads:
            for position, argument, sources in list(self.given(head)):
                if argument in _assigned(clause):  # The caller has to compare it afterwards.
                    self.outputs[head.predicate, position] = sources
                    yield head.predicate
            givers = {argument: position for position, argument, _ in [*self.given(head)][::-1]}
            for position, argument in enumerate(head.arguments):
                if argument in found.binders or givers.get(argument) != position:
                    yield from self._add(self.outputs, head, position, found)
        for index, literal in enumerate(clause.body):
            arity = 0 if literal.predicate in self.builtins else literal.predicate.arity
            for position in range(arity):
                is_binder = found.binders.get(literal.arguments[position]) == (index, position)
                if not is_binder and (literal.predicate, position) not in self.outputs:
                    yield from self._add(self._inputs, literal, position, found)

    def _add(
        self,
        table: dict[ValuePosition, SourceQuantities],
        literal: Literal,
        position: int,
        found: Holders,
    ) -> Iterator[Predicate]:
        place, sources = (
            (literal.predicate, position),
            found.sources.get(literal.arguments[position]),
        )
        if sources and place not in self._fixed and not sources <= table.get(place, _NO_SOURCES):
            table[place] = table.get(place, _NO_SOURCES) | sources
            yield literal.predicate


def _assigned(clause: Clause) -> set[Pattern]:
    """The variables that a user's clause computes, whatever a caller passes for them."""
    goals = () if is_auxiliary(clause.heads[0].predicate) else clause.body
    results = (goal.arguments[0] for goal in goals if goal.predicate == IS and not goal.negated)
    return {result for result in results if type(result) is Var}


def _results(goal: Literal, bound: set[Var]) -> set[Var]:
    """What a built-in binds, so that a later call only receives it."""
    if goal.predicate == IS:
        return set(variables_in(goal.arguments[:1]))
    return bound_by(goal, bound)


def _bind_by_equation(index: int, literal: Literal, found: Holders, known: set[Var]) -> None:
    for position in (0,) if literal.predicate == IS else (0, 1):
        variable, other = literal.arguments[position], literal.arguments[1 - position]
        is_own = found.binders.get(variable) == (index, position)
        is_free = type(variable) is Var and variable not in known
        if (is_own or is_free) and (sources := found.behind([other])):
            known.add(variable)
            found.sources[variable] = found.behind([variable]) | sources
            found.binders[variable] = index, position
