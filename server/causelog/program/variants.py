"""The program as it would be if its file asked further questions."""

from collections.abc import Collection, Iterable

from causelog.program.clauses import Clause, Literal, Role
from causelog.program.databases import Database
from causelog.program.program import Gap, Program
from causelog.program.questions import Question
from causelog.values import Predicate


def with_questions(program: Program, database: Database, questions: Iterable[Question]) -> Program:
    """On one database. The new atoms count as calls, so they can extend a sort."""
    variant = _copy(program)
    variant.databases = [database]
    variant.questions = [*program.questions, *questions]
    variant.roles = {
        literal.predicate: Role.BUILTIN if literal.predicate in program.builtins else Role.EXTERNAL
        for call in variant.calls
        for literal in call.body
    } | program.roles
    return variant


def with_levers(program: Program, levers: Collection[Literal]) -> Program:
    """Makes logical predicates random, with probability 1, so that `do` can set their atoms."""
    variant = _copy(program)
    (database,) = program.databases
    spans = {lever.predicate: lever.span for lever in levers}
    changed = [p for p in program.dependants(spans) if not program.can_vary(p)]
    variant.roles = program.roles | dict.fromkeys(changed, Role.DEFINITION)
    variant.constraints = []
    facts: dict[Predicate, list[Clause]] = {predicate: [] for predicate in changed}
    for predicate, own in facts.items():
        span = spans.get(predicate) or program.clauses[program.clauses_of[predicate][0]].span
        for row in database.facts.get(predicate, ()):
            own.append(Clause((Literal(predicate, row, span),), (), span))
        if not own and predicate not in program.clauses_of:  # It still needs a relation.
            nobody = Literal(predicate, (0,) * predicate.arity, span, negated=True)
            own.append(Clause((nobody,), (), span, (0.0,)))
    variant.clauses = program.clauses + [clause for own in facts.values() for clause in own]
    kept = {p: rows for p, rows in database.facts.items() if p not in facts}
    variant.databases = [database._replace(facts=kept)]
    variant.gaps = list(program.gaps)
    for index, clause in enumerate(program.clauses):
        if any(literal.collects and literal.predicate in facts for literal in clause.body):
            variant.clauses[index] = clause._replace(is_understood=False)
            reason = "it collects the solutions of a goal that the intervention changes"
            variant.gaps.append(Gap(reason, clause.span, tuple(h.predicate for h in clause.heads)))
    return variant


def _copy(program: Program) -> Program:
    """Without what was derived and cached."""
    copy = Program()
    vars(copy).update({name: getattr(program, name) for name in vars(copy)})
    return copy
