"""The passes over whole graphs agree with networkx."""

import random

import networkx as nx
import pytest

from causelog.graphs import Components, Groups, strongly_connected
from support import seeds

SIZE = 30


@pytest.fixture(params=seeds(20))
def edges(request):
    draw = random.Random(request.param)
    return [tuple(draw.choices(range(SIZE), k=2)) for _ in range(draw.randint(0, 45))]


def reference(edges):
    graph = nx.empty_graph(SIZE, nx.DiGraph)
    graph.add_edges_from(edges)
    return graph


def test_connected_components(edges):
    graph = reference(edges)
    components = Components({v: list(graph[v]) for v in graph if graph[v]}, SIZE)
    found = sorted(map(sorted, components.around(range(SIZE))))
    assert found == sorted(map(sorted, nx.weakly_connected_components(graph)))


def test_strongly_connected_components(edges):
    graph = reference(edges)
    found = sorted(map(sorted, strongly_connected({v: list(graph[v]) for v in graph})))
    assert found == sorted(map(sorted, nx.strongly_connected_components(graph)))


def test_groups_keep_their_order(edges):
    groups = Groups([key for key, _ in edges], (value for _, value in edges), SIZE)
    expected = {key: [v for k, v in edges if k == key] for key, _ in edges}
    assert {key: list(values) for key, values in groups.items()} == expected
    assert len(groups) == len(expected) and -1 not in groups and SIZE not in groups
