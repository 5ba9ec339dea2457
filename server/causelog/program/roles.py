"""Decides which predicates are random, defined, internal or external."""

from collections.abc import Collection, Iterable

from causelog.graphs import reachable, reverse
from causelog.program.builtins import BUILTINS
from causelog.program.clauses import Clause, Role, is_auxiliary
from causelog.program.continuous.measures import is_measure
from causelog.program.model import dependencies_of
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
