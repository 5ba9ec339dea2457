"""A verified answer against every equivalent graph, with anything in the rows that no run shows."""

import random
from itertools import product

import networkx as nx
import numpy as np
import pytest

import causelog
from inference.networks import COUNT, RandomNetwork
from support import seeds

AXES = range(COUNT)


def colliders(graph):
    return {(middle, frozenset((a, b))) for a, middle, b in nx.dag.v_structures(graph)}


def rivals(network, edges, noise):
    """The tables of each equivalent graph that gives the network's distribution."""
    joint, own = network.joint(), colliders(nx.DiGraph(edges))
    for flipped in product(*((edge, edge[::-1]) for edge in edges)):
        graph = nx.DiGraph(flipped)
        graph.add_nodes_from(AXES)
        if not nx.is_directed_acyclic_graph(graph) or colliders(graph) != own:
            continue
        families = []
        for n in AXES:
            table = np.einsum(joint, AXES, scope := [*graph.pred[n], n])
            is_unseen = table.sum(axis=-1, keepdims=True) == 0
            table = np.where(is_unseen, noise.random(table.shape), table)
            families.append((table / table.sum(axis=-1, keepdims=True), scope))
        if np.allclose(network.joint(families=families), joint):
            yield families


def test_every_rival_agrees_with_a_verified_answer_and_lies_in_the_range():
    verified = ranges = 0
    for seed in seeds(6):
        network = RandomNetwork(draw := random.Random(seed), ["random", "sparse", "mixed"], 0)
        model, prior = causelog.loads(network.text), network.marginals(network.joint())
        edges = [(int(u[1]), int(v[1])) for u, v, *_ in model.graph().edges]
        tables = list(rivals(network, edges, np.random.default_rng(seed)))
        values = [atom for atom, share in prior.items() if 0 < share < 1 - 1e-9]
        for action in draw.sample(values, 4):
            do = [(int(action[1]), int(action[3]))]
            predictions = [network.marginals(network.joint((), do, own)) for own in tables]
            for answer in model.query(*prior, do=action):
                found = [own[answer.atom] for own in predictions]
                if answer.trust == "verified":
                    assert found == pytest.approx([answer.probability] * len(found)), (seed, answer)
                    verified += len(found) > 1
                elif answer.rival_range and found:
                    low, high = answer.rival_range
                    assert low - 1e-9 < min(found) and max(found) < high + 1e-9, (seed, answer)
                    ranges += 1
    assert verified > 10 and ranges > 10
