"""A report as text: the summary, then what needs action, and the rest only if it is asked for."""

from collections.abc import Iterator

from causelog.analysis import Snapshot
from causelog.cli.terminal import Terminal
from causelog.diagnostics import Severity
from causelog.explain.report import ClauseReport, Status, by_variable
from causelog.prose import Prose, code, counted, listed

_SETTLED = Status.VERIFIED, Status.VERIFIED_EVERYWHERE, Status.UNEXERCISED
_URGENCY = Status.CONTRADICTED, Status.BLOCKED, Status.UNDETERMINED, Status.INCONCLUSIVE, *_SETTLED
_MOST_VARIABLES = 10
_NO_DATA = (
    f"No data was read, so this assumes that the program has the true distribution. "
    f"{code('--observations')} checks that."
)


def draw_report(terminal: Terminal, snapshot: Snapshot, is_verbose: bool) -> None:
    report = snapshot.report
    claims = (c for c in report.clauses if c.has_causes and c.status in _URGENCY)
    groups = by_variable(claims, rows_only=is_verbose)
    groups.sort(key=lambda group: _URGENCY.index(group[0].status))
    pressing = [group for group in groups if group[0].status not in _SETTLED]
    shown = groups if is_verbose else pressing[:_MOST_VARIABLES]
    grave = Severity.ERROR, Severity.WARNING
    diagnostics = [d for d in report.diagnostics if is_verbose or d.severity in grave]

    name, headline = (
        terminal.prose(code(snapshot.path)),
        terminal.prose(report.explanation.headline),
    )
    terminal.write(f"{name}: {terminal.word(report.verdict)}. {headline}")
    for status in dict.fromkeys(group[0].status for group in groups):
        names = {
            code(g[0].variable): None for g in groups if g[0].status is status and g[0].variable
        }
        if names:
            terminal.write(f"  {terminal.word(status)}: {terminal.prose(listed(names))}")
    for line in _summary(snapshot, shown, is_verbose):
        terminal.write(f"  {terminal.prose(line)}")
    if not is_verbose and (len(groups) > len(shown) or len(report.diagnostics) > len(diagnostics)):
        notes = len(report.diagnostics) - len(diagnostics)
        rest = [counted(len(groups) - len(shown), "more explanation")] * (len(groups) > len(shown))
        rest += [counted(notes, "note")] * bool(notes)
        terminal.write(f"  {terminal.prose(code('--verbose'))} shows {listed(rest)}.")
    if shown or diagnostics:
        terminal.write()
    for diagnostic in diagnostics:
        terminal.diagnostic(diagnostic)
    for group in shown:
        _draw_clauses(terminal, group)


def _summary(
    snapshot: Snapshot, shown: list[list[ClauseReport]], is_verbose: bool
) -> Iterator[Prose]:
    report = snapshot.report
    said = {reason for group in shown for reason in group[0].explanation.reasons}
    yield from (reason for reason in report.explanation.reasons if reason not in said)
    if is_verbose:
        for value in dict.fromkeys(report.properties.values()):
            names = (
                key.replace("_", " ") for key, own in report.properties.items() if own == value
            )
            yield f"{value}: {', '.join(names)}"
        yield from (f"assumes: {assumption}" for assumption in report.explanation.assumptions)
    if report.forced and not snapshot.matched:
        yield _NO_DATA
    if supported := {code(c.variable): None for c in report.clauses if c.evidence == "supported"}:
        yield f"The observations support edges into {listed(supported)}."


def _draw_clauses(terminal: Terminal, group: list[ClauseReport]) -> None:
    clause, *others = group
    headline, reasons, _ = clause.explanation
    if others:
        more = counted(len(others), "more row" if clause.is_row else "more clause")
        reasons += (f"Likewise {more} for {code(clause.variable)}.",)
    terminal.message(clause.status, headline, clause.span, filter(None, [clause.focus]), reasons)
