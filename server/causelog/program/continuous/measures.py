"""The auxiliary definitions that carry a law or a test into the ground program.

Each has an unknown probability, so pruning takes nothing that rests on it for certain, and has the
variables that its term mentions as causes. A law also names the variable that
it is for, so that two variables with one law have no cause in common.
"""

from causelog.program.builtins import HOLDS, IS_SYMBOLIC, MENTIONS, UNIFY
from causelog.program.clauses import AUXILIARY, Clause, Literal
from causelog.program.continuous.formulas import CHANCE, Quantity
from causelog.program.patterns import Pattern, Var, structure
from causelog.source import Span
from causelog.values import Predicate

LAW, TEST, READS = (AUXILIARY + kind for kind in ("law", "test", "reads"))
FIXED_LAW = Predicate(LAW, 2)
"""The carrier of the laws that no continuous value can enter."""

_TERM, _OWNER = Var("_#term"), Var("_#owner")
_ANY_COIN = structure(CHANCE, (Var("_#chance"), Var("_#coin")))


def is_measure(predicate: Predicate) -> bool:
    return predicate.name.startswith((LAW, TEST))


def token_pattern(quantity: Predicate, key: tuple[Pattern, ...]) -> Pattern:
    return structure(quantity, key) if key else quantity  # type: ignore[arg-type]


class Measures:
    """The auxiliary clauses of one program's laws and tests."""

    def __init__(self) -> None:
        self.clauses: list[Clause] = []
        self._known: dict[tuple[str, frozenset[Quantity], Span | None], Predicate] = {}

    def literal(
        self,
        kind: str,
        sources: frozenset[Quantity],
        arguments: tuple[Var, ...],
        span: Span,
        clause: Span,
    ) -> Literal:
        """`kind` is `LAW` or `TEST`. `span` is the goal or the annotation, inside `clause`."""
        key = kind, sources, span if sources else None
        if key not in self._known:
            name = f"{kind} {len(self._known)}" if sources else kind
            self._known[key] = Predicate(name, len(arguments))
            head = Literal(self._known[key], (_TERM, _OWNER)[: len(arguments)], span)
            self._define(kind, head, sources, clause)
        return Literal(self._known[key], arguments, span)

    def _define(self, kind: str, head: Literal, sources: frozenset[Quantity], span: Span) -> None:
        is_symbolic = Literal(IS_SYMBOLIC, (_TERM,), head.span)
        is_concrete: tuple[Literal, ...] = (is_symbolic._replace(negated=True),)
        if kind == TEST:
            self.clauses.append(Clause((head,), (head._replace(predicate=HOLDS),), span))
            is_concrete += (Literal(UNIFY, (_TERM, _ANY_COIN), head.span),)
        self.clauses.append(Clause((head,), is_concrete, span, (None,)))
        if not sources:
            return
        reads = head._replace(predicate=head.predicate._replace(name=f"{READS} {len(self._known)}"))
        self.clauses.append(Clause((head,), (is_symbolic, reads), span, (None,)))
        for source in sorted(sources):
            key = tuple(Var(f"_#key{position}") for position in range(source.arity))
            mention = Literal(MENTIONS, (_TERM, token_pattern(source, key)), head.span)
            self.clauses.append(Clause((reads,), (mention, Literal(source, key, head.span)), span))
