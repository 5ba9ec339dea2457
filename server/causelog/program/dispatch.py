"""Goals that are data: `call/N` of a variable, and `clause/2,3`.

Each becomes ordinary clauses, so that roles and dependencies still follow from the rules alone.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

from causelog.program.arithmetic import as_value
from causelog.program.bodies import CONTROL, variables_of
from causelog.program.builtins import BUILTINS, FAIL, IS_DISPATCHED
from causelog.program.clauses import CALL, Clause, Literal, is_auxiliary
from causelog.program.heads import alternatives, split_clause
from causelog.program.patterns import Pattern, Structure, parts, pattern_of, structure
from causelog.program.sections import Sections, Written
from causelog.program.statements import StatementReader
from causelog.source import Span
from causelog.syntax.terms import Compound, Constant, Variable
from causelog.values import LIST, STRING, Predicate, Real, Value

_TERM_BUILDERS = {Predicate("=..", 2), Predicate("functor", 3)}
_INSPECTORS = Predicate("clause", 2), Predicate("clause", 3)


def add_dispatch(statements: StatementReader, sections: Sections) -> None:
    """Gives `call/N` a clause for each goal that some term of the program could stand for."""
    callers = [clause for clause in statements.clauses if any(map(_is_call, clause.body))]
    if not callers:
        return
    own = {head.predicate for clause in statements.clauses for head in clause.heads}
    known = {p for p in (*own, *sections.with_facts(), *BUILTINS, *CONTROL) if not is_auxiliary(p)}
    known.update(statements.library())
    terms = _functors_of(statements, sections, known)
    span = callers[0].span
    written: set[int] = set()
    while pending := _call_arities(statements.clauses) - written:
        written |= pending
        for arity in sorted(pending):
            # Without any clause it would pass for an empty table, whatever its goal is.
            nothing = Literal(Predicate(CALL, arity), (0,) * arity, span)
            statements.clauses.append(Clause((nothing,), (Literal(FAIL, (), span),), span))
            for name, given in sorted(terms):
                if Predicate(name, given + arity - 1) in known:
                    statements.clauses += _dispatching(statements, span, name, given, arity - 1)
    checks = {
        arity: (
            LIST,
            *(
                ("/", (STRING, name), whole - arity + 1)
                for name, whole in sorted(known)
                if whole >= arity - 1 and (name, whole - arity + 1) not in terms
            ),
        )
        for arity in written
    }
    statements.clauses[:] = (_checked(clause, checks) for clause in statements.clauses)


def _is_call(literal: Literal) -> bool:
    return literal.predicate.name == CALL


def _call_arities(clauses: list[Clause]) -> set[int]:
    return {g.predicate.arity for clause in clauses for g in clause.body if _is_call(g)}


def _functors_of(
    statements: StatementReader, sections: Sections, known: set[Predicate]
) -> set[tuple[str, int]]:
    clauses = statements.clauses + [request.call for request in statements.requests]
    rows = (row for section in sections for table in section.facts.values() for row in table.rows)
    found = set(_functors(chain(*(c.patterns() for c in clauses), set(chain.from_iterable(rows)))))
    if any(g.predicate in _TERM_BUILDERS for clause in clauses for g in clause.body):
        names = {name for name, _ in found}
        found.update((p.name, n) for p in known if p.name in names for n in range(p.arity + 1))
    return found


def _functors(patterns: Iterable[Pattern]) -> Iterator[tuple[str, int]]:
    pending = list(patterns)
    for pattern in pending:
        if type(pattern) is str:
            yield pattern, 0
        elif type(pattern) is tuple and pattern[0] is not STRING:
            pending += pattern[1:]
            if pattern[0] is not LIST:
                yield pattern[0], len(pattern) - 1
        else:
            pending += parts(pattern)
            if type(pattern) is Structure:
                yield pattern.functor, len(pattern.arguments)


def _dispatching(
    statements: StatementReader, span: Span, name: str, given: int, added: int
) -> list[Clause]:
    variables = tuple(Variable(f"_#argument{n}", 0, 0) for n in range(given + added))
    size = span.end - span.start
    goal = Compound(name, variables, 0, size) if variables else Constant(name, 0, size)
    lowering = statements.lowering(Written(goal, span, span.start))
    body = lowering.body(goal, variables_of(goal))
    patterns = tuple(map(pattern_of, variables))
    closure = structure(name, patterns[:given]) if given else name
    head = Literal(Predicate(CALL, 1 + added), (closure, *patterns[given:]), span)
    if lowering.problems:
        statements.give_up_on(Written(goal, span, span.start), lowering.problems[0], [head])
    return [*lowering.auxiliaries, Clause((head,), body, span, (), not lowering.problems)]


def _checked(clause: Clause, others: dict[int, Pattern]) -> Clause:
    """A typed query may pass a goal that the file never mentions, and must not find it false."""
    if not any(map(_is_call, clause.body)):
        return clause
    body: list[Literal] = []
    for literal in clause.body:
        if _is_call(literal):
            arguments = literal.arguments[0], others[literal.predicate.arity]
            body.append(Literal(IS_DISPATCHED, arguments, literal.span))
        body.append(literal)
    return clause._replace(body=tuple(body))


def add_clause_table(statements: StatementReader, sections: Sections) -> None:
    """Defines ProbLog's `clause/2,3` by a fact for each clause, if the program calls them."""
    requests = (r for r in statements.requests if r.body or r.literal.predicate in _INSPECTORS)
    callers = statements.clauses + [request.call for request in requests]
    calls = {g.predicate: c.span for c in callers for g in c.body if g.predicate in _INSPECTORS}
    for predicate, span in calls.items():
        if not statements.defines(predicate):
            for row in _written_clauses(statements, sections):
                head = Literal(predicate, row[: predicate.arity], span)
                statements.clauses.append(Clause((head,), (), span))


def _written_clauses(statements: StatementReader, sections: Sections) -> Iterator[Pattern]:
    """The head, body and probability of each."""
    certain = Real(1)
    for predicate, table in sections.program.facts.items():
        for row in table.rows:
            yield (predicate.name, *row) if row else predicate.name, "true", certain
    for clause in sections.program.weighted:
        *goals, whole = map(_goal_of, clause.body) if clause.body else ["true"]
        for goal in reversed(goals):
            whole = ",", goal, whole
        for literal, weight in zip(clause.heads, clause.probabilities, strict=True):
            yield _goal_of(literal), whole, as_value(weight)
    requests = {request.span for request in statements.requests}
    for written in statements.written:
        head, body = split_clause(written.term)
        is_directive = isinstance(head, Compound) and head.name == ":-"
        for atom, annotation in (
            () if is_directive or written.span in requests else alternatives(head)
        ):
            weight = pattern_of(annotation) if annotation else certain
            yield pattern_of(atom), pattern_of(body) if body else "true", weight


def _goal_of(literal: Literal) -> Value:
    name = literal.predicate.name
    atom = (name, *literal.arguments) if literal.arguments else name
    return ("\\+", atom) if literal.negated else atom
