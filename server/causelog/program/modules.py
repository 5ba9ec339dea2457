"""Causelog has one namespace, so a module's private predicate must not share its name."""

from collections.abc import Iterable

from causelog.program.clauses import Clause
from causelog.program.declarations import predicate_indicator
from causelog.program.sections import Section
from causelog.syntax.terms import Compound, ListTerm, Term
from causelog.values import Predicate


def private_namesakes(
    directive: Term, path: str, clauses: list[Clause], sections: Iterable[Section]
) -> list[Predicate]:
    """If it declares a module: the predicates that it keeps to itself and another defines."""
    match directive:
        case Compound("module", (_, ListTerm(exports))):
            heads = [(head.predicate, clause.span) for clause in clauses for head in clause.heads]
            for section in sections:
                heads += ((p, span) for p, table in section.facts.items() for span in table.spans())
            inside = {predicate for predicate, span in heads if span.path == path}
            outside = {predicate for predicate, span in heads if span.path != path}
            return sorted((inside & outside).difference(map(predicate_indicator, exports)))
    return []
