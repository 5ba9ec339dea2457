"""An edge is forced if every symmetric, Markov-equivalent graph has it. Here all are listed."""

import itertools
import random
import re

import networkx as nx
import pytest

from causelog.causal.orientation import Propagation
from causelog.causal.symmetry import Symmetry
from support import named_edges, seeds, verification

PEOPLE = ["k0", "k1", "k2", "k3"]
RULES = [
    "0.5::a :- z.",
    "0.5::z :- b(X).",
    "0.5::b(X) :- z, p(X).",
    "0.5::b(X) :- a, q(X).",
    "0.5::c(X) :- b(X).",
    "0.5::c(X) :- \\+b(Y), e(X,Y).",
    "0.5::c(X) :- a, p(X).",
    "0.5::c(X) :- z, e(X,_).",
    "0.5::d(X,Y) :- b(X), e(X,Y).",
    "0.5::d(X,Y) :- c(Y), e(X,Y).",
    "0.5::d(X,Y) :- z, e(X,Y).",
    "0.5::b(X) :- b(Y), e(Y,X), p(Y), \\+p(X).",
    "0.5::y :- c(k0).",
]
BASE_RATES = [
    "0.5::z.",
    "0.5::a.",
    "0.5::b(X) :- p(X).",
    "0.5::b(X) :- q(X).",
    "0.5::c(X) :- q(X).",
]
ALL_RANDOM = [f"0.0::{head} :- e(X,Y)." for head in ("a", "z", "b(X)", "c(X)", "d(X,Y)")]


def relational_program(draw):
    """The facts are closed under a random permutation, so that symmetries are common."""
    image = dict(zip(PEOPLE, draw.sample(PEOPLE, 4), strict=True))
    facts = set()
    for name, arity in [("p", 1), ("q", 1), ("e", 2), *draw.sample([("e", 2), ("unused", 1)], 1)]:
        row = tuple(draw.choices(PEOPLE, k=arity))
        while (name, row) not in facts:
            facts.add((name, row))
            row = tuple(map(image.get, row))
    rules = draw.sample(RULES, draw.randint(1, 4)) + draw.sample(BASE_RATES, 3)
    written = [f"{name}({','.join(row)})." for name, row in sorted(facts)]
    named = {"k0"} if "k0" in "".join(rules) else set()
    return "\n".join(rules + ALL_RANDOM + written), facts, named


def propositional_program(draw):
    size = draw.randint(3, 7)
    pairs = [pair for pair in itertools.combinations(range(size), 2) if draw.random() < 0.55]
    draw.shuffle(pairs)
    rules = [f"0.5::x{i}." for i in range(size)] + [f"0.5::x{b} :- x{a}." for a, b in pairs[:11]]
    return "\n".join(rules), set(), set(PEOPLE)


def automorphisms(facts, named):
    for order in itertools.permutations(PEOPLE):
        image = dict(zip(PEOPLE, order, strict=True))
        moved = {(name, tuple(map(image.get, row))) for name, row in facts}
        if moved == facts and all(image[constant] == constant for constant in named):
            yield image


def renamed(edge, image):
    return tuple(re.sub(r"k\d", lambda found: image[found[0]], atom) for atom in edge)


def colliders(edges, skeleton):
    return {
        (a, c, b) for a, c in edges for b, d in edges if c == d and a < b and (a, b) not in skeleton
    }


def forced_by_enumeration(edges, images):
    skeleton = edges | {edge[::-1] for edge in edges}
    orbits = {frozenset(renamed(edge, image) for image in images) for edge in edges}
    wanted, forced = colliders(edges, skeleton), set(edges)
    for flips in itertools.product([1, -1], repeat=len(orbits)):
        rival = {edge[::flip] for orbit, flip in zip(orbits, flips, strict=True) for edge in orbit}
        is_equivalent = not forced <= rival and colliders(rival, skeleton) == wanted
        if is_equivalent and nx.is_directed_acyclic_graph(nx.DiGraph(list(rival))):
            forced &= rival
    return forced


@pytest.mark.parametrize("batch", seeds(4))
@pytest.mark.parametrize(
    ("generate", "exercised"),
    [(relational_program, Symmetry), (propositional_program, Propagation)],
)
def test_forced_edges_are_those_of_every_rival(generate, exercised, batch):
    reasons = set()
    for seed in range(batch * 60, batch * 60 + 60):
        text, facts, named = generate(random.Random(seed))
        found = verification(text)
        model, orientation = found.model, found.orientation
        edges = named_edges(model)
        if found.loops or len(edges) > 12:
            continue
        forced = [edge for edge in model.edges() if orientation.is_forced(edge)]
        expected = forced_by_enumeration(edges, list(automorphisms(facts, named)))
        assert named_edges(model, forced) == expected, text
        assert bool(found.triangles) == any(nx.triangles(nx.Graph(list(edges))).values()), text
        reasons |= {type(orientation.reason(edge)) for edge in forced}
    assert exercised in reasons
