"""Finds automorphisms of the database that fix a cause and move its effect."""

from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cache, cached_property
from itertools import chain, repeat
from operator import ne
from typing import NamedTuple

from causelog.causal.automorphisms import (
    FactStructure,
    MovableFact,
    Permutation,
    SearchCutShort,
    multiset,
)
from causelog.causal.identical_parts import IdenticalParts
from causelog.grounding.grounder import Grounding
from causelog.limits import Budget
from causelog.model.atoms import Atom, atom_of
from causelog.model.causal_model import Node
from causelog.program.arithmetic import NAMES_OF_NUMBERS
from causelog.values import Row, Value


class Symmetry(NamedTuple):
    """A rival that reversed the edge would reverse the twin's too, and so make a collider."""

    twin: Node
    permutation: Permutation


class Exchanges(NamedTuple):
    """A symmetry for each of very many effects of one cause. Each is built when it is asked for."""

    effects: list[Node]
    symmetry_of: Callable[[Node], Symmetry]


class Symmetries:
    """A search for automorphisms of one database."""

    def __init__(self, grounding: Grounding, budget: Budget) -> None:
        self.was_cut_short = False
        self._grounding, self._model, self._budget = grounding, grounding.model, budget
        self._recent: deque[Permutation] = deque(maxlen=8)

    def renewed(self, budget: Budget) -> Symmetries:
        """For a later stage, whose searches leave the results of this one as they are."""
        other = Symmetries(self._grounding, budget)
        if "_parts" in vars(self):
            other._parts = self._parts
        if "_structure" in vars(self):
            other._structure = self._structure.renewed(budget)
        return other

    def is_swappable(self, cause: Node) -> Callable[[Node], bool]:
        """A quick test of its effects: whether swapping just two constants moves one and not it."""
        model = self._model
        fixed = self._constants_of(cause)
        lookalikes, arguments = self._structure.lookalikes, model.atoms.arguments

        def test(effect: Node) -> bool:
            for constant in () if effect in model.members else arguments[effect]:
                alike = () if constant in fixed else lookalikes.get(constant, ())
                if any(other != constant and other not in fixed for other in alike):
                    return True
            return False

        return test

    def exchanges(self, cause: Node, effects: list[Node]) -> Exchanges:
        """For those effects that an exchange of identical parts moves, and not their cause."""
        fixed, model = self._constants_of(cause), self._model

        def symmetry_of(effect: Node) -> Symmetry:
            swaps = (self._parts.exchange(own, fixed) for own in model.atoms.arguments[effect])
            permutation = next(filter(None, swaps))
            return Symmetry(self.image(effect, permutation), permutation)

        moved = []
        for effect in self._budget.checked(effects):
            for argument in () if effect in model.members else model.atoms.arguments[effect]:
                if self._parts.free_copy(argument, fixed):
                    moved.append(effect)
                    break
        return Exchanges(moved, symmetry_of)

    def finder(
        self, cause: Node, effects: list[Node], is_twin: Callable[[Node, Node], bool] = ne
    ) -> Callable[[Node], Symmetry | None]:
        """A function that looks for a twin of one of these effects among the others."""
        fixed = self._constants_of(cause)
        atoms = (atom for effect in effects for atom in self._model.atoms_of(effect))
        split = {atom: self._split_atom(atom) for atom in self._budget.checked(atoms)}

        @cache
        def groups(by_colour: bool) -> dict[Hashable, list[Atom]]:
            alike: dict[Hashable, list[Atom]] = {}
            for atom in split:
                alike.setdefault(self._kind(split[atom], by_colour), []).append(atom)
            return alike

        def attempts(effect: Node, by_colour: bool) -> Iterator[Iterable[tuple[str, str]]]:
            for twin in groups(by_colour)[self._kind(split[effect], by_colour)]:
                if is_twin(effect, self._model.node_of(twin)):
                    yield chain(fixed.items(), zip(split[effect][1], split[twin][1], strict=True))

        def permutations(effect: Node) -> Iterator[Permutation | None]:
            for known in self._recent:
                if not known.keys().isdisjoint(split[effect][1]) and known.keys().isdisjoint(fixed):
                    yield known
            if (first := next(attempts(effect, False), None)) is None:
                return
            # A search moves fewer constants, which reads better, but thousands of them are slow.
            if len(self._recent) == self._recent.maxlen:
                yield from (self._parts.exchange(own, fixed) for own in split[effect][1])
            yield self._structure.easy_automorphism(first)
            yield from map(self._structure.automorphism, attempts(effect, True))

        return lambda effect: self._first_moving(effect, permutations(effect), is_twin)

    def _first_moving(
        self,
        effect: Node,
        permutations: Iterator[Permutation | None],
        is_twin: Callable[[Node, Node], bool],
    ) -> Symmetry | None:
        try:
            for permutation in filter(None, permutations):
                if is_twin(effect, twin := self.image(effect, permutation)):
                    if not any(permutation is known for known in self._recent):
                        self._recent.appendleft(permutation)
                    return Symmetry(twin, permutation)
        except SearchCutShort:
            self.was_cut_short = True
        return None

    def _constants_of(self, node: Node) -> Permutation:
        """Those that could move, each kept in its place."""
        return {c: c for atom in self._model.atoms_of(node) for c in self._split_atom(atom)[1]}

    def _kind(self, atom: MovableFact, by_colour: bool) -> Hashable:
        """Atoms of different kinds are never symmetric."""
        shape, constants = atom
        return (shape, *map(self._structure.colours.get, constants)) if by_colour else shape

    def image(self, node: Node, permutation: Permutation) -> Node:
        atoms = self._model.atoms
        row = tuple(_renamed(value, permutation) for value in atoms.arguments[node])
        return self._model.node_of(atoms.numbers[atoms.predicates[node]][row])

    @cached_property
    def _fixed(self) -> set[str]:
        return self._model.program.named_constants | self._grounding.conditions.pinned

    @cached_property
    def _structure(self) -> FactStructure:
        return FactStructure(self._facts(), self._budget)

    @cached_property
    def _parts(self) -> IdenticalParts:
        return IdenticalParts(self._facts(), self._budget)

    def _facts(self) -> Iterator[MovableFact]:
        """Rules treat unnamed constants alike, so what they derive is preserved with the facts."""
        conditions = self._grounding.conditions
        given = self._rows_of(
            *conditions.database.facts.items(),
            *conditions.collected.items(),
            *((sort, members.rows) for sort, members in conditions.ranges.items()),
        )
        if self._grounding.unpruned.follows_calls:  # Then queries helped to choose the instances.
            given = chain(given, multiset(self._instance_facts()))
        has_number, numbers = False, frozenset(NAMES_OF_NUMBERS)
        for fact in given:
            has_number = has_number or not numbers.isdisjoint(fact[1])
            yield fact
        if has_number:  # Arithmetic can tell `pi` from `e`, though no rule names them.
            yield from self._rows_of(*((p, own.rows) for p, own in conditions.relations.items()))
            yield from multiset(self._instance_facts())

    def _rows_of(self, *tables: tuple[Hashable, Collection[Row]]) -> Iterator[MovableFact]:
        for label, rows in tables:
            are_names = {str} == set(map(type, chain.from_iterable(rows)))
            if are_names and self._fixed.isdisjoint(chain.from_iterable(rows)):
                yield from zip(repeat(label), rows)
            else:
                yield from map(self._split, repeat(label), self._budget.checked(rows))

    def _instance_facts(self) -> Iterator[MovableFact]:
        for clause, head, causes, probability, *_ in self._budget.checked(self._model.instances):
            pieces = [self._split_atom(atom_of(literal)) for literal in (head, *causes)]
            shape = clause, probability, *(piece[0] for piece in pieces)
            yield shape, tuple(constant for piece in pieces for constant in piece[1])

    def _split_atom(self, atom: Atom) -> MovableFact:
        return self._split(self._model.atoms.predicates[atom], self._model.atoms.arguments[atom])

    def _split(self, label: Hashable, row: Iterable[Value]) -> MovableFact:
        movable: list[str] = []
        return (label, *_shapes(row, self._fixed, movable)), tuple(movable)


def _shapes(values: Iterable[Value], fixed: set[str], movable: list[str]) -> list[Value]:
    """The values with `None` for each constant that can move. Those go to `movable`."""
    shapes = []
    for value in values:
        if type(value) is str and value not in fixed:
            movable.append(value)
            value = None
        elif type(value) is tuple:
            value = value[0], *_shapes(value[1:], fixed, movable)
        shapes.append(value)
    return shapes


def _renamed(value: Value, permutation: Permutation) -> Value:
    if type(value) is tuple:
        return value[0], *(_renamed(argument, permutation) for argument in value[1:])
    return permutation.get(value, value)
