"""What an analysis found, as plain data that every interface shows and a worker can send."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from causelog.diagnostics import Diagnostic, Fix, Label
from causelog.fitting.evidence.findings import Evidence
from causelog.prose import Prose, plain
from causelog.source import Span
from causelog.values import Predicate


class Status(StrEnum):
    """What is known of one clause's directions."""

    VERIFIED_EVERYWHERE = "verified-everywhere"
    VERIFIED = "verified"
    UNDETERMINED = "undetermined"
    INCONCLUSIVE = "inconclusive"
    CONTRADICTED = "contradicted"
    UNEXERCISED = "unexercised"
    BASE_RATE = "base-rate"
    DEFINITION = "definition"
    BLOCKED = "blocked"


class Verdict(StrEnum):
    """What is known of a whole program's directions."""

    VERIFIED = "verified"
    DIRECTIONS_VERIFIED = "directions-verified"
    UNDETERMINED = "undetermined"
    INCONCLUSIVE = "inconclusive"
    CONTRADICTED = "contradicted"
    BLOCKED = "blocked"
    NO_CAUSAL_CLAIMS = "no-causal-claims"


class Explanation(NamedTuple):
    """A result in words: one sentence, its reasons, and what it assumes."""

    headline: Prose
    reasons: tuple[Prose, ...] = ()
    assumptions: tuple[Prose, ...] = ()

    def __str__(self) -> str:
        assumed = ["Assumed:", *self.assumptions] if self.assumptions else []
        return plain(" ".join([self.headline, *self.reasons, *assumed]))


class ClauseReport(NamedTuple):
    """The result for one clause."""

    span: Span
    """The whole clause, with its full stop."""
    status: Status
    has_causes: bool
    edges: int
    forced: int
    explanation: Explanation
    focus: Label | None = None
    """The literal that the explanation is about."""
    has_rival: bool = False
    """Whether to offer `Snapshot.rival`, which may still refuse."""
    variable: str = ""
    """What its head is about: a variable, or for a clause with many of them, their predicate."""
    is_row: bool = False
    """Whether it is one row of that variable's table."""
    evidence: Evidence = Evidence.NONE
    """The worst that the observations give one of its edges."""
    fixes: tuple[Fix, ...] = ()
    beliefs: tuple[Fix, ...] = ()
    """Pragmas that would settle it. Only the user knows if one is true: never apply it unasked."""
    given: tuple[Span, ...] = ()
    """The pragmas that its verdict needs."""


class PredicateReport(NamedTuple):
    """The description of one predicate."""

    predicate: Predicate
    role: str
    meaning: Prose
    """What the role means, in a sentence."""
    sorts: tuple[str, ...]
    size: Prose


class Report(NamedTuple):
    """The results for a program."""

    verdict: Verdict
    explanation: Explanation
    edges: int
    forced: int
    properties: dict[str, str]
    clauses: tuple[ClauseReport, ...]
    predicates: dict[Predicate, PredicateReport]
    diagnostics: tuple[Diagnostic, ...]


def by_variable(
    clauses: Iterable[ClauseReport], rows_only: bool = False
) -> list[list[ClauseReport]]:
    """Groups the clauses that say the same of one variable, or only the rows of each table."""
    groups: dict[object, list[ClauseReport]] = {}
    for clause in clauses:
        is_alone = not clause.variable or (rows_only and not clause.is_row)
        key = clause.span if is_alone else (clause.span.path, clause.variable, clause.status)
        groups.setdefault(key, []).append(clause)
    return list(groups.values())
