"""Says what a program without an edge would need to make a causal claim."""

from collections.abc import Collection

from causelog.explain.report import ClauseReport, Status
from causelog.prose import Prose, code, line_in_words
from causelog.source import Sources


def what_a_claim_takes(clauses: Collection[ClauseReport], sources: Sources) -> Prose:
    first = {clause.status: clause.span for clause in reversed(list(clauses))}
    if span := first.get(Status.UNEXERCISED):
        place = line_in_words(sources, span)
        return (
            f"A claim needs an edge: {place} gives one once a cause varies and makes a difference."
        )
    if span := first.get(Status.DEFINITION):
        place = line_in_words(sources, span)
        return f"Rules without a probability are taken as given. One on {place} would make a claim."
    return f"A claim needs a probability and a random cause, as in {code('0.8::wet :- rain.')}"
