"""The components with a hidden common cause, in which only robust edges are forced."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from causelog.causal.ancestral_graphs import AncestralGraph, maximal_ancestral_graph
from causelog.causal.blocks import Block, Blocks
from causelog.causal.diagrams import CausalDiagram
from causelog.causal.knowledge.restrictions import Restrictions
from causelog.causal.orientation import Orientation, Robust
from causelog.causal.robustness import robust_parents
from causelog.causal.symmetry import Symmetries
from causelog.effort import Effort
from causelog.graphs import reachable, restrict, reverse, strongly_connected
from causelog.limits import Budget, OverBudget
from causelog.model.causal_model import CausalModel, Edge, Node
from causelog.prose import code

_STEPS_PER_COMPONENT = 2_000_000


class Confounding(NamedTuple):
    """The components that have a hidden common cause."""

    nodes: Mapping[Node, Node]
    """For each of their variables, one such cause."""
    graph: AncestralGraph
    """Of their observed variables, but for those that are blocked or lie below a cycle."""
    twins: Mapping[Edge, Node]
    """For an edge of that graph, an image of its effect under a symmetry that fixes its cause."""

    def with_robust_edges(
        self, orientation: Orientation, restrictions: Restrictions, budget: Budget
    ) -> Orientation:
        """The orientation has all edges of these components open."""
        if not self.graph.parents:
            return orientation
        skeleton, open_into = orientation.skeleton, dict(orientation.open_into)

        def may_depend(first: Node, second: Node) -> bool:
            return not skeleton.are_apart(first, second)

        doubt = may_depend if skeleton.has_doubtful_pairs else None

        forks = [edge for edge, twin in self.twins.items() if skeleton.are_apart(edge[1], twin)]
        robust = robust_parents(self.graph, restrictions, budget, lambda _: forks, doubt)
        reasons = dict(orientation.reasons)
        for effect in robust.keys() & open_into.keys() - orientation.withheld.keys():
            causes = open_into.pop(effect)
            reasons |= {(cause, effect): Robust() for cause in causes if cause in robust[effect]}
            if remaining := {cause: None for cause in causes if cause not in robust[effect]}:
                open_into[effect] = remaining
        return orientation._replace(open_into=open_into, reasons=reasons)


def find_confounding(
    model: CausalModel, blocks: Blocks, symmetries: Symmetries | None, budget: Budget
) -> tuple[Confounding, Blocks]:
    """The new blocks have each component whose ancestral graph is too much work."""
    nodes: dict[Node, Node] = {}
    parents: dict[Node, Collection[Node]] = {}
    spouses: dict[Node, Collection[Node]] = {}
    twins: dict[Edge, Node] = {}
    too_large = []
    diagram = CausalDiagram(model.parents, model.confounders)
    skipped = _unsuited(model) if model.confounders else set()
    for cause in model.confounders:
        if cause in nodes:
            continue
        component = model.components.of(cause)
        nodes |= dict.fromkeys(component, cause)
        if blocks.everything or cause in blocks.components:
            continue
        try:
            own = diagram.among(node for node in component if node not in skipped)
            graph = maximal_ancestral_graph(own, Effort(_STEPS_PER_COMPONENT, budget))
            if symmetries:
                twins.update(_twins(graph, symmetries))
        except OverBudget as error:
            name, span = code(model.show(cause)), model.clauses_of(cause)[0].span
            reason = f"it is unknown what the hidden {name} could account for, since {error.reason}"
            too_large.append((cause, Block(reason, span)))
        else:
            parents |= graph.parents
            spouses |= graph.spouses
    confounding = Confounding(nodes, AncestralGraph(parents, spouses), twins)
    return confounding, blocks.adding(model, too_large)


def unordered_pair(model: CausalModel) -> tuple[Node, Node, Node] | None:
    """A hidden common cause, and two of its effects that no directed path joins."""
    for cause, effects in model.confounders.items():
        above = restrict(model.parents, reachable(model.parents, effects))
        fed = set(effects)
        ordered = [node for part in strongly_connected(above) for node in part if node in fed]
        for first, second in pairwise(ordered):
            if first not in above[second] and first not in reachable(above, [second]):
                return cause, first, second
    return None


def _twins(graph: AncestralGraph, symmetries: Symmetries) -> Iterator[tuple[Edge, Node]]:
    def are_apart(first: Node, second: Node) -> bool:
        return first != second and not graph.are_adjacent(first, second)

    for cause, effects in reverse(graph.parents).items():
        if effects[1:]:
            find_twin = symmetries.finder(cause, effects, are_apart)
            yield from (((cause, e), found.twin) for e in effects if (found := find_twin(e)))


def _unsuited(model: CausalModel) -> set[Node]:
    """What remains without these has all its observed ancestors, so it is a margin of the whole."""
    reduction = model.reduction
    cyclic = [node for cycle in reduction.cycles for node in cycle]
    below_cycles = reachable(reverse(reduction.parents), cyclic) if cyclic else ()
    return model.hidden.union(model.passed_through, below_cycles)
