"""The rival of the clause at a place in the text, and the advice that goes with it."""

from functools import partial

from causelog.analysis.refusal import Refusal
from causelog.causal.rivals.equivalent_graphs import open_edges
from causelog.causal.rivals.problog_limits import is_unknown_to_problog
from causelog.causal.rivals.reversal import NoRival
from causelog.causal.rivals.rival import Rival, build_rival
from causelog.causal.verification import Verification
from causelog.diagnostics import Severity
from causelog.explain.checks.static import static_diagnostics
from causelog.explain.remedies import Remedies
from causelog.explain.report import Status
from causelog.explain.tallies import Example
from causelog.explain.verdicts import Verdicts
from causelog.limits import Budget, OverBudget
from causelog.program.clauses import RequestKind
from causelog.program.loading import Files
from causelog.program.program import Program
from causelog.program.reader import read_program
from causelog.prose import Prose, code
from causelog.source import Sources, Span

_REPLAY_STEPS = 5_000_000
_PATH = "rival.problog"
_FATAL_IN_PROBLOG = {"engine-mismatch", "undefined-predicate", "goal-order", "unbound-call"}


def find_rival(
    verdicts: Verdicts, span: Span, chosen: Verification | None, sources: Sources, budget: Budget
) -> Rival | Refusal:
    """Without a chosen database, it uses the first that leaves an edge of the clause open."""
    found = _undetermined_at(verdicts, span, chosen)
    if isinstance(found, Refusal):
        return found
    try:
        return build_rival(*found, sources, partial(_read_for_problog, budget), budget)
    except NoRival as error:
        return Refusal(f"There is no rival to show: {error}.")
    except OverBudget as error:
        return Refusal(f"The rival was not built: {error.reason}.")


def find_advice(
    verdicts: Verdicts, span: Span, chosen: Verification | None, budget: Budget
) -> tuple[Prose, ...]:
    found = _undetermined_at(verdicts, span, chosen)
    if isinstance(found, Refusal) or not (edges := open_edges(*found)):
        return ()
    verification, clause = found
    return tuple(
        Remedies(budget, _REPLAY_STEPS).advice(Example(verification, edges[0], None), clause)
    )


def _undetermined_at(
    verdicts: Verdicts, span: Span, chosen: Verification | None
) -> tuple[Verification, int] | Refusal:
    reason = "There is no random clause here."
    for index, clause in verdicts.clauses.items():
        path, start, end = clause.span
        if path != span.path or start > span.end or span.start >= end:
            continue
        if clause.status is not Status.UNDETERMINED:
            status = code(clause.status)
            reason = f"Only an undetermined clause has a rival, and this one is {status}."
        elif (tally := verdicts.tallies.get(index)) and tally.first_open:
            return chosen or tally.first_open.verification, index
        else:
            reason = "This clause gives no edge between observed variables to reverse."
    return Refusal(reason)


def _read_for_problog(budget: Budget, text: str) -> Program | None:
    def read(path: str) -> str:
        if path != _PATH:
            raise FileNotFoundError(path)
        return text

    files = Files(_PATH, read, (), budget.renewed(), {})
    program = read_program(files)
    harmless = {request.span for request in program.requests if request.kind is RequestKind.DO}
    is_faulty = any(
        (found.severity is Severity.ERROR or found.code in _FATAL_IN_PROBLOG)
        and found.span not in harmless
        for found in static_diagnostics(program, files)
    )
    return None if is_faulty or is_unknown_to_problog(program) else program
