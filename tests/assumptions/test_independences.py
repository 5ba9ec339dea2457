"""The search for a hidden independence, on networks of up to ten nodes."""

import random
from itertools import combinations

import networkx as nx
import pytest

from causelog.causal.assumptions.joint import _connections
from support import seeds, verification


@pytest.mark.parametrize("seed", seeds(12))
def test_the_bayes_ball_agrees_with_networkx(seed):
    draw, nodes = random.Random(seed), range(7)
    parents = [tuple(p for p in range(node) if draw.random() < 0.35) for node in nodes]
    model = nx.DiGraph(dict(enumerate(parents))).reverse()
    connections = _connections(parents)
    for first, second in combinations(nodes, 2):
        for bits in range(2 ** len(nodes)):
            given = {node for node in nodes if bits >> node & 1}
            if given.isdisjoint([first, second]):
                is_open = bool(connections[first][second] >> bits & 1)
                assert is_open != nx.is_d_separator(model, first, second, given)


@pytest.mark.parametrize(("weight", "is_faithful"), [(0.5, False), (0.5000001, True)])
def test_two_paths_that_cancel_out_among_ten_nodes(weight, is_faithful):
    text = f"0.5::a. 0.5::b :- a. {weight}::c :- \\+a. 0.4::x0 :- b. 0.4::x0 :- c."
    text += " 0.1::b. 0.1::c. 0.1::x0."
    text += "".join(f" 0.1::x{n + 1}. 0.7::x{n + 1} :- x{n}." for n in range(6))
    found = verification(text)
    assert len(found.model.nodes) == 10
    assert found.assumptions.faithfulness.doubt is None
    assert (not found.assumptions.faithfulness.faults) == is_faithful
