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
from causelog.causal.shared_coins import tied_together, variables_by_coin
from causelog.causal.symmetry import Symmetries
from causelog.effort import Effort
from causelog.graphs import Components, reachable, restrict, reverse, strongly_connected
from causelog.limits import Budget, OverBudget
from causelog.model.causal_model import CausalModel, Edge, Node
from causelog.prose import Prose, code, listed

_STEPS_PER_COMPONENT = 2_000_000


class Confounding(NamedTuple):
    """The components that have a hidden common cause."""

    causes: Mapping[int, Collection[Node]]
    """The observed variables that each such cause feeds. A shared coin has a negative number."""
    nodes: Mapping[Node, int]
    """For each of their variables, one such cause."""
    graph: AncestralGraph
    """Of their observed variables, but for those that are blocked or lie below a cycle."""
    twins: Mapping[Edge, Node]
    """For an edge of that graph, an image of its effect under a symmetry that fixes its cause."""

    def name(self, model: CausalModel, cause: int) -> Prose:
        return _name(model, cause, self.causes[cause])

    def unordered_pair(self, model: CausalModel) -> tuple[int, Node, Node] | None:
        """A hidden common cause, and two of its effects that no directed path joins."""
        for cause, effects in self.causes.items():
            above, fed = restrict(model.parents, reachable(model.parents, effects)), set(effects)
            ordered = [node for part in strongly_connected(above) for node in part if node in fed]
            for first, second in pairwise(ordered):
                if first not in above[second] and first not in reachable(above, [second]):
                    return cause, first, second
        return None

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
    coins = variables_by_coin(model)
    causes = {**model.confounders, **{~number: fed for number, fed in enumerate(coins)}}
    if not causes:
        return Confounding({}, {}, AncestralGraph({}, {}), {}), blocks
    components = Components(tied_together(model.reduction.parents, coins), len(model.atoms))
    diagram, skipped = CausalDiagram(model.parents, causes), _unsuited(model)
    nodes: dict[Node, int] = {}
    parents: dict[Node, Collection[Node]] = {}
    spouses: dict[Node, Collection[Node]] = {}
    twins: dict[Edge, Node] = {}
    blocked: list[tuple[Node, Block]] = []
    for cause, (first, *_) in causes.items():
        if first in nodes:
            continue
        component = components.of(first)
        nodes |= dict.fromkeys(component, cause)
        # A block has not yet spread along shared coins.
        block = next(filter(None, map(blocks.components.get, component)), None)
        try:
            if not (block or blocks.everything):
                own = diagram.among(node for node in component if node not in skipped)
                graph = maximal_ancestral_graph(own, Effort(_STEPS_PER_COMPONENT, budget))
                twins.update(_twins(graph, symmetries) if symmetries else ())
                parents |= graph.parents
                spouses |= graph.spouses
        except OverBudget as error:
            name = _name(model, cause, causes[cause])
            reason = f"it is unknown what {name} could account for, since {error.reason}"
            block = Block(reason, model.clauses_of(first)[0].span)
        blocked += ((node, block) for node in component if block)
    confounding = Confounding(causes, nodes, AncestralGraph(parents, spouses), twins)
    return confounding, blocks.adding(model, blocked)


def _name(model: CausalModel, cause: int, effects: Collection[Node]) -> Prose:
    if cause >= 0:
        return f"the hidden cause {code(model.show(cause))}"
    return f"the coin of {listed((code(model.show(node)) for node in effects), most=3)}"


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
