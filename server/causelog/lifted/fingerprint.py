"""What the answers depend on: the rules, without their positions, facts or exact probabilities."""

from collections.abc import Hashable

from causelog.lifted.theory import stored_predicates
from causelog.program.clauses import Clause
from causelog.program.patterns import are_ground, is_ground
from causelog.program.program import Program
from causelog.program.unification import applied, numbering


def fingerprint(program: Program) -> Hashable:
    """Programs with the same one also have their clauses and literals in the same order."""
    parts = program.clauses, program.constraints, program.premises, program.queries
    named = {
        lit.predicate for part in parts for clause in part for lit in clause.heads + clause.body
    }
    return (
        tuple(tuple(map(_shape, part)) for part in parts),
        frozenset((predicate, program.roles[predicate]) for predicate in named),
        frozenset(named.intersection(stored_predicates(program))),
        program.engine,
        frozenset(program.noise),
        frozenset(program.observed),
        tuple((predicate, tuple(sorts)) for predicate, sorts in program.signatures),
    )


def _shape(clause: Clause) -> Hashable:
    if not clause.heads and len(clause.body) == 1 and are_ground(clause.body[0].arguments):
        predicate, arguments, _, negated, collects = clause.body[0]
        return predicate, arguments, negated, collects
    names = numbering(clause.patterns())
    literals = tuple(
        (literal.predicate, applied(literal.arguments, names), literal.negated, literal.collects)
        for literal in clause.heads + clause.body
    )
    chances = applied(clause.probabilities, names)
    if not _may_repeat_a_head(clause):
        chances = tuple(0.5 if isinstance(p, float) and 0 < p < 1 else p for p in chances)
    return len(clause.heads), literals, chances


def _may_repeat_a_head(clause: Clause) -> bool:
    """Its probabilities then add up, and the sum may make the atom certain."""
    heads = clause.heads
    outlines = {(head.predicate, *filter(is_ground, head.arguments)) for head in heads}
    return len(outlines) < len(heads)
