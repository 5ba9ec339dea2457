"""The exact distribution of a node for each setting of its parents."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, product
from math import prod
from typing import NamedTuple

from causelog.causal.assumptions.rationals import shares
from causelog.causal.assumptions.shapes import (
    BOOLEAN,
    Coin,
    Domain,
    Shape,
    Slot,
    State,
    shape_of,
)
from causelog.effort import Effort
from causelog.graphs import is_cyclic, reachable, reverse, strongly_connected
from causelog.model.atoms import atom_of
from causelog.model.causal_model import CausalModel, Node

type Setting = tuple[State, ...]
"""A state for each parent, in the graph's order."""
type Distribution = dict[State, Fraction]
"""Only the states that can occur."""

_ONE = Fraction(1)
_BOOLEAN_DOMAIN = Domain(1, BOOLEAN)
_ARITHMETIC_STEPS = 10
"""What one product of fractions costs, in tests of a body."""


class Rule(NamedTuple):
    needs: frozenset[Slot]
    denies: frozenset[Slot]
    outcomes: tuple[tuple[Slot, Fraction], ...]

    def fires(self, true: set[Slot]) -> bool:
        return self.needs <= true and self.denies.isdisjoint(true)


class Mechanism:
    """Definitions are evaluated and noise is summed out, so only nodes are left."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.domains = [domain.states for domain in shape.parents]
        self.first_slots = list(accumulate((d.width for d in shape.parents), initial=shape.width))
        self.definitions = list(map(_rule, shape.definitions))
        self._uses = Counter(
            atom_of(cause) for causes, _ in shape.coins + shape.definitions for cause in causes
        )
        self._noise = {slot: Mechanism(source) for slot, source in shape.noise}
        self.rules = [self._with_own_noise(coin) for coin in shape.coins]
        self._cost = len(self.rules) + len(self.definitions) + len(self.domains)
        self._known: dict[tuple[int, ...], Distribution] = {}

    @cached_property
    def setting_count(self) -> int:
        return prod(map(len, self.domains))

    @cached_property
    def root_distribution(self) -> Distribution:
        return self.distribution((), Effort(1_000_000))

    @cached_property
    def has_no_chance(self) -> bool:
        return not self._noise and all(rule.outcomes[0][1] == 1 for rule in self.rules)

    @cached_property
    def reads_each_parent_once(self) -> bool:
        """If so, nothing can mask a parent or cancel it out."""
        heads = [head for rule in self.rules + self.definitions for head, _ in rule.outcomes]
        is_simple = self.shape.width == 1 and not self._noise and min(heads) >= 0
        is_boolean = all(domain == _BOOLEAN_DOMAIN for domain in self.shape.parents)
        return is_simple and is_boolean and max(self._uses.values(), default=1) == 1

    def distribution(self, setting: Setting, effort: Effort) -> Distribution:
        true: set[Slot] = set()
        for first, state in zip(self.first_slots, setting, strict=False):
            if state:
                true.update(_slots(first, state))
        if not self._noise:
            return self._given(true, effort)
        mixed: Distribution = {}
        for draws in product(*(n.root_distribution.items() for n in self._noise.values())):
            effort.spend(_ARITHMETIC_STEPS * len(draws))
            drawn = (_slots(f, state) for f, (state, _) in zip(self._noise, draws, strict=True))
            weight = prod((chance for _, chance in draws), start=_ONE)
            for state, chance in self._given(true.union(*drawn), effort).items():
                mixed[state] = mixed.get(state, 0) + weight * chance
        return mixed

    def table(self, effort: Effort) -> dict[Setting, Distribution]:
        effort.spend(self.setting_count)
        return {setting: self.distribution(setting, effort) for setting in product(*self.domains)}

    def part_that_reads(self, parent: int) -> Mechanism | None:
        """Only the rules that depend on one parent, unless the others could interact with them."""
        shape = self.shape
        if self._noise or any(head < 0 for rule in self.rules for head, _ in rule.outcomes):
            return None
        reads: dict[Slot, list[Slot]] = {}
        for causes, ((head, _),) in shape.definitions:
            reads.setdefault(atom_of(head), []).extend(map(atom_of, causes))
        affected = reachable(reverse(reads), range(*self.first_slots[parent : parent + 2]))
        coins = tuple(c for c in shape.coins if any(atom_of(cause) in affected for cause in c[0]))
        read = reachable(reads, (atom_of(cause) for causes, _ in coins for cause in causes))
        parents = tuple(
            own if any(first + bit in read for bit in range(own.width)) else Domain(own.width, (0,))
            for own, first in zip(shape.parents, self.first_slots, strict=False)
        )
        noise = tuple(source for source in shape.noise if source[0] in read)
        definitions = tuple(coin for coin in shape.definitions if atom_of(coin[1][0][0]) in read)
        return Mechanism(Shape(shape.width, parents, coins, definitions, noise))

    def _with_own_noise(self, coin: Coin) -> Rule:
        """Noise that only this rule reads is part of its probability."""
        causes, outcomes = coin
        weight, kept = _ONE, []
        for cause in causes:
            source = self._noise.get(slot := atom_of(cause))
            if source and source.shape.width == 1 and self._uses[slot] == 1:
                weight *= self._noise.pop(slot).root_distribution.get(cause >= 0, 0)
            else:
                kept.append(cause)
        return _rule((tuple(kept), outcomes), weight)

    def _given(self, true: set[Slot], effort: Effort) -> Distribution:
        effort.spend(self._cost)
        for causing, inhibiting, is_recursive in self._strata:
            barred = {~rule.outcomes[0][0] for rule in inhibiting if rule.fires(true)}
            while new := {r.outcomes[0][0] for r in causing if r.fires(true)} - true - barred:
                true |= new
                if not is_recursive:
                    break
                effort.spend(len(causing))
        fired = tuple([number for number, rule in enumerate(self.rules) if rule.fires(true)])
        if fired not in self._known:
            self._known[fired] = self._toss((self.rules[number] for number in fired), effort)
        return self._known[fired]

    def _toss(self, rules: Iterable[Rule], effort: Effort) -> Distribution:
        """While coins are tossed, the bits above the node's own record what is inhibited."""
        width = self.shape.width
        tossed = {0: _ONE}
        for rule in rules:
            effort.spend(_ARITHMETIC_STEPS * len(tossed) * len(rule.outcomes))
            faces = [(1 << (h if h >= 0 else width + ~h), p) for h, p in rule.outcomes]
            faces.append((0, _ONE - sum(p for _, p in faces)))
            tossed = _summed((a | b, p * q) for a, p in tossed.items() for b, q in faces if q)
        return _summed((bits & ~(bits >> width) & ~(-1 << width), p) for bits, p in tossed.items())

    @cached_property
    def _strata(self) -> list[tuple[list[Rule], list[Rule], bool]]:
        rules: dict[Slot, list[Rule]] = {}
        reads: dict[Slot, set[Slot]] = {}
        for rule in self.definitions:
            rules.setdefault(head := rule.outcomes[0][0], []).append(rule)
            reads.setdefault(atom_of(head), set()).update(rule.needs, rule.denies)
        return [
            (
                [rule for slot in stratum for rule in rules.get(slot, ())],
                [rule for slot in stratum for rule in rules.get(~slot, ())],
                is_cyclic(stratum, reads),
            )
            for stratum in strongly_connected(reads)
        ]


