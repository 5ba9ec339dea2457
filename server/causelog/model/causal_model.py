"""The causal model of a ground program: variables, their parents and their mechanisms."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, compress, pairwise, product, repeat
from typing import Final, NamedTuple

from causelog.graphs import Components, Groups, is_cyclic, strongly_connected
from causelog.limits import Budget
from causelog.model.atoms import Atom, Atoms, GroundLiteral, atom_of
from causelog.model.instances import Instance, Instances
from causelog.model.interventions import intervened, whole_settings
from causelog.model.mechanisms import Mechanism
from causelog.model.names import VariableName, names_of
from causelog.model.parameters import Parameter, parameters_of
from causelog.model.pruning import Pruned, prune
from causelog.model.reduction import Reduction, reduce
from causelog.model.shapes import State
from causelog.model.variables import Variables, find_variables
from causelog.model.wiring import (
    NO_PARENTS,
    Edge,
    Incoming,
    Node,
    bypass,
    effects_of,
    wire,
    without_causes,
)
from causelog.program.clauses import Clause, Literal, Role
from causelog.program.continuous.formulas import Quantity
from causelog.program.patterns import Var, match_all
from causelog.program.program import Program
from causelog.values import Value

__all__ = ["NO_PARENTS", "CausalModel", "Edge", "Incoming", "Link", "Node"]


class Link(NamedTuple):
    """One cause of one instance, and the literal that it was written as."""

    instance: Instance
    cause: GroundLiteral
    literal: Literal


class CausalModel:
    """An immutable causal model, which every stage after grounding reads.

    Each part is derived from the instances on first use, so a query pays for no graph. That can
    raise `OverBudget`. The parts are shared between readers, and none may be changed.
    """

    def __init__(
        self,
        program: Program,
        atoms: Atoms,
        unpruned: Instances,
        budget: Budget,
        also_hidden: frozenset[Atom] = frozenset(),
    ) -> None:
        """Each derived part gets a budget like this one."""
        self.program: Final = program
        self.atoms: Final = atoms
        self.unpruned: Final = unpruned
        self._budget, self._also_hidden = budget, also_hidden

    # Other models

    def intervene(self, settings: Mapping[Atom, bool]) -> CausalModel:
        """The model in which these atoms are constants. Setting a value sets its whole variable."""
        instances = intervened(self, whole_settings(self, settings))
        return CausalModel(self.program, self.atoms, instances, self._budget, self._also_hidden)

    def with_weights(
        self,
        weights: Mapping[int, float | None],
        program: Program | None = None,
        budget: Budget | None = None,
    ) -> CausalModel:
        """With new weights for some parameters. `program` is an edit that grounds alike."""
        instances = self.unpruned.reweighted(weights) if weights else self.unpruned
        model = CausalModel(program or self.program, self.atoms, instances, budget or self._budget)
        model._also_hidden = self._also_hidden
        is_wired = "atom_wiring" in vars(self) and self.instances is self.unpruned
        if is_wired and model.instances is instances:  # With nothing pruned, no wire changes.
            vars(model)["atom_wiring"] = self.atom_wiring
        return model

    def with_instances(self, instances: Instances) -> CausalModel:
        """With these in place of its live instances, for a graph with fewer edges."""
        model = CausalModel(self.program, self.atoms, self.unpruned, self._budget)
        model._also_hidden = self._also_hidden
        live, constants = prune(instances, len(self.atoms), True, self._budget.renewed())
        vars(model)["_pruned"] = Pruned(live, constants | self.constants)
        return model

    def hiding(self, nodes: Iterable[Node]) -> CausalModel:
        """The model in which nobody observes these variables either."""
        hidden = self._also_hidden.union(nodes)
        model = CausalModel(self.program, self.atoms, self.unpruned, self._budget, hidden)
        vars(model).update(_pruned=self._pruned, variables=self.variables, wiring=self.wiring)
        vars(model).update(reduction=self.reduction, instances_of=self.instances_of)
        return model

    # Instances and parameters

    @cached_property
    def _pruned(self) -> Pruned:
        may_contradict, budget = self.program.may_contradict, self._budget.renewed()
        return prune(self.unpruned, len(self.atoms), may_contradict, budget)

    @property
    def instances(self) -> Instances:
        """The live ones, without the causes that always hold."""
        return self._pruned.instances

    @property
    def constants(self) -> dict[Atom, bool]:
        """The atoms that are always true or always false."""
        return self._pruned.constants

    @cached_property
    def instances_of(self) -> Callable[[Atom], list[Instance]]:
        return self.instances.by_atom(len(self.atoms))

    @cached_property
    def parameters(self) -> list[Parameter]:
        """As the program writes them. An instance has its current weight as its probability."""
        return parameters_of(self.program.clauses)

    def clauses_of(self, atom: Atom) -> list[Clause]:
        """Those of its instances, in order."""
        return [self.program.clauses[instance.clause] for instance in self.instances_of(atom)]

    def effects(self, choices: Iterable[object]) -> set[Node]:
        """Those of the chosen instances."""
        return {
            self.node_of(atom_of(head)) for head in set(compress(self.instances.heads, choices))
        }

    # Variables

    @cached_property
    def variables(self) -> Variables:
        return find_variables(self, self._budget.renewed())

    @cached_property
    def nodes(self) -> list[Node]:
        """The variables, hidden ones included. Definitions and noise are none."""
        skipped = self.definitions | self.noise_atoms | self.constants.keys()
        leaders = self.variables.leaders
        return [a for a in range(len(self.atoms)) if a not in skipped and leaders.get(a, a) == a]

    @property
    def members(self) -> dict[Node, list[Atom]]:
        """The atoms of each many-valued variable."""
        return self.variables.members

    def node_of(self, atom: Atom) -> Node:
        return self.variables.leaders.get(atom, atom)

    def atoms_of(self, node: Node) -> list[Atom]:
        return self.variables.atoms_of(node)

    def states(self, node: Node) -> tuple[State, ...]:
        """Those that some values of its parents allow, each with a bit for each true atom."""
        return self.variables.states(node)

    def literals(self, node: Node, state: State) -> list[GroundLiteral]:
        """The fewest ground literals that single out a state."""
        atoms = self.atoms_of(node)
        literals = [atom if state >> bit & 1 else ~atom for bit, atom in enumerate(atoms)]
        is_exclusive = all(other.bit_count() <= 1 for other in self.states(node))
        return [max(literals)] if state and is_exclusive else literals

    def show(self, node: Node) -> str:
        return self._names[node].name if node in self.members else self.atoms.show(node)

    def show_state(self, node: Node, state: State) -> str:
        """That of no atom is `false` for a Boolean variable, and otherwise `(none)`."""
        if node not in self.members:
            return "true" if state else "false"
        values = self._names[node].values
        return ",".join(v for bit, v in enumerate(values) if state >> bit & 1) or "(none)"

    @cached_property
    def _names(self) -> dict[Node, VariableName]:
        return names_of(self.members, self.atoms)

    @cached_property
    def definitions(self) -> set[Atom]:
        return self.atoms.of(p for p, role in self.program.roles.items() if role is Role.DEFINITION)

    @cached_property
    def noise_atoms(self) -> set[Atom]:
        return self.atoms.of(self.program.noise)

    @cached_property
    def noise(self) -> set[Node]:
        return set(map(self.node_of, self.noise_atoms))

    @cached_property
    def continuous(self) -> set[Node]:
        atoms = self.atoms.of(p for p in self.atoms.ranges if type(p) is Quantity)
        return atoms.difference(self.constants)

    @property
    def undeclared_hidden(self) -> set[Node]:
        """The variables that are hidden only because the observations lack them."""
        return self._without_column - self._declared_hidden

    @cached_property
    def hidden(self) -> set[Node]:
        """The variables that nobody observed, and the noise that feeds several."""
        shared = (coin for coin, fed in self.reduction.fed_by_noise.items() if len(fed) > 1)
        named = self._declared_hidden | self._also_hidden
        atoms = named - self.constants.keys() - self.noise_atoms
        return {*map(self.node_of, atoms), *shared, *self._without_column}

    @cached_property
    def _declared_hidden(self) -> set[Atom]:
        return self.atoms.of(map(self.program.as_node, self.program.hidden))

    @cached_property
    def _without_column(self) -> set[Node]:
        if not (coverage := self.program.coverage):
            return set()

        def names(node: Node) -> tuple[str, ...]:
            return self.show(node), *map(self.atoms.show, self.atoms_of(node))

        return {node for node in self.nodes if not any(map(coverage.observes, names(node)))}

    # Graphs

    @cached_property
    def atom_wiring(self) -> Incoming:
        """The edges that the instances give between single atoms."""
        return wire(self.instances, {})

    @cached_property
    def wiring(self) -> Incoming:
        """The same between variables, definitions and noise."""
        leaders = self.variables.leaders
        return wire(self.instances, leaders) if leaders else self.atom_wiring

    @cached_property
    def readers_of_definitions(self) -> dict[Node, list[Node]]:
        return effects_of(self.wiring, self.definitions)

    @cached_property
    def wiring_cycles(self) -> list[list[Node]]:
        """The strongly connected parts of the wiring that have a cycle."""
        if not self.program.recursive_strata and not self.members:
            return []
        return [part for part in strongly_connected(self.wiring) if is_cyclic(part, self.wiring)]

    @cached_property
    def reduction(self) -> Reduction:
        return reduce(self, self._budget.renewed())

    @property
    def passed_through(self) -> set[Node]:
        """The certain variables whose children are judged on their parents."""
        return self.reduction.passed_through

    @property
    def parents(self) -> Incoming:
        """The causal graph of the observed variables. Only those with a parent are keys."""
        return self._projection[0]

    @property
    def confounders(self) -> dict[Node, list[Node]]:
        """Each hidden common cause that has no other above it, and the variables that it feeds."""
        return self._projection[1]

    @cached_property
    def _projection(self) -> tuple[Incoming, dict[Node, list[Node]]]:
        """A topmost hidden variable gets the cause `~node`, which shows where it ends up."""
        parents, hidden = self.reduction.parents, self.hidden
        if not hidden:
            return parents, {}
        cyclic = set(chain.from_iterable(self.reduction.cycles))
        top = [n for n in hidden if n in cyclic or hidden.isdisjoint(parents.get(n, ()))]
        marked = parents | {node: {**parents.get(node, NO_PARENTS), ~node: ()} for node in top}
        projected, marks = bypass(marked, hidden, self._budget.renewed()), {~n for n in top}
        fed = (
            (~mark, [node for node in effects if node not in self.passed_through])
            for mark, effects in effects_of(projected, marks).items()
        )
        return without_causes(projected, marks), {node: own for node, own in fed if len(own) > 1}

    @cached_property
    def children(self) -> Groups:
        return children_in(self.parents, len(self.atoms))

    @cached_property
    def components(self) -> Components:
        """Hidden variables link the observed ones too."""
        return Components(self.reduction.parents, len(self.atoms))

    def edges(self) -> Iterator[Edge]:
        return ((cause, effect) for effect, causes in self.parents.items() for cause in causes)

    def are_adjacent(self, first: Node, second: Node) -> bool:
        parents = self.parents
        return first in parents.get(second, ()) or second in parents.get(first, ())

    # Mechanisms

    def mechanism(self, node: Node) -> Mechanism:
        """On `parents[node]`, in that order. Beside a hidden common cause it is only a margin."""
        return self.variables.mechanism(
            self.atoms_of(node), self.parents.get(node, ()), self._is_passed
        )

    def full_mechanism(self, node: Node) -> Mechanism:
        """On `reduction.parents[node]`, where hidden variables count as parents."""
        parents = self.reduction.parents.get(node, ())
        return self.variables.mechanism(self.atoms_of(node), parents, self._is_derived)

    def cycle_mechanism(self, cycle: Sequence[Node], parents: Sequence[Node]) -> Mechanism:
        """That of a cycle's variables together. Raises `OverBudget` if it has many coins."""
        atoms = [atom for node in cycle for atom in self.atoms_of(node)]
        return self.variables.mechanism_of_cycle(
            atoms, parents, lambda vertex: vertex in cycle or self._is_derived(vertex)
        )

    def written_mechanism(self, node: Node) -> Mechanism:
        """On `reduction.written_parents[node]`: only definitions and noise are summed out."""
        parents = self.reduction.written_parents.get(node, ())
        return self.variables.mechanism(self.atoms_of(node), parents, lambda _: True)

    def direct_mechanism(self, vertex: Node) -> Mechanism:
        """On `wiring[vertex]`, for a definition or noise too. The vertex is on no cycle."""
        return self.variables.mechanism(
            self.atoms_of(vertex), self.wiring.get(vertex, ()), lambda _: True
        )

    def _is_derived(self, vertex: Node) -> bool:
        is_private_noise = vertex in self.noise and vertex not in self.hidden
        return is_private_noise or vertex in self.definitions or vertex in self.passed_through

    def _is_passed(self, vertex: Node) -> bool:
        return vertex in self.hidden or self._is_derived(vertex)

    # The text behind an edge

    def instances_into(self, effect: Node, clause: int | None = None) -> Iterator[Instance]:
        """Those of a vertex's atoms, in one clause if that is named."""
        atoms = self.atoms_of(effect)
        own = None if clause is None else self.instances.of_clause(clause)
        if own and own.stop - own.start <= len(atoms):  # A row of a table has one for each value.
            instances: Iterator[Instance] = map(
                self.instances.__getitem__, range(own.start, own.stop)
            )
        else:
            instances = chain.from_iterable(map(self.instances_of, atoms))
        if clause is None:
            return instances
        return (i for i in instances if i.clause == clause and atom_of(i.head) in atoms)

    def nodes_read(self, instance: Instance) -> list[Node]:
        atoms = list(map(atom_of, instance.causes))
        return list(map(self.node_of, atoms)) if self.members else atoms

    def links(self, cause: Node, effect: Node, clause: int | None = None) -> Iterator[Link]:
        """What gives an edge of the wiring, in one clause if that is named."""
        for instance in self.instances_into(effect, clause):
            for ground in instance.causes:
                if self.node_of(atom_of(ground)) == cause:
                    yield Link(instance, ground, self._written_as(instance, ground))

    def links_along(self, edges: Iterable[Edge]) -> list[Link]:
        """One for each step of each edge's route."""
        steps = (step for edge in edges for step in pairwise(self.route(*edge)))
        return [next(self.links(*step)) for step in steps]

    def route(self, cause: Node, effect: Node) -> list[Node]:
        """A shortest way from a parent to its child that passes no other node of the graph."""
        next_towards = {effect: effect}
        queue = [effect]
        for vertex in queue:
            if cause in self.wiring.get(vertex, ()):
                way = [cause, vertex]
                while way[-1] != effect:
                    way.append(next_towards[way[-1]])
                return way
            for inner in self.wiring.get(vertex, ()):
                if self._is_passed(inner) and inner not in next_towards:
                    next_towards[inner] = vertex
                    queue.append(inner)
        raise LookupError("not an edge")

    def _written_as(self, instance: Instance, cause: GroundLiteral) -> Literal:
        clause = self.program.clauses[instance.clause]

        def fits(literal: Literal, ground: GroundLiteral, bindings: dict[Var, Value]) -> bool:
            atom = atom_of(ground)
            same_kind = literal.predicate == self.atoms.predicates[atom]
            same_sign = literal.negated == (ground < 0)
            row = self.atoms.arguments[atom]
            return same_kind and same_sign and match_all(literal.arguments, row, bindings)

        predicate = self.atoms.predicates[atom_of(cause)]
        named = [literal for literal in clause.body if literal.predicate == predicate]
        if len(named) == 1:
            return named[0]
        for head, literal in product(clause.heads, named):
            bindings: dict[Var, Value] = {}
            if fits(head, instance.head, bindings) and fits(literal, cause, bindings):
                return literal
        raise LookupError("not a cause of this instance")


def children_in(parents: Incoming, size: int) -> Groups:
    effects = chain.from_iterable(map(repeat, parents, map(len, parents.values()), strict=True))
    return Groups(list(chain.from_iterable(parents.values())), effects, size)
