"""The reports of `check` as one SARIF log."""

from collections.abc import Iterator

from causelog import __version__
from causelog.analysis import Snapshot, manual
from causelog.diagnostics import Diagnostic, Severity
from causelog.explain.report import Status
from causelog.formats import sarif


def sarif_results(snapshot: Snapshot) -> Iterator[sarif.SarifResult]:
    """The diagnostics, and a note on each clause that is undetermined or blocked."""
    notes = (
        Diagnostic(clause.status, Severity.INFORMATION, clause.span, headline, notes=reasons)
        for clause in snapshot.report.clauses
        if clause.status in (Status.UNDETERMINED, Status.BLOCKED)
        for headline, reasons, _ in [clause.explanation]
    )
    return sarif.results_for([*snapshot.report.diagnostics, *notes], snapshot.sources)


def sarif_log(results: list[sarif.SarifResult]) -> dict[str, object]:
    return sarif.log_of(results, _rule, __version__)


def _rule(code: str) -> sarif.SarifRule:
    """The full description is what the page says before its example."""
    page = manual.page(code) or ""
    paragraphs = page.partition("\n## Example")[0].split("\n\n")
    words = (word for text in paragraphs if not text.startswith("#") for word in text.split())
    return sarif.SarifRule(manual.summary(code), " ".join(words), page)
