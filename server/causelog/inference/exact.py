"""Tries the exact engines on a circuit. Whether one fits depends on sizes, never on the clock."""

from collections.abc import Callable, Iterator, Sequence

from causelog.inference.circuits import (
    FALSE,
    TRUE,
    And,
    LoopGate,
    Mixture,
    Output,
    Problem,
    Wire,
    gate_of,
)
from causelog.inference.diagrams import by_decision_diagrams, is_small
from causelog.inference.log_probabilities import NEVER
from causelog.inference.simplification import folded
from causelog.limits import Budget

_PARTS = 8
"""Elimination cuts a list of targets that is too much at once into this many."""
_PASSES_FOR_TREES = 3
"""Taking the targets one by one may cost so many passes over the whole circuit."""

type _Engine = Callable[[Problem, Budget], list[float] | None]
type _Answers = Iterator[tuple[Wire, float]]


def exact_answers(problem: Problem, budget: Budget) -> _Answers:
    """The logarithm of the probability of each target that is within reach. Raises `Impossible`.

    Any answer, be it only for `TRUE`, shows that the required wires can all hold.
    """
    continuous, looping = problem.behind(Mixture), problem.behind(LoopGate)
    if not continuous.keys().isdisjoint(map(gate_of, problem.required)):
        return
    boolean = {wire for wire in problem.targets if gate_of(wire) not in continuous}
    targets = sorted(boolean - {TRUE, FALSE}, key=gate_of)
    answers = _of_trees(problem._replace(targets=targets))
    yield from answers.items()
    if looping.keys().isdisjoint(map(gate_of, problem.required)):
        chosen = [w for w in targets if w not in answers and gate_of(w) not in looping]
        for wire, value in _by(_by_elimination, problem._replace(targets=chosen), _PARTS, budget):
            answers[wire] = value
            yield wire, value
    rest = [wire for wire in targets if wire not in answers]
    if rest or TRUE not in answers:
        yield from _by(by_decision_diagrams, problem._replace(targets=rest), len(rest), budget)


def in_parts[Target](
    targets: Sequence[Target],
    attempt: Callable[[Sequence[Target]], list[tuple[Target, float]] | None],
    spared: Callable[[Sequence[Target], list[Target]], list[Target]],
    parts: int = _PARTS,
) -> Iterator[tuple[Target, float]]:
    """The answers for as many targets as can have one. A few can be narrow where all are not.

    `spared` keeps those that do not depend on any that has failed alone.
    """
    failed: list[Target] = []

    def split(chosen: Sequence[Target], is_first: bool) -> Iterator[tuple[Target, float]]:
        chosen = spared(chosen, failed) if failed else chosen
        if not (chosen or is_first):
            return
        if (found := attempt(chosen)) is not None:
            yield from found
        elif len(chosen) < 2:
            failed.extend(chosen)
        elif not is_first or attempt([]) is not None:
            size = -(-len(chosen) // parts)
            for start in range(0, len(chosen), size):
                yield from split(chosen[start : start + size], False)

    return split(targets, True)


def _by(engine: _Engine, problem: Problem, parts: int, budget: Budget) -> _Answers:
    def attempt(chosen: Sequence[Wire]) -> list[tuple[Wire, float]] | None:
        part = folded(problem._replace(targets=chosen))
        solve = by_decision_diagrams if is_small(part) else engine
        if (found := _of_coins(part) or solve(part, budget.renewed())) is None:
            return None
        return [(TRUE, 0.0), (FALSE, NEVER), *zip(chosen, found, strict=True)]

    def spared(chosen: Sequence[Wire], failed: list[Wire]) -> list[Wire]:
        gates = {number: problem.gates[number] for number in map(gate_of, failed)}
        origins = {gate.inputs[0] if type(gate) is Output else n for n, gate in gates.items()}
        beyond = problem._replace(targets=chosen).dependants(origins)
        return [wire for wire in chosen if gate_of(wire) not in beyond]

    return in_parts(problem.targets, attempt, spared, parts)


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
