"""The last stage of an analysis: what the rules guarantee on every legal database."""

from collections.abc import Callable, Iterable, Iterator

from causelog.causal.examination import Examination
from causelog.diagnostics import Diagnostic
from causelog.explain.checks.everywhere import has_database, possible_fault
from causelog.explain.report import ClauseReport, Explanation, Report, Status
from causelog.grounding.bindings import Bindings
from causelog.lifted.answers import LiftedAnswer, RuleAnswers
from causelog.lifted.decision import Decision
from causelog.lifted.shapes import Shapes
from causelog.lifted.witnesses import Fault
from causelog.limits import Budget
from causelog.program.clauses import Clause, is_auxiliary
from causelog.program.program import Program
from causelog.prose import Prose, code, line_in_words, listed
from causelog.source import Sources

ASSUMPTIONS = (
    "The program fits the truth on every database, which no data can show.",
    "Different sorts share no individuals.",
    "Like this program, its rivals cannot count individuals: they use no constant, equality, "
    "inequality, arithmetic or repeated head variable.",
)
_PROPERTIES = {Fault.CYCLE: "acyclic_everywhere", Fault.TRIANGLE: "triangle_free_everywhere"}
_SENTENCES = {
    "holds": "No legal database gives a {fault}: {reason}.",
    "fails": "Some legal database gives a {fault}: {reason}.",
    "unknown": "It is unknown whether another database gives a {fault}: {reason}.",
}


def on_every_database(
    report: Report,
    program: Program,
    bindings: Bindings,
    examination: Examination,
    sources: Sources,
    budget: Budget,
    memory: RuleAnswers,
    present: Callable[[Iterable[Diagnostic]], tuple[Diagnostic, ...]] = tuple,
) -> Report:
    """Complete a finished report with its two `_everywhere` properties and all that follows.

    Call it last, since it only raises statuses that are `verified`. `memory` is the previous
    snapshot's own `RuleAnswers()`, handed on: it is updated in place, and spares all work while
    the rules stay the same. `present` applies the user's levels to the new diagnostics.
    """
    verification = [examined.verification for examined in examination.examined]
    decision = Decision(program, bindings, verification, memory)
    answers = {fault: decision.answer(fault, budget.leftover()) for fault in Fault}
    diagnostics = [
        possible_fault(fault, answer.witness, answer.remedies, program, sources)
        for fault, answer in answers.items()
        if answer.witness
    ]
    clauses = _Clauses(program, answers, Shapes(program, budget.leftover()), sources)
    return report._replace(
        explanation=_extended(report.explanation, clauses.sentences.values()),
        properties=report.properties | {_PROPERTIES[f]: a.value for f, a in answers.items()},
        clauses=tuple(map(clauses.completed, report.clauses)),
        diagnostics=report.diagnostics + present(diagnostics),
    )


class _Clauses:
    def __init__(
        self,
        program: Program,
        answers: dict[Fault, LiftedAnswer],
        shapes: Shapes,
        sources: Sources,
    ) -> None:
        self._shapes, self._sources = shapes, sources
        self._has_database = has_database(program)
        self._unproved = [fault for fault, answer in answers.items() if answer.value != "holds"]
        self._at = {
            clause.span: clause
            for clause in program.rules
            if clause.body and not is_auxiliary(clause.heads[0].predicate)
        }
        self.sentences = {
            fault: _SENTENCES[answer.value].format(fault=fault.value, reason=answer.reason)
            for fault, answer in answers.items()
            if program.has_variables
        }

    def completed(self, report: ClauseReport) -> ClauseReport:
        if report.status is Status.VERIFIED and not report.given:  # A pragma is no shape.
            return self._raised(report, self._at[report.span])
        if report.status is Status.UNEXERCISED and self.sentences and not self._has_database:
            prospects = self._prospects(self._at[report.span])
            return report._replace(explanation=_extended(report.explanation, prospects))
        return report

    def _raised(self, report: ClauseReport, clause: Clause) -> ClauseReport:
        if missed := self._missed(clause):
            if not self.sentences:  # Without variables, there is no other database to speak of.
                return report
            sentence = f"This is verified for this database only. {missed}"
            return report._replace(explanation=_extended(report.explanation, [sentence]))
        if not self.sentences:
            return report._replace(status=Status.VERIFIED_EVERYWHERE)
        shape = "; ".join(filter(None, (cause.reason for cause in self._shapes.causes(clause))))
        proof = [f"Its shape carries this to every legal database: {shape}."]
        explanation = _extended(report.explanation, [*proof, *self.sentences.values()])
        return report._replace(
            status=Status.VERIFIED_EVERYWHERE,
            explanation=explanation._replace(assumptions=explanation.assumptions + ASSUMPTIONS),
        )

    def _missed(self, clause: Clause) -> Prose | None:
        if self._unproved:
            return self.sentences.get(self._unproved[0], "It is not proved.")
        if obstacle := self._shapes.obstacle(clause):
            elsewhere = line_in_words(self._sources, obstacle.span, clause.span.path)
            subject = "this clause" if obstacle.span == clause.span else elsewhere
            return f"The argument for other databases does not apply: {subject} {obstacle.reason}."
        return self._shapeless(clause)

    def _shapeless(self, clause: Clause) -> Prose | None:
        for literal, reason, _ in self._shapes.causes(clause):
            if not reason:
                name = "a cause" if is_auxiliary(literal.predicate) else code(literal.show({}))
                return (
                    f"The clause's shape does not force the edges from {name}. That takes a second "
                    "cause that is always there, a variable of the cause that the head lacks, or a "
                    "variable of the head whose sort the cause lacks."
                )
        return None

    def _prospects(self, clause: Clause) -> Iterator[Prose]:
        causes = self._shapes.causes(clause)
        if any(is_auxiliary(cause.literal.predicate) for cause in causes):
            yield "Its shape does not say whether a database could verify it."
        elif shapeless := self._shapeless(clause):
            yield f"{shapeless} Without one, it depends on the rest of the graph."
        else:
            needs = listed(dict.fromkeys(filter(None, (cause.need for cause in causes))))
            yield f"Its shape could be verified. A database would need {needs}."
            if missed := self._missed(clause):
                yield f"It would then be verified for that database only. {missed}"
            else:
                yield "It would then be verified for every legal database."


def _extended(explanation: Explanation, reasons: Iterable[Prose]) -> Explanation:
    return explanation._replace(reasons=(*explanation.reasons, *reasons))
