"""The failures of faithfulness that show at one node, however large the graph is."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple

from causelog.causal.assumptions.mechanisms import Mechanism, Setting
from causelog.causal.assumptions.probes import MOST_LISTED
from causelog.causal.assumptions.shapes import State
from causelog.causal.assumptions.support import Support
from causelog.effort import Effort
from causelog.graphs import reachable
from causelog.model.atoms import atom_of
from causelog.model.causal_model import Node

_MOST_FOR_FREEDOM = 1024
_TRIES_BEFORE_SUSPICION = 20


class Flaw(Enum):
    IDLE_CAUSE = auto()
    """The first node is a parent of the second, and never changes its distribution."""
    MASKED_CAUSE = auto()
    """It would change it, but only in combinations that never occur."""
    FIXED_CAUSE = auto()
    """The given nodes fix the first."""
    INDEPENDENCE = auto()


class Fault(NamedTuple):
    """Two nodes that are independent given some others, although the graph connects them."""

    flaw: Flaw
    first: Node
    second: Node
    given: tuple[Node, ...]


class _Profile(NamedTuple):
    idle: int | None
    """The position of a parent that makes no difference."""
    states: tuple[State, ...]
    is_free: bool
    is_fixed: bool
    reveals_parent: bool


class LocalFaults:
    def __init__(self, support: Support) -> None:
        self._support, self._model = support, support.model
        self._profiles: dict[tuple[Mechanism, bool], _Profile] = {}
        self._intricate = (support.indirect | self._read_both_ways()) & self._model.parents.keys()

    def suspects(self) -> list[Node]:
        """Causes first. Any other node is a noisy-or of unrelated parents, and each one counts."""
        support = self._support
        found = self._intricate.union(support.crowded)
        return sorted(found, key=support.ranks.__getitem__) if found else []

    def at(self, node: Node, effort: Effort) -> Fault | None:
        """Ask in the order of `suspects`: what passes here is relied on further down."""
        support, model = self._support, self._model
        causes = list(model.parents[node])
        if node not in self._intricate and not self._doubtful(node, causes):
            return None
        tied = support.tied_parents(node)
        if not tied and node not in self._intricate:
            return None
        mechanism = support.mechanisms.of(node)
        may_be_fixed = node in support.firm and node in model.children
        if tied:
            positions = sorted(map({c: i for i, c in enumerate(causes)}.__getitem__, tied))

            @cache
            def allows(*states: State) -> bool:
                return support.allows(dict(zip(tied, states, strict=True)), effort)

            def occurs(setting: Setting) -> bool:
                effort.spend(len(positions))
                return allows(*[setting[i] for i in positions])

            profile = self._profile(node, mechanism, occurs, may_be_fixed, effort)
        elif not (known := self._profiles.get(key := (mechanism, may_be_fixed))):
            profile = self._profile(node, mechanism, None, may_be_fixed, effort)
            self._profiles[key] = profile
        else:
            profile = known
        if profile.states:
            support.mechanisms.states[node] = profile.states
        if profile.is_free:
            support.bound.discard(node)
        return next(self._faults(node, causes, profile, effort), None)

    def _faults(
        self, node: Node, causes: list[Node], profile: _Profile, effort: Effort
    ) -> Iterator[Fault]:
        model = self._model
        if profile.idle is not None:
            mechanism = self._support.mechanisms.of(node)
            is_masked = self._matters(mechanism, profile.idle, None, effort)
            idle = causes.pop(profile.idle)
            yield Fault(Flaw.MASKED_CAUSE if is_masked else Flaw.IDLE_CAUSE, idle, node, (*causes,))
        if profile.is_fixed:
            yield Fault(Flaw.FIXED_CAUSE, node, model.children[node][0], tuple(causes))
        if profile.reveals_parent:
            for other in (*model.parents.get(causes[0], ()), *model.children[causes[0]][:2]):
                if other != node:
                    yield Fault(Flaw.FIXED_CAUSE, causes[0], other, (node,))

    def _profile(
        self,
        node: Node,
        mechanism: Mechanism,
        occurs: Callable[[Setting], bool] | None,
        may_be_fixed: bool,
        effort: Effort,
    ) -> _Profile:
        probes = self._support.probes(mechanism)

        def supports(only: Callable[[Setting], bool] | None) -> Iterator[frozenset[State]]:
            settings = filter(only, probes.settings())
            return (frozenset(mechanism.distribution(setting, effort)) for setting in settings)

        if occurs or not mechanism.reads_each_parent_once:
            for position in self._doubtful(node, list(self._model.parents[node])):
                if not self._matters(mechanism, position, occurs, effort):
                    return _Profile(position, (), False, False, False)
        if node not in self._intricate:
            return _Profile(None, (), False, False, False)
        states = frozenset().union(*supports(occurs)) if mechanism.shape.width > 1 else None
        is_free = mechanism.setting_count <= _MOST_FOR_FREEDOM and all(
            found == (states or {0, 1}) for found in supports(None)
        )
        is_fixed = may_be_fixed and (
            mechanism.has_no_chance or all(len(found) == 1 for found in supports(occurs))
        )
        reveals_parent = len(mechanism.domains) == 1 and all(
            first.keys().isdisjoint(second)
            for first, second in combinations(mechanism.table(effort).values(), 2)
        )
        return _Profile(None, tuple(sorted(states or ())), is_free, is_fixed, reveals_parent)

    def _matters(
        self,
        mechanism: Mechanism,
        position: int,
        occurs: Callable[[Setting], bool] | None,
        effort: Effort,
    ) -> bool:
        probes = self._support.probes(mechanism)
        for tried, setting in enumerate(probes.settings(position)):
            if tried == _TRIES_BEFORE_SUSPICION and not probes.is_exhaustive:
                part = mechanism.part_that_reads(position)
                is_small = part and part.setting_count <= MOST_LISTED
                if part and is_small and not self._matters(part, position, None, effort):
                    return False
            if occurs and not occurs(setting):
                continue
            own = mechanism.distribution(setting, effort)
            for state in mechanism.domains[position]:
                other = (*setting[:position], state, *setting[position + 1 :])
                differs = (
                    state != setting[position] and mechanism.distribution(other, effort) != own
                )
                if differs and (occurs is None or occurs(other)):
                    return True
        return False

    def _doubtful(self, node: Node, causes: list[Node]) -> list[int]:
        """A noisy-or's cause counts if it acts alone, and it and all its effects can be false."""
        if node in self._intricate or node in self._below_firm:
            return list(range(len(causes)))
        bodies = (instance.causes for instance in self._model.instances_of(node))
        alone = {atom_of(body[0]) for body in bodies if len(body) == 1}
        return [position for position, cause in enumerate(causes) if cause not in alone]

    @cached_property
    def _below_firm(self) -> dict[Node, Node]:
        return reachable(self._model.children, self._support.firm & self._model.parents.keys())

    def _read_both_ways(self) -> set[Node]:
        """The atoms of predicates whose clauses use one random predicate with both signs."""
        program = self._model.program

        def is_mixed(indexes: list[int]) -> bool:
            body = [literal for index in indexes for literal in program.clauses[index].body]
            denied = {lit.predicate for lit in body if lit.negated}
            shared = (lit.predicate for lit in body if not lit.negated and lit.predicate in denied)
            return bool(denied) and any(map(program.can_vary, shared))

        return self._model.atoms.of(p for p, own in program.clauses_of.items() if is_mixed(own))
