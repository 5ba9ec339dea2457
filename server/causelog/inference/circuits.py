"""Boolean circuits over independent coins, for whatever a table for each variable cannot say."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from causelog.inference.log_probabilities import Chance, chance_of
from causelog.source import Span
from causelog.values import Value

type Wire = int
"""The number of a gate, or `~number` for its negation."""

type Sampler = Callable[[int, Any], list[Any]]
"""Given a number of runs and a NumPy generator, gives a Boolean array for each of some gates."""

TRUE: Wire = 0
FALSE: Wire = ~TRUE


class And(NamedTuple):
    """True if all its inputs are, and its own coin comes up. Without inputs it is just a coin."""

    inputs: tuple[Wire, ...]
    chance: Chance | None = None
    instance: int | None = None
    """The one that owns the coin, unless several coins were merged."""


class LoopRule(NamedTuple):
    """One way for a member of a loop to be true."""

    guard: int
    """A position among the loop's inputs."""
    needs: tuple[int, ...]
    denies: tuple[int, ...]


class LoopGate(NamedTuple):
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
    """One way for a member of a mixture to be true, or to get a value."""

    guard: int
    needs: tuple[int, ...]
    denies: tuple[int, ...]
    draw: Draw | None


class Mixture(NamedTuple):
    """Like a `LoopGate`, but with continuous variables or tests, so it can only be sampled.

    Its outputs are the truth of each member, and then the value of each.
    """

    inputs: tuple[Wire, ...]
    members: tuple[tuple[MixtureRule, ...], ...]


class UnknownCoin(NamedTuple):
    """A coin whose probability is still to be learned, or a decision."""

    inputs: tuple[()]
    clause: int
    atom: int


class Input(NamedTuple):
    """A gate whose values are drawn outside the circuit."""

    inputs: tuple[()]
    position: int
    is_negated: bool


type Gate = And | Input | LoopGate | Mixture | Output | UnknownCoin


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
        if kind not in map(type, self.gates):
            return {}
        return self.dependants({n for n, gate in enumerate(self.gates) if type(gate) is kind})

    def dependants(self, origins: Collection[int]) -> dict[int, int]:
        """For each gate that is one of these or depends on one, such an origin."""
        found: dict[int, int] = {}
        for number in self.uses() if origins else ():
            inputs = map(gate_of, self.gates[number].inputs)
            if number in origins:
                found[number] = number
            elif origin := next(filter(None, map(found.get, inputs)), None):
                found[number] = origin
        return found

    def with_inputs(self, wires: Iterable[Wire]) -> Problem:
        """These wires become inputs, in this order."""
        gates = list(self.gates)
        for position, wire in enumerate(wires):
            if wire not in (TRUE, FALSE):
                gates[gate_of(wire)] = Input((), position, wire < 0)
        return self._replace(gates=gates)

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

    def all_of(self, wires: Iterable[Wire]) -> Wire:
        inputs = dict.fromkeys(wires)
        inputs.pop(TRUE, None)
        for wire in inputs:
            if wire == FALSE or ~wire in inputs:
                return FALSE
        if len(inputs) < 2:
            return next(iter(inputs), TRUE)
        return self.shared(And(tuple(inputs)))

    def any_of(self, wires: Iterable[Wire]) -> Wire:
        return ~self.all_of([~wire for wire in wires])

    def copy(self, gate: Gate, inputs: Sequence[Wire]) -> Wire:
        if isinstance(gate, And) and not gate.chance:
            return self.all_of(inputs)
        return self.fresh(gate._replace(inputs=tuple(inputs)))  # type: ignore[arg-type]

    def fresh(self, gate: Gate) -> Wire:
        self.gates.append(gate)
        return len(self.gates) - 1

    def shared(self, gate: Gate) -> Wire:
        """Only for a gate without a coin."""
        return self._numbers.get(gate) or self._numbers.setdefault(gate, self.fresh(gate))
