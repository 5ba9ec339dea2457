"""Runs a circuit on sets of worlds: bit vectors of samples, truth tables or decision diagrams."""

from collections.abc import Callable, Sequence
from typing import Any

from causelog.graphs import reverse
from causelog.inference.circuits import TRUE, And, Gate, Input, LoopGate, Mixture, Output, Wire

type Worlds = Any
"""Anything with `&`, `|`, `~` and `==`."""


class CircuitEvaluation:
    """The set of each gate. `toss` gives that of a coin or an input, and only samples can `mix`."""

    def __init__(
        self,
        gates: Sequence[Gate],
        everywhere: Worlds,
        toss: Callable[[int], Worlds],
        check: Callable[[], None],
        mix: Callable[[Mixture, list[Worlds]], list[Any]] | None = None,
    ) -> None:
        self._values = values = [everywhere]
        for number in range(1, len(gates)):
            gate = gates[number]
            inputs = [self[wire] for wire in gate.inputs]
            if isinstance(gate, And):
                if gate.chance is not None:
                    inputs.append(toss(number))
                values.append(self.intersection(inputs))
            elif isinstance(gate, Input):
                values.append(toss(number))
            elif isinstance(gate, LoopGate):
                values.append(well_founded(gate, inputs, ~everywhere, check))
            elif isinstance(gate, Mixture):
                assert mix
                values.append(mix(gate, inputs))
            else:
                assert isinstance(gate, Output)
                values.append(inputs[0][gate.position])
            check()

    def __getitem__(self, wire: Wire) -> Worlds:
        return self._values[wire] if wire >= 0 else ~self._values[~wire]

    def intersection(self, sets: list[Worlds]) -> Worlds:
        """In pairs, because a growing decision diagram is rebuilt by each step."""
        while len(sets) > 1:
            pairs = [sets[i - 1] & sets[i] for i in range(1, len(sets), 2)]
            sets = pairs + sets[2 * len(pairs) :]
        return sets[0] if sets else self._values[TRUE]


def well_founded(
    loop: LoopGate, inputs: Sequence[Worlds], nowhere: Worlds, check: Callable[[], None]
) -> list[Worlds]:
    """Where each member is true, and last, where some member is neither true nor false.

    Every iteration is bounded by the number of members, so `==` may miss an equality.
    """
    members = range(len(loop.rules))
    users = reverse({m: [n for rule in loop.rules[m] for n in rule.needs] for m in members})

    def least_model(assumed: list[Worlds]) -> list[Worlds]:
        values, stale = [nowhere] * len(members), set(members)
        for sweep in members:
            for member in reversed(members) if sweep % 2 else members:
                if member in stale:
                    stale.remove(member)
                    check()
                    value = nowhere
                    for guard, needs, denies in loop.rules[member]:
                        fired = inputs[guard]
                        for needed in needs:
                            fired = fired & values[needed]
                        for denied in denies:
                            fired = fired & ~assumed[denied]
                        value = value | fired
                    if value != values[member]:
                        values[member] = value
                        stale.update(users.get(member, ()))
            if not stale:
                break
        return values

    if not any(rule.denies for rules in loop.rules for rule in rules):
        return [*least_model([]), nowhere]
    surely = [nowhere] * len(members)
    for _ in members:
        possibly = least_model(surely)
        before, surely = surely, least_model(possibly)
        if surely == before:
            break
    undefined = nowhere
    for possible, sure in zip(possibly, surely, strict=True):
        undefined = undefined | (possible & ~sure)
    return [*surely, undefined]
