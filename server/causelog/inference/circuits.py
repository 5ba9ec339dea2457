"""Boolean circuits over independent coins: the one form that every engine reads."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from causelog.inference.log_probabilities import Chance, chance_of
from causelog.source import Span
from causelog.values import Value

type Wire = int
"""The number of a gate, or `~number` for its negation."""

TRUE: Wire = 0
FALSE: Wire = ~TRUE


class And(NamedTuple):
    """True if all its inputs are, and its own coin comes up. Without inputs it is just a coin."""

    inputs: tuple[Wire, ...]
    chance: Chance | None = None


class LoopRule(NamedTuple):
    guard: int
    """A position among the loop's inputs."""
    needs: tuple[int, ...]
    denies: tuple[int, ...]


class Loop(NamedTuple):
    """Atoms that depend on each other. Only `Output` gates read it."""

    inputs: tuple[Wire, ...]
    rules: tuple[tuple[LoopRule, ...], ...]
    """For each member, its rules. They name members by position."""


class Output(NamedTuple):
    """A member of a loop. The position after the last says that some member has no truth value."""

    inputs: tuple[Wire]
    position: int


class Draw(NamedTuple):
    """What a rule does once it fires: it draws from a law, or makes a test."""

    term: Value
    reads: tuple[tuple[Value, int], ...]
    """For each token, the position of its value among the inputs, or `~member`."""
    is_test: bool
    identity: Hashable
    """Rules that share it make one draw between them."""
    name: str
    span: Span


class MixtureRule(NamedTuple):
    guard: int
    needs: tuple[int, ...]
    denies: tuple[int, ...]
    draw: Draw | None


class Mixture(NamedTuple):
    """Like a `Loop`, but with continuous variables or tests, so it can only be sampled.

    Its outputs are the truth of each member, and then the value of each.
    """

    inputs: tuple[Wire, ...]
    members: tuple[tuple[MixtureRule, ...], ...]


class UnknownCoin(NamedTuple):
    """A coin whose probability is still to be learned."""

    inputs: tuple[()]
    clause: int


type Gate = And | Loop | Mixture | Output | UnknownCoin


class Problem(NamedTuple):
    """Asks for the probability of each target, given that all required wires are true."""

    gates: Sequence[Gate]
    """Each comes after its inputs, and the first is `TRUE`."""
    targets: Sequence[Wire]
    required: Sequence[Wire]

    def uses(self) -> dict[int, int]:
        """The gates that matter, in order, with the number of places that read each."""
        uses: dict[int, int] = {}
        wires = [*self.targets, *self.required]
        for wire in wires:
            number = wire if wire >= 0 else ~wire
            if number in uses:
                uses[number] += 1
            else:
                uses[number] = 1
                wires += self.gates[number].inputs
        uses.pop(TRUE, None)
        return {number: uses[number] for number in sorted(uses)}

    def behind(self, kind: type[Gate]) -> dict[int, int]:
        """For each gate that depends on a gate of this kind, one such gate."""
        found: dict[int, int] = {}
        for number in self.uses() if kind in map(type, self.gates) else ():
            gate = self.gates[number]
            if isinstance(gate, kind):
                found[number] = number
            elif origin := next(filter(None, map(found.get, map(gate_of, gate.inputs))), None):
                found[number] = origin
        return found

    def with_any_chances(self) -> Problem:
        """For asking only what is possible, which no unknown probability changes."""
        if UnknownCoin not in map(type, self.gates):
            return self
        fair = And((), chance_of(1, 1))
        return self._replace(gates=[fair if type(g) is UnknownCoin else g for g in self.gates])


def gate_of(wire: Wire) -> int:
    return wire if wire >= 0 else ~wire


class Circuit:
    """Folds constants as it grows, and builds equal gates once, so that worlds share them."""

    def __init__(self) -> None:
        self.gates: list[Gate] = [And(())]
        self._numbers: dict[Gate, Wire] = {}

    def all_of(self, wires: Iterable[Wire], chance: Chance | None = None) -> Wire:
        inputs = dict.fromkeys(wires)
        inputs.pop(TRUE, None)
        for wire in inputs:
            if wire == FALSE or ~wire in inputs:
                return FALSE
        if chance is not None:
            return self.fresh(And(tuple(inputs), chance))
        if len(inputs) < 2:
            return next(iter(inputs), TRUE)
        return self.shared(And(tuple(inputs)))

    def any_of(self, wires: Iterable[Wire]) -> Wire:
        return ~self.all_of([~wire for wire in wires])

    def copy(self, gate: Gate, inputs: Sequence[Wire]) -> Wire:
        if isinstance(gate, And):
            return self.all_of(inputs, gate.chance)
        return self.fresh(gate._replace(inputs=tuple(inputs)))  # type: ignore[arg-type]

    def fresh(self, gate: Gate) -> Wire:
        self.gates.append(gate)
        return len(self.gates) - 1

    def shared(self, gate: Gate) -> Wire:
        """Only for a gate without a coin."""
        return self._numbers.get(gate) or self._numbers.setdefault(gate, self.fresh(gate))
