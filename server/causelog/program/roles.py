"""Decides which predicates are random, defined, internal or external."""

from collections.abc import Collection, Iterable

from causelog.graphs import reachable, reverse
from causelog.program.builtins import BUILTINS, FAIL
from causelog.program.clauses import Clause, Literal, Role, is_auxiliary
from causelog.program.continuous.measures import is_measure
from causelog.program.program import Program, dependencies_of
from causelog.prose import Prose, code
from causelog.values import Predicate


def roles_of(
    clauses: list[Clause],
    with_facts: Collection[Predicate],
    mentioned: Iterable[Predicate],
    noise: Collection[Predicate],
) -> dict[Predicate, Role]:
    dependencies = dependencies_of(clauses)
    callers = reverse(dependencies)
    random = {
        head.predicate: None
        for clause in clauses
        for head in clause.heads
        if clause.probabilities or head.negated
    }
    # A rule that uses noise is a mechanism, even if it does so inside a disjunction.
    through_auxiliaries = {p: c for p, c in callers.items() if p in noise or is_auxiliary(p)}
    random |= {p: None for p in reachable(through_auxiliaries, noise) if not is_auxiliary(p)}
    # A law or a test has an unknown truth value, yet edges pass through it.
    nodes = [predicate for predicate in random if not is_measure(predicate)]
    return {
        **{p: Role.BUILTIN if p in BUILTINS else Role.EXTERNAL for p in (*callers, *mentioned)},
        **dict.fromkeys(with_facts, Role.EXTERNAL),
        **dict.fromkeys(dependencies, Role.INTERNAL),
        **dict.fromkeys(reachable(callers, random), Role.DEFINITION),
        **dict.fromkeys(nodes, Role.RANDOM),
    }


def without_idle_weights(clauses: list[Clause], with_facts: Collection[Predicate]) -> list[Clause]:
    """Beside plain rules or facts, a `0.0::` clause makes no mechanism: it is a rule that fails."""
    zeros = {c.heads[0].predicate for c in clauses if c.probabilities == (0,)}
    if not zeros:
        return clauses
    others = [c for c in clauses if c.probabilities != (0,)]
    weighted = {h.predicate for c in others for h in c.heads if c.probabilities or h.negated}
    plain = zeros & {*with_facts, *(c.heads[0].predicate for c in others)} - weighted
    return [
        c._replace(probabilities=(), body=(*c.body, Literal(FAIL, (), c.span)))
        if c.probabilities and c.heads[0].predicate in plain and not c.heads[0].negated
        else c
        for c in clauses
    ]


def why_not_noise(program: Program, predicate: Predicate) -> Prose | None:
    own = [c for c in program.clauses if any(head.predicate == predicate for head in c.heads)]
    has_causes = any(program.can_vary(literal.predicate) for c in own for literal in c.body)
    if has_causes or not any(clause.probabilities for clause in own):
        return "is no probabilistic fact"
    observed = (h.predicate for c in own for h in c.heads if h.predicate not in program.noise)
    return next((f"shares its coin with the observed {code(other)}" for other in observed), None)
