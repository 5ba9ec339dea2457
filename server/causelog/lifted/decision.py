"""Decides both questions for a file, using what its own databases have already shown."""

from functools import cached_property

from causelog.causal.verification import Verification
from causelog.grounding.bindings import Bindings
from causelog.lifted.answers import LiftedAnswer, RuleAnswers
from causelog.lifted.theory import stored_predicates
from causelog.lifted.witnesses import Fault, is_witness
from causelog.limits import Budget, OverBudget
from causelog.program.program import Program
from causelog.prose import Prose
from causelog.values import Predicate

_SAME_GRAPH = "the rules read no facts, so every database gives the graph that was checked here"


class Decision:
    """The answers for one file."""

    def __init__(
        self,
        program: Program,
        bindings: Bindings,
        verification: list[Verification],
        memory: RuleAnswers,
    ) -> None:
        self._program, self._bindings = program, bindings
        self._verification, self._memory = verification, memory

    def answer(self, fault: Fault, budget: Budget) -> LiftedAnswer:
        if any(is_witness(found, fault) for found in self._verification):
            return LiftedAnswer("fails", "this database has one")
        if self._doubt:
            return LiftedAnswer("unknown", self._doubt)
        if self._has_one_graph:
            return LiftedAnswer("holds", _SAME_GRAPH)
        try:
            return self._memory.answer(fault, self._program, self._bindings, budget)
        except OverBudget as error:
            return LiftedAnswer("unknown", f"the analysis stopped, because {error.reason}")
        except RecursionError:
            return LiftedAnswer(
                "unknown", "the analysis stopped, because its terms nest too deeply"
            )

    @cached_property
    def _doubt(self) -> Prose | None:
        """Why the rules that were read may not be all that matters."""
        program = self._program
        constrained = {lit.predicate for c in program.constraints for lit in c.body}
        unstratified = [p for stratum in program.unstratified for p in stratum]
        unread = [p for gap in program.gaps for p in gap.predicates or ()]
        is_anything = any(gap.predicates is None for gap in program.gaps)

        def matters(predicates: list[Predicate]) -> bool:
            affected = program.dependants(predicates).keys() & program.roles.keys()
            return any(program.can_vary(p) or p in constrained for p in affected)

        if is_anything or matters(unread):
            return "part of the program could not be read"
        if matters(list(program.procedural)):
            return "some rules depend on the order of proofs"
        return "some rules recurse through negation" if matters(unstratified) else None

    @cached_property
    def _has_one_graph(self) -> bool:
        """Whether no fact can change the graph, and the whole of it was examined."""
        program = self._program
        if not all(
            found.is_whole and found.triangles is not None and not found.blocks.everything
            for found in self._verification
        ):
            return False
        # Facts could bring new individuals to a variable that ranges over its sort.
        if self._verification[0].grounding.unpruned.follows_calls:
            return False
        read = set(program.dependencies).union(*program.dependencies.values())
        return read.isdisjoint(stored_predicates(program))
