"""A program, and what follows from its rules alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, groupby, pairwise
from typing import NamedTuple

from causelog.diagnostics import Diagnostic
from causelog.graphs import is_cyclic, reachable, reverse, strongly_connected
from causelog.limits import Budget
from causelog.program.builtins import BUILTINS, PROBLOG_BUILTINS
from causelog.program.clauses import (
    CUTTING,
    Clause,
    Literal,
    Request,
    RequestKind,
    Role,
)
from causelog.program.continuous.distributions import WrittenDistribution
from causelog.program.continuous.formulas import Quantity
from causelog.program.databases import Database
from causelog.program.declarations import Signature, predicate_indicator
from causelog.program.engines import Engine
from causelog.program.modes import Builtin
from causelog.program.patterns import Pattern, are_ground, named_constants
from causelog.program.questions import Question
from causelog.program.sections import Written
from causelog.program.sorts import Sorts
from causelog.program.tables import AttachedTable, Coverage, coverage_of
from causelog.prose import Prose
from causelog.source import Span
from causelog.syntax import Compound, Constant, Pragma, subterms
from causelog.values import Predicate, Row, without


class Gap(NamedTuple):
    """Something that was not read or not computed, and so could be anything."""

    reason: Prose
    """Completes "There is no verdict, because ..."."""
    span: Span
    predicates: tuple[Predicate, ...] | None
    """Those that it could change directly, or `None` for all."""


class CoinUse(NamedTuple):
    """The one body literal that names a coin, and the predicate whose rule it weights."""

    literal: Span
    head: Predicate


type SubqueryAnswerer = Callable[[Program, Database, Question, Budget], list[tuple[Row, float]]]


@dataclass(frozen=True, eq=False, repr=False)
class Program:
    """The clauses, declarations and databases of a file and of those that it names.

    Nothing in it changes. Each step of reading, and each variant, is a new value.
    """

    clauses: list[Clause]
    """In the engine's order. An auxiliary clause has the span of the one it came from."""
    constraints: list[Clause]
    requests: list[Request]
    unread_requests: list[Span]
    questions: list[Question]
    signatures: list[Signature]
    written: list[Written]
    """The rules, constraints and directives as they were typed, for lints."""
    engine: Engine
    is_learned: bool
    """Whether it has the form that a structure learner prints, or comes with a learner's data."""
    pragmas: list[Pragma]
    """Those of every file as they are written, in the order of reading."""
    observed: dict[Predicate, Span]
    """Predicates that a `random` pragma names. The pragma is the span of their base rate."""
    declared_observed: dict[Predicate, Span]
    """Those that an `observed` pragma keeps from being noise, each with that pragma."""
    hidden: dict[Predicate, Span]
    """Those whose atoms nobody observed, each with its pragma."""
    noise: dict[Predicate, Span]
    """Unobserved coins, each with its pragma, or else with its first fact."""
    decisions: dict[Predicate, Span]
    """Random predicates that nothing causes and only `do` sets, each with its first clause."""
    distributions: dict[Span, WrittenDistribution]
    """By the span of the clause that states each."""
    default_noise: dict[Predicate, CoinUse] = field(default_factory=dict)
    """The noise that no pragma declares."""
    value_positions: dict[Predicate, int] = field(default_factory=dict)
    """The continuous predicates as they are written. Clauses name each as a `Quantity`."""
    finite_positions: dict[Predicate, int] = field(default_factory=dict)
    """The same for those that are drawn from a written list, which are disjunctions."""
    valued: dict[Predicate, list[int]] = field(default_factory=dict)
    """Those that may give their caller a continuous value, and in which arguments."""
    passes_values: bool = False
    """Some clause fetches a continuous value and does not use it itself."""
    roles: dict[Predicate, Role] = field(default_factory=dict)
    with_facts: set[Predicate] = field(default_factory=set)
    databases: list[Database] = field(default_factory=list)
    tables: list[AttachedTable] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    answer_subquery: SubqueryAnswerer | None = None
    """Inference needs grounding, so grounding can only reach it through this."""

    @property
    def builtins(self) -> dict[Predicate, Builtin]:
        return PROBLOG_BUILTINS if self.engine is Engine.PROBLOG else BUILTINS

    @cached_property
    def is_rule(self) -> list[bool]:
        """For each clause, whether it is more than one ground atom with a written weight."""
        return [
            bool(body)
            or len(heads) > 1
            or heads[0].negated
            or not (is_understood and are_ground(heads[0].arguments + weights))
            for heads, body, _, weights, is_understood in self.clauses
        ]

    @cached_property
    def rules(self) -> list[Clause]:
        """The clauses that are no ground facts. Most passes need no others."""
        return list(compress(self.clauses, self.is_rule))

    @cached_property
    def fact_runs(self) -> list[tuple[Predicate, range]]:
        """The indexes of the ground facts, in runs of one predicate."""
        runs, end = [], 0
        owners = (c.heads[0].predicate for c in self.clauses)
        for (predicate, is_rule), run in groupby(zip(owners, self.is_rule, strict=True)):
            start, end = end, end + len(list(run))
            if not is_rule:
                runs.append((predicate, range(start, end)))
        return runs

    @cached_property
    def clauses_of(self) -> dict[Predicate, list[int]]:
        """For each predicate with a clause, the indexes of those clauses."""
        indexes: dict[Predicate, list[int]] = {}
        for index, clause in enumerate(self.clauses):
            for head in clause.heads:
                if (own := indexes.get(head.predicate)) is None:
                    indexes[head.predicate] = [index]
                elif own[-1] != index:
                    own.append(index)
        return indexes

    def own_clauses(self, *predicates: Predicate) -> list[Clause]:
        """Those with one of these predicates in a head, each once and in order."""
        indexes = {index for predicate in predicates for index in self.clauses_of[predicate]}
        return [self.clauses[index] for index in sorted(indexes)]

    @cached_property
    def dependencies(self) -> dict[Predicate, dict[Predicate, None]]:
        return dependencies_of(self.clauses)

    @cached_property
    def strata(self) -> list[list[Predicate]]:
        """Groups of mutually recursive predicates, each after those that it calls."""
        return strongly_connected(self.dependencies)

    @cached_property
    def recursive_strata(self) -> list[list[Predicate]]:
        return [stratum for stratum in self.strata if is_cyclic(stratum, self.dependencies)]

    @cached_property
    def unstratified(self) -> list[list[Predicate]]:
        """The groups of internal predicates that recurse through negation or `findall`."""
        return [
            stratum
            for stratum in self.recursive_strata
            if self.roles[stratum[0]] is Role.INTERNAL and self.negative_calls(stratum)
        ]

    @cached_property
    def propositional(self) -> set[Predicate]:
        """The random and defined predicates that no variable and no condition has a part in."""
        varying = {predicate for predicate in self.clauses_of if self.roles[predicate].can_vary}
        others = {
            head.predicate
            for clause in self.rules
            if not are_ground(clause.patterns())
            for head in clause.heads
        }
        others.update(p for p in varying if not self.dependencies[p].keys() <= varying)
        # The heads of a disjunction are derived together.
        linked = {p: list(callers) for p, callers in self._callers.items()} if others else {}
        for clause in self.rules if others else ():
            for first, second in pairwise(clause.heads):
                linked.setdefault(first.predicate, []).append(second.predicate)
                linked.setdefault(second.predicate, []).append(first.predicate)
        return varying.difference(reachable(linked, others))

    @cached_property
    def procedural(self) -> set[Predicate]:
        """The predicates with a cut, or another goal whose meaning lies in Prolog's order."""
        return {
            clause.heads[0].predicate
            for clause in self.rules
            if any(map(self.is_procedural, clause.body))
        }

    def is_procedural(self, literal: Literal) -> bool:
        predicate = literal.predicate
        if builtin := BUILTINS.get(predicate):
            return builtin.is_procedural and self.is_builtin(predicate)
        return predicate.name.startswith(CUTTING)

    @cached_property
    def has_variables(self) -> bool:
        """Whether some clause has a variable or a condition, so that the database can matter."""
        return any(
            not are_ground(clause.patterns())
            or not all(self.can_vary(literal.predicate) for literal in clause.body)
            for clause in self.rules
        )

    @cached_property
    def may_contradict(self) -> bool:
        """Whether some body has a predicate both with and without negation."""
        return any(
            {literal.predicate for literal in clause.body if literal.negated}
            & {literal.predicate for literal in clause.body if not literal.negated}
            for clause in self.rules
        )

    @cached_property
    def named_constants(self) -> set[str]:
        """Those that a rule, a constraint or a probabilistic fact names."""
        clauses = self.clauses + self.constraints
        return {name for clause in clauses for name in named_constants(clause.patterns())}

    @cached_property
    def calls(self) -> list[Clause]:
        """A headless clause for each query, observation and intervention of the file."""
        return self.premises + self.queries

    @cached_property
    def queries(self) -> list[Clause]:
        """The calls that only ask. Their values join no sort."""
        asked = [r.call for r in self.requests if r.kind is RequestKind.QUERY]
        asked += (Clause((), q.goals, q.span) for q in self.questions if q.goals)
        return list(map(self.without_values, asked))

    @cached_property
    def premises(self) -> list[Clause]:
        """The calls of evidence and interventions."""
        given = [r.call for r in self.requests if r.kind is not RequestKind.QUERY]
        given += (call for question in self.questions for call in question.premises)
        return list(map(self.without_values, given)) if self.value_positions else given

    @cached_property
    def coverage(self) -> Coverage | None:
        """What the tables and the examples of `problog lfi` observe, if there are any."""
        return coverage_of(self.tables, self.databases[0].interpretations)

    @cached_property
    def observed_by_facts(self) -> set[Predicate]:
        """The predicates that can vary, and of which some database lists an observation."""
        listed = {predicate for database in self.databases for predicate in database.observations}
        return {p for p in listed if p in self.roles and self.can_vary(p)}

    @cached_property
    def sorts(self) -> Sorts:
        return Sorts(self.clauses + self.constraints + self.premises, self.signatures, self.roles)

    @cached_property
    def _callers(self) -> dict[Predicate, list[Predicate]]:
        return reverse(self.dependencies)

    def dependants(self, predicates: Iterable[Predicate]) -> dict[Predicate, Predicate]:
        """These predicates and all that call them, each with the nearest one that it calls."""
        return reachable(self._callers, predicates)

    def reach_of(self, gaps: list[Gap]) -> dict[Predicate, Gap]:
        """For each predicate that a gap names, and each that calls one, the nearest such gap."""
        direct = {p: gap for gap in reversed(gaps) for p in gap.predicates or ()}
        return {predicate: direct[cause] for predicate, cause in self.dependants(direct).items()}

    def negative_calls(self, stratum: list[Predicate]) -> dict[Predicate, list[Predicate]]:
        inside = set(stratum)
        calls: dict[Predicate, list[Predicate]] = {}
        for caller in stratum:
            for index in self.clauses_of[caller]:
                for literal in self.clauses[index].body:
                    if (literal.negated or literal.collects) and literal.predicate in inside:
                        calls.setdefault(caller, []).append(literal.predicate)
        return calls

    def declared_by(self, *directives: str) -> set[Predicate]:
        """The predicates that directives such as `:- dynamic a/1, b/2.` list."""
        declared: set[Predicate] = set()
        for written in self.written:
            match written.term:
                case Compound(":-", (Compound(name) as declaration,)) if name in directives:
                    declared.update(filter(None, map(predicate_indicator, subterms(declaration))))
        return declared

    def may_be_empty(self, predicate: Predicate) -> bool:
        """Whether the program says that having no clause for it is no mistake."""
        return self._declared_empty is None or predicate in self._declared_empty

    @cached_property
    def _declared_empty(self) -> set[Predicate] | None:
        for written in self.written:
            match written.term:
                case Compound(":-", (Compound("unknown", (Constant("fail"),)),)):
                    return None
        return self.declared_by("dynamic").union(s.predicate for s in self.signatures)

    def is_builtin(self, predicate: Predicate) -> bool:
        """False if the program has a predicate of its own under that name."""
        is_own = predicate in self.value_positions
        return (
            not is_own
            and predicate in BUILTINS
            and self.roles.get(predicate) in (None, Role.BUILTIN)
        )

    def can_vary(self, predicate: Predicate) -> bool:
        return predicate in self.value_positions or self.roles[predicate].can_vary

    def as_node(self, predicate: Predicate) -> Predicate:
        is_continuous = predicate in self.value_positions
        return Quantity(predicate.name, predicate.arity - 1) if is_continuous else predicate

    def without_value(self, literal: Literal) -> Literal:
        if (position := self.value_positions.get(literal.predicate)) is None:
            return literal
        key = without(literal.arguments, position)
        return literal._replace(predicate=self.as_node(literal.predicate), arguments=key)

    def with_value(self, literal: Literal, value: Pattern) -> Literal:
        """From a variable as a column is named, such as `temp(t1)`, to an atom as it is written."""
        predicate = Predicate(literal.predicate.name, literal.predicate.arity + 1)
        position = (self.value_positions | self.finite_positions)[predicate]
        arguments = *literal.arguments[:position], value, *literal.arguments[position:]
        return literal._replace(predicate=predicate, arguments=arguments)

    def without_values(self, clause: Clause) -> Clause:
        if not self.value_positions:
            return clause
        heads, body = (tuple(map(self.without_value, part)) for part in (clause.heads, clause.body))
        return clause._replace(heads=heads, body=body)


def dependencies_of(clauses: Iterable[Clause]) -> dict[Predicate, dict[Predicate, None]]:
    """For each predicate with a clause, those that its bodies call."""
    graph: dict[Predicate, dict[Predicate, None]] = {}
    for clause in clauses:
        for head in clause.heads:
            called = graph.setdefault(head.predicate, {})
            for literal in clause.body:
                called[literal.predicate] = None
    return graph
