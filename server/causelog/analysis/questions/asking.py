"""Finds the grounding that a scenario needs. The check's own serves whenever it is enough."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from causelog.analysis.snapshot import Snapshot
from causelog.causal.trust import Doubts
from causelog.grounding.bindings import Bindings
from causelog.grounding.conditions import Conditions
from causelog.inference.compiled_model import CompiledModel, Conjunction, compile_program
from causelog.inference.conditioned_model import ConditionedModel
from causelog.inference.errors import INVALID_QUERY, TYPED, UNANSWERABLE, QueryError, misuse
from causelog.inference.interventions import ground_interventions
from causelog.inference.scenarios import Goal, Scenario, alternatives
from causelog.inference.spelling import Vocabulary
from causelog.inference.variables import as_variable
from causelog.limits import Budget
from causelog.model.causal_model import CausalModel
from causelog.program.clauses import Literal
from causelog.program.databases import Database
from causelog.program.patterns import Var, are_ground, is_ground
from causelog.program.program import Program
from causelog.program.questions import Question
from causelog.program.variants import with_levers, with_questions
from causelog.prose import code, did_you_mean
from causelog.source import Span

if TYPE_CHECKING:
    from causelog.causal.verification import Verification


class Groundings:
    """Of one snapshot on one database. Keeping this object shares work between questions."""

    def __init__(self, snapshot: Snapshot, example: str | None = None) -> None:
        self.snapshot, self._program = snapshot, snapshot.program
        self._database = _database_named(self._program, example)
        self._vocabulary = Vocabulary(self._program)
        self._last_variant: tuple[object, tuple[CompiledModel, Verification | None]] | None = None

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
        interventions = ground_interventions(compiled, scenario.interventions, budget)
        for literal in interventions:
            if self._program.is_builtin(literal.predicate):
                message = f"{code(literal.predicate)} is built in, so it cannot be set"
                raise QueryError(INVALID_QUERY.at(literal.span, message))
        levers = [lit for lit in interventions if not compiled.program.can_vary(lit.predicate)]
        imposed = [compiled.program.without_value(lit) for lit in interventions if not lit.negated]
        if levers:
            program = with_levers(self._variant(self._questions(scenario)), levers)
            compiled, verification = self._ground(program, imposed), None
        elif any(compiled.atom(literal) is None for literal in imposed):
            compiled = self._ground(compiled.program, imposed)
            # An intervention with variables also covers the atoms that have just become possible.
            interventions = ground_interventions(compiled, scenario.interventions, self.budget())
            for literal in interventions:
                if not literal.negated and compiled.atom(literal) is None:
                    message = "this intervention depends on the effects of another"
                    raise QueryError(INVALID_QUERY.at(literal.span, message))
        budget = self.budget()
        given = compiled.expand_each(scenario.given, budget)
        observed = compiled.expand_each(scenario.observed, budget)
        return ConditionedModel(compiled, budget, given, interventions, observed), verification

    def batches(self, scenario: Scenario, judged: bool) -> list[list[int]]:
        """The positions of the queries that may share a grounding.

        One that needs more atoms stays apart, so that those change no other's answer or trust.
        """
        numbers = range(len(scenario.queries))
        if numbers and not self._lacks(Scenario(scenario.queries), judged):
            return [list(numbers)]
        lacking = {n for n in numbers if self._lacks(Scenario((scenario.queries[n],)), judged)}
        apart = [[n] for n in sorted(lacking)] if judged else [sorted(lacking)]
        return list(filter(None, [[n for n in numbers if n not in lacking], *apart]))

    def compiled(
        self, scenario: Scenario, judged: bool
    ) -> tuple[CompiledModel, Verification | None]:
        """Without interventions."""
        if self._lacks(scenario, judged):
            return self._of_variant(self._questions(scenario), judged)
        return self._own, self.verification if judged else None

    @cached_property
    def verification(self) -> Verification:
        """The check's own."""
        verification = self.snapshot.examination.of_example(self._database.name)
        assert verification
        return verification

    def doubts(
        self, verification: Verification, interventions: Sequence[Literal], given: Sequence[Literal]
    ) -> Doubts:
        """With what the observations hold against the program, which can take a while to find."""
        objections = self.snapshot.weighing.objections(verification.model)
        return Doubts(verification, objections, interventions, given)

    def is_query(self, request: Span) -> bool:
        return self.snapshot.sources[request.path].text.startswith("query", request.start)

    def _typed(self, goals: Iterable[Goal]) -> list[Conjunction]:
        """The atom of a continuous variable has no value, and exists whatever that is."""
        program, typed = self._program, (alternatives(g.literals) for g in goals if g.span == TYPED)
        return [
            tuple([program.without_value(as_variable(program, lit)) for lit in own])
            for own in typed
        ]

    def _lacks(self, scenario: Scenario, judged: bool) -> bool:
        """Whether the program's own grounding may lack an atom that was typed."""
        program, bindings = self._program, self.snapshot.bindings
        asked, premises = self._typed(scenario.queries), self._typed(chain(*scenario[1:]))
        typed = tuple(chain(*asked, *premises))
        # The own grounding may not end unless something is asked.
        if typed and program.recursive_strata and not program.calls and not self._has_ended:
            variant = with_questions(program, self._database, [Question(typed, (), (), TYPED)])
            if Bindings(variant).endless != bindings.endless:
                return True
        if judged:
            _ = self.verification
        return not (
            all(map(self._has_atoms, typed)) and all(map(self._has_values, chain(*premises)))
        )

    def _has_atoms(self, literal: Literal) -> bool:
        program, bindings, predicate = self._program, self.snapshot.bindings, literal.predicate
        if predicate not in program.roles:
            return self._own.variable_named(literal) is not None
        if not (self._open and bindings.is_open(predicate)):
            return True
        if all(type(argument) is Var for argument in literal.arguments):
            return program.can_vary(predicate) and bindings.is_computed_in_full(predicate)
        return self._own.atom(literal) is not None

    def _has_values(self, premise: Literal) -> bool:
        """Unlike a query, evidence or an intervention brings its values into the sorts."""
        if not self._open or premise.predicate not in self._program.roles:
            return True
        sorts, ranges = self._program.sorts, self._own.conditions.ranges
        for position, value in enumerate(premise.arguments):
            members = ranges.get(sorts.of((premise.predicate, position)))
            if members is not None and is_ground(value) and (value,) not in members.rows:
                return False
        return True

    @property
    def _has_ended(self) -> bool:
        return "_own" in vars(self) and not self._own.conditions.failures.gaps

    @cached_property
    def _open(self) -> bool:
        return any(map(self.snapshot.bindings.is_open, self._program.clauses_of))

    @cached_property
    def _own(self) -> CompiledModel:
        if "examination" in vars(self.snapshot):
            return self._borrowed(self.verification)
        program = self._program
        if self._open or program.constraints or program.databases[1:]:
            return self._ground(program)
        grounding = self.snapshot.early_grounding(self.budget())
        return CompiledModel(grounding.conditions, grounding.model, self._vocabulary)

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
        model = verification.model
        if program.value_positions:  # Its graph has only the causes that are shown to matter.
            model = CausalModel(program, model.atoms, model.unpruned, self.budget())
        return CompiledModel(conditions, model, self._vocabulary)

    def _of_variant(
        self, questions: tuple[Question, ...], judged: bool
    ) -> tuple[CompiledModel, Verification | None]:
        """The last one is kept, since the same atoms are often asked about under new evidence."""
        if self._last_variant and self._last_variant[0] == (questions, judged):
            return self._last_variant[1]
        program, snapshot = self._variant(questions), self.snapshot
        found: tuple[CompiledModel, Verification | None]
        if judged:
            from causelog.causal.examination import examine

            examination = examine(
                program, Bindings(program), snapshot.settings.limits, snapshot.watcher
            )
            verification = examination.examined[0].verification
            found = self._borrowed(verification), verification
        else:
            found = self._ground(program), None
        self._last_variant = (questions, judged), found
        return found

    def _questions(self, scenario: Scenario) -> tuple[Question, ...]:
        """An open conjunction binds its variables together. Any other is asked atom by atom."""
        questions = [Question((), own, (), TYPED) for own in self._typed(chain(*scenario[1:]))]
        for own in self._typed(scenario.queries):
            is_open = own[1:] and not all(are_ground(literal.arguments) for literal in own)
            parts = [own] if is_open else [(literal._replace(negated=False),) for literal in own]
            questions += (Question(part, (), (), TYPED) for part in parts)
        return tuple(questions)

    def _variant(self, questions: Iterable[Question]) -> Program:
        return with_questions(self._program, self._database, questions)

    def _ground(self, program: Program, imposed: Iterable[Literal] = ()) -> CompiledModel:
        self.snapshot.watcher.progress("Grounding")
        is_own = program is self._program
        bindings = self.snapshot.bindings if is_own else Bindings(program)
        database = self._database if is_own else program.databases[0]
        conditions = Conditions(program, bindings, database, self.budget())
        return compile_program(conditions, self._vocabulary, imposed)


def _database_named(program: Program, example: str | None) -> Database:
    for database in program.databases:
        if example in (None, database.name):
            return database
    hint = did_you_mean(str(example), filter(None, (d.name for d in program.databases)))
    raise misuse(f"no mega-example is called {code(example)}{hint}")
