"""Rewrites `findall` over a random goal into definitions, which the rest already understands.

A logical copy of the goal lists every solution that some world could have. A recursive definition
then keeps each candidate exactly when its goal holds.
"""

from causelog.graphs import reachable
from causelog.program.builtins import HAS_NO_REPEATS, IS_GIVEN
from causelog.program.clauses import AUXILIARY, Clause, Literal
from causelog.program.patterns import (
    ListPattern,
    Pattern,
    Var,
    list_pattern,
    structure,
    variables_in,
)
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
    collected: set[Predicate] = set()
    clauses: list[Clause] = []
    copied: dict[Predicate, Span] = {}
    for clause in program.clauses:
        body: list[Literal] = []
        for literal in clause.body:
            cone = reachable(dependencies, [literal.predicate]) if is_random_list(literal) else {}
            is_nested = any(is_random_list(other) for other in _bodies(program, cone))
            if not cone or is_nested:
                body.append(literal)
                continue
            copied = {p: clause.span for p in cone if program.can_vary(p)} | copied
            collected.add(literal.predicate)
            body += _candidates_then_choice(literal)
            clauses += _choice(literal, clause.span)
        clauses.append(clause._replace(body=tuple(body)))
    clauses = [_with_proof(c) if c.heads[0].predicate in collected else c for c in clauses]
    for clause in list(clauses):
        possible = tuple(
            _copy(literal) if literal.predicate in copied else literal
            for literal in clause.body
            if not (literal.negated and literal.predicate in copied)
        )
        for head in clause.heads:
            if head.predicate in copied and not head.negated and clause.is_understood:
                goals = (*possible, *_needing_values(head, possible))
                clauses.append(Clause((_copy(head),), goals, copied[head.predicate]))
    return clauses


def _with_proof(clause: Clause) -> Clause:
    """Two solutions may give the same item, so each is listed with all its values."""
    (head,) = clause.heads
    *inputs, item = head.arguments
    solution = structure("-", (item, list_pattern(clause.variables(), EMPTY_LIST)))
    return clause._replace(heads=(head._replace(arguments=(*inputs, solution)),))


def _needing_values(head: Literal, body: tuple[Literal, ...]) -> list[Literal]:
    """A copy has sorts of its own, so a variable with no binder must not range over them."""
    bound = variables_in(a for literal in body if not literal.negated for a in literal.arguments)
    unbound = (variable for variable in variables_in(head.arguments) if variable not in bound)
    return [Literal(IS_GIVEN, (variable,), head.span) for variable in unbound]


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
    solution = structure("-", (item, Var("_#proof")))
    holds = Literal(goal.predicate, (*inputs, solution), goal.span)
    candidates, others = ListPattern((solution,), rest), _chosen(goal, *inputs, rest, kept)
    with_item = _chosen(goal, *inputs, candidates, ListPattern((item,), kept))
    without_item = _chosen(goal, *inputs, candidates, kept)
    return [
        Clause((_chosen(goal, *inputs, EMPTY_LIST, EMPTY_LIST),), (), span),
        Clause((with_item,), (holds, others), span),
        Clause((without_item,), (holds._replace(negated=True), others), span),
    ]
