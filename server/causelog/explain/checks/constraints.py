"""Reports a database that breaks one of the program's constraints."""

from collections.abc import Iterator

from causelog.diagnostics import Check, Diagnostic, Label, Severity
from causelog.grounding.grounder import Violation
from causelog.program.clauses import Literal, is_auxiliary
from causelog.program.patterns import Var
from causelog.prose import Prose, code, counted, listed
from causelog.values import Value, show

CONSTRAINT_VIOLATED = Check("constraint-violated", Severity.ERROR)


def constraint_diagnostics(violations: list[Violation]) -> Iterator[Diagnostic]:
    for constraint, witnesses in violations:
        bindings = dict(zip(constraint.variables(), witnesses[0], strict=True))
        values = [code(f"{v} = {show(value)}") for v, value in bindings.items() if str(v) != "_"]
        notes = [
            "The database is not one that the program is meant for, so nothing gets a verdict."
        ]
        if len(witnesses) > 1:
            notes.insert(0, f"It is violated in {counted(len(witnesses), 'way')}.")
        yield CONSTRAINT_VIOLATED.at(
            constraint.span,
            "the database violates this constraint"
            + (f", with {listed(values)}" if values else ""),
            labels=[Label(literal.span, _holds(literal, bindings)) for literal in constraint.body],
            notes=notes,
        )


def _holds(literal: Literal, bindings: dict[Var, Value]) -> Prose:
    return (
        "this holds" if is_auxiliary(literal.predicate) else f"{code(literal.show(bindings))} holds"
    )
