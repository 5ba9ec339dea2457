"""Random causal diagrams, and brute force over them that shares no code with the product."""

from functools import cache
from itertools import combinations, permutations, product

import networkx as nx

from causelog.causal.diagrams import CausalDiagram


def diagram_of(size, edges, links):
    parents = {v: {a: None for a, b in edges if b == v} for v in range(size)}
    return CausalDiagram(parents, {size + i: list(link) for i, link in enumerate(links)})


def random_diagram(draw, size, density=0.45, most_hidden=3):
    order = draw.sample(range(size), size)
    edges = [pair for pair in combinations(order, 2) if draw.random() < density]
    count = draw.randint(0, most_hidden)
    return diagram_of(
        size, edges, [draw.sample(order, draw.choice([2, 2, 3])) for _ in range(count)]
    )


def edges_of(diagram):
    return [(cause, effect) for effect, causes in diagram.parents.items() for cause in causes]


def as_networkx(diagram):
    graph = nx.DiGraph(edges_of(diagram))
    graph.add_nodes_from(diagram.parents)
    graph.add_edges_from((hidden, v) for hidden, fed in diagram.confounders.items() for v in fed)
    return graph


def independences(diagram, observed=None):
    graph, nodes = as_networkx(diagram), range(observed or len(diagram.parents))
    return frozenset(
        (a, b, given)
        for a, b in combinations(nodes, 2)
        for count in range(len(nodes) - 1)
        for given in combinations([v for v in nodes if v not in (a, b)], count)
        if nx.is_d_separator(graph, a, b, set(given))
    )


def paths(edges):
    """The pairs that a directed path joins."""
    found = set(edges)
    while longer := {(a, d) for a, b in found for c, d in edges if b == c} - found:
        found |= longer
    return found


@cache
def acyclic_graphs(size):
    orders = (list(combinations(order, 2)) for order in permutations(range(size)))
    return sorted({tuple(sorted(edges)) for pairs in orders for edges in subsets(pairs)})


def subsets(items):
    for chosen in product((False, True), repeat=len(items)):
        yield [item for item, is_chosen in zip(items, chosen, strict=True) if is_chosen]


@cache
def equivalence_classes(size):
    """Every ancestral graph on so many variables, grouped by independences.

    Any graph with hidden variables has the independences and the ancestors of one of these.
    """
    classes = {}
    for edges in acyclic_graphs(size):
        joined = paths(edges)
        free = [(a, b) for a, b in combinations(range(size), 2) if not {(a, b), (b, a)} & joined]
        for links in subsets(free):
            diagram = diagram_of(size, edges, links)
            classes.setdefault(independences(diagram), []).append((diagram, joined))
    return classes
