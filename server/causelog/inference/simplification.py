"""Linear passes that shrink a problem and keep its answers."""

from causelog.inference.circuits import (
    FALSE,
    TRUE,
    And,
    Circuit,
    Gate,
    Mixture,
    Problem,
    Wire,
    gate_of,
)
from causelog.inference.log_probabilities import Chance, both


class Impossible(Exception):
    """No world makes all the required wires true."""


def conditioned(problem: Problem) -> Problem:
    """Replaces each gate whose value is required, or follows from one, by that value."""
    if not problem.required:
        return problem
    known = _implied(problem)
    # These stay, so that a run which will be rejected still computes with no value that it lacks.
    guards = problem.behind(Mixture)
    circuit = Circuit()
    copies = {TRUE: TRUE, FALSE: FALSE}
    required: dict[Wire, None] = {}
    for number in problem.uses():
        gate = problem.gates[number]
        inputs = [copies[wire] for wire in gate.inputs]
        if number not in known and ~number not in known:
            copy = circuit.copy(gate, inputs)
        elif isinstance(gate, And) and number in known:
            copy = circuit.all_of(inputs)
        else:
            copy = TRUE if number in known else FALSE
            if inputs:
                computed = circuit.copy(gate, inputs)
                required[computed if number in known else ~computed] = None
                copy = computed if number in guards else copy
        copies[number], copies[~number] = copy, ~copy
    if FALSE in required:
        raise Impossible
    required.pop(TRUE, None)
    return Problem(circuit.gates, [copies[wire] for wire in problem.targets], list(required))


def _implied(problem: Problem) -> set[Wire]:
    known = {TRUE}
    wires = list(problem.required)
    for wire in wires:
        if ~wire in known:
            raise Impossible
        if wire not in known:
            known.add(wire)
            if wire >= 0 and isinstance(gate := problem.gates[wire], And):
                wires += gate.inputs
    return known


def trimmed(problem: Problem) -> Problem:
    """Drops the gates that do not matter, and keeps the others in their order."""
    kept = problem.uses()
    copies = {number: copy for copy, number in enumerate([TRUE, *kept])}
    copies |= {~number: ~copy for number, copy in copies.items()}
    gates = [problem.gates[TRUE]]
    for gate in map(problem.gates.__getitem__, kept):
        gates.append(gate._replace(inputs=tuple([copies[wire] for wire in gate.inputs])))  # type: ignore[arg-type]
    return Problem(
        gates, *([copies[w] for w in own] for own in (problem.targets, problem.required))
    )


def folded(problem: Problem) -> Problem:
    """Drops the gates that do not matter, and merges the coins that only one gate reads.

    This answers a tree-shaped problem outright, however wide it is.
    """
    gates: list[Gate] = [problem.gates[TRUE]]
    copies = {TRUE: TRUE}
    private: dict[int, Chance] = {}

    def copy_of(wire: Wire) -> Wire:
        if (number := gate_of(wire)) in private:
            copies[number] = len(gates)
            gates.append(And((), private.pop(number)))
        return copies[wire] if wire >= 0 else ~copies[number]

    for number, uses in problem.uses().items():
        gate = problem.gates[number]
        if isinstance(gate, And):
            chance, inputs = gate.chance, []
            for wire in gate.inputs:
                if (coin := private.pop(wire if wire >= 0 else ~wire, None)) is None:
                    inputs.append(copy_of(wire))
                else:
                    coin = coin if wire >= 0 else (coin[1], coin[0])
                    chance = both(chance, coin) if chance else coin
            if chance and not inputs and uses == 1:
                private[number] = chance
                continue
            gate = And(tuple(inputs), chance)
        else:
            gate = gate._replace(inputs=tuple(map(copy_of, gate.inputs)))  # type: ignore[arg-type]
        copies[number] = len(gates)
        gates.append(gate)
    return Problem(gates, list(map(copy_of, problem.targets)), list(map(copy_of, problem.required)))
