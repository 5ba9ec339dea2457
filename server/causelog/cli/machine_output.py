"""Reports as JSON. Lines and columns count from 1, and columns count code points."""

import json
import sys
from functools import lru_cache

from causelog.analysis import Snapshot
from causelog.diagnostics import Diagnostic
from causelog.prose import plain
from causelog.source import Span


def print_json(document: object) -> None:
    sys.stdout.write(json.dumps(document) + "\n")


def report_as_json(snapshot: Snapshot) -> dict[str, object]:
    report, as_text = snapshot.report, lru_cache(maxsize=16)(str)  # Many clauses share their words.
    return {
        "path": snapshot.path,
        "verdict": report.verdict,
        "explanation": str(report.explanation),
        "edges": report.edges,
        "forced": report.forced,
        "properties": report.properties,
        "clauses": [
            {
                **place(snapshot, clause.span),
                "status": clause.status,
                "edges": clause.edges,
                "forced": clause.forced,
                "explanation": as_text(clause.explanation),
                "evidence": clause.evidence,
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
