"""Findings as plain data. They stay structured until an interface draws them."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from causelog.prose import Prose
from causelog.source import Span


class Severity(StrEnum):
    """How much a diagnostic matters."""

    ERROR = "error"
    WARNING = "warning"
    INFORMATION = "information"
    HINT = "hint"


class Label(NamedTuple):
    """A remark on one place in the text."""

    span: Span
    message: Prose


class Edit(NamedTuple):
    """A replacement for one span of text."""

    span: Span
    replacement: str


def with_edits(text: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    end = 0
    for span, replacement in sorted(edits):
        pieces += text[end : span.start], replacement
        end = span.end
    return "".join([*pieces, text[end:]])


class Fix(NamedTuple):
    """Edits that are offered together."""

    title: Prose
    edits: tuple[Edit, ...]


class Diagnostic(NamedTuple):
    """A finding about one place in a program."""

    code: str
    severity: Severity
    span: Span
    message: Prose
    labels: tuple[Label, ...] = ()
    notes: tuple[Prose, ...] = ()
    fixes: tuple[Fix, ...] = ()


class Check(NamedTuple):
    """A kind of diagnostic, declared once beside its code. `manual/<code>.md` is its page."""

    code: str
    severity: Severity

    def at(
        self,
        span: Span,
        message: Prose,
        *,
        labels: Iterable[Label] = (),
        notes: Iterable[Prose] = (),
        fixes: Iterable[Fix] = (),
        severity: Severity | None = None,
    ) -> Diagnostic:
        return Diagnostic(
            self.code,
            severity or self.severity,
            span,
            message,
            tuple(labels),
            tuple(notes),
            tuple(fixes),
        )


# Several layers report these two.
UNSUPPORTED = Check("unsupported", Severity.WARNING)
LIMIT_EXCEEDED = Check("limit-exceeded", Severity.ERROR)
