"""Rewrites one clause so that tokens and formulas can stand in for its continuous values."""

from collections.abc import Container, Iterable, Iterator
from itertools import count

from causelog.program.arithmetic import ARITHMETIC_COMPARISONS
from causelog.program.bodies import NO_VALUE
from causelog.program.builtins import (
    IDENTICAL,
    IS,
    MAKE_FORMULA,
    MAKE_LAW,
    MAKE_TEST,
    MAKE_TOKEN,
    UNIFY,
)
from causelog.program.clauses import AUXILIARY, Clause, Literal, is_auxiliary
from causelog.program.continuous.distributions import CONSTANT, WrittenDistribution
from causelog.program.continuous.flow import Flow, SourceQuantities
from causelog.program.continuous.formulas import CHANCE, SAME, Quantity
from causelog.program.continuous.measures import LAW, TEST, Measures, token_pattern
from causelog.program.patterns import Pattern, Var, is_ground, structure, variables_in
from causelog.program.program import Program
from causelog.prose import Prose, code
from causelog.source import Span
from causelog.values import Predicate


class Misuse(Exception):
    """A use of a continuous value that cannot be rewritten."""

    def __init__(self, span: Span, reason: Prose) -> None:
        super().__init__(reason)
        self.span, self.reason = span, reason


