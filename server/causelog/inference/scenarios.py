"""What is asked, and under which evidence and interventions, before it is grounded."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from causelog.inference.errors import TYPED, misuse
from causelog.program.bodies import Lowering, NotUnderstood
from causelog.program.clauses import Clause, Literal, RequestKind
from causelog.program.patterns import are_ground
from causelog.program.program import Program
from causelog.program.sections import Written
from causelog.prose import code
from causelog.source import Span
from causelog.syntax import TermError, parse_term
from causelog.syntax.terms import operands
from causelog.values import Predicate

ANY_OF = Predicate(";", -1)
"""The predicate of a typed disjunction, whose arguments are ground literals."""


class Goal(NamedTuple):
    """Stands for one conjunction of ground literals for each solution of its body and variables."""

    literals: tuple[Literal, ...]
    body: tuple[Literal, ...]
    span: Span

    @property
    def call(self) -> Clause:
        return Clause((), self.body + self.literals, self.span)


class Scenario(NamedTuple):
    """Queries, with the evidence and interventions under which they are asked."""

    queries: tuple[Goal, ...] = ()
    given: tuple[Goal, ...] = ()
    """Evidence about the world after the interventions."""
    interventions: tuple[Goal, ...] = ()
    observed: tuple[Goal, ...] = ()
    """Evidence about the world before them."""

    def under(self, other: Scenario) -> Scenario:
        """With the other's evidence and interventions as well."""
        return Scenario(
            self.queries,
            other.given + self.given,
            other.interventions + self.interventions,
            other.observed + self.observed,
        )


def requested(program: Program) -> Scenario:
    """The file's `query`, `evidence` and `do`."""
    goals: dict[RequestKind, list[Goal]] = {kind: [] for kind in RequestKind}
    for kind, literal, body, span in program.requests:
        goals[kind].append(Goal((literal,), body, span))
    kinds = RequestKind.QUERY, RequestKind.EVIDENCE, RequestKind.DO
    return Scenario(*(tuple(goals[kind]) for kind in kinds))


def examples(program: Program) -> Iterator[Scenario]:
    """The file's `?- prob(...)` examples."""
    for goals, given, interventions, span, asks_for_probability in program.questions:
        if asks_for_probability:
            yield Scenario((Goal(goals, (), span),), _each(given), _each(interventions))


def typed(
    queries: Iterable[str] = (),
    given: Iterable[str] = (),
    do: Iterable[str] = (),
    observed: Iterable[str] = (),
) -> Scenario:
    """Each text is a literal, or several with commas or semicolons between them."""
    return Scenario(
        tuple(Goal(_literals(text), (), TYPED) for text in queries),
        *(
            _each(lit for text in texts for lit in _literals(text))
            for texts in (given, do, observed)
        ),
    )


def shown(literals: Iterable[Literal]) -> str:
    texts = ([one.show({}) for one in alternatives([literal])] for literal in literals)
    return ",".join(f"({';'.join(own)})" if own[1:] else own[0] for own in texts)


def alternatives(literals: Iterable[Literal]) -> list[Literal]:
    """The literals, with each disjunction replaced by its members."""
    return [
        one for lit in literals for one in (lit.arguments if lit.predicate == ANY_OF else [lit])
    ]


def _any_of(literals: list[Literal]) -> Literal:
    if not literals[1:]:
        return literals[0]
    if not all(are_ground(literal.arguments) for literal in literals):
        raise misuse("a disjunction cannot have variables")
    return Literal(ANY_OF, tuple(literals), TYPED)


def _each(literals: Iterable[Literal]) -> tuple[Goal, ...]:
    return tuple(Goal((literal,), (), literal.span) for literal in literals)


@lru_cache(maxsize=1 << 14)
def _literals(text: str) -> tuple[Literal, ...]:
    try:
        term = parse_term(text)
        lowering = Lowering(Written(term, TYPED, 0), iter(()))
        parts = (operands(part, ";") for part in operands(term, ","))
        return tuple(
            _any_of([lowering.literal(one)._replace(span=TYPED) for one in own]) for own in parts
        )
    except (TermError, NotUnderstood) as error:
        message = f"cannot read {code(text[:200])}: {error}"
        raise misuse(message) from None
