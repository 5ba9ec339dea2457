"""Tries the exact engines, cheapest first. Each gives logarithms, or `None` if it is too large."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from causelog.inference.circuits import (
    FALSE,
    TRUE,
    And,
    Loop,
    Mixture,
    Problem,
    Wire,
    gate_of,
)
from causelog.inference.diagrams import by_decision_diagrams, by_truth_tables
from causelog.inference.log_probabilities import NEVER
from causelog.inference.simplification import folded
from causelog.limits import Budget, OverBudget

_PARTS = 8
"""A list of targets that is too much at once is cut into this many."""
_PASSES_FOR_TREES = 3
"""Taking the targets one by one may cost so many passes over the whole circuit."""

type _Engine = Callable[[Problem, Budget], list[float] | None]


def exact_answers(problem: Problem, budget: Budget) -> dict[Wire, float]:
    """For the targets that are within reach. Raises `Impossible`.

    Any answer, be it only for `TRUE`, shows that the required wires can all hold.
    """
    answers: dict[Wire, float] = {}
    continuous = problem.behind(Mixture)
    if not continuous.keys().isdisjoint(map(gate_of, problem.required)):
        return answers
    boolean = {wire for wire in problem.targets if gate_of(wire) not in continuous}
    targets = sorted(boolean - {TRUE, FALSE}, key=gate_of)
    trees = _of_trees(problem._replace(targets=targets))
    targets = [wire for wire in targets if wire not in trees]

    def attempt(engine: _Engine, chosen: Sequence[Wire], budget: Budget) -> bool:
        part = folded(problem._replace(targets=chosen))
        found = _of_coins(part) or by_truth_tables(part, budget)
        if found is None and (found := engine(part, budget)) is None:
            return False
        answers.update({TRUE: 0.0, FALSE: NEVER} | dict(zip(chosen, found, strict=True)))
        return True

    def eliminate(chosen: Sequence[Wire], budget: Budget) -> None:
        """The ancestors of a few targets can be narrow where those of all are not."""
        budget.check()
        if attempt(_by_elimination, chosen, budget):
            return
        if (not answers and attempt(_by_sweeping, chosen, budget)) or len(chosen) < 2:
            return
        if answers or attempt(_by_elimination, [], budget):
            size = -(-len(chosen) // _PARTS)
            for start in range(0, len(chosen), size):
                eliminate(chosen[start : start + size], budget)

    looping = problem.behind(Loop)
    if looping.keys().isdisjoint(map(gate_of, problem.required)):
        with suppress(OverBudget):
            eliminate([wire for wire in targets if gate_of(wire) not in looping], budget.renewed())
    rest = [wire for wire in targets if wire not in answers]
    if rest or not answers:
        with suppress(OverBudget):
            budget = budget.renewed()
            if not attempt(by_decision_diagrams, rest, budget) and rest[1:]:
                for wire in rest:
                    if not attempt(by_decision_diagrams, [wire], budget):
                        break
    return answers | trees


def _of_trees(problem: Problem) -> dict[Wire, float]:
    """The targets that fold to a coin alone. Shared causes can make them very wide together."""
    answers: dict[Wire, float] = {}
    if problem.required or not problem.targets[1:]:
        return answers
    allowance = _PASSES_FOR_TREES * len(problem.uses())
    for wire in problem.targets:
        alone = problem._replace(targets=[wire])
        if (allowance := allowance - len(alone.uses())) < 0:
            break
        if found := _of_coins(folded(alone)):
            answers[wire] = found[0]
    return answers


def _of_coins(problem: Problem) -> list[float] | None:
    """The answers, if folding has left nothing but coins."""
    answers = []
    for wire in problem.targets:
        gate = problem.gates[gate_of(wire)]
        if problem.required or gate.inputs or not isinstance(gate, And) or not gate.chance:
            return None
        answers.append(gate.chance[wire < 0])
    return answers


def _by_elimination(problem: Problem, budget: Budget) -> list[float] | None:
    from causelog.inference.gate_factors import by_elimination

    return by_elimination(problem, budget)


def _by_sweeping(problem: Problem, budget: Budget) -> list[float] | None:
    from causelog.inference.sweeping import by_sweeping

    return by_sweeping(problem, budget)
