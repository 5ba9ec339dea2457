"""Which parents can restrict each other's values, so that only those need a search."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain, compress, filterfalse, repeat
from operator import not_

from causelog.causal.satisfiability import Satisfiability
from causelog.graphs import Groups, strongly_connected
from causelog.model.atoms import GroundLiteral
from causelog.model.causal_model import CausalModel, Incoming, Node, children_in
from causelog.model.shapes import State

_ANCESTORS_PER_PARENT = 30


class Support:
    """What is known of the combinations that occur. The local checks add to it, causes first."""

    def __init__(self, model: CausalModel) -> None:
        self.model, reduction = model, model.reduction
        passed = reduction.passed_through
        self.parents: Incoming = reduction.parents
        """The graph that must be faithful: hidden variables are in it, passed-through ones not."""
        if passed:
            self.parents = {n: causes for n, causes in self.parents.items() if n not in passed}
        self.cycle_of = {node: cycle for cycle in reduction.cycles for node in cycle}
        leaky = compress(model.instances.heads, map(not_, model.instances.causes))
        self.bound = set(self.parents)
        """Those whose parents may rule a state out. Any other variable is as free as a root."""
        self.bound.difference_update(filterfalse(reduction.firm.__contains__, leaky))
        self.bound.update(self.cycle_of)
        self.restricted = set(self.cycle_of)
        """Those that may have a state which no run gives them."""
        for node in model.members.keys() & reduction.written_parents.keys() - self.parents.keys():
            if node not in passed and model.full_mechanism(node).states != model.states(node):
                self.restricted.add(node)
        self.runs = Satisfiability(model, self._is_free, self._is_whole)

    @cached_property
    def children(self) -> Groups:
        model = self.model
        is_own = self.parents is model.parents
        return model.children if is_own else children_in(self.parents, len(model.atoms))

    @cached_property
    def ranks(self) -> dict[Node, int]:
        """The longest path into each variable with parents, causes first."""
        parents = self.parents
        ranks: dict[Node, int] = {}
        for part in strongly_connected(parents):
            causes = parents[part[0]] if len(part) == 1 else chain(*map(parents.__getitem__, part))
            ranks |= dict.fromkeys(part, 1 + max(map(ranks.get, causes, repeat(0), strict=False)))
        return ranks

    def crowded(self, graph: Incoming) -> list[Node]:
        """The variables that may have tied parents in the graph."""
        bound, restricted = self.bound, self.restricted
        return [
            node
            for node, causes in graph.items()
            if (restricted and not restricted.isdisjoint(causes))
            or (
                len(causes) > 1
                and not bound.isdisjoint(causes)
                and len(self._below_forks.intersection(causes)) > 1
            )
        ]

    def tied(self, nodes: Iterable[Node]) -> list[Node]:
        """Those that may restrict each other. The rest can take any state, whatever the others."""
        parents, bound, nodes = self.parents, self.bound, list(nodes)
        tied = self.restricted.intersection(nodes)
        has_pair = len(nodes) > 1 and not bound.isdisjoint(nodes)
        suspects = [node for node in nodes if node in self._below_forks] if has_pair else []
        if len(suspects) > 1 and not self._are_peers(suspects):
            owners = {node: node for node in suspects}
            queue = list(suspects)
            for ancestor in queue:
                owner = owners[ancestor]
                for cause in parents.get(ancestor, ()) if ancestor in bound else ():
                    if cause not in owners:
                        owners[cause] = owner
                        queue.append(cause)
                    elif owners[cause] != owner:
                        tied |= {owner, owners[cause]}
                if len(queue) > _ANCESTORS_PER_PARENT * len(suspects):
                    tied.update(suspects)
                if len(tied) >= len(suspects) and tied.issuperset(suspects):
                    break
        return [node for node in nodes if node in tied] if tied else []

    def literals(self, states: Iterable[tuple[Node, State]]) -> list[GroundLiteral]:
        return [literal for pair in states for literal in self.model.literals(*pair)]

    def _is_free(self, vertex: Node) -> bool:
        return vertex not in self.bound and self._is_whole(vertex)

    def _is_whole(self, vertex: Node) -> bool:
        model = self.model
        derived = model.definitions, model.reduction.certain, self.restricted
        return not any(vertex in own for own in derived)

    def _are_peers(self, nodes: list[Node]) -> bool:
        """Whether all can hold and none causes another, so that any of them can fail to."""
        is_level = len(set(map(self.ranks.get, nodes))) == 1
        return is_level and self._true_together.issuperset(nodes)

    @cached_property
    def _true_together(self) -> set[Node]:
        """The noisy-ors that hold in one possible run, which spares walking up long chains."""
        true, intricate = set[Node](), self.model.reduction.intricate
        roots = filterfalse(self.parents.__contains__, self.children)
        for node in chain(roots, self.ranks):
            bodies = (instance.causes for instance in self.model.instances_of(node))
            is_plain = node not in intricate and node not in self.cycle_of
            if is_plain and any(map(true.issuperset, bodies)):
                true.add(node)
        return true

    @cached_property
    def _below_forks(self) -> set[Node]:
        """Two variables can only share an ancestor that has several children."""
        children = self.children
        queue = [node for node, size in enumerate(children.sizes) if size > 1]
        queue += self.cycle_of
        for certain in self.model.reduction.passed_through:  # It is a child too.
            queue += self.model.reduction.parents.get(certain, ())
        found = set(queue)
        for node in queue:
            new = self.bound.intersection(children.get(node, ())) - found
            found |= new
            queue += new
        return found
