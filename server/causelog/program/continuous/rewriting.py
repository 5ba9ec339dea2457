"""Rewrites a program with continuous variables into one that the grounder understands.

`c(C):gaussian(C,M,1) :- a(A), M is 2*A.` becomes a rule for the atom `c`, with the causes `a` and
the law `gaussian(2*a,1)`.
"""

from collections.abc import Iterator
from dataclasses import replace

from causelog.diagnostics import UNSUPPORTED
from causelog.program.arithmetic import ARITHMETIC_COMPARISONS
from causelog.program.builtins import IS
from causelog.program.clauses import Clause, Literal, is_auxiliary
from causelog.program.continuous.distributions import FAMILIES, FINITE
from causelog.program.continuous.flow import Flow
from causelog.program.continuous.formulas import Quantity
from causelog.program.continuous.measures import Measures
from causelog.program.continuous.symbolic_clauses import Misuse, SymbolicClause
from causelog.program.patterns import Pattern, Structure, Var, variables_in
from causelog.program.program import Program
from causelog.program.sections import Section, Sections, as_clauses
from causelog.program.statements import StatementReader
from causelog.values import Predicate

_CONSTRAINTS = Predicate("{}", 1)


def rewrite_continuous(
    program: Program, sections: Sections, statements: StatementReader
) -> Program:
    if all(stated.family == FINITE for stated in program.distributions.values()):
        return _with_finite(program)
    program = replace(program, clauses=list(map(_without_constraints, program.clauses)))
    defined = {head.predicate for clause in program.clauses for head in clause.heads}
    stored = {predicate for section in sections for predicate in section.facts}
    flow, positions = _settled_flow(program, defined | stored)
    valued: dict[Predicate, list[int]] = {}
    for predicate, position in flow.outputs:
        valued.setdefault(predicate, []).append(position)
    program = _with_finite(replace(program, value_positions=positions, valued=valued))
    program = replace(program, clauses=[*program.clauses, *_taken_facts(program, sections.program)])
    ruled = defined.difference(*(section.facts for section in sections))

    densities = {name for name, family in FAMILIES.items() if not family.is_counted}
    repeating = (predicate for predicate, _, family in _stated(program) if family not in densities)
    counts = frozenset(Quantity(name, arity - 1) for name, arity in repeating)

    measures, clauses, passes_values = Measures(), [], False
    for index, clause in enumerate(program.clauses):
        symbolic = SymbolicClause(program, flow, ruled, counts, measures, clause, index)
        try:
            if clause.is_understood:
                clauses += symbolic.rewritten()
                passes_values |= symbolic.passes_values
                continue
        except Misuse as misuse:
            heads = [head.predicate for head in clause.heads]
            statements.give_up(UNSUPPORTED.at(misuse.span, misuse.reason), clause.span, heads)
        clauses.append(program.without_values(clause)._replace(is_understood=False))
    statements.gaps = [
        gap._replace(predicates=gap.predicates and tuple(map(program.as_node, gap.predicates)))
        for gap in statements.gaps
    ]
    return replace(
        program,
        clauses=clauses + measures.clauses,
        constraints=list(map(program.without_values, program.constraints)),
        passes_values=passes_values,
    )


def _stated(program: Program) -> Iterator[tuple[Predicate, int, str]]:
    for clause in program.clauses if program.distributions else ():
        predicate = clause.heads[0].predicate
        if not is_auxiliary(predicate) and (stated := program.distributions.get(clause.span)):
            yield predicate, stated.position, stated.family


def _settled_flow(program: Program, own: set[Predicate]) -> tuple[Flow, dict[Predicate, int]]:
    """A `finite` variable is continuous too if another clause hands it a continuous value."""
    stated = list(_stated(program))[::-1]
    positions = {predicate: position for predicate, position, kind in stated if kind != FINITE}
    while True:
        flow = Flow(program.clauses, positions, own)
        mixed = {p: i for p, i, _ in stated if p not in positions and (p, i) in flow.outputs}
        if not mixed:
            return flow, positions
        positions |= mixed


def _with_finite(program: Program) -> Program:
    stated = list(_stated(program))[::-1]
    finite = {p: position for p, position, _ in stated if p not in program.value_positions}
    return replace(program, finite_positions=finite)


def _taken_facts(program: Program, section: Section) -> Iterator[Clause]:
    for predicate in program.value_positions:
        if table := section.facts.pop(predicate, None):
            yield from as_clauses(predicate, table)


def _without_constraints(clause: Clause) -> Clause:
    """cplint programs write arithmetic on continuous values in braces, as `{X =:= Y+Z}`."""
    body: list[Literal] = []
    for literal in clause.body:
        is_braced = literal.predicate == _CONSTRAINTS and not literal.negated
        goals = list(_goals(literal, literal.arguments[0])) if is_braced else [literal]
        for goal in [literal] if None in goals else filter(None, goals):
            is_equation = is_braced and goal.predicate.name == "=:="
            if is_equation and type(result := goal.arguments[0]) is Var:
                earlier = variables_in(a for other in body for a in other.arguments)
                goal = goal if result in earlier else goal._replace(predicate=IS)
            body.append(goal)
    return clause._replace(body=tuple(body))


def _goals(braces: Literal, inside: Pattern) -> Iterator[Literal | None]:
    """`None` for a part that is no comparison."""
    match inside:
        case Structure(",", (first, second)):
            yield from (*_goals(braces, first), *_goals(braces, second))
        case Structure(name, (_, _) as sides) if name in ARITHMETIC_COMPARISONS:
            yield Literal(Predicate(name, 2), sides, braces.span)
        case _:
            yield None
