"""Finds automorphisms of the database that fix a cause and move its effect."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from causelog.grounding.graph import Node
from causelog.grounding.grounder import Grounding
from causelog.grounding.instances import Atom, atom_of
from causelog.limits import Budget
from causelog.values import Value
from causelog.verification.automorphisms import (
    Fact,
    Permutation,
    SearchCutShort,
    Structure,
    multiset,
)


class Symmetry(NamedTuple):
    """A rival that reversed the edge would reverse the twin's too, and so make a collider."""

    twin: Node
    permutation: Permutation


class Symmetries:
    def __init__(self, grounding: Grounding, budget: Budget) -> None:
        self.was_cut_short = False
        self._grounding, self._graph, self._budget = grounding, grounding.graph, budget
        self._recent: deque[Permutation] = deque(maxlen=8)

    def find(self, cause: Node, effect: Node, twins: Iterable[Atom]) -> Symmetry | None:
        """`twins` are the atoms of the cause's other effects that have the effect's `kind`."""
        fixed = [(c, c) for atom in self._graph.atoms_of(cause) for c in self._split_atom(atom)[1]]
        for permutation in self._recent:
            keeps_cause = not any(constant in permutation for constant, _ in fixed)
            if keeps_cause and (twin := self._image(effect, permutation)) != effect:
                return Symmetry(twin, permutation)
        constants = self._split_atom(effect)[1]
        for atom in twins:
            if (twin := self._graph.node_of(atom)) == effect:
                continue
            pairs = [*fixed, *zip(constants, self._split_atom(atom)[1], strict=True)]
            try:
                found = self._structure.automorphism(pairs)
            except SearchCutShort:
                self.was_cut_short = True
                return None
            if found is not None:
                self._recent.appendleft(found)
                return Symmetry(twin, found)
        return None

    def kind(self, atom: Atom) -> Hashable:
        """Atoms of different kinds are never symmetric."""
        shape, constants = self._split_atom(atom)
        return shape, *(self._structure.colours.get(constant) for constant in constants)

    def _image(self, node: Node, permutation: Permutation) -> Node:
        atoms = self._graph.atoms
        row = tuple(_renamed(value, permutation) for value in atoms.arguments[node])
        return self._graph.node_of(atoms.numbers[atoms.predicates[node]][row])

    @cached_property
    def _fixed(self) -> set[str]:
        return self._graph.program.named_constants | self._grounding.conditions.pinned

    @cached_property
    def _structure(self) -> Structure:
        return Structure(self._preserved(), self._budget)

    def _preserved(self) -> Iterator[Fact]:
        """Rules treat unnamed constants alike, so what they derive from these is preserved too."""
        conditions = self._grounding.conditions
        tables: list[tuple[Hashable, Iterable[Value]]] = [
            *conditions.database.facts.items(),
            *conditions.collected.items(),
            *((sort, members.rows) for sort, members in conditions.ranges.items()),
        ]
        for label, rows in tables:
            self._budget.check()
            for row in rows:
                yield self._split(label, row)
        if self._grounding.unpruned.follows_calls:  # Then queries helped to choose the instances.
            yield from multiset(self._instance_facts())

    def _instance_facts(self) -> Iterator[Fact]:
        for clause, head, causes, probability, _ in self._graph.instances:
            pieces = [self._split_atom(atom_of(literal)) for literal in (head, *causes)]
            shape = clause, probability, *(piece[0] for piece in pieces)
            yield shape, tuple(constant for piece in pieces for constant in piece[1])

    def _split_atom(self, atom: Atom) -> Fact:
        return self._split(self._graph.atoms.predicates[atom], self._graph.atoms.arguments[atom])

    def _split(self, label: Hashable, row: Iterable[Value]) -> Fact:
        movable: list[str] = []

        def shape(value: Value) -> Value:
            if type(value) is tuple:
                return value[0], *map(shape, value[1:])
            if type(value) is str and value not in self._fixed:
                movable.append(value)
                return None
            return value

        return (label, *map(shape, row)), tuple(movable)


def _renamed(value: Value, permutation: Permutation) -> Value:
    if type(value) is tuple:
        return value[0], *(_renamed(argument, permutation) for argument in value[1:])
    return permutation.get(value, value)
