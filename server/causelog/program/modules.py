"""Causelog has one namespace, so a module must not share a predicate with another file."""

from collections.abc import Iterable

from causelog.program.clauses import Clause
from causelog.program.sections import Section
from causelog.syntax.terms import Compound, Term
from causelog.values import Predicate


def declares_module(directive: Term) -> bool:
    return isinstance(directive, Compound) and directive.name == "module"


def namesakes(path: str, clauses: list[Clause], sections: Iterable[Section]) -> list[Predicate]:
    """The predicates that this file and another both define."""
    heads = [(head.predicate, clause.span) for clause in clauses for head in clause.heads]
    for section in sections:
        heads += ((p, span) for p, table in section.facts.items() for _, span in table)
    inside = {predicate for predicate, span in heads if span.path == path}
    return sorted(inside.intersection(p for p, span in heads if span.path != path))
