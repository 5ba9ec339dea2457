"""Finds the grounding that a scenario needs. The check's own serves whenever it is enough."""

from collections.abc import Iterable
from functools import cached_property

from causelog.analysis.snapshot import Snapshot
from causelog.causal.examination import examine
from causelog.causal.verification import Verification
from causelog.grounding.bindings import Bindings
from causelog.grounding.conditions import Conditions
from causelog.grounding.ground_program import GroundProgram
from causelog.inference.compiled_model import CompiledModel
from causelog.inference.conditioned_model import ConditionedModel
from causelog.inference.errors import INVALID_QUERY, TYPED, UNANSWERABLE, QueryError, misuse
from causelog.inference.scenarios import Goal, Scenario
from causelog.inference.spelling import Vocabulary
from causelog.inference.variables import as_variable
from causelog.limits import Budget
from causelog.program.clauses import Literal
from causelog.program.databases import Database
from causelog.program.program import Program
from causelog.program.questions import Question
from causelog.program.variants import with_levers, with_questions
from causelog.prose import code, did_you_mean
from causelog.source import Span


class Groundings:
    """Of one snapshot on one database. Keeping this object shares work between questions."""

    def __init__(self, snapshot: Snapshot, example: str | None = None) -> None:
        self.snapshot, self._program = snapshot, snapshot.program
        self._database = _database_named(self._program, example)
        self._vocabulary = Vocabulary(self._program)

    def budget(self) -> Budget:
        return Budget(self.snapshot.settings.limits, self.snapshot.watcher)

    def conditioned(
        self, scenario: Scenario, judged: bool
    ) -> tuple[ConditionedModel, Verification | None]:
        """If `judged`, also what is known of the graph, unless a logical atom is intervened on."""
        for span in self._program.unread_requests:
            if not self.is_query(span):
                message = "this evidence or intervention was not read, and could change any answer"
                raise QueryError(UNANSWERABLE.at(span, message))
        compiled, verification = self.compiled(scenario, judged)
        budget = self.budget()
        interventions = compiled.interventions(scenario.interventions, budget)
        for literal in interventions:
            if self._program.is_builtin(literal.predicate):
                message = f"{code(literal.predicate)} is built in, so it cannot be set"
                raise QueryError(INVALID_QUERY.at(literal.span, message))
        levers = [lit for lit in interventions if not compiled.program.can_vary(lit.predicate)]
        imposed = [compiled.program.without_value(lit) for lit in interventions if not lit.negated]
        if levers:
            program = with_levers(self._variant(scenario), levers)
            compiled, verification = self._ground(program, imposed), None
        elif any(compiled.atom(literal) is None for literal in imposed):
            compiled = self._ground(compiled.program, imposed)
            # An intervention with variables also covers the atoms that have just become possible.
            interventions = compiled.interventions(scenario.interventions, self.budget())
            for literal in interventions:
                if not literal.negated and compiled.atom(literal) is None:
                    message = "this intervention depends on the effects of another"
                    raise QueryError(INVALID_QUERY.at(literal.span, message))
        budget = self.budget()
        given = compiled.expand_each(scenario.given, budget)
        observed = compiled.expand_each(scenario.observed, budget)
        return ConditionedModel(compiled, budget, given, interventions, observed), verification

    def compiled(
        self, scenario: Scenario, judged: bool
    ) -> tuple[CompiledModel, Verification | None]:
        """Without interventions."""
        scenario = Scenario(*(tuple(map(self._about_atoms, goals)) for goals in scenario))
        typed = [lit for goal in scenario.goals() if goal.span == TYPED for lit in goal.literals]
        if not self._may_suffice(typed):
            return self._of_variant(scenario, judged)
        verification = self.verification if judged else None
        if self._open and not all(map(self._has_atom, typed)):
            return self._of_variant(scenario, judged)
        return self._own, verification

    @cached_property
    def verification(self) -> Verification:
        """The check's own."""
        verification = self.snapshot.examination.of_example(self._database.name)
        assert verification
        return verification

    def is_query(self, request: Span) -> bool:
        return self.snapshot.sources[request.path].text.startswith("query", request.start)

    def _about_atoms(self, goal: Goal) -> Goal:
        """The atom of a continuous variable has no value, and exists whatever that is."""
        program = self._program
        literals = (program.without_value(as_variable(program, lit)) for lit in goal.literals)
        return goal._replace(literals=tuple(literals))

    def _may_suffice(self, typed: list[Literal]) -> bool:
        """As far as that shows without grounding, which may not end unless something is asked."""
        program = self._program
        if not all(literal.predicate in program.roles for literal in typed):
            return False
        if typed and not program.calls:
            asked = with_questions(program, self._database, [Question(tuple(typed), (), (), TYPED)])
            return Bindings(asked).endless == self.snapshot.bindings.endless
        return True

    def _has_atom(self, literal: Literal) -> bool:
        """Whether asking for it would add no atom and no member of a sort."""
        own = self._own
        sorts = (
            own.program.sorts.of((literal.predicate, n)) for n in range(len(literal.arguments))
        )
        return own.atom(literal) is not None and all(
            sort not in own.conditions.ranges or (value,) in own.conditions.ranges[sort].rows
            for sort, value in zip(sorts, literal.arguments, strict=True)
        )

    @cached_property
    def _open(self) -> bool:
        return any(map(self.snapshot.bindings.is_open, self._program.clauses_of))

    @cached_property
    def _own(self) -> CompiledModel:
        if "examination" in vars(self.snapshot):
            return self._borrowed(self.verification)
        return self._ground(self._program)

    def _borrowed(self, verification: Verification) -> CompiledModel:
        conditions = verification.grounding.conditions
        program, is_open = conditions.program, conditions.bindings.is_open
        # The check's budget is spent, and it may have stopped in work that no query needs.
        has_logic_to_run = any(
            literal.collects
            or (is_open(literal.predicate) and not program.can_vary(literal.predicate))
            for call in program.calls
            for literal in call.body
        )
        if has_logic_to_run or any(gap.predicates is None for gap in conditions.failures.gaps):
            return self._ground(program)
        return CompiledModel(conditions, verification.grounding.unpruned, self._vocabulary)

    def _of_variant(
        self, scenario: Scenario, judged: bool
    ) -> tuple[CompiledModel, Verification | None]:
        program, snapshot = self._variant(scenario), self.snapshot
        if not judged:
            return self._ground(program), None
        examination = examine(
            program, Bindings(program), snapshot.settings.limits, snapshot.watcher
        )
        verification = examination.examined[0].verification
        return self._borrowed(verification), verification

    def _variant(self, scenario: Scenario) -> Program:
        questions = (
            Question(
                goal.literals if goal.literals[1:] else _affirmed(goal.literals), (), (), TYPED
            )
            for goal in scenario.goals()
            if goal.span == TYPED
        )
        return with_questions(self._program, self._database, questions)

    def _ground(self, program: Program, imposed: Iterable[Literal] = ()) -> CompiledModel:
        self.snapshot.watcher.progress("Grounding")
        is_own = program is self._program
        bindings = self.snapshot.bindings if is_own else Bindings(program)
        database = self._database if is_own else program.databases[0]
        conditions = Conditions(program, bindings, database, self.budget())
        return CompiledModel(conditions, GroundProgram(conditions, imposed), self._vocabulary)


def _database_named(program: Program, example: str | None) -> Database:
    for database in program.databases:
        if example in (None, database.name):
            return database
    hint = did_you_mean(str(example), filter(None, (d.name for d in program.databases)))
    raise misuse(f"no mega-example is called {code(example)}{hint}")


def _affirmed(literals: Iterable[Literal]) -> tuple[Literal, ...]:
    return tuple(literal._replace(negated=False) for literal in literals)
