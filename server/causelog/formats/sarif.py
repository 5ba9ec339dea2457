"""SARIF 2.1.0, the format in which code-scanning services take findings."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from causelog.diagnostics import Diagnostic, Severity
from causelog.prose import Prose, plain
from causelog.source import Sources, Span

type SarifResult = dict[str, Any]

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning"}
# In a message, `{0}` is a placeholder and `[text](target)` a link.
_BRACES = str.maketrans({"{": "{{", "}": "}}"})


class SarifRule(NamedTuple):
    """The description of one kind of finding."""

    summary: str
    description: str
    markdown: str


def results_for(diagnostics: Iterable[Diagnostic], sources: Sources) -> Iterator[SarifResult]:
    for found in diagnostics:
        yield {
            "ruleId": found.code,
            "level": _LEVELS.get(found.severity, "note"),
            "message": _message("\n".join([found.message, *found.notes])),
            "locations": [_location(sources, found.span)],
            "relatedLocations": [
                {"id": number, **_location(sources, span)}
                | ({"message": _message(text)} if text else {})
                for number, (span, text) in enumerate(found.labels)
            ],
        }


def log_of(
    results: list[SarifResult], rule_of: Callable[[str], SarifRule], version: str
) -> dict[str, object]:
    rules = {code: rule_of(code) for code in sorted({result["ruleId"] for result in results})}
    described = [
        {
            "id": code,
            "shortDescription": _message(summary),
            "fullDescription": _message(description),
            "help": {**_message(description), "markdown": markdown.translate(_BRACES)},
        }
        for code, (summary, description, markdown) in rules.items()
    ]
    driver = {"name": "Causelog", "version": version, "rules": described}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _message(text: Prose) -> dict[str, str]:
    return {"text": plain(text).translate(_BRACES).replace("](", "] (")}


def _location(sources: Sources, span: Span) -> dict[str, object]:
    start, end = map(sources[span.path].position, (span.start, span.end))
    region = {"startLine": start.line + 1, "startColumn": start.column + 1}
    region |= {"endLine": end.line + 1, "endColumn": end.column + 1}
    return {"physicalLocation": {"artifactLocation": {"uri": _uri(span.path)}, "region": region}}


def _uri(name: str) -> str:
    """Relative to the working folder if it can be: a service takes that for the repository."""
    from pathlib import Path
    from urllib.parse import quote

    path = Path(os.path.abspath(name))
    if path.is_relative_to(Path.cwd()):
        return quote(os.fsencode(path.relative_to(Path.cwd()).as_posix()))
    return path.as_uri()
