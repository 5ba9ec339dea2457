"""The program as it would be if its file asked further questions."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from causelog.program.clauses import Clause, Literal, Role
from causelog.program.databases import Database
from causelog.program.program import Gap, Program
from causelog.program.questions import Question
from causelog.values import Predicate


def with_questions(program: Program, database: Database, questions: Iterable[Question]) -> Program:
    """On one database. The new atoms count as calls, so they can extend a sort."""
    variant = replace(program, databases=[database], questions=[*program.questions, *questions])
    roles = {
        literal.predicate: Role.BUILTIN if literal.predicate in program.builtins else Role.EXTERNAL
        for call in variant.calls
        for literal in call.body
    }
    return replace(variant, roles=roles | program.roles)


def with_levers(program: Program, levers: Collection[Literal]) -> Program:
    """Makes logical predicates random, with probability 1, so that `do` can set their atoms."""
    (database,) = program.databases
    spans = {lever.predicate: lever.span for lever in levers}
    changed = [p for p in program.dependants(spans) if not program.can_vary(p)]
    facts: dict[Predicate, list[Clause]] = {predicate: [] for predicate in changed}
    for predicate, own in facts.items():
        span = spans.get(predicate) or program.clauses[program.clauses_of[predicate][0]].span
        for row in database.facts.get(predicate, ()):
            own.append(Clause((Literal(predicate, row, span),), (), span))
        if not own and predicate not in program.clauses_of:  # It still needs a relation.
            nobody = Literal(predicate, (0,) * predicate.arity, span, negated=True)
            own.append(Clause((nobody,), (), span, (0.0,)))
    clauses = program.clauses + [clause for own in facts.values() for clause in own]
    gaps, reordered = list(program.gaps), program.procedural & facts.keys()
    for index, clause in enumerate(program.clauses):
        is_procedural = clause.heads[0].predicate in reordered
        if is_procedural or any(g.collects and g.predicate in facts for g in clause.body):
            clauses[index] = clause._replace(is_understood=False)
            reason = "it depends on the order of solutions of a goal that the intervention changes"
            gaps.append(Gap(reason, clause.span, tuple(h.predicate for h in clause.heads)))
    kept = {p: rows for p, rows in database.facts.items() if p not in facts}
    return replace(
        program,
        clauses=clauses,
        constraints=[],
        roles=program.roles | dict.fromkeys(changed, Role.DEFINITION),
        databases=[database._replace(facts=kept)],
        gaps=gaps,
    )
