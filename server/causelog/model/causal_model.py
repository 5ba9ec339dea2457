"""The causal graph of a pruned ground program, with the clauses behind each edge."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, compress, pairwise, product, repeat
from typing import NamedTuple

from causelog.graphs import Components, Groups, Partition, strongly_connected
from causelog.limits import Budget
from causelog.model.atoms import Atom, Atoms, GroundLiteral, atom_of
from causelog.model.instances import Instance, Instances
from causelog.model.pruning import Pruned
from causelog.program.clauses import Clause, Literal, Role
from causelog.program.patterns import Var, match_all
from causelog.program.program import Program
from causelog.values import Value

type Node = int
"""An atom. The atoms that share a coin are one node, which one of them stands for."""
type Edge = tuple[Node, Node]
type Incoming = dict[Node, dict[Node, tuple[int, ...]]]
"""For each effect its causes, and for each of those the clauses that give the edge."""

NO_PARENTS: dict[Node, tuple[int, ...]] = {}


class Link(NamedTuple):
    """One cause of one instance, and the literal that it was written as."""

    instance: Instance
    cause: GroundLiteral
    literal: Literal


class CausalModel:
    def __init__(self, program: Program, atoms: Atoms, pruned: Pruned, budget: Budget) -> None:
        self.program, self.atoms = program, atoms
        self.instances, self.constants = pruned
        self.members = _disjunctions(self.instances)
        """The atoms of each many-valued node."""
        self._leaders = {atom: node for node, group in self.members.items() for atom in group}
        self.definitions = atoms.of(
            predicate for predicate, role in program.roles.items() if role is Role.DEFINITION
        )
        self.noise = {self.node_of(atom) for atom in atoms.of(program.noise)}
        self.wiring = self._wire()
        """The edges between nodes, definitions and noise, before the last two are bypassed."""
        self.fed_by_noise: dict[Node, list[Node]] = {}
        self.parents = self._bypass(budget) if self.definitions or self.noise else self.wiring
        """Only nodes with a parent are keys."""

    @cached_property
    def nodes(self) -> list[Node]:
        skipped = self.definitions | self.noise | self.constants.keys()
        return [a for a in range(len(self.atoms)) if a not in skipped and self.node_of(a) == a]

    @cached_property
    def children(self) -> Groups:
        parents = self.parents
        effects = chain.from_iterable(
            map(repeat, parents, map(len, parents.values()), strict=False)
        )
        return Groups(list(chain.from_iterable(parents.values())), effects, len(self.atoms))

    @cached_property
    def instances_of(self) -> Callable[[Atom], list[Instance]]:
        return self.instances.by_atom(len(self.atoms))

    @cached_property
    def components(self) -> Components:
        return Components(self.parents, len(self.atoms))

    def node_of(self, atom: Atom) -> Node:
        return self._leaders.get(atom, atom)

    def effects(self, choices: Iterable[object]) -> set[Node]:
        """Those of the chosen instances."""
        heads = set(compress(self.instances.heads, choices))
        is_plain = not self._leaders and min(heads, default=0) >= 0
        return heads if is_plain else {self.node_of(atom_of(head)) for head in heads}

    def atoms_of(self, node: Node) -> list[Atom]:
        return self.members.get(node) or [node]

    def show(self, node: Node) -> str:
        return ";".join(map(self.atoms.show, self.atoms_of(node)))

    def clauses_of(self, atom: Atom) -> list[Clause]:
        """Those of its instances, in order."""
        return [self.program.clauses[instance.clause] for instance in self.instances_of(atom)]

    def edges(self) -> Iterator[Edge]:
        return ((cause, effect) for effect, causes in self.parents.items() for cause in causes)

    def are_adjacent(self, first: Node, second: Node) -> bool:
        parents = self.parents
        return first in parents.get(second, ()) or second in parents.get(first, ())

    def links(self, cause: Node, effect: Node) -> Iterator[Link]:
        """What gives an edge of the wiring."""
        for atom in self.atoms_of(effect):
            for instance in self.instances_of(atom):
                for ground in instance.causes:
                    if self.node_of(atom_of(ground)) == cause:
                        yield Link(instance, ground, self._written_as(instance, ground))

    def links_along(self, edges: Iterable[Edge]) -> list[Link]:
        """One for each step of each edge's route."""
        steps = (step for edge in edges for step in pairwise(self.route(*edge)))
        return [next(self.links(*step)) for step in steps]

    def route(self, cause: Node, effect: Node) -> list[Node]:
        """A shortest way from a parent to its child that passes only definitions."""
        next_towards = {effect: effect}
        queue = [effect]
        for vertex in queue:
            if cause in self.wiring.get(vertex, ()):
                way = [cause, vertex]
                while way[-1] != effect:
                    way.append(next_towards[way[-1]])
                return way
            for definition in self.wiring.get(vertex, ()):
                if definition in self.definitions and definition not in next_towards:
                    next_towards[definition] = vertex
                    queue.append(definition)
        raise LookupError("not an edge")

    def _wire(self) -> Incoming:
        wiring: Incoming = {}
        leaders = self._leaders
        alone = (-1,)
        instances = self.instances
        fields = zip(instances.clauses, instances.heads, instances.causes, strict=True)
        for clause, effect, causes in compress(fields, instances.causes):
            if clause != alone[0]:
                alone = (clause,)
            if leaders or effect < 0:
                effect = self.node_of(atom_of(effect))
            if (incoming := wiring.get(effect)) is None:
                incoming = wiring[effect] = {}
            for cause in causes:
                if leaders or cause < 0:
                    cause = self.node_of(atom_of(cause))
                # Instances come clause by clause, so only the last entry can be a repeat.
                if (clauses := incoming.setdefault(cause, alone))[-1] != clause:
                    incoming[cause] = clauses + alone
        return wiring

    def _bypass(self, budget: Budget) -> Incoming:
        sources = self._sources_of_definitions(budget)
        parents: Incoming = {}
        for effect, direct in self.wiring.items():
            if effect in self.definitions:
                continue
            incoming: dict[Node, tuple[int, ...]] = {}
            for vertex, clauses in direct.items():
                for cause in sources.get(vertex, ()) if vertex in self.definitions else (vertex,):
                    if (known := incoming.setdefault(cause, clauses)) != clauses:
                        incoming[cause] = tuple(sorted({*known, *clauses}))
            budget.grow(len(incoming))
            for coin in [cause for cause in incoming if cause in self.noise]:
                del incoming[coin]
                self.fed_by_noise.setdefault(coin, []).append(effect)
            if incoming:
                parents[effect] = incoming
        return parents

    def _sources_of_definitions(self, budget: Budget) -> dict[Node, dict[Node, None]]:
        """The nodes behind each definition that some node needs."""
        needed: Incoming = {}
        queue = [v for v in self.wiring if v not in self.definitions]
        for vertex in queue:
            for used in self.wiring.get(vertex, ()):
                if used in self.definitions and used not in needed:
                    needed[used] = self.wiring.get(used, NO_PARENTS)
                    queue.append(used)
        sources: dict[Node, dict[Node, None]] = {}
        for group in strongly_connected(needed):
            found: dict[Node, None] = {}
            for used in {vertex: None for definition in group for vertex in needed[definition]}:
                found |= sources.get(used, {}) if used in self.definitions else {used: None}
            budget.grow(len(found))
            budget.check()
            sources |= dict.fromkeys(group, found)
        return sources

    def _written_as(self, instance: Instance, cause: GroundLiteral) -> Literal:
        clause = self.program.clauses[instance.clause]

        def fits(literal: Literal, ground: GroundLiteral, bindings: dict[Var, Value]) -> bool:
            atom = atom_of(ground)
            same_kind = literal.predicate == self.atoms.predicates[atom]
            same_sign = literal.negated == (ground < 0)
            row = self.atoms.arguments[atom]
            return same_kind and same_sign and match_all(literal.arguments, row, bindings)

        for head, literal in product(clause.heads, clause.body):
            bindings: dict[Var, Value] = {}
            if fits(head, instance.head, bindings) and fits(literal, cause, bindings):
                return literal
        raise LookupError("not a cause of this instance")


def _disjunctions(instances: Instances) -> dict[Node, list[Atom]]:
    if not instances.has_shared_coins:
        return {}
    partition: Partition[Atom] = Partition()
    first_heads: dict[int, Atom] = {}
    shared: dict[Atom, None] = {}
    for head, coin in zip(instances.heads, instances.coins, strict=True):
        if coin is not None:
            shared[atom_of(head)] = None
            partition.join(first_heads.setdefault(coin, atom_of(head)), atom_of(head))
    groups: dict[Node, list[Atom]] = {}
    for atom in shared:
        groups.setdefault(partition.find(atom), []).append(atom)
    return {node: atoms for node, atoms in groups.items() if len(atoms) > 1}
