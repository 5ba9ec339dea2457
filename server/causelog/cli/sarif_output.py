"""The reports of `check` as one SARIF log."""

from collections.abc import Iterator

from causelog import __version__
from causelog.analysis import Snapshot, manual
from causelog.diagnostics import Diagnostic, Severity
from causelog.explain.report import Status
from causelog.formats import sarif

_SEVERITIES = {
    Status.UNDETERMINED: Severity.INFORMATION,
    Status.BLOCKED: Severity.INFORMATION,
    Status.INCONCLUSIVE: Severity.INFORMATION,
    Status.CONTRADICTED: Severity.WARNING,
}


def sarif_results(snapshot: Snapshot) -> Iterator[sarif.SarifResult]:
    """The diagnostics, and a result for each clause whose direction is in doubt."""
    notes = (
        Diagnostic(clause.status, _SEVERITIES[clause.status], clause.span, headline, notes=reasons)
        for clause in snapshot.report.clauses
        if clause.status in _SEVERITIES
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
