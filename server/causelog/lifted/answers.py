"""Answers the two questions from the rules alone: by a proof, by a witness, or not at all."""

from collections.abc import Hashable
from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple

from causelog.grounding.bindings import Bindings
from causelog.lifted.acyclicity import Acyclicity
from causelog.lifted.fingerprint import fingerprint
from causelog.lifted.lifted_graph import LiftedGraph
from causelog.lifted.refutation import Refuter
from causelog.lifted.remedies import Remedy, candidate_remedies, with_remedy
from causelog.lifted.search import Search
from causelog.lifted.theory import Theory
from causelog.lifted.triangle_freeness import TriangleFreeness
from causelog.lifted.witnesses import Fault, WitnessDatabase
from causelog.limits import Budget, OverBudget
from causelog.program.program import Program
from causelog.prose import Prose, counted

_MOST_SUSPECTS = 24
_MOST_REMEDIES_TRIED = 16


class LiftedAnswer(NamedTuple):
    """Whether a property holds on every database, and why."""

    value: Literal["holds", "fails", "unknown"]
    reason: Prose
    witness: WitnessDatabase | None = None
    remedies: tuple[Remedy, ...] = ()
    """Each makes the proof go through."""


class RuleAnswers:
    """Remembers the answers for the rules that it last saw."""

    def __init__(self) -> None:
        self._program: Program | None = None
        self._fingerprint: Hashable = None
        self._answers: dict[Fault, LiftedAnswer] = {}

    def answer(
        self, fault: Fault, program: Program, bindings: Bindings, budget: Budget
    ) -> LiftedAnswer:
        """Raises `OverBudget`, and then remembers nothing. The program has no gap that matters."""
        if program is not self._program and (current := fingerprint(program)) != self._fingerprint:
            self._fingerprint, self._answers = current, {}
        self._program = program
        if fault not in self._answers:
            self._answers[fault] = _decide(fault, program, bindings, budget)
        return self._answers[fault]


def _decide(fault: Fault, program: Program, bindings: Bindings, budget: Budget) -> LiftedAnswer:
    theory = Theory(program)
    prover = _prover(fault, theory, budget)
    suspects = [p for group in islice(prover.suspects(), _MOST_SUSPECTS) for p in group]
    if not suspects:
        return LiftedAnswer("holds", prover.proof)
    search = Search(theory, bindings, suspects, budget)
    if witness := search.witness(fault):
        size = f"only {counted(len(witness.facts), 'fact')}" if witness.facts else "no facts at all"
        remedies = _remedies(fault, program, witness, budget)
        return LiftedAnswer("fails", f"it takes {size}", witness, remedies)
    if not search.covered:
        return LiftedAnswer("unknown", "no proof was found, and the search for an example gave up")
    reach = counted(search.covered, "new individual")
    return LiftedAnswer(
        "unknown", f"no proof was found, and no example with up to {reach} of each sort"
    )


def _prover(fault: Fault, theory: Theory, budget: Budget) -> Acyclicity | TriangleFreeness:
    graph = LiftedGraph(theory)
    acyclicity = Acyclicity(graph, Refuter(theory, budget))
    if fault is Fault.CYCLE:
        return acyclicity
    return TriangleFreeness(graph, Refuter(theory, budget), acyclicity)


def _remedies(
    fault: Fault, program: Program, witness: WitnessDatabase, budget: Budget
) -> tuple[Remedy, ...]:
    found: list[Remedy] = []
    with suppress(OverBudget):  # The witness stands without them.
        for remedy in candidate_remedies(program, witness.facts)[:_MOST_REMEDIES_TRIED]:
            if not any(set(smaller) < set(remedy) for smaller in found):
                theory = with_remedy(program, remedy, budget)
                if not any(_prover(fault, theory, budget).suspects()):
                    found.append(remedy)
    return tuple(found)
