"""A causal model as a Bayesian network: a table for each vertex, and plans that eliminate them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from sys import float_info
from typing import NamedTuple

import numpy as np

from causelog.graphs import reachable, reverse
from causelog.inference.circuits import Sampler
from causelog.inference.elimination import (
    Array,
    Beliefs,
    FactorProduct,
    most_cells,
    plan_elimination,
)
from causelog.inference.exact import in_parts
from causelog.inference.log_probabilities import NEVER, log_sum
from causelog.inference.simplification import Impossible
from causelog.limits import Budget, OverBudget
from causelog.model.atoms import Atom, GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.model.mechanisms import Mechanism
from causelog.model.shapes import State

_PLANS_KEPT = 32

type Event = Sequence[GroundLiteral] | None
"""A conjunction, or `None` for one that logic rules out."""
type _Evidence = dict[Node, Array]


class _Family(NamedTuple):
    scope: tuple[Node, ...]
    """The parents, and last the vertex."""
    table: Array


class Network:
    """The acyclic, discrete part of a model. It keeps its tables and plans between questions.

    Each method gives nothing for what lies outside that part, or needs too large a table.
    """

    def __init__(self, model: CausalModel) -> None:
        self.model = model
        self._families: dict[Node, _Family | None] = {}
        self._products: dict[frozenset[Node], FactorProduct | None] = {}
        self._indicators: dict[GroundLiteral, tuple[Node, Array]] = {}

    def log_probabilities(
        self, events: Sequence[Event], given: Event, budget: Budget
    ) -> Iterator[tuple[int, float]]:
        """By position, for the events that are within reach. Raises `Impossible`."""
        evidence = self._required(given)
        asked = [self._evidence(event) for event in events]

        def attempt(chosen: Sequence[int]) -> list[tuple[int, float]] | None:
            own = [asked[number] or {} for number in chosen]
            vertices = frozenset(evidence).union(*own)
            if (product := self._product(vertices, evidence, budget)) is None:
                return None
            wanted = [vertex for event in own if len(event) == 1 for vertex in event]
            beliefs = _possible(product.beliefs(evidence, budget.renewed(), wanted))
            marginals = {vertex: beliefs.log_marginal(vertex).tolist() for vertex in {*wanted}}

            def log_probability(event: _Evidence | None) -> float:
                if event is None:
                    return NEVER
                if len(event) != 1:
                    both = {v: weights * evidence.get(v, 1) for v, weights in event.items()}
                    joint = product.beliefs(evidence | both, budget, ())
                    return float(joint.log_evidence - beliefs.log_evidence)
                ((vertex, weights),) = event.items()
                total = NEVER
                for value, is_allowed in zip(marginals[vertex], weights.tolist(), strict=True):
                    total = log_sum(total, value) if is_allowed else total
                return total

            return [(number, log_probability(asked[number])) for number in chosen]

        def spared(chosen: Sequence[int], failed: list[int]) -> list[int]:
            origins = [v for n in failed if len(own := asked[n] or {}) == 1 for v in own]
            beyond = reachable(self._readers, origins).keys()
            return [number for number in chosen if beyond.isdisjoint(asked[number] or ())]

        return in_parts(range(len(events)), attempt, spared)

    def marginals(self, given: Event, budget: Budget) -> dict[Node, list[float]] | None:
        """For each variable, the probability of each of its states. Raises `Impossible`."""
        evidence, nodes = self._required(given), self.model.nodes
        if (product := self._product(frozenset([*nodes, *evidence]), evidence, budget)) is None:
            return None
        beliefs = _possible(product.beliefs(evidence, budget))
        return {node: beliefs.marginal(node).tolist() for node in nodes}

    def is_possible(self, given: Event, budget: Budget) -> bool | None:
        if (evidence := self._evidence(given)) is None:
            return False
        if (product := self._product(frozenset(evidence), evidence, budget)) is None:
            return None
        return bool(product.beliefs(evidence, budget, ()).log_evidence > NEVER)

    def posterior(self, given: Event, budget: Budget) -> tuple[list[Atom], Sampler] | None:
        """The atoms that the evidence depends on, and a way to draw them. Raises `Impossible`."""
        evidence, model = self._required(given), self.model
        if (product := self._product(frozenset(evidence), evidence, budget)) is None:
            return None
        beliefs = _possible(product.beliefs(evidence, budget))
        atoms = [atom for vertex in product.plan.buckets for atom in model.atoms_of(vertex)]

        def draw(count: int, generator: np.random.Generator) -> list[Array]:
            states = beliefs.draw(count, generator)
            return [(own > 0)[states[vertex]] for vertex, own in map(self._indicator, atoms)]

        return atoms, draw

    def _required(self, given: Event) -> _Evidence:
        if (evidence := self._evidence(given)) is None:
            raise Impossible
        return evidence

    def _evidence(self, event: Event) -> _Evidence | None:
        """The states that an event allows each vertex, unless it contradicts a constant."""
        evidence: _Evidence = {}
        constants = self.model.constants
        for literal in event or ():
            if (value := constants.get(atom_of(literal))) is None:
                vertex, weights = self._indicator(literal)
                evidence[vertex] = evidence[vertex] * weights if vertex in evidence else weights
            elif value != (literal >= 0):
                return None
        return None if event is None else evidence

    def _indicator(self, literal: GroundLiteral) -> tuple[Node, Array]:
        if literal not in self._indicators:
            model, atom = self.model, atom_of(literal)
            bit = model.atoms_of(vertex := model.node_of(atom)).index(atom)
            holds = [(state >> bit & 1) == (literal >= 0) for state in model.states(vertex)]
            self._indicators[literal] = vertex, np.array(holds, float)
        return self._indicators[literal]

    def _product(
        self, vertices: frozenset[Node], evidence: _Evidence, budget: Budget
    ) -> FactorProduct | None:
        """That of the vertices and their ancestors. The kept one serves any evidence."""
        if vertices not in self._products:
            if len(self._products) == _PLANS_KEPT:
                del self._products[next(iter(self._products))]
            self._products[vertices] = self._compiled(self._ancestry(vertices, budget), budget)
        if (product := self._products[vertices]) or not evidence:
            return product
        known = {v: weights.argmax() for v, weights in evidence.items() if weights.sum() == 1}
        families = self._ancestry(vertices, budget)
        return self._compiled(families and [_given(family, known) for family in families], budget)

    def _compiled(self, families: list[_Family] | None, budget: Budget) -> FactorProduct | None:
        if families is None:
            return None
        sizes = {scope[-1]: table.shape[-1] for scope, table in families}
        scopes, budget = [family.scope for family in families], budget.renewed()
        plan = plan_elimination(sizes, scopes, most_cells(budget), budget)
        return FactorProduct(plan, [family.table for family in families]) if plan else None

    def _ancestry(self, vertices: Iterable[Node], budget: Budget) -> list[_Family] | None:
        families, budget = [], budget.renewed()
        ancestors = sorted(reachable(self.model.wiring, vertices))
        if not self._unfit.isdisjoint(ancestors):
            return None
        for vertex in ancestors:
            if vertex not in self._families:
                budget.check()
                self._families[vertex] = self._family(vertex)
            if (family := self._families[vertex]) is None:
                return None
            families.append(family)
        return families

    def _family(self, vertex: Node) -> _Family | None:
        table = _table(self.model.direct_mechanism(vertex), self.model.states(vertex))
        scope = (*self.model.wiring.get(vertex, ()), vertex)
        return None if table is None else _Family(scope, table)

    @cached_property
    def _unfit(self) -> set[Node]:
        """Those on a cycle, with a coin that another shares, or without known numbers."""
        model = self.model
        unknown = model.effects(weight is None for weight in model.instances.probabilities)
        shared = (map(model.node_of, atoms) for atoms in model.variables.shared_coins)
        return unknown.union(model.continuous, *model.wiring_cycles, *shared)

    @cached_property
    def _readers(self) -> dict[Node, list[Node]]:
        return reverse(self.model.wiring)


@lru_cache(maxsize=4096)
def _table(mechanism: Mechanism, states: Collection[State]) -> Array | None:
    try:
        rows = mechanism.table()
    except OverBudget:  # It counts steps, and not time.
        return None
    distinct = {id(row): row for row in rows}
    for row in distinct.values():
        if not row.keys() <= {*states} or min(row.values()) < float_info.min:
            return None
    cells = {key: [row.get(state, 0.0) for state in states] for key, row in distinct.items()}
    shape = *map(len, mechanism.domains), len(states)
    return np.array([cells[id(row)] for row in rows], float).reshape(shape)


def _given(family: _Family, known: dict[Node, int]) -> _Family:
    """Without the parents whose states are known, which can make a wide network narrow."""
    *parents, vertex = family.scope
    table = family.table[tuple(known.get(parent, slice(None)) for parent in parents)]
    return _Family((*(parent for parent in parents if parent not in known), vertex), table)


def _possible(beliefs: Beliefs) -> Beliefs:
    if beliefs.log_evidence == NEVER:
        raise Impossible
    return beliefs
