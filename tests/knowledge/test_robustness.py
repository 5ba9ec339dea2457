"""Robust edges against every rival with hidden variables."""

import random
from itertools import combinations, permutations, product

import pytest

from causelog.causal.ancestral_graphs import maximal_ancestral_graph
from causelog.causal.knowledge.restrictions import Ranking, Restrictions
from causelog.causal.robustness import robust_parents
from causelog.effort import Effort
from causelog.limits import Budget, Limits, Watcher
from causelog.source import Span
from knowledge.diagrams import (
    diagram_of,
    edges_of,
    equivalence_classes,
    independences,
    paths,
    random_diagram,
    subsets,
)
from support import named_edges, seeds, verification

PRAGMA = Span("main.pl", 0, 1)
NO_KNOWLEDGE = Restrictions()


def ancestral(diagram):
    return maximal_ancestral_graph(diagram, Effort(10**6))


def robust(diagram, restrictions=NO_KNOWLEDGE):
    found = robust_parents(ancestral(diagram), restrictions, Budget(Limits(), Watcher()))
    return {(u, v) for u, v in edges_of(diagram) if u in found.get(v, ())}


def test_every_ancestral_graph_on_four_variables():
    for rivals in equivalence_classes(4).values():
        shared = set.intersection(*(joined for _, joined in rivals))
        for diagram, _ in rivals:
            assert robust(diagram) == shared & set(edges_of(diagram)), diagram


def test_knowledge_makes_no_edge_falsely_robust():
    found = due = 0
    for seed in seeds(500):
        draw = random.Random(seed)
        diagram = random_diagram(draw, 4, most_hidden=2)
        ranks = {v: place for place, v in enumerate(diagram.causal_order()) if draw.random() < 0.5}
        roots = [v for v, own in diagram.with_hidden().items() if v < 4 and not own]
        randomized = {v: PRAGMA for v in roots if draw.random() < 0.3}
        shared = set(edges_of(diagram))
        for rival, joined in equivalence_classes(4)[independences(diagram)]:
            is_ordered = all(ranks[a] < ranks[b] for a, b in joined if {a, b} <= ranks.keys())
            if is_ordered and not any(rival.with_hidden()[v] for v in randomized):
                shared &= joined
        ours = robust(diagram, Restrictions((Ranking(ranks, PRAGMA),), randomized))
        assert ours <= shared, seed
        found, due = found + len(ours), due + len(shared)
    assert found > 0.95 * due


def test_adjacent_means_that_nothing_separates():
    for seed in seeds(60):
        diagram = random_diagram(random.Random(seed), 6, density=0.3, most_hidden=4)
        graph, joined = ancestral(diagram), paths(edges_of(diagram))
        separated = {(a, b) for a, b, _ in independences(diagram)}
        for pair in combinations(range(6), 2):
            for a, b in pair, pair[::-1]:
                is_adjacent = pair not in separated
                assert (a in graph.into.get(b, ())) == (is_adjacent and (b, a) not in joined), seed
                assert (a in graph.parents[b]) == (is_adjacent and (a, b) in joined), seed


@pytest.mark.parametrize("seed", seeds(60))
def test_larger_graphs_against_every_marking_of_their_skeleton(seed):
    size = 5 + seed % 2
    draw = random.Random(seed)
    while True:
        diagram = random_diagram(draw, size, most_hidden=2)
        graph = ancestral(diagram)
        skeleton = [pair for pair in combinations(range(size), 2) if graph.are_adjacent(*pair)]
        if 5 <= len(skeleton) <= 8:
            break
    wanted, shared = independences(diagram), set(edges_of(diagram))
    arrowheads = {(a, b) for b, ends in graph.into.items() for a in ends}
    for edges, links, joined in ancestral_markings(skeleton, arrowheads):
        if not shared <= joined and independences(diagram_of(size, edges, links)) == wanted:
            shared &= joined
    assert robust(diagram) == shared


def ancestral_markings(skeleton, arrowheads):
    """Those with the same unshielded colliders, as any graph with the same independences has."""
    both_ways = {*skeleton, *((b, a) for a, b in skeleton)}
    triples = [(a, b, c) for a, b in both_ways for c, d in both_ways if b == d and a < c]
    unshielded = [(a, b, c) for a, b, c in triples if (a, c) not in both_ways]

    def colliders(heads):
        return {(a, b, c) for a, b, c in unshielded if (a, b) in heads and (c, b) in heads}

    wanted = colliders(arrowheads)
    fixed = {(end, b) for a, b, c in wanted for end in (a, c)}
    for chosen in subsets(sorted(both_ways - fixed)):
        heads = fixed.union(chosen)
        if (
            all((a, b) in heads or (b, a) in heads for a, b in skeleton)
            and colliders(heads) == wanted
        ):
            edges = [(a, b) for a, b in heads if (b, a) not in heads]
            joined = paths(edges)
            if not any((b, a) in joined for a, b in heads):
                yield edges, [(a, b) for a, b in skeleton if {(a, b), (b, a)} <= heads], joined


def test_symmetry_against_every_automorphism():
    """In two layers, an edge is robust just if an automorphism moves it and fixes its cause."""
    count = 0
    for seed in seeds(40):
        draw = random.Random(seed)
        follows = {
            (user, star) for user in "uvwx" for star in draw.sample("abc", draw.randint(1, 2))
        }
        text = "0.2::posts(S) :- follows(_,S).\n0.4::buys(U) :- follows(U,S), posts(S).\n"
        found = verification(text + "".join(f"follows({u},{s}).\n" for u, s in sorted(follows)))
        orders = product(permutations("uvwx"), permutations("abc"))
        images = (dict(zip("uvwxabc", users + stars, strict=True)) for users, stars in orders)
        kept = [own for own in images if {(own[u], own[s]) for u, s in follows} == follows]
        due = {(u, s) for u, s in follows if any(own[s] == s and own[u] != u for own in kept)}
        shown = named_edges(found.model, filter(found.is_robust, found.model.edges()))
        assert shown == {(f"posts({s})", f"buys({u})") for u, s in due}, follows
        count += len(due)
    assert count >= 40
