"""Where a program breaks its own pragmas."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from causelog.causal.blocks import Block
from causelog.causal.knowledge.pragmas import Knowledge
from causelog.causal.knowledge.restrictions import Restrictions
from causelog.graphs import reverse
from causelog.model.causal_model import CausalModel, Edge, Node
from causelog.prose import Prose, code
from causelog.source import Span


class Breach(NamedTuple):
    """Something in the program that a pragma forbids."""

    pragma: Span
    claim: Prose
    """What the pragma says of these variables."""
    edges: tuple[Edge, ...]
    """Those that say otherwise. None if a coin does."""
    nodes: tuple[Node, ...]
    """One or more in each connected component that it concerns."""


def find_breaches(model: CausalModel, restrictions: Restrictions) -> Iterator[Breach]:
    reduction = model.reduction

    def name(node: Node) -> Prose:
        return code(model.show(node))

    for ranking in restrictions.rankings:
        # In the reduced graph, no path leaves a variable that edges pass through.
        is_reduced = model.passed_through.isdisjoint(ranking.ranks)
        parents = reduction.parents if is_reduced else reduction.written_parents
        children = model.children if parents is model.parents else reverse(parents)
        for path in ranking.backward_paths(children):
            claim = f"{name(path[-1])} comes before {name(path[0])}"
            yield Breach(ranking.span, claim, tuple(pairwise(path)), tuple(path))
    sharing = {atom for group in model.variables.shared_coins for atom in group}
    for node, pragma in restrictions.randomized.items():
        if (causes := list(reduction.parents.get(node, ()))) or node in sharing:
            edges = tuple((cause, node) for cause in causes[:1])
            yield Breach(pragma, f"nothing causes {name(node)}", edges, (node,))
    if same_direction := restrictions.same_direction:
        for forwards, backwards in restrictions.opposed_edges(model.parents):
            first, second = (code(model.atoms.predicates[node]) for node in forwards[0])
            claim = f"all edges between {first} and {second} point the same way"
            effects = tuple(effect for _, effect in forwards + backwards)
            yield Breach(same_direction, claim, (forwards[0], backwards[0]), effects)


def blocked_by(
    model: CausalModel, knowledge: Knowledge, breaches: list[Breach]
) -> Iterator[tuple[Node, Block]]:
    for predicate, pragma in knowledge.contradicted.items():
        block = Block(f"the pragmas put {code(predicate)} before itself", pragma)
        yield from ((model.node_of(atom), block) for atom in model.atoms.of([predicate]))
    for breach in breaches:
        block = Block(f"the program breaks this pragma, by which {breach.claim}", breach.pragma)
        yield from ((node, block) for node in breach.nodes)
