"""Removes what cannot vary. An impossible or certain atom would otherwise fake a collider."""

from collections import Counter
from collections.abc import Iterable
from itertools import compress, count
from operator import not_
from typing import NamedTuple

from causelog.limits import Budget
from causelog.model.atoms import Atom, GroundLiteral, atom_of
from causelog.model.instances import Instances


class Pruned(NamedTuple):
    """The instances and atoms that pruning leaves."""

    instances: Instances
    """The live ones, without the causes that always hold."""
    constants: dict[Atom, bool]
    """The atoms that are always true or always false."""


def prune(instances: Instances, atom_count: int, may_contradict: bool, budget: Budget) -> Pruned:
    """Without `may_contradict`, no instance is searched for both an atom and its negation."""
    causes, probabilities = instances.causes, instances.probabilities

    def is_live(own: tuple[GroundLiteral, ...], probability: float | None) -> bool:
        return probability != 0 and not (
            may_contradict and len(own) > 1 and not set(own).isdisjoint(~c for c in own)
        )

    weights = set(probabilities)
    if may_contradict or 0 in weights:
        live = list(map(is_live, causes, probabilities, strict=False))
        if not all(live):
            return _Propagation(instances.chosen(live), atom_count, budget).result()
    has_certainty = 1 in weights and 1 in compress(probabilities, map(not_, causes))
    if has_certainty or sum(head >= 0 for head in set(instances.heads)) < atom_count:
        return _Propagation(instances, atom_count, budget).result()
    return Pruned(instances, {})


class _Propagation:
    """Settles atoms one by one, then looks for positive loops that nothing starts."""

    def __init__(self, instances: Instances, atom_count: int, budget: Budget) -> None:
        self._instances, self._heads = instances, instances.heads
        self._atom_count, self._budget = atom_count, budget
        self._constants: dict[Atom, bool] = {}
        self._queue: list[GroundLiteral] = []
        self._is_alive = [True] * len(instances)
        self._open_causes = list(map(len, instances.causes))
        self._live_count = Counter(instances.heads)
        self._always_fired: set[GroundLiteral] = set()
        self._needing: dict[GroundLiteral, list[int]] = {}
        for number, causes in enumerate(instances.causes):
            for cause in causes:
                self._needing.setdefault(cause, []).append(number)

    def result(self) -> Pruned:
        for number in compress(count(), map(not_, self._instances.causes)):
            self._satisfy(number)
        self._propagate()
        while unfounded := self._unfounded():
            for atom in unfounded:
                self._settle(~atom)
            self._propagate()
        settled = {literal for atom in self._constants for literal in (atom, ~atom)}
        pairs = zip(self._heads, self._is_alive, strict=True)
        kept = self._instances.chosen([alive and head not in settled for head, alive in pairs])
        kept.causes = [
            own if settled.isdisjoint(own) else tuple([c for c in own if c not in settled])
            for own in kept.causes
        ]
        return Pruned(kept, self._constants)

    def _settle(self, literal: GroundLiteral) -> None:
        if atom_of(literal) not in self._constants:
            self._constants[atom_of(literal)] = literal >= 0
            self._queue.append(literal)

    def _propagate(self) -> None:
        while self._queue:
            literal = self._queue.pop()
            for number in self._needing.get(~literal, ()):
                if self._is_alive[number]:
                    self._is_alive[number] = False
                    head = self._heads[number]
                    self._live_count[head] -= 1
                    self._reconsider(atom_of(head))
            for number in self._needing.get(literal, ()):
                self._open_causes[number] -= 1
                if not self._open_causes[number]:
                    self._satisfy(number)

    def _satisfy(self, number: int) -> None:
        if self._instances.probabilities[number] == 1:
            self._always_fired.add(self._heads[number])
            self._reconsider(atom_of(self._heads[number]))

    def _reconsider(self, atom: Atom) -> None:
        if ~atom in self._always_fired or not self._live_count.get(atom):
            self._settle(~atom)
        elif atom in self._always_fired and not self._live_count.get(~atom):
            self._settle(atom)

    def _unfounded(self) -> list[Atom]:
        """The unsettled atoms outside the least fixpoint of the live instances."""
        self._budget.check()
        missing = [sum(cause >= 0 for cause in causes) for causes in self._instances.causes]
        founded: set[GroundLiteral] = set()
        ready: list[int] = list(compress(count(), map(not_, missing)))
        for number in ready:
            head = self._heads[number]
            if self._is_alive[number] and head >= 0 and head not in founded:
                founded.add(head)
                ready += self._count_down(missing, self._needing.get(head, ()))
        return [a for a in range(self._atom_count) if a not in founded and a not in self._constants]

    @staticmethod
    def _count_down(missing: list[int], numbers: Iterable[int]) -> list[int]:
        done = []
        for number in numbers:
            missing[number] -= 1
            if not missing[number]:
                done.append(number)
        return done
