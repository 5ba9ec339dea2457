"""Rewrites `findall` over a random goal into definitions, which the rest already understands.

A logical copy of the goal lists every solution that some world could have. A recursive definition
then keeps each candidate exactly when its goal holds.
"""

from causelog.graphs import reachable
from causelog.program.builtins import HAS_NO_REPEATS
from causelog.program.clauses import AUXILIARY, Clause, Literal
from causelog.program.patterns import ListPattern, Pattern, Var, variables_in
from causelog.program.program import Program, dependencies_of
from causelog.source import Span
from causelog.values import EMPTY_LIST, Predicate


def without_random_lists(program: Program) -> list[Clause] | None:
    """The new clauses, or `None` if there is nothing to rewrite."""

    def is_random_list(literal: Literal) -> bool:
        return literal.collects and program.can_vary(literal.predicate)

    if not any(is_random_list(literal) for clause in program.clauses for literal in clause.body):
        return None
    dependencies = dependencies_of(program.clauses)
    unlisted = {h.predicate for c in program.clauses if _ranges(program, c) for h in c.heads}
    clauses: list[Clause] = []
    copied: dict[Predicate, Span] = {}
    for clause in program.clauses:
        body: list[Literal] = []
        for literal in clause.body:
            cone = reachable(dependencies, [literal.predicate]) if is_random_list(literal) else {}
            is_nested = any(is_random_list(other) for other in _bodies(program, cone))
            if not cone or is_nested or not unlisted.isdisjoint(cone):
                body.append(literal)
                continue
            copied = {p: clause.span for p in cone if program.can_vary(p)} | copied
            body += _candidates_then_choice(literal)
            clauses += _choice(literal, clause.span)
        clauses.append(clause._replace(body=tuple(body)))
    for clause in program.clauses:
        possible = tuple(
            _copy(literal) if literal.predicate in copied else literal
            for literal in clause.body
            if not (literal.negated and literal.predicate in copied)
        )
        for head in clause.heads:
            if head.predicate in copied and not head.negated and clause.is_understood:
                clauses.append(Clause((_copy(head),), possible, copied[head.predicate]))
    return clauses


def _ranges(program: Program, clause: Clause) -> bool:
    """A copy would have sorts of its own, so it cannot stand in for a variable with no binder."""
    head = clause.heads[0].predicate
    bound = variables_in(a for lit in clause.body if not lit.negated for a in lit.arguments)
    wanted = variables_in(argument for head in clause.heads for argument in head.arguments)
    return program.can_vary(head) and not wanted.keys() <= bound.keys()


def _bodies(program: Program, predicates: dict[Predicate, Predicate]) -> list[Literal]:
    clauses = program.clauses if predicates else ()
    own = (c for c in clauses if any(head.predicate in predicates for head in c.heads))
    return [literal for clause in own for literal in clause.body]


def _copy(literal: Literal) -> Literal:
    name, arity = literal.predicate
    return literal._replace(predicate=Predicate(f"{AUXILIARY}possible {name}", arity))


def _chosen(goal: Literal, *arguments: Pattern) -> Literal:
    return Literal(Predicate(f"{goal.predicate.name} chosen", len(arguments)), arguments, goal.span)


def _candidates_then_choice(goal: Literal) -> list[Literal]:
    *inputs, found = goal.arguments
    candidates = Var(f"{found.name}#candidates")
    return [
        _copy(goal)._replace(arguments=(*inputs, candidates)),
        Literal(HAS_NO_REPEATS, (candidates,), goal.span),
        _chosen(goal, *inputs, candidates, found),
    ]


def _choice(goal: Literal, span: Span) -> list[Clause]:
    inputs = goal.arguments[:-1]
    item, rest, kept = Var("_#item"), Var("_#rest"), Var("_#kept")
    holds = Literal(goal.predicate, (*inputs, item), goal.span)
    candidates, others = ListPattern((item,), rest), _chosen(goal, *inputs, rest, kept)
    with_item = _chosen(goal, *inputs, candidates, ListPattern((item,), kept))
    without_item = _chosen(goal, *inputs, candidates, kept)
    return [
        Clause((_chosen(goal, *inputs, EMPTY_LIST, EMPTY_LIST),), (), span),
        Clause((with_item,), (holds, others), span),
        Clause((without_item,), (holds._replace(negated=True), others), span),
    ]
