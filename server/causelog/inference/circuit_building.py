"""Turns the instances that a question needs into gates, in one world for each intervention."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from math import fsum

from causelog.graphs import is_cyclic, strongly_connected
from causelog.inference.circuits import FALSE, TRUE, And, Circuit, UnknownCoin, Wire
from causelog.inference.log_probabilities import chance_of
from causelog.inference.loops import Body, wire_loop
from causelog.inference.variables import Step, wire_mixture
from causelog.limits import Budget
from causelog.model.atoms import Atom, GroundLiteral, atom_of
from causelog.model.instances import Instances

_ROUNDING = 1e-12
"""What the heads of a disjunction may leave over and still count as adding up to 1."""


class Coins:
    """The coin of each instance. All worlds share them, which is what a counterfactual needs."""

    def __init__(self, instances: Instances, steps: Mapping[int, Step]) -> None:
        self.instances, self.steps = instances, steps
        self.stepping = {instances.heads[number] for number in steps}
        """The continuous variables, and the tests on them."""
        self.circuit = Circuit()
        self.by_head: dict[GroundLiteral, list[int]] = {}
        for number, head in enumerate(instances.heads):
            if instances.probabilities[number] != 0:
                self.by_head.setdefault(head, []).append(number)
        self._tosses: dict[int, Wire] = {}
        self._choices: dict[tuple[int, Wire], dict[int, Wire]] = {}

    def fired(self, number: int, causes: list[Wire]) -> Wire:
        """That the causes hold, and that the coin of the instance picks its head."""
        instances = self.instances
        probability, coin = instances.probabilities[number], instances.coins[number]
        if probability is not None and coin is not None:
            key = coin, self.circuit.all_of(causes)
            if key not in self._choices:
                self._choices[key] = self._choose(self._disjunctions[coin], key[1])
            return self._choices[key][number]
        if probability is not None:
            toss = self._toss(number, probability, 1 - probability)
        elif (toss := self._tosses.get(number, TRUE)) == TRUE:
            toss = self._tosses[number] = self.circuit.fresh(
                UnknownCoin((), instances.clauses[number], atom_of(instances.heads[number]))
            )
        return self.circuit.all_of([*causes, toss]) if causes else toss

    def count_heads(self, number: int) -> int:
        """Those of the instance's coin."""
        coin = self.instances.coins[number]
        return 1 if coin is None else len(self._disjunctions.get(coin, ()))

    @cached_property
    def _disjunctions(self) -> dict[int, dict[int, float]]:
        weights: dict[int, dict[int, float]] = {}
        for number, (_, _, _, probability, coin, _) in enumerate(self.instances):
            if coin is not None and probability:
                weights.setdefault(coin, {})[number] = probability
        return weights

    def _choose(self, weights: Mapping[int, float], pending: Wire) -> dict[int, Wire]:
        """Each head gets a toss of its own, which counts while no earlier head was picked."""
        left_over = 1 - fsum(weights.values())
        rests = [left_over if left_over > _ROUNDING else 0.0]
        for weight in reversed(list(weights.values())[1:]):
            rests.append(rests[-1] + weight)
        picked = {}
        for number, weight in weights.items():
            picked[number] = self.circuit.all_of([pending, self._toss(number, weight, rests.pop())])
            pending = self.circuit.all_of([pending, ~picked[number]])
        return picked

    def _toss(self, number: int, weight: float, rest: float) -> Wire:
        if rest > 0 and number not in self._tosses:
            self._tosses[number] = self.circuit.fresh(And((), chance_of(weight, rest), number))
        return self._tosses.get(number, TRUE)


