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
from causelog.source import Source

_MOST_FILES = 5


class Offer(NamedTuple):
    """A fix, with the texts that its edits count in."""

    fix: Fix
    sources: dict[str, Source]
    finding: Finding | None = None
    """The diagnostic that it mends."""


class QuickFixes(NamedTuple):
    """What to offer, in the order of the fields."""

    urgent: list[Offer]
    """Those of errors, or all if the place is not in an open clause."""
    rival: int | None
    """The number of the clause, if it has a rival to show."""
    others: list[Offer]


def quick_fixes(document: Document, start: int, end: int) -> QuickFixes:
    findings = [
        finding
        for finding in document.findings()
        if (span := finding.diagnostic.span).path == document.path
        if span.start <= end and start <= span.end
    ]
    offers = [offer for f in sorted(findings, key=_urgency) for offer in _offers(document, f)]
    offers = list({offer.fix: offer for offer in offers}.values())
    rivals = (
        number
        for number, clause, span in (document.claims() if document.is_current else ())
        if clause.has_rival and span.start <= end and start <= span.end
    )
    if (rival := next(rivals, None)) is None:
        return QuickFixes(offers, None, [])
    errors = [o for o in offers if o.finding and o.finding.diagnostic.severity is Severity.ERROR]
    return QuickFixes(errors, rival, offers[len(errors) :])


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
        for file in [f for f in files_with_facts(document.path, name) if f not in read][
            :_MOST_FILES
        ]:
            edits = adding_pragma(own, f"data {file}").edits
            yield Offer(Fix(f"Attach {code(file)} as data", edits), own, finding)
