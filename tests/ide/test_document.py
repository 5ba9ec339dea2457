import pytest

from causelog.diagnostics import Check, Edit, Fix, Severity
from causelog.explain.report import ClauseReport, Explanation, Report, Status, Verdict
from causelog.ide.annotations import clause_lenses, hints, program_lens, summary
from causelog.ide.clause_table import ClauseTable
from causelog.ide.document import Document
from causelog.ide.explanations import hover
from causelog.ide.jobs import CANCELLED, Ended, StageResult
from causelog.ide.pages import plain_text
from causelog.source import Source, Span

PATH = "/a.pl"
TEXT = "0.5::a :- b."
CLAUSE = Span(PATH, 0, len(TEXT))
QUICK = Check("quick", Severity.WARNING).at(CLAUSE, "found at once")
SLOW = Check("slow", Severity.WARNING).at(
    CLAUSE, "found late", fixes=[Fix("Remove it", (Edit(CLAUSE, ""),))]
)


def report_stage(*diagnostics):
    why = Explanation("All is well.")
    clause = ClauseReport(CLAUSE, Status.VERIFIED, True, 1, 1, why)
    report = Report(Verdict.VERIFIED, why, 1, 1, {}, (clause,), {}, diagnostics)
    return StageResult(diagnostics, report, ClauseTable(PATH, [clause]), {}, {})


def static_stage(*diagnostics):
    return StageResult(diagnostics, None, ClauseTable(PATH), {}, {})


def codes(document):
    return [finding.diagnostic.code for finding in document.findings()]


def everything_shown(document):
    return [
        *(hint.label for hint in hints(document, 0, 99)),
        *(lens.title for lens in [program_lens(document), *clause_lenses(document)]),
        plain_text(hover(document, len(document.source.text) - 1).page),
    ]


@pytest.fixture
def document():
    document = Document(Source(PATH, TEXT), 1)
    document.accept(static_stage(QUICK))
    document.accept(report_stage(QUICK, SLOW))
    document.end(Ended())
    return document


def test_a_current_report_is_shown_as_it_is(document):
    assert everything_shown(document)[:3] == [
        "verified",
        "Causelog: verified · 1 of 1 edge forced",
        "1 of 1 edge forced",
    ]


def test_an_edit_marks_everything_out_of_date(document):
    document.change(Source(PATH, "\n" + TEXT), 2)
    assert ["out of date" in text.lower() for text in everything_shown(document)] == [True] * 4
    assert [hint.offset for hint in hints(document, 0, 99)] == [len(TEXT) + 1]
    assert summary(document).state == "analysing"


def test_a_cancelled_analysis_leaves_nothing_of_the_old_verdict(document):
    document.change(Source(PATH, "\n" + TEXT), 2)
    document.end(CANCELLED)
    assert "verified" not in " ".join(everything_shown(document))
    assert program_lens(document).title == "Causelog: unknown, because the analysis was cancelled"
    assert codes(document) == []


def test_a_diagnostic_stays_until_its_own_stage_has_run_again(document):
    document.change(Source(PATH, TEXT + "\n"), 2)
    assert codes(document) == ["quick", "slow"]
    document.accept(static_stage())
    assert codes(document) == ["slow"]
    document.accept(report_stage())
    assert codes(document) == []


def test_an_old_diagnostic_moves_with_its_text_and_loses_its_fixes(document):
    document.change(Source(PATH, "\n" + TEXT), 2)
    *_, (slow, _) = document.findings()
    assert (slow.span, slow.fixes) == (Span(PATH, 1, len(TEXT) + 1), ())


def test_a_syntax_error_comes_and_goes_without_the_worker():
    document = Document(Source(PATH, "a(."), 1)
    assert codes(document) == ["syntax-error"]
    document.accept(static_stage(*document.parsed.diagnostics))
    assert codes(document) == ["syntax-error"]
    document.change(Source(PATH, "a(b)."), 2)
    assert codes(document) == []
