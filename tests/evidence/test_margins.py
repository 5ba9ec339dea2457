"""Margins against an enumeration of all graphs, scored by the textbook formulas."""

import math
import random
from collections import Counter
from functools import cache
from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
import pytest

from causelog.fitting.structure.candidates import Candidates
from causelog.fitting.structure.contest import Contest
from causelog.fitting.structure.scores import FamilyFits, Sample
from causelog.fitting.structure.space import GraphSpace
from support import seeds

SIZE = 4
PAIRS = list(permutations(range(SIZE), 2))


@cache
def all_graphs():
    choices = [[(), ((u, v),), ((v, u),)] for u, v in combinations(range(SIZE), 2)]
    graphs = (frozenset(sum(chosen, ())) for chosen in product(*choices))
    return [edges for edges in graphs if nx.is_directed_acyclic_graph(nx.DiGraph(list(edges)))]


def random_rows(seed, size=SIZE, count=400):
    draw, columns = np.random.default_rng(seed), []
    for _ in range(size):
        setting = np.zeros(count, int)
        for column in columns[-3:]:
            setting = setting * 3 + column if draw.random() < 0.6 else setting
        table = draw.dirichlet([0.8] * draw.integers(2, 4), setting.max() + 1).cumsum(axis=1)
        cells = (draw.random((count, 1)) > table[setting]).sum(axis=1)
        columns.append(np.unique(cells, return_inverse=True)[1])
    return np.array(columns, np.int8)


def textbook_scores(codes, left_alone, child, parents):
    """BIC, BDeu, and BIC with half its penalty."""
    rows = codes.T[left_alone.get(child, slice(None))].tolist()
    joint = Counter((*(row[p] for p in parents), row[child]) for row in rows)
    given = Counter(tuple(row[p] for p in parents) for row in rows)
    values = int(codes[child].max()) + 1
    contexts = math.prod(int(codes[p].max()) + 1 for p in parents)
    likelihood = sum(n * math.log(n / given[cell[:-1]]) for cell, n in joint.items())

    def rising(counts, prior):
        return sum(math.lgamma(n + prior) - math.lgamma(prior) for n in counts.values())

    bic = likelihood - math.log(codes.shape[1]) / 2 * contexts * (values - 1)
    bdeu = rising(joint, 1 / contexts / values) - rising(given, 1 / contexts)
    return np.array([bic, bdeu, (bic + likelihood) / 2])


RULES = {
    "free": (GraphSpace.unrestricted(SIZE), lambda edges: True),
    "experiment": (GraphSpace.unrestricted(SIZE), lambda edges: True),
    "randomized": (
        GraphSpace((0, 0, 0b1111, 0), (0,) * SIZE),
        lambda edges: all(effect != 2 for _, effect in edges),
    ),
    "order": (
        GraphSpace((0b1000, 0, 0, 0), (0, 0, 0, 0b0001)),
        lambda edges: not nx.has_path(nx.DiGraph([*edges, (0, 0), (3, 3)]), 3, 0),
    ),
    "symmetry": (
        GraphSpace((0,) * SIZE, (0,) * SIZE, ((0, 1, 3, 2),)),
        lambda edges: edges == {((0, 1, 3, 2)[u], (0, 1, 3, 2)[v]) for u, v in edges},
    ),
}


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("seed", seeds(6))
def test_margins_are_those_of_the_best_graphs(seed, rule):
    codes, (space, is_allowed) = random_rows(seed), RULES[rule]
    left_alone = {1: np.arange(codes.shape[1]) % 2 == 0} if rule == "experiment" else {}
    family = cache(lambda child, parents: textbook_scores(codes, left_alone, child, parents))
    totals = {
        edges: sum(family(v, tuple(u for u in range(SIZE) if (u, v) in edges)) for v in range(SIZE))
        for edges in filter(is_allowed, all_graphs())
    }
    contest = Contest(FamilyFits(Sample(codes, np.ones(codes.shape[1]), left_alone)), space)
    for score, margins in enumerate(contest.margins()):
        best = max(total[score] for total in totals.values())
        assert margins.best.score == pytest.approx(best, abs=1e-4)
        for u, v in PAIRS:
            having = [total[score] for edges, total in totals.items() if (u, v) in edges]
            lacking = max(total[score] for edges, total in totals.items() if (u, v) not in edges)
            if having:
                assert margins.of(u, v).value == pytest.approx(max(having) - lacking, abs=1e-4)
            apart = max(t[score] for edges, t in totals.items() if not edges & {(u, v), (v, u)})
            assert margins.of_link(u, v) == pytest.approx(best - apart, abs=1e-4)


def test_a_chain_longer_than_any_window_is_no_surer_than_the_collider_that_orients_it():
    draw, count = np.random.default_rng(0), 3000
    columns = [draw.random(count) < 0.5, draw.random(count) < 0.5]
    columns.append(draw.random(count) < 0.1 + 0.4 * columns[0] + 0.4 * columns[1])
    while len(columns) < 30:
        columns.append(columns[-1] ^ (draw.random(count) < 0.15))
    order = random.Random(0).sample(range(30), 30)
    sample = Sample(np.array(columns, np.int8)[np.argsort(order)], np.ones(count))
    margins, *_ = Contest(FamilyFits(sample), GraphSpace.unrestricted(30)).margins()
    at_collider = margins.of(order[0], order[2]).value
    assert 0 < at_collider <= math.log(count) / 2
    assert 0 < margins.of(order[28], order[29]).value <= math.log(count) / 2


@pytest.mark.parametrize("share_copied", [0, 0.1])
def test_a_collider_is_undermined_by_a_dependence_too_costly_for_an_edge(share_copied):
    draw, count = np.random.default_rng(1), 3000
    first = draw.integers(8, size=count)
    second = np.where(draw.random(count) < share_copied, first, draw.integers(8, size=count))
    effect = draw.random(count) < np.where((first > 3) | (second > 3), 0.95, 0.05)
    sample = Sample(np.array([first, second, effect], np.int8), np.ones(count))
    margins, *_ = Contest(FamilyFits(sample), GraphSpace.unrestricted(3)).margins()
    assert margins.best.graph == (0, 0, 0b011)
    assert set(margins.undermined) == ({(0, 2), (1, 2)} if share_copied else set())


@pytest.mark.parametrize("seed", seeds(10))
def test_screening_all_columns_at_once_gives_the_fit_of_each_family(seed):
    draw = np.random.default_rng(seed)
    codes = np.array([draw.integers(levels, size=300) for levels in (2, 3, 2, 5, 4, 2)], np.int8)
    counts = draw.integers(1, 9, 300).astype(float)
    fits = FamilyFits(Sample(codes, counts, {1: draw.random(300) < 0.7}))
    for child, parents, others in (0, 0, [1, 2, 3]), (1, 0b1001, [2, 4, 5]), (3, 0b10, [0, 4]):
        each = fits.of(child, [parents | 1 << other for other in others])
        assert np.allclose(fits.with_each(child, parents, others), each)


def test_a_weak_parent_among_many_columns_is_a_candidate():
    draw = np.random.default_rng(0)
    codes = draw.random((250, 10_000)) < 0.5
    codes[0] = draw.random(10_000) < 0.4 + 0.05 * codes[1:5].sum(axis=0)
    fits = FamilyFits(Sample(codes.astype(np.int8), np.ones(10_000)))
    assert 0b11110 in Candidates(fits, GraphSpace.unrestricted(250)).families[0]