class Mechanisms:
    """Those of one graph. Only meaningful for nodes without a cycle among their ancestors."""

    def __init__(self, model: CausalModel) -> None:
        self.model = model
        self.states: dict[Node, tuple[State, ...]] = {}
        """What a many-valued node with parents can be. The local checks find out, causes first."""
        self._of_node: dict[Node, Mechanism] = {}
        self._of_shape: dict[Shape, Mechanism] = {}

    def of(self, node: Node) -> Mechanism:
        if node not in self._of_node:
            parents = tuple(map(self.domain, self.model.parents.get(node, ())))
            shape = shape_of(self.model, node, parents)
            known = self._of_shape.get(shape)
            self._of_node[node] = known or self._of_shape.setdefault(shape, Mechanism(shape))
        return self._of_node[node]

    def domain(self, node: Node) -> Domain:
        model = self.model
        if node not in model.members and (node in model.parents or node not in model.wiring):
            return _BOOLEAN_DOMAIN
        states = self.states.get(node) or tuple(sorted(self.of(node).root_distribution))
        return Domain(len(model.atoms_of(node)), states)

    def literals(self, node: Node, state: State) -> list[int]:
        """The ground literals that single out a state."""
        atoms = self.model.atoms_of(node)
        literals = [atom if state >> bit & 1 else ~atom for bit, atom in enumerate(atoms)]
        is_exclusive = all(other.bit_count() <= 1 for other in self.domain(node).states)
        return [max(literals)] if state and is_exclusive else literals


def _rule(coin: Coin, weight: Fraction = _ONE) -> Rule:
    causes, outcomes = coin
    chances = shares(p for _, p in outcomes)
    return Rule(
        frozenset(cause for cause in causes if cause >= 0),
        frozenset(~cause for cause in causes if cause < 0),
        tuple((head, p * weight) for (head, _), p in zip(outcomes, chances, strict=True)),
    )


def _slots(first: Slot, state: State) -> Iterator[Slot]:
    return (first + bit for bit in range(state.bit_length()) if state >> bit & 1)


def _summed(pairs: Iterable[tuple[State, Fraction]]) -> Distribution:
    total: Distribution = {}
    for state, chance in pairs:
        total[state] = total[state] + chance if state in total else chance
    return total
