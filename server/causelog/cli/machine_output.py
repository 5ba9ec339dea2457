"""Reports as JSON and SARIF. Lines and columns count from 1, and columns count code points."""

import json
import os
import sys
from collections.abc import Iterator
from typing import Any

from causelog import __version__
from causelog.analysis import Snapshot, manual
from causelog.diagnostics import Diagnostic, Severity
from causelog.explain.report import Explanation, Status
from causelog.prose import plain
from causelog.source import Span

_SARIF_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning"}


def print_json(document: object) -> None:
    sys.stdout.write(json.dumps(document) + "\n")


def report_as_json(snapshot: Snapshot) -> dict[str, object]:
    report = snapshot.report
    return {
        "path": snapshot.path,
        "verdict": report.verdict,
        "explanation": _text(report.explanation),
        "edges": report.edges,
        "forced": report.forced,
        "properties": report.properties,
        "clauses": [
            {
                **place(snapshot, clause.span),
                "status": clause.status,
                "edges": clause.edges,
                "forced": clause.forced,
                "explanation": _text(clause.explanation),
            }
            for clause in report.clauses
        ],
        "diagnostics": [diagnostic_as_json(snapshot, found) for found in report.diagnostics],
    }


def diagnostic_as_json(snapshot: Snapshot, diagnostic: Diagnostic) -> dict[str, object]:
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        **place(snapshot, diagnostic.span),
        "message": plain(diagnostic.message),
        "labels": [{**place(snapshot, s), "message": plain(text)} for s, text in diagnostic.labels],
        "notes": list(map(plain, diagnostic.notes)),
    }


def place(snapshot: Snapshot, span: Span) -> dict[str, object]:
    line, column = snapshot.sources[span.path].position(span.start)
    return {"path": span.path, "line": line + 1, "column": column + 1}


def sarif_results(snapshot: Snapshot) -> Iterator[dict[str, Any]]:
    """The diagnostics, and a note on each clause that is undetermined or blocked."""
    report = snapshot.report
    for code, severity, span, message, labels, notes, _ in report.diagnostics:
        yield {
            **_sarif_result(snapshot, code, span, plain("\n".join([message, *notes]))),
            "level": _SARIF_LEVELS.get(severity, "note"),
            "relatedLocations": [
                {"id": number, **_sarif_location(snapshot, at), "message": _sarif_text(plain(text))}
                for number, (at, text) in enumerate(labels)
            ],
        }
    for clause in report.clauses:
        if clause.status in (Status.UNDETERMINED, Status.BLOCKED):
            result = _sarif_result(snapshot, clause.status, clause.span, _text(clause.explanation))
            yield {**result, "level": "note"}


def sarif_log(results: list[dict[str, Any]]) -> dict[str, object]:
    rules = [
        {
            "id": code,
            "shortDescription": {"text": manual.summary(code)},
            "help": {"text": manual.summary(code), "markdown": manual.page(code)},
        }
        for code in sorted({result["ruleId"] for result in results})
    ]
    driver = {"name": "Causelog", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _sarif_result(snapshot: Snapshot, code: str, span: Span, text: str) -> dict[str, object]:
    locations = [_sarif_location(snapshot, span)]
    return {"ruleId": code, "message": _sarif_text(text), "locations": locations}


def _sarif_text(text: str) -> dict[str, str]:
    """SARIF reads `[text](target)` in a message as a link."""
    return {"text": text.replace("](", "] (")}


def _sarif_location(snapshot: Snapshot, span: Span) -> dict[str, object]:
    from pathlib import Path
    from urllib.parse import quote

    start, end = map(snapshot.sources[span.path].position, (span.start, span.end))
    path = Path(span.path)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    region = {"startLine": start.line + 1, "startColumn": start.column + 1}
    region |= {"endLine": end.line + 1, "endColumn": end.column + 1}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _text(explanation: Explanation) -> str:
    headline, reasons, assumptions = explanation
    assumed = ["Assumed:", *assumptions] if assumptions else []
    return plain(" ".join([headline, *reasons, *assumed]))
