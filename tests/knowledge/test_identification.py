"""Identification against y0, pgmpy, and the effect in a model that shows its hidden causes."""

import gzip
import random
import re
from collections import Counter
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest

from causelog.causal.estimands import evaluate, show_estimand
from causelog.causal.identification import Criterion, identifications, instruments
from causelog.limits import Budget, Limits, Watcher
from corpus import corpus_files
from knowledge.diagrams import as_networkx, diagram_of, edges_of, paths, random_diagram, subsets
from support import seeds


def ways(diagram, cause, effect):
    return list(identifications(diagram, cause, effect, Budget(Limits(), Watcher())))


def question(seed):
    """Most have a directed path from the cause to the effect."""
    draw = random.Random(seed)
    diagram = random_diagram(draw, draw.randint(3, 7), most_hidden=5)
    if seed % 2:  # A hidden cause beside an edge mostly leaves nothing to identify.
        links = [fed[:2] for fed in diagram.confounders.values()]
        edges = [edge for edge in edges_of(diagram) if set(edge) not in map(set, links)]
        diagram = diagram_of(len(diagram.parents), edges, links)
    pairs = sorted(paths(edges_of(diagram))) if seed % 10 else []
    return diagram, *draw.choice(pairs or list(permutations(diagram.parents, 2)))


def test_against_y0():
    from y0.algorithm.identify import identify_outcomes
    from y0.dsl import Variable
    from y0.graph import NxMixedGraph

    counts = Counter()
    for seed in seeds(1000):
        diagram, cause, effect = question(seed)
        name = [Variable(f"V{node}") for node in diagram.parents]
        links = [pair for fed in diagram.confounders.values() for pair in combinations(fed, 2)]
        graph = NxMixedGraph.from_edges(
            name,
            [(name[a], name[b]) for a, b in edges_of(diagram)],
            [(name[a], name[b]) for a, b in links],
        )
        found = ways(diagram, cause, effect)
        assert bool(found) == (identify_outcomes(graph, name[cause], name[effect]) is not None), (
            seed
        )
        counts[found[0].criterion if found else Criterion.NONE] += 1
    assert all(counts[criterion] >= 10 for criterion in Criterion), counts


def test_each_formula_gives_the_true_effect():
    for seed in seeds(1000):
        diagram, cause, effect = question(seed)
        draw, parents = np.random.default_rng(seed), diagram.with_hidden()
        observed = list(diagram.parents)
        values = {vertex: 3 if vertex == seed % 7 else 2 for vertex in parents}
        tables = {
            v: (draw.dirichlet([1] * values[v], [values[p] for p in own] or None), [*own, v])
            for v, own in parents.items()
        }
        joint = np.einsum(*(part for table in tables.values() for part in table), observed)
        tables[cause] = np.ones(values[cause]), [cause]
        ends = sorted([cause, effect])
        truth = np.einsum(*(part for table in tables.values() for part in table), ends)
        for way in ways(diagram, cause, effect):
            found = evaluate(way.estimand, joint[None], observed)
            others = [1 + node for node in observed if node not in ends]
            assert np.allclose(found.squeeze((0, *others)), truth), (seed, way.criterion)


def test_a_front_door_is_found_whenever_there_is_one():
    for seed in seeds(300):
        diagram, cause, effect = question(seed)
        if (cause, effect) in paths(edges_of(diagram)):
            others = [node for node in diagram.parents if node not in (cause, effect)]
            doors = [set(s) for s in subsets(others) if is_front_door(diagram, cause, effect, s)]
            found = [w for w in ways(diagram, cause, effect) if w.criterion is Criterion.FRONT_DOOR]
            assert set(found[0].variables) in doors if found else not doors, seed


def cut(diagram, sources):
    graph = as_networkx(diagram)
    graph.remove_edges_from(list(graph.out_edges(sources)))
    return graph


def is_front_door(diagram, cause, effect, nodes):
    return (
        not nx.has_path(cut(diagram, nodes), cause, effect)
        and nx.is_d_separator(cut(diagram, [cause]), cause, set(nodes), set())
        and nx.is_d_separator(cut(diagram, nodes), set(nodes), effect, {cause})
    )


@pytest.mark.parametrize(
    ("edges", "links", "formula"),
    [
        ("zx zy xy", "", "Σ[z] P(y | x, z) P(z)"),
        ("xz zy", "xy", "Σ[z] P(z | x) Σ[x'] P(y | x', z) P(x')"),
        ("yx", "", "P(y)"),
    ],
)
def test_written_formulas(edges, links, formula):
    pairs = ([tuple(map("xyz".index, pair)) for pair in text.split()] for text in (edges, links))
    first = ways(diagram_of(3, *pairs), 0, 1)[0]
    assert show_estimand(first.estimand, "xyz".__getitem__, [0, 1]) == formula


@pytest.mark.parametrize(
    ("edges", "expected"),
    [("zx xy", [("z", "")]), ("zx xy zy", []), ("wz wy zx xy", [("z", "w")])],
)
def test_instruments(edges, expected):
    diagram = diagram_of(4, [tuple(map("xyzw".index, pair)) for pair in edges.split()], [(0, 1)])
    found = instruments(diagram, 0, 1, Budget(Limits(), Watcher()))
    assert [("xyzw"[z], "".join("xyzw"[v] for v in given)) for z, given in found] == expected


def network(path):
    """Its names, edges and two-headed edges."""
    if path.suffix == ".dag":
        text = path.read_text("utf-8")
        edges, links = (re.findall(rf"(?m)^(\S+) {arrow} (\S+)", text) for arrow in ("->", "<->"))
    else:
        text = gzip.decompress(path.read_bytes()).decode()
        families = re.findall(r"probability \( (\S+) \| ([^)]*) \)", text)
        edges, links = [(p, v) for v, own in families for p in own.split(", ")], []
    names = sorted({name for pair in edges + links for name in pair})
    return diagram_of(
        len(names), *([tuple(map(names.index, p)) for p in s] for s in (edges, links))
    )


@pytest.mark.pgmpy
@pytest.mark.parametrize("path", corpus_files("networks/*"), ids=lambda path: path.name)
def test_adjustment_sets_against_pgmpy(path):
    from pgmpy.base import DAG

    diagram = network(path)
    pairs = sorted(nx.transitive_closure_dag(nx.DiGraph(edges_of(diagram))).edges)
    for cause, effect in random.Random(0).sample(pairs, min(len(pairs), len(seeds(12)))):
        graph = cut(diagram, [cause])
        theirs = DAG()
        theirs.add_nodes_from(graph)
        theirs.add_edges_from(graph.edges)
        theirs.latents = set(diagram.confounders)
        sets = [w.variables for w in ways(diagram, cause, effect) if w.criterion == "adjustment"]
        assert bool(sets) == (theirs.minimal_dseparator(cause, effect) is not None)
        for found in sets:
            assert not theirs.is_dconnected(cause, effect, list(found))
            for needed in found:
                assert theirs.is_dconnected(cause, effect, [v for v in found if v != needed])