class SymbolicClause:
    """One clause while it is rewritten."""

    def __init__(
        self,
        program: Program,
        flow: Flow,
        ruled: Container[Predicate],
        counts: SourceQuantities,
        measures: Measures,
        clause: Clause,
        number: int,
    ) -> None:
        """`ruled` are the predicates with clauses and no facts. `counts` can repeat a value."""
        self._counts = counts
        self._program, self._flow, self._ruled, self._measures = program, flow, ruled, measures
        self._clause, self._number = clause, number
        self._holders = flow.holders(clause)
        self._fresh = count()
        self._auxiliaries: list[Clause] = []
        self._measured: set[Var] = set()

    def rewritten(self) -> list[Clause]:
        """The clause, after the auxiliary ones that it needs. Raises `Misuse`."""
        clause = self._clause
        for head in clause.heads:
            self._check_head(head)
        body = [new for index, goal in enumerate(clause.body) for new in self._goal(index, goal)]
        body = [*self._guards(), *body]
        heads, probabilities = clause.heads, clause.probabilities
        if any(head.predicate in self._program.value_positions for head in heads):
            _, family, parameters, span = self._distribution()
            sources = self._sources(parameters)
            head, law, owner = (
                self._program.without_value(heads[0]),
                self._variable(),
                self._variable(),
            )
            body += [
                Literal(MAKE_LAW, (structure(family, parameters), law), span),
                Literal(MAKE_TOKEN, (token_pattern(head.predicate, head.arguments), owner), span),
                self._measures.literal(LAW, sources, (law, owner), span, clause.span),
            ]
            heads, probabilities = (head,), (1.0,)
        elif sources := self._sources(probabilities):
            if heads[1:]:
                self._refuse(heads[0], probabilities, "a probability in a disjunction")
            coin = structure("coin", (self._number, *clause.variables()))
            term = structure(CHANCE, (probabilities[0], coin))
            body += self._test(term, sources, heads[0].span)
            probabilities = (1.0,)
        new = clause._replace(heads=heads, body=tuple(body), probabilities=probabilities)
        return [*self._auxiliaries, new]

    @property
    def passes_values(self) -> bool:
        """Once rewritten: whether some value has no say in the clause that fetched it."""
        measured, body = set(self._measured), self._clause.body
        for _ in self._holders.binders:
            for variable, (index, _) in self._holders.binders.items():
                if variable in measured and body[index].predicate in self._flow.builtins:
                    measured.update(variables_in(body[index].arguments))
        return not measured.issuperset(self._holders.sources)

    def _guards(self) -> Iterator[Literal]:
        """Where no constant is named, another clause may put a filler in place of a value."""
        used = variables_in(argument for goal in self._clause.body for argument in goal.arguments)
        for head in self._clause.heads:
            for _, argument, _ in self._flow.given(head):
                if argument in used:
                    yield Literal(UNIFY, (argument, NO_VALUE), head.span, negated=True)

    def _distribution(self) -> WrittenDistribution:
        clause, positions = self._clause, self._program.value_positions
        head = next(head for head in clause.heads if head.predicate in positions)
        position = positions[head.predicate]
        stated = self._program.distributions.get(clause.span)
        is_plain = not head.negated and clause.probabilities in ((), (1.0,))
        if stated is None and is_plain:
            return WrittenDistribution(position, CONSTANT, (head.arguments[position],), head.span)
        if stated and stated.position == position and None not in stated.parameters:
            return stated
        raise Misuse(
            head.span,
            f"argument {position + 1} of {code(head.predicate)} is continuous, so each clause must "
            "give it a distribution or a value",
        )

    def _check_head(self, head: Literal) -> None:
        value = self._program.value_positions.get(head.predicate)
        for position, argument, _ in self._flow.given(head):
            if type(argument) is not Var:
                raise Misuse(
                    head.span, f"argument {position + 1} is called with a continuous value"
                )
        self._refuse_nested(head, (a for i, a in enumerate(head.arguments) if i != value))
        for variable in head.arguments if self._clause.probabilities else ():
            # Two equal counts would name one atom, and their tokens name two.
            is_given = any(variable == argument for _, argument, _ in self._flow.given(head))
            if is_given and not self._counts.isdisjoint(self._holders.behind([variable])):
                raise Misuse(
                    head.span,
                    f"{code(variable)} may be a random count, so it cannot index a random atom",
                )
        returned = self._flow.returned(head)
        goals = (g for g in self._clause.body if g.predicate.name not in ARITHMETIC_COMPARISONS)
        bound = variables_in(a for goal in goals if not goal.negated for a in goal.arguments)
        bound |= variables_in(a for i, a in enumerate(head.arguments) if i not in returned)
        is_drawn = value is not None and self._clause.span in self._program.distributions
        for position in returned.keys() - ({value} if is_drawn else set()):
            for variable in variables_in([head.arguments[position]]).keys() - bound.keys():
                reason = f"nothing gives {code(variable)} a value, where others are continuous"
                raise Misuse(head.span, reason)

    def _goal(self, index: int, goal: Literal) -> list[Literal]:
        is_builtin = goal.predicate in self._flow.builtins
        if not self._flow.returned(goal) and not self._holders.behind(goal.arguments):
            return [goal]
        if goal.collects:
            raise Misuse(goal.span, "Causelog cannot collect solutions with continuous values")
        positive = goal._replace(negated=False)
        parts = list((self._builtin if is_builtin else self._call)(index, positive))
        if not goal.negated:
            return parts
        if is_builtin or not parts[1:]:
            return [*parts[:-1], parts[-1]._replace(negated=True)]
        variables = tuple(variables_in(goal.arguments))
        name = f"{AUXILIARY}match {self._number} {index}"
        matches = Literal(Predicate(name, len(variables)), variables, goal.span)
        self._auxiliaries.append(Clause((matches,), tuple(parts), self._clause.span))
        return [matches._replace(negated=True)]

    def _builtin(self, index: int, goal: Literal) -> Iterator[Literal]:
        name, arguments = goal.predicate.name, goal.arguments
        binds = any(self._holders.binders.get(a) == (index, i) for i, a in enumerate(arguments))
        if goal.predicate in (UNIFY, IDENTICAL):
            self._refuse_nested(goal, arguments)
        if binds:
            is_alias = goal.predicate == UNIFY
            yield goal if is_alias else Literal(MAKE_FORMULA, arguments[::-1], goal.span)
            return
        if goal.predicate == UNIFY and not self._clause.body[index].negated:
            # Another caller may expect this goal to bind the argument.
            own = (head for head in self._clause.heads if not is_auxiliary(head.predicate))
            given = {argument for head in own for _, argument, _ in self._flow.given(head)}
            if not given.isdisjoint(arguments):
                self._refuse(goal, arguments, f"matched with {code(name)}")
        if goal.predicate == IS:
            name = "=:="
        elif goal.predicate in (UNIFY, IDENTICAL):
            name = SAME
        elif name not in ARITHMETIC_COMPARISONS:
            self._refuse(goal, arguments, f"an argument of {code(goal.predicate)}")
        yield from self._test(structure(name, arguments), self._sources(arguments), goal.span)

    def _call(self, index: int, goal: Literal) -> Iterator[Literal]:
        returned, arguments = self._flow.returned(goal), list(goal.arguments)
        self._refuse_nested(goal, arguments)
        passed = [argument for i, argument in enumerate(arguments) if i not in returned]
        if goal.predicate not in self._ruled and self._holders.behind(passed):
            self._refuse(goal, passed, f"looked up in {code(goal.predicate)}")
        tests: list[Literal] = []
        for position, sources in returned.items():
            expected = arguments[position]
            if self._holders.binders.get(expected) != (index, position):
                if type(expected) is not Var and not is_ground(expected):
                    raise Misuse(goal.span, f"argument {position + 1} may be a continuous value")
                arguments[position] = self._variable()
                term = structure(SAME, (arguments[position], expected))
                tests += self._test(term, sources | self._sources([expected]), goal.span)
        call = self._program.without_value(goal._replace(arguments=tuple(arguments)))
        yield call
        if isinstance(call.predicate, Quantity):
            value = arguments[self._program.value_positions[goal.predicate]]
            token = token_pattern(call.predicate, call.arguments)
            yield Literal(MAKE_TOKEN, (token, value), goal.span)
        yield from tests

    def _test(self, term: Pattern, sources: SourceQuantities, span: Span) -> list[Literal]:
        made = self._variable()
        return [
            Literal(MAKE_TEST, (term, made), span),
            self._measures.literal(TEST, sources, (made,), span, self._clause.span),
        ]

    def _sources(self, patterns: Iterable[Pattern]) -> SourceQuantities:
        """Of the patterns that go into a law or a test."""
        variables = variables_in(patterns)
        self._measured.update(variables)
        return self._holders.behind(variables)

    def _variable(self) -> Var:
        return Var(f"_#continuous{next(self._fresh)}")

    def _refuse_nested(self, literal: Literal, arguments: Iterable[Pattern]) -> None:
        terms = [argument for argument in arguments if type(argument) is not Var]
        if self._holders.behind(terms):
            self._refuse(literal, terms, "part of a list or a term")

    def _refuse(self, literal: Literal, patterns: Iterable[Pattern], use: Prose) -> None:
        variable = next(v for v in variables_in(patterns) if v in self._holders.sources)
        raise Misuse(literal.span, f"{code(variable)} may be continuous, so it cannot be {use}")
