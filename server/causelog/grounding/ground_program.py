"""The ground program: numbered atoms, and each instance of each clause about them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat
from operator import invert

from causelog.grounding.conditions import Conditions
from causelog.grounding.derivation import ONE_INSTANCE, derive, is_intact
from causelog.grounding.doubtful_sorts import spread_gaps_over_sorts
from causelog.grounding.failures import FAILURES, GoalFailed
from causelog.grounding.fixpoint import projection
from causelog.grounding.unbound_calls import refuse_tests_of_unbound
from causelog.model.atoms import Atoms, GroundLiteral
from causelog.model.instances import FIXED, Instance, Instances
from causelog.model.parameters import first_parameters
from causelog.program.arithmetic import EvaluationError, evaluate
from causelog.program.clauses import Clause, Literal
from causelog.program.heads import SUM_TOLERANCE, why_invalid, without_rounding_error
from causelog.program.patterns import Pattern, is_ground
from causelog.program.statements import INVALID_PROBABILITY
from causelog.values import Predicate, Row


class GroundProgram:
    """Before pruning. A negation of an atom that is not among `atoms` is left out."""

    def __init__(self, conditions: Conditions, imposed: Iterable[Literal] = ()) -> None:
        """`imposed` are ground atoms that an intervention makes true, with or without a clause."""
        self._conditions = conditions
        self._program = program = conditions.program
        self._coins = count()
        self._first_parameters = first_parameters(program.clauses)
        relations, found, facts, self.on_demand = derive(conditions, list(imposed))
        self.follows_calls = any(map(conditions.bindings.is_open, relations))
        refuse_tests_of_unbound(conditions)
        # Each table is let go as soon as the next one exists, to keep the peak low.
        self.atoms = Atoms({p: list(relations.pop(p).rows) for p in list(relations)})
        self.instances = Instances()
        runs = {run.start: (predicate, run) for predicate, run in facts}
        for index in sorted([*found, *runs]):
            if index in runs:
                self._link_facts(*runs.pop(index))
            if index in found:
                self._link(index, found.pop(index))
        spread_gaps_over_sorts(conditions)
        self.atoms.numbers.clear()  # Most checks never look an atom up again.
        del self._conditions, self._program  # Only its results outlive an edit.

    def _link(self, index: int, rows: list[Row]) -> None:
        clause = self._program.clauses[index]
        if not rows or not is_intact(clause, self._conditions.failures.lost):
            return
        try:
            if rows is ONE_INSTANCE:
                self._link_ground(index, clause)
            else:
                self.instances.extend(*self._columns(index, clause, rows))
        except FAILURES as error:
            self._conditions.failures.record(error, clause, [h.predicate for h in clause.heads])

    def _link_facts(self, predicate: Predicate, indexes: range) -> None:
        if predicate in self._conditions.failures.lost:
            return
        facts = self._program.clauses[indexes.start : indexes.stop]
        numbers, firsts = self.atoms.numbers[predicate], self._first_parameters
        self.instances.extend(
            indexes,
            [numbers[fact.heads[0].arguments] for fact in facts],
            repeat((), len(facts)),
            [fact.probabilities[0] if fact.probabilities else 1.0 for fact in facts],
            repeat(None, len(facts)),
            [firsts[index] if firsts[index] < firsts[index + 1] else FIXED for index in indexes],
        )

    def _link_ground(self, index: int, clause: Clause) -> None:
        """There may be very many of these, so they get no columns."""
        numbers, chances = self.atoms.numbers, clause.probabilities or (1.0,)

        def number(literal: Literal) -> GroundLiteral | None:
            atom = numbers[literal.predicate].get(literal.arguments)
            return ~atom if literal.negated and atom is not None else atom

        causes = tuple([cause for cause in map(number, clause.body) if cause is not None])
        outcomes = self._outcomes(index, list(map(number, clause.heads)), chances, causes)
        self.instances.extend(*zip(*outcomes, strict=True))

    def _columns(self, index: int, clause: Clause, rows: list[Row]) -> Iterable[Iterable[object]]:
        """The fields of the clause's instances. Once it has returned, nothing can fail."""
        variables, budget = clause.variables(), self._conditions.budget

        def column(literal: Literal) -> list[GroundLiteral | None]:
            atoms = projection(variables, literal.arguments, budget)(rows)
            numbers = list(map(self.atoms.numbers[literal.predicate].get, atoms))
            if not literal.negated:
                return numbers
            if None in numbers:
                return [None if number is None else ~number for number in numbers]
            return list(map(invert, numbers))  # type: ignore[arg-type]

        def weights(probability: Pattern | None) -> Iterable[float | None]:
            if is_ground(probability):
                return repeat(probability, len(rows))
            values = projection(variables, [probability], budget)(rows)
            return [_computed_probability(clause, value) for (value,) in values]

        columns = [column(lit) for lit in clause.body if self._program.can_vary(lit.predicate)]
        causes: Iterable[Row] = zip(*columns, strict=True) if columns else repeat((), len(rows))
        if any(None in numbers for numbers in columns):
            causes = (tuple([c for c in found if c is not None]) for found in causes)
        heads = list(map(column, clause.heads))
        probabilities = list(map(weights, clause.probabilities or (1.0,)))
        if len(heads) == 1 and not clause.heads[0].negated:
            size = len(rows)
            coins, parameters = repeat(None, size), repeat(self._parameter(index, 0), size)
            return repeat(index, size), heads[0], causes, probabilities[0], coins, parameters
        outcomes = zip(zip(*heads, strict=True), zip(*probabilities, strict=True), strict=True)
        instances = [
            instance
            for (atoms, chances), found in zip(outcomes, causes, strict=True)
            for instance in self._outcomes(index, atoms, chances, found)
        ]
        return zip(*instances, strict=True)

    def _outcomes(
        self,
        index: int,
        heads: Sequence[GroundLiteral | None],
        chances: Sequence[float | None],
        causes: tuple[GroundLiteral, ...],
    ) -> Iterator[Instance]:
        """One instance for each distinct head of a coin."""
        if (total := sum(filter(None, chances))) > 1 + SUM_TOLERANCE:
            message = f"in one instance these probabilities add up to {total:g}, more than 1"
            raise GoalFailed(INVALID_PROBABILITY.at(self._program.clauses[index].span, message))
        merged: dict[GroundLiteral, float | None] = {}
        parameters: dict[GroundLiteral, int] = {}
        for position, (head, chance) in enumerate(zip(heads, chances, strict=True)):
            if head is not None:
                parameters[head] = FIXED if head in merged else self._parameter(index, position)
                merged[head] = _total(merged.get(head, 0.0), chance)
        coin = next(self._coins) if len(merged) > 1 else None
        return (Instance(index, h, causes, p, coin, parameters[h]) for h, p in merged.items())

    def _parameter(self, index: int, position: int) -> int:
        annotations = self._program.clauses[index].probabilities
        is_written = annotations and is_ground(annotations[position])
        return self._first_parameters[index] + position if is_written else FIXED


def _total(first: float | None, second: float | None) -> float | None:
    if first is None or second is None:
        return None
    # Ten heads of 0.1 for one atom make it certain, which float addition would miss.
    return 1.0 if first and first + second > 1 - 1e-12 else first + second


def _computed_probability(clause: Clause, expression: Pattern) -> float:
    try:
        probability = float(evaluate(expression))
        problem = why_invalid(probability)
    except (EvaluationError, OverflowError) as error:
        problem = f"has no value: {error}"
    if problem:
        message = f"in one instance the probability {problem}"
        raise GoalFailed(INVALID_PROBABILITY.at(clause.span, message))
    return without_rounding_error(probability)
