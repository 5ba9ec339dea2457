"""The pages that say why: hovers, and what a code lens opens."""

from bisect import bisect_right
from typing import NamedTuple

from causelog.explain.report import ClauseReport, Explanation, PredicateReport, Report, Status
from causelog.fitting.evidence.findings import Evidence
from causelog.ide.annotations import edge_count, in_words, judged_alone, summary
from causelog.ide.document import Document
from causelog.ide.pages import Page, PageBlock, Style
from causelog.prose import Prose, code
from causelog.source import Span
from causelog.syntax import Compound, Constant, subterms
from causelog.values import Predicate

_MOST_QUOTED = 2000
_MOST_LISTED = 50


class PlacedPage(NamedTuple):
    """A page, and the text that it is about."""

    span: Span
    page: Page


def hover(document: Document, offset: int) -> PlacedPage | None:
    """The query at an offset, or else the clause and the predicate there."""
    if query := _query_hover(document, offset):
        return query
    if not document.report:
        return None
    clause = _clause_hover(document, offset)
    predicate = _predicate_hover(document, document.report, offset)
    if predicate and clause:
        predicate.page.extend([PageBlock(Style.RULE), *clause.page])
    found = predicate or clause
    return PlacedPage(found.span, _dated(document, found.page)) if found else None


def find_clause(document: Document, text: str, place: Span) -> int | None:
    """The number of the clause that had this text, given where edits have moved it since."""

    def rank(claim: tuple[int, ClauseReport, Span]) -> tuple[bool, bool]:
        span = claim[2]
        overlaps = max(span.start, place.start) < min(span.end, place.end)
        return overlaps, document.source.text[span.start : span.end] == text

    best = max(document.claims(), key=rank, default=None)
    return best[0] if best and any(rank(best)) else None


def explain_program(document: Document) -> Page:
    page = _program_page(document, document.report) if document.report else []
    return [_file_name(document), *_dated(document, page)]


def explain_clause(document: Document, number: int | None) -> PlacedPage:
    """The span is empty if there is no such clause."""
    for found, clause, span in document.claims():
        if found == number:
            page = _dated(document, [_quotation(document, span), *_clause_page(clause)])
            return PlacedPage(span, [_file_name(document, span), *page])
    gone = [PageBlock(Style.PARAGRAPH, "That clause is no longer there, or cannot be read.")]
    page = _dated(document, gone if document.is_current else [])
    return PlacedPage(Span(document.path, 0, 0), [_file_name(document), *page])


def _file_name(document: Document, span: Span | None = None) -> PageBlock:
    line = f", line {document.source.position(span.start).line + 1}" if span else ""
    return PageBlock(Style.PARAGRAPH, code(document.name) + line)


def _dated(document: Document, page: Page) -> Page:
    if document.is_current:
        return [*(PageBlock(Style.PARAGRAPH, text) for text in judged_alone(document)), *page]
    notice = summary(document).detail
    if document.failure or not page:
        return [PageBlock(Style.PARAGRAPH, notice)]
    return [PageBlock(Style.TITLE, f"Out of date. {notice}"), PageBlock(Style.RULE), *page]


def _program_page(document: Document, report: Report) -> Page:
    title = f"Program: {in_words(report.verdict)}"
    page = _explanation_page(title, report.explanation)
    claims = list(document.claims())
    for _, clause, span in claims[:_MOST_LISTED]:
        # The program's page has already listed the assumptions.
        brief = clause._replace(explanation=clause.explanation._replace(assumptions=()))
        page += [PageBlock(Style.RULE), _quotation(document, span), *_clause_page(brief)]
    if len(claims) > _MOST_LISTED:
        rest = f"These are the first {_MOST_LISTED} of {len(claims):,} clauses that have causes."
        page += [PageBlock(Style.RULE), PageBlock(Style.PARAGRAPH, rest)]
    return page


def _clause_page(clause: ClauseReport) -> Page:
    title = f"Clause: {in_words(clause.status)}"
    if clause.edges and clause.status is not Status.BLOCKED:
        title += f" · {edge_count(clause)}"
        title += " · not checked against data" * (clause.evidence is Evidence.NONE)
    return _explanation_page(title, clause.explanation)


def _explanation_page(title: str, explanation: Explanation) -> Page:
    page = [PageBlock(Style.TITLE, title), PageBlock(Style.PARAGRAPH, explanation.headline)]
    return page + _items(explanation.reasons) + assumed(explanation)


def assumed(explanation: Explanation) -> Page:
    items = _items(explanation.assumptions)
    return [PageBlock(Style.PARAGRAPH, "Assumed:"), *items] if items else []


def _items(texts: tuple[Prose, ...]) -> Page:
    return [PageBlock(Style.ITEM, text) for text in texts]


def _quotation(document: Document, span: Span) -> PageBlock:
    text = document.source.text[span.start : span.end]
    return PageBlock(
        Style.PROGRAM, text if len(text) <= _MOST_QUOTED else text[:_MOST_QUOTED] + "…"
    )


def _query_hover(document: Document, offset: int) -> PlacedPage | None:
    for answer, span in document.queries():
        if span.start <= offset <= span.end:
            page = [PageBlock(Style.PARAGRAPH, text) for text in answer.detail]
            if failure := document.query_failure:
                page = [PageBlock(Style.PARAGRAPH, f"There is no answer, because {failure}.")]
            elif not document.has_current_answers:
                page.insert(0, PageBlock(Style.TITLE, "Out of date. The analysis is running."))
            return PlacedPage(span, page)
    return None


def _clause_hover(document: Document, offset: int) -> PlacedPage | None:
    if not (found := document.clause_at(offset)):
        return None
    clause, span = found
    return PlacedPage(span, _clause_page(clause))


def _predicate_hover(document: Document, report: Report, offset: int) -> PlacedPage | None:
    index = bisect_right(document.parsed.starts, offset) - 1
    if index < 0:
        return None
    start = document.parsed.starts[index]
    # Outer terms come first, so an argument is never taken for a predicate of the same name.
    for term in subterms(document.parsed.statements[index].term):
        if not term.start <= offset - start < term.end:
            continue
        match term:
            case Compound(name, arguments):
                predicate = Predicate(name, len(arguments))
            case Constant(str(name)):
                predicate = Predicate(name, 0)
            case _:
                continue
        if known := report.predicates.get(predicate):
            span = Span(document.path, start + term.start, start + term.end)
            return PlacedPage(span, _predicate_page(known))
    return None


def _predicate_page(report: PredicateReport) -> Page:
    facts = [f"Sorts: {', '.join(map(code, report.sorts))}"] if report.sorts else []
    facts += [f"Size: {report.size}"] if report.size else []
    return [
        PageBlock(Style.TITLE, f"Predicate {code(report.predicate)}: {report.role}"),
        PageBlock(Style.PARAGRAPH, " ".join([report.meaning, *(f"{fact}." for fact in facts)])),
    ]
