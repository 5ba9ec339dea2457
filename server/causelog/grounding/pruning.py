"""Removes what cannot vary. An impossible or certain atom would otherwise fake a collider."""

from collections.abc import Iterable
from typing import NamedTuple

from causelog.grounding.instances import Atom, GroundLiteral, Instance, atom_of
from causelog.limits import Budget


class Pruned(NamedTuple):
    instances: list[Instance]
    """The live ones, without the causes that always hold."""
    constants: dict[Atom, bool]
    """The atoms that are always true or always false."""


def prune(
    instances: list[Instance], atom_count: int, may_contradict: bool, budget: Budget
) -> Pruned:
    """Without `may_contradict`, no instance is searched for both an atom and its negation."""

    def is_dead(instance: Instance) -> bool:
        causes = instance.causes
        return instance.probability == 0 or (
            may_contradict and len(causes) > 1 and not set(causes).isdisjoint(~c for c in causes)
        )

    heads = {head for _, head, _, _, _ in instances if head >= 0}
    starts_something = any(p == 0 or (p == 1 and not causes) for _, _, causes, p, _ in instances)
    is_all_live = len(heads) == atom_count and not starts_something
    if is_all_live and not (may_contradict and any(map(is_dead, instances))):
        return Pruned(instances, {})
    return _Propagation([i for i in instances if not is_dead(i)], atom_count, budget).result()


class _Propagation:
    """Settles atoms one by one, then looks for positive loops that nothing starts."""

    def __init__(self, instances: list[Instance], atom_count: int, budget: Budget) -> None:
        self._instances, self._atom_count, self._budget = instances, atom_count, budget
        self._constants: dict[Atom, bool] = {}
        self._queue: list[GroundLiteral] = []
        self._is_alive = [True] * len(instances)
        self._open_causes = [len(instance.causes) for instance in instances]
        self._needing: dict[GroundLiteral, list[int]] = {}
        self._live_count: dict[GroundLiteral, int] = {}
        self._always_fired: set[GroundLiteral] = set()
        for number, (_, head, causes, _, _) in enumerate(instances):
            self._live_count[head] = self._live_count.get(head, 0) + 1
            for cause in causes:
                self._needing.setdefault(cause, []).append(number)

    def result(self) -> Pruned:
        for number, instance in enumerate(self._instances):
            if not instance.causes:
                self._satisfy(number)
        self._propagate()
        while unfounded := self._unfounded():
            for atom in unfounded:
                self._settle(~atom)
            self._propagate()
        constants = self._constants
        return Pruned(
            [
                self._without_constants(instance)
                for instance, is_alive in zip(self._instances, self._is_alive, strict=True)
                if is_alive and atom_of(instance.head) not in constants
            ],
            constants,
        )

    def _without_constants(self, instance: Instance) -> Instance:
        causes = tuple([c for c in instance.causes if atom_of(c) not in self._constants])
        return instance if causes == instance.causes else instance._replace(causes=causes)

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
                    head = self._instances[number].head
                    self._live_count[head] -= 1
                    self._reconsider(atom_of(head))
            for number in self._needing.get(literal, ()):
                self._open_causes[number] -= 1
                if not self._open_causes[number]:
                    self._satisfy(number)

    def _satisfy(self, number: int) -> None:
        instance = self._instances[number]
        if instance.probability == 1:
            self._always_fired.add(instance.head)
            self._reconsider(atom_of(instance.head))

    def _reconsider(self, atom: Atom) -> None:
        if ~atom in self._always_fired or not self._live_count.get(atom):
            self._settle(~atom)
        elif atom in self._always_fired and not self._live_count.get(~atom):
            self._settle(atom)

    def _unfounded(self) -> list[Atom]:
        """The unsettled atoms outside the least fixpoint of the live instances."""
        self._budget.check()
        missing = [sum(cause >= 0 for cause in instance.causes) for instance in self._instances]
        founded: set[GroundLiteral] = set()
        ready: list[int] = [number for number, count in enumerate(missing) if not count]
        for number in ready:
            head = self._instances[number].head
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
