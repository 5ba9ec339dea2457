"""The failures of faithfulness that show at one variable, however large the graph is."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from causelog.causal.assumptions.support import Support
from causelog.effort import Effort
from causelog.graphs import reachable
from causelog.model.atoms import atom_of
from causelog.model.causal_model import Node
from causelog.model.mechanisms import Mechanism

_MOST_FOR_FREEDOM = 1024


class Flaw(Enum):
    """The way in which faithfulness fails."""

    MASKED_CAUSE = auto()
    """The first node would change the second, but only in combinations that never occur."""
    FIXED_CAUSE = auto()
    """The given nodes fix the first."""
    INDEPENDENCE = auto()


class Unfaithfulness(NamedTuple):
    """Two variables that are independent given some others, although the graph connects them."""

    flaw: Flaw
    first: Node
    second: Node
    given: tuple[Node, ...]


class LocalFaults:
    """A search for those failures, one variable after another."""

    def __init__(self, support: Support) -> None:
        self._support, self._model = support, support.model
        self._intricate = self._model.reduction.intricate

    def suspects(self) -> list[Node]:
        """Causes first. Any other variable is a noisy-or of unrelated parents, and each counts."""
        support = self._support
        found = (self._intricate & support.parents.keys()).union(support.crowded(support.parents))
        found.difference_update(support.cycle_of)
        return sorted(found, key=lambda node: (support.ranks[node], node))

    def at(self, node: Node, effort: Effort) -> Iterator[Unfaithfulness]:
        """Ask in the order of `suspects`: what is learned here is relied on further down."""
        support, model = self._support, self._model
        causes, is_intricate = list(support.parents[node]), node in self._intricate
        doubtful = self._doubtful(node, causes)
        tied = support.tied(causes) if doubtful else []
        if not tied and not is_intricate:
            return
        mechanism = model.full_mechanism(node)
        for position in doubtful if tied else ():
            cause = causes[position]
            given = dict.fromkeys([*tied, *support.cycle_of.get(cause, ())])
            if not self._matters(mechanism, causes, position, given, effort):
                others = (other for other in dict.fromkeys([*causes, *given]) if other != cause)
                yield Unfaithfulness(Flaw.MASKED_CAUSE, cause, node, tuple(others))
        states = model.states(node)
        is_small = mechanism.setting_count <= _MOST_FOR_FREEDOM or node in model.members
        if is_intricate and is_small and mechanism.supports == [frozenset(states)]:
            support.bound.discard(node)
            return
        if node in model.members or not support.cycle_of.keys().isdisjoint(causes):
            support.restricted.add(node)
            can_hold = support.runs.can_hold
            if all(
                can_hold(model.literals(node, state), effort) if tied else state in mechanism.states
                for state in states
            ):
                support.restricted.remove(node)
        children = support.children.get(node, ())
        if children and node in model.reduction.firm and not self._has_chance(node, tied, effort):
            yield Unfaithfulness(Flaw.FIXED_CAUSE, node, children[0], tuple(causes))
        if is_intricate and not causes[1:] and _reveals_its_parent(mechanism):
            for other in (*support.parents.get(causes[0], ()), *support.children[causes[0]][:2]):
                if other != node:
                    yield Unfaithfulness(Flaw.FIXED_CAUSE, causes[0], other, (node,))

    def _matters(
        self,
        mechanism: Mechanism,
        causes: list[Node],
        position: int,
        given: dict[Node, None],
        effort: Effort,
    ) -> bool:
        """Whether two runs can agree on the other parents, and differ in effect by this one."""
        support, cause, tried = self._support, causes[position], set[object]()
        agreeing = [node for node in given if node != cause]
        for setting, one, another in mechanism.differences(position):
            effort.spend(1 + len(setting))
            states = [(causes[p], state) for p, state in setting.items() if causes[p] in given]
            if (key := (*states, (one, another) if cause in given else None)) in tried:
                continue
            tried.add(key)
            if cause not in given:
                if support.runs.can_hold(support.literals(states), effort):
                    return True
            elif support.runs.can_differ(
                support.literals([*states, (cause, one)]),
                support.literals([(cause, another)]),
                agreeing,
                effort,
            ):
                return True
        return False

    def _has_chance(self, node: Node, tied: list[Node], effort: Effort) -> bool:
        """Whether its parents leave its value open in some run."""
        support, model = self._support, self._model
        if not tied:
            return not model.full_mechanism(node).is_certain
        literals = [model.literals(node, state) for state in model.states(node)]
        return any(
            support.runs.can_differ(first, second, support.parents[node], effort)
            for first, second in combinations(literals, 2)
        )

    def _doubtful(self, node: Node, causes: list[Node]) -> list[int]:
        """A noisy-or's cause counts if it acts alone, and it and all its effects can be false."""
        if node in self._intricate or node in self._below_firm:
            return list(range(len(causes)))
        bodies = (instance.causes for instance in self._model.instances_of(node))
        alone = {atom_of(body[0]) for body in bodies if len(body) == 1}
        return [position for position, cause in enumerate(causes) if cause not in alone]

    @cached_property
    def _below_firm(self) -> dict[Node, Node]:
        support = self._support
        firm = self._model.reduction.firm & support.parents.keys()
        return (
            reachable(support.children, [*firm, *support.cycle_of])
            if firm or support.cycle_of
            else {}
        )


def _reveals_its_parent(mechanism: Mechanism) -> bool:
    supports = mechanism.supports
    is_apart = sum(map(len, supports)) == len(mechanism.states)
    return is_apart and len(supports) == mechanism.setting_count > 1
