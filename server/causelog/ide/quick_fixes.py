"""The quick fixes at a place in a program, the most fitting first."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from causelog.diagnostics import Fix, Severity
from causelog.explain.checks.fixes import adding_pragma
from causelog.explain.checks.predicates import UNDEFINED_PREDICATE
from causelog.ide.document import Document, Finding
from causelog.ide.neighbours import files_with_facts
from causelog.prose import code
from causelog.source import Source, Span

_MOST_FILES = 5


class Offer(NamedTuple):
    """A fix, with the texts that its edits count in."""

    fix: Fix
    sources: dict[str, Source]
    finding: Finding | None = None
    """The diagnostic that it mends, unless it comes after a clause's own fixes."""


class RivalOffer(NamedTuple):
    """The offer to show the rival of a clause."""

    number: int


def quick_fixes(document: Document, start: int, end: int) -> list[Offer | RivalOffer]:
    """Those of errors, then the clause's own, and then the rest."""

    def is_here(span: Span) -> bool:
        return span.path == document.path and span.start <= end and start <= span.end

    findings = sorted((f for f in document.findings() if is_here(f.diagnostic.span)), key=_urgency)
    offers = {offer.fix: offer for finding in findings for offer in _offers(document, finding)}
    own: list[Offer | RivalOffer] = []
    for number, clause, span in document.claims() if document.is_current else ():
        if is_here(span):
            fixes = (fix for fix in (*clause.fixes, *clause.beliefs) if fix not in offers)
            own += (Offer(fix, document.reported_sources) for fix in fixes)
            own += [RivalOffer(number)] * clause.has_rival
            break
    # VS Code puts a fix that names a diagnostic before all that do not.
    first = [offer for offer in offers.values() if not own or _is_error(offer.finding)]
    rest = [offer._replace(finding=None) for offer in offers.values() if offer not in first]
    return [*first, *own, *rest]


def _is_error(finding: Finding | None) -> bool:
    return bool(finding and finding.diagnostic.severity is Severity.ERROR)


def _urgency(finding: Finding) -> tuple[int, bool, int]:
    """Facts that are missing come before what follows from their absence."""
    diagnostic = finding.diagnostic
    return (
        list(Severity).index(diagnostic.severity),
        diagnostic.code != UNDEFINED_PREDICATE.code,
        diagnostic.span.end - diagnostic.span.start,
    )


def _offers(document: Document, finding: Finding) -> Iterator[Offer]:
    diagnostic, sources = finding
    yield from (Offer(fix, sources, finding) for fix in diagnostic.fixes)
    if diagnostic.code == UNDEFINED_PREDICATE.code:
        call = document.source.text[diagnostic.span.start : diagnostic.span.end]
        name = call.removeprefix("\\+").partition("(")[0].strip()
        own = {document.path: document.source}
        read = set(map(os.path.basename, document.stamps))
        unread = [file for file in files_with_facts(document.path, name) if file not in read]
        for file in unread[:_MOST_FILES]:
            edits = adding_pragma(own, f"data {file}").edits
            yield Offer(Fix(f"Attach {code(file)} as data", edits), own, finding)
