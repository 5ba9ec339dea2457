"""What an analysis found, as plain data that every interface shows and a worker can send."""

from enum import StrEnum
from typing import NamedTuple

from causelog.diagnostics import Diagnostic, Label
from causelog.prose import Prose
from causelog.source import Span
from causelog.values import Predicate


class Status(StrEnum):
    VERIFIED_EVERYWHERE = "verified-everywhere"
    VERIFIED = "verified"
    UNDETERMINED = "undetermined"
    UNEXERCISED = "unexercised"
    BASE_RATE = "base-rate"
    DEFINITION = "definition"
    BLOCKED = "blocked"


class Verdict(StrEnum):
    VERIFIED = "verified"
    DIRECTIONS_VERIFIED = "directions-verified"
    UNDETERMINED = "undetermined"
    BLOCKED = "blocked"
    NO_CAUSAL_CLAIMS = "no-causal-claims"


class Explanation(NamedTuple):
    headline: Prose
    reasons: tuple[Prose, ...] = ()
    assumptions: tuple[Prose, ...] = ()


class ClauseReport(NamedTuple):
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


class PredicateReport(NamedTuple):
    predicate: Predicate
    role: str
    meaning: Prose
    """What the role means, in a sentence."""
    sorts: tuple[str, ...]
    size: Prose


class Report(NamedTuple):
    verdict: Verdict
    explanation: Explanation
    edges: int
    forced: int
    properties: dict[str, str]
    clauses: tuple[ClauseReport, ...]
    predicates: dict[Predicate, PredicateReport]
    diagnostics: tuple[Diagnostic, ...]
