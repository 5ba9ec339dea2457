"""The command line's commands as questions about a snapshot. They run in a worker."""

from typing import NamedTuple

from causelog.analysis import Snapshot
from causelog.analysis.questions.asking import Groundings
from causelog.analysis.refusal import Refusal
from causelog.diagnostics import Edit
from causelog.fitting.weights.results import Determination, FitError, FittedWeight
from causelog.ide.explanations import assumed
from causelog.ide.pages import Page, PageBlock, Style
from causelog.inference.errors import QueryError
from causelog.prose import Prose, code, line_in_words, sentence
from causelog.source import Source

_MOST_ROWS = 500


class Refit(NamedTuple):
    """New weights as edits, with the texts that those count in, and a page about them."""

    edits: tuple[Edit, ...]
    sources: dict[str, Source]
    page: Page


def export(snapshot: Snapshot, form: str) -> str | Refusal:
    """Of the first mega-example, if there are several."""
    from causelog.analysis.exporting import exported
    from causelog.formats.exports import NotExportable

    try:
        return exported(snapshot, snapshot.examination.examined[0].verification, form)
    except NotExportable as error:
        return Refusal(f"The program cannot be written in this format: {error.reason}.")


def effect_page(snapshot: Snapshot, cause: str, outcome: str, versus: str | None) -> Page | Refusal:
    from causelog.analysis.questions.effects import effect

    try:
        found = effect(Groundings(snapshot), cause, outcome, versus)
    except QueryError as error:
        return Refusal(sentence(error.diagnostic.message))
    page = [PageBlock(Style.PARAGRAPH, text) for text in found.warning()]
    page.append(PageBlock(Style.TITLE, f"{found.headline()} ({found.trust})"))
    page += (PageBlock(Style.PARAGRAPH, text) for text in found.details(snapshot.sources))
    return page + assumed(snapshot.report.explanation)


def refit(snapshot: Snapshot) -> Refit | Refusal:
    from causelog.analysis.refitting import fit_program

    try:
        fitted = fit_program(snapshot)
    except FitError as error:
        return Refusal(f"There are no fitted weights, because {error}.")
    page = [PageBlock(Style.PARAGRAPH, sentence) for sentence in fitted.summary()]
    page.append(PageBlock(Style.ROW, cells=("Where", "Head", "Before", "Fitted", "Standard error")))
    page += (PageBlock(Style.ROW, cells=_cells(snapshot, w)) for w in fitted.weights[:_MOST_ROWS])
    if rest := len(fitted.weights[_MOST_ROWS:]):
        page.append(PageBlock(Style.PARAGRAPH, f"{code('causelog fit')} lists {rest:,} more."))
    paths = {edit.span.path for edit in fitted.edits}
    return Refit(fitted.edits, {path: snapshot.sources[path] for path in paths}, page)


def _cells(snapshot: Snapshot, weight: FittedWeight) -> tuple[Prose, ...]:
    has_error = weight.determination is Determination.ESTIMATED and weight.standard_error
    return (
        line_in_words(snapshot.sources, weight.span),
        code(weight.head),
        "" if weight.written is None else f"{weight.written:.4g}",
        f"{weight.value:.4g}",
        f"{weight.standard_error:.2g}" if has_error else weight.determination.replace("-", " "),
    )
