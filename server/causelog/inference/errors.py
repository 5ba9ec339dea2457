"""The reasons why a query gets no number."""

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.prose import Prose, plain
from causelog.source import Span

INVALID_QUERY = Check("invalid-query", Severity.ERROR)
UNKNOWN_ATOM = Check("unknown-atom", Severity.ERROR)
IMPOSSIBLE_EVIDENCE = Check("impossible-evidence", Severity.ERROR)
UNANSWERABLE = Check("unanswerable", Severity.ERROR)

TYPED = Span("", 0, 0)
"""The place of whatever comes from the command line or from Python, and not from a file."""


class QueryError(ValueError):
    """A question that has no answer. Its text is the message of its diagnostic."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic

    def __str__(self) -> str:
        return plain(self.diagnostic.message)


def misuse(message: Prose) -> QueryError:
    """For a fault in what was typed, which has no place in a file."""
    return QueryError(INVALID_QUERY.at(TYPED, message))
