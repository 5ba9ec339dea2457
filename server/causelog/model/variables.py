"""Finds the atoms that are the values of one variable."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import repeat
from math import prod
from typing import TYPE_CHECKING

from causelog.graphs import Partition, reachable, reverse, strongly_connected
from causelog.limits import Budget, OverBudget
from causelog.model.atoms import Atom, atom_of
from causelog.model.evaluation import in_fractions
from causelog.model.instances import Instance, Instances
from causelog.model.mechanisms import Mechanism, mechanism_of
from causelog.model.settings import TOO_MANY
from causelog.model.shapes import BOOLEAN, Shape, State, shape_of
from causelog.model.wiring import Node
from causelog.program.clauses import Role
from causelog.program.continuous.formulas import Quantity
from causelog.values import Predicate, without

if TYPE_CHECKING:
    from causelog.model.causal_model import CausalModel

MOST_VALUES = 4096
_MOST_TOSSES_IN_A_CYCLE = 1024
_SAMPLE = 6
"""So many atoms of a large group are tried first, since most such groups fail at once."""


class Variables:
    """The many-valued variables of a model. Every other atom is a Boolean one."""

    def __init__(self, instances_of: Callable[[Atom], list[Instance]]) -> None:
        self.members: dict[Node, list[Atom]] = {}
        self.leaders: dict[Atom, Node] = {}
        self.shared_coins: list[list[Atom]] = []
        """Atoms that coins link, but that can be true together."""
        self._states: dict[Node, tuple[State, ...]] = {}
        self._mechanisms: dict[Hashable, Mechanism] = {}
        self._instances_of = instances_of

    def node_of(self, atom: Atom) -> Node:
        return self.leaders.get(atom, atom)

    def atoms_of(self, node: Node) -> list[Atom]:
        return self.members.get(node) or [node]

    def states(self, node: Node) -> tuple[State, ...]:
        return self._states.get(node, BOOLEAN)

    def mechanism(
        self, atoms: Sequence[Atom], parents: Collection[Node], is_inner: Callable[[Node], bool]
    ) -> Mechanism:
        """A cause that is no parent and not inner must be idle, and is held at its first state."""
        key = tuple(atoms), tuple([(parent, self.states(parent)) for parent in parents])
        if key not in self._mechanisms:
            self._mechanisms[key] = mechanism_of(self._shape(atoms, parents, is_inner))
        return self._mechanisms[key]

    def mechanism_of_cycle(
        self, atoms: Sequence[Atom], parents: Collection[Node], is_inner: Callable[[Node], bool]
    ) -> Mechanism:
        """The atoms are inner ones, which take their least model, and its own slots copy them."""
        shape = self._shape(atoms, parents, is_inner, are_inner=True)
        if prod(len(c.outcomes) + 1 for c in shape.inner if c.is_random) > _MOST_TOSSES_IN_A_CYCLE:
            raise OverBudget(TOO_MANY)
        mechanism = mechanism_of(shape)
        mechanism.table(in_fractions)
        return mechanism

    def _shape(
        self,
        atoms: Sequence[Atom],
        parents: Collection[Node],
        is_inner: Callable[[Node], bool],
        are_inner: bool = False,
    ) -> Shape:
        def fixed(atom: Atom) -> bool | None:
            if is_inner(node := self.node_of(atom)):
                return None
            return bool(self.states(node)[0] >> self.atoms_of(node).index(atom) & 1)

        def siblings(atom: Atom) -> list[Atom]:
            # Atoms that share a coin must be tossed together.
            sharing = (group for group in self.shared_coins if are_inner and atom in group)
            whole = (group for group in sharing if set(atoms).issuperset(group))
            return next(whole, None) or self.atoms_of(self.node_of(atom))

        domains = ((self.atoms_of(parent), self.states(parent)) for parent in parents)
        return shape_of(atoms, domains, self._instances_of, fixed, siblings, are_inner)

    def _add(self, atoms: list[Atom], states: tuple[State, ...]) -> None:
        self.members[atoms[0]], self._states[atoms[0]] = atoms, states
        self.leaders |= dict.fromkeys(atoms, atoms[0])


def find_variables(model: CausalModel, budget: Budget) -> Variables:
    return _Search(model, budget).run()


def linked(groups: Iterable[Collection[Atom]]) -> list[list[Atom]]:
    """The groups of several atoms, joined wherever they overlap."""
    partition: Partition[Atom] = Partition()
    atoms: dict[Atom, None] = {}
    for group in (group for group in groups if len(group) > 1):
        first = next(iter(group))
        for atom in group:
            atoms[atom] = None
            partition.join(first, atom)
    joined: dict[Atom, list[Atom]] = {}
    for atom in atoms:
        joined.setdefault(partition.find(atom), []).append(atom)
    return list(joined.values())


def sharing_coins(instances: Instances) -> list[list[Atom]]:
    heads: dict[int, list[Atom]] = {}
    for head, coin in zip(instances.heads, instances.coins, strict=True):
        if coin is not None:
            heads.setdefault(coin, []).append(atom_of(head))
    return linked(map(dict.fromkeys, dict.fromkeys(map(tuple, heads.values()))))


class _Search:
    """Goes from causes to effects, since what a child can be depends on its parents' values."""

    def __init__(self, model: CausalModel, budget: Budget) -> None:
        self._model, self._budget, instances = model, budget, model.instances
        self._found = Variables(lambda atom: model.instances_of(atom))
        self._by_coin = sharing_coins(instances) if instances.has_shared_coins else []
        self._inner = model.definitions | model.noise_atoms

    def run(self) -> Variables:
        found, by_noise = self._found, self._sharing_noise()
        declared, similar = self._declared(), list(self._similar(by_noise))
        kinds = self._by_coin, declared, similar, by_noise
        clusters = linked(group for groups in kinds for group in groups)
        cluster_of = {atom: cluster[0] for cluster in clusters for atom in cluster}
        within: dict[Atom, list[list[list[Atom]]]] = {c[0]: [[], [], [], []] for c in clusters}
        for kind, groups in enumerate(kinds):
            for group in groups:
                within[cluster_of[group[0]]][kind].append(group)
        for leader in self._budget.checked(self._in_causal_order(cluster_of) if clusters else ()):
            if leader in within:
                self._budget.check()
                self._merge(*within[leader])
        found.shared_coins = [group for group in self._by_coin if group[0] not in found.leaders]
        return found

    def _merge(
        self,
        by_coin: list[list[Atom]],
        declared: list[list[Atom]],
        similar: list[list[Atom]],
        by_noise: list[list[Atom]],
    ) -> None:
        found = self._found
        exhaustive = [g for g in similar if (own := self._exclusive_states(g)) and 0 not in own]
        sure = [*by_coin, *declared, *exhaustive]
        # Noise that also feeds other atoms is a hidden cause, and leaves a disjunction whole.
        for group in (*(linked(sure + by_noise) if by_noise else ()), *linked(sure)):
            if group[0] not in found.leaders and (states := self._exclusive_states(group)):
                found._add(group, states)
        # A draw from a list is one variable, even if a fault can give it two values.
        for group in (group for group in declared if group[0] not in found.leaders):
            states = (*(1 << bit for bit in range(len(group))), 0)
            with suppress(OverBudget):
                states = states if self._causes_itself(group) else self._mechanism(group).states
            found._add(group, states)

    def _exclusive_states(self, atoms: list[Atom]) -> tuple[State, ...]:
        """Those of the atoms as one variable, or none if two of them can be true together."""
        if len(atoms) > MOST_VALUES or self._causes_itself(atoms):
            return ()
        try:
            for tried in (atoms[:_SAMPLE], atoms) if len(atoms) > 2 * _SAMPLE else (atoms,):
                states = self._mechanism(tried).states
                if any(state.bit_count() > 1 for state in states):
                    return ()
        except OverBudget:
            return ()
        return states

    def _mechanism(self, atoms: list[Atom]) -> Mechanism:
        wiring, inner = self._model.atom_wiring, self._inner
        queue, causes = list(atoms), dict[Atom, None]()
        for vertex in queue:
            for cause in wiring.get(vertex, ()):
                if cause not in causes:
                    causes[cause] = None
                    queue += [cause] * (cause in inner)
        parents = {self._found.node_of(cause): None for cause in causes if cause not in inner}
        return self._found.mechanism(atoms, parents, inner.__contains__)

    def _causes_itself(self, atoms: list[Atom]) -> bool:
        """Whether one is an ancestor of another. The search stays as deep as they are."""
        wiring, depths, inside = self._model.atom_wiring, self._depths, set(atoms)
        least = min(map(depths.get, atoms, repeat(0), strict=False))
        queue, seen = list(atoms), set[Atom]()
        for vertex in queue:
            for cause in wiring.get(vertex, ()):
                if cause in inside:
                    return True
                if cause not in seen and depths.get(cause, 0) >= least:
                    seen.add(cause)
                    queue.append(cause)
        return False

    @cached_property
    def _depths(self) -> dict[Atom, int]:
        wiring, depths = self._model.atom_wiring, dict[Atom, int]()
        for part in strongly_connected(wiring):
            depth = 1 + max(depths.get(cause, 0) for atom in part for cause in wiring[atom])
            depths |= dict.fromkeys(part, depth)
        return depths

    def _in_causal_order(self, cluster_of: dict[Atom, Atom]) -> Iterator[Atom]:
        needs: dict[Atom, list[Atom]] = {leader: [] for leader in cluster_of.values()}
        for effect, causes in self._model.atom_wiring.items():
            own = needs.setdefault(cluster_of.get(effect, effect), [])
            own += map(cluster_of.get, causes, causes, strict=True)
        return (vertex for part in strongly_connected(needs) for vertex in part)

    def _sharing_noise(self) -> list[list[Atom]]:
        """For each coin of noise, the random atoms that it feeds, if they are several."""
        model = self._model
        if not model.noise_atoms:
            return []
        readers = {v: own for v, own in reverse(model.atom_wiring).items() if v in self._inner}
        coins = [group for group in self._by_coin if group[0] in model.noise_atoms]
        coins += ([atom] for atom in sorted(model.noise_atoms.difference(*coins)))
        fed = ([v for v in reachable(readers, coin) if v not in self._inner] for coin in coins)
        return [group for group in fed if len(group) > 1]

    def _declared(self) -> list[list[Atom]]:
        positions = self._model.program.finite_positions
        groups = (self._differing_at(self._live(p), at) for p, at in positions.items())
        return [group for own in groups for group in own]

    def _similar(self, by_noise: list[list[Atom]]) -> Iterator[list[Atom]]:
        """Atoms of one predicate that differ in one argument, and of which one may always hold."""
        model, instances = self._model, self._model.instances
        if 1 not in instances.probabilities and not self._by_coin:
            return
        with_shared_noise = {atom for group in by_noise for atom in group}
        uncertain = {
            head
            for _, head, causes, probability, coin, _ in instances
            if (coin is None and probability != 1)
            or (head not in with_shared_noise and not model.noise_atoms.isdisjoint(causes))
        }
        partners = {atom: group for group in self._by_coin for atom in group}
        for predicate, atoms in model.atoms.ranges.items():
            is_random = model.program.roles[predicate] is Role.RANDOM
            if not is_random or type(predicate) is Quantity or uncertain.issuperset(atoms):
                continue
            for position in range(predicate.arity):
                for group in self._differing_at(self._live(predicate), position):
                    if uncertain.isdisjoint(group) and len(group) <= MOST_VALUES:
                        coins = {id(partners[a]): partners[a] for a in group if a in partners}
                        sizes = list(map(len, coins.values()))
                        is_whole = sum(sizes) == sum(atom in partners for atom in group)
                        if is_whole and sizes != [len(group)] and not self._causes_itself(group):
                            yield group

    def _live(self, predicate: Predicate) -> list[Atom]:
        own = self._model.atoms.ranges.get(predicate, ())
        return [atom for atom in own if atom not in self._model.constants]

    def _differing_at(self, atoms: list[Atom], position: int) -> list[list[Atom]]:
        arguments = self._model.atoms.arguments
        groups: dict[Hashable, list[Atom]] = {}
        for atom in atoms:
            groups.setdefault(without(arguments[atom], position), []).append(atom)
        return [group for group in groups.values() if len(group) > 1]