class World:
    """Its vertices are heads: an atom, or `~atom` for "something inhibits the atom"."""

    def __init__(self, coins: Coins, interventions: Mapping[Atom, bool]) -> None:
        self._coins, self.circuit = coins, coins.circuit
        self._wires = {atom: TRUE if value else FALSE for atom, value in interventions.items()}
        self._values: dict[Atom, Wire] = {}
        self.doubts: dict[GroundLiteral, Wire] = {}
        """Behind a cycle through negation: where that cycle leaves an atom without a value."""
        self.negative_loops: dict[Wire, int] = {}
        """For the doubt of each such cycle, one of its clauses."""

    def wires(self, atoms: Iterable[Atom], budget: Budget) -> list[Wire]:
        atoms = list(atoms)
        graph = self._unwired(atoms)
        for count, component in enumerate(strongly_connected(graph)):
            if not count % 256:
                budget.check()
            doubt = FALSE
            if not self._coins.stepping.isdisjoint(component):
                self._wire_mixture(component)
            elif is_cyclic(component, graph):
                doubt = self._wire_loop(component, budget)
            else:
                self._wire(component[0])
            if doubt != FALSE or self.doubts:
                inherited = [self.doubts.get(v, FALSE) for head in component for v in graph[head]]
                if (doubt := self.circuit.any_of([doubt, *inherited])) != FALSE:
                    self.doubts |= dict.fromkeys(component, doubt)
        return [self._wires[atom] for atom in atoms]

    def impose(self, variable: Atom, step: Step) -> None:
        """Before anything is wired: gives a continuous variable a value."""
        self._wires[variable] = TRUE
        self._values[variable] = self._choice([(TRUE, step)])

    def value(self, options: list[tuple[Atom, Step]], budget: Budget) -> Wire:
        """Each step gives the value in the worlds where its atom is true."""
        guards = [self.wires([atom, *step.reads.values()], budget) for atom, step in options]
        steps = (step for _, step in options)
        return self._choice(zip(map(self.circuit.all_of, guards), steps, strict=True))

    def _choice(self, options: Iterable[tuple[Wire, Step]]) -> Wire:
        bodies = [(Body(guard, (), ()), step) for guard, step in options if guard != FALSE]
        return wire_mixture(self.circuit, {-1: bodies}, self._values)[0][1]

    def _unwired(self, atoms: list[Atom]) -> dict[GroundLiteral, list[GroundLiteral]]:
        """The heads that still need a wire, and what each depends on."""
        by_head, instances = self._coins.by_head, self._coins.instances
        graph: dict[GroundLiteral, list[GroundLiteral]] = {}
        queue = list(atoms)
        for head in queue:
            if head not in graph and head not in self._wires:
                needs = [atom_of(c) for n in by_head.get(head, ()) for c in instances.causes[n]]
                if head >= 0 and ~head in by_head:
                    needs.append(~head)
                graph[head] = needs
                queue += needs
        return graph

    def _wire(self, head: GroundLiteral) -> None:
        coins, circuit, wires = self._coins, self.circuit, self._wires
        fired = []
        for number in coins.by_head.get(head, ()):
            causes = [wires[c] if c >= 0 else ~wires[~c] for c in coins.instances.causes[number]]
            fired.append(coins.fired(number, causes))
        wires[head] = fired[0] if len(fired) == 1 else circuit.any_of(fired)
        if head >= 0 and ~head in coins.by_head:
            wires[head] = circuit.all_of([wires[head], ~wires[~head]])

    def _bodies(self, heads: list[GroundLiteral]) -> dict[GroundLiteral, dict[int, Body]]:
        """For heads that depend on each other, by instance."""
        coins, wires = self._coins, self._wires
        bodies: dict[GroundLiteral, dict[int, Body]] = {head: {} for head in heads}
        for head in heads:
            inhibitors = [(~head, True)] if head >= 0 and ~head in coins.by_head else []
            for number in coins.by_head.get(head, ()):
                causes = [(atom_of(c), c < 0) for c in coins.instances.causes[number]] + inhibitors
                outside = [~wires[v] if denied else wires[v] for v, denied in causes if v in wires]
                needs = [v for v, denied in causes if v in bodies and not denied]
                denies = [v for v, denied in causes if v in bodies and denied]
                if (guard := coins.fired(number, outside)) != FALSE:
                    bodies[head][number] = Body(guard, needs, denies)
        return bodies

    def _wire_mixture(self, heads: list[GroundLiteral]) -> None:
        bodies = {
            head: [(body, self._coins.steps.get(number)) for number, body in own.items()]
            for head, own in self._bodies(heads).items()
        }
        outputs = wire_mixture(self.circuit, bodies, self._values)
        for head, (truth, value) in zip(bodies, outputs, strict=True):
            self._wires[head], self._values[head] = truth if bodies[head] else FALSE, value

    def _wire_loop(self, heads: list[GroundLiteral], budget: Budget) -> Wire:
        coins, wires = self._coins, self._wires
        bodies = {head: list(own.values()) for head, own in self._bodies(heads).items()}
        members, doubt = wire_loop(self.circuit, bodies, budget)
        wires |= members
        if doubt != FALSE:
            self.negative_loops[doubt] = min(
                coins.instances.clauses[number]
                for head in heads
                for number in coins.by_head.get(head, ())
                if any(atom_of(cause) in bodies for cause in coins.instances.causes[number])
            )
        return doubt
