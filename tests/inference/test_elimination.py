"""The elimination engine against the full joint table."""

import numpy as np
import pytest

from causelog.inference.elimination import FactorProduct, plan_elimination
from causelog.limits import Budget, Limits, Watcher
from support import seeds

ROWS = 5


def random_product(seed, scale):
    draw = np.random.default_rng(seed)
    sizes = dict(enumerate(draw.integers(1, 5, 7).tolist()))
    scopes = [(*draw.permutation(v)[: draw.integers(4)].tolist(), v) for v in sizes]
    tables = [draw.random([sizes[v] for v in scope]) for scope in scopes]
    tables = [table * (table > 0.1) for table in tables]
    evidence = {v: 1.0 * (draw.random((ROWS, sizes[v])) < 0.8) for v in (1, 4, 6)}
    operands = [x for pair in zip(tables, scopes, strict=True) for x in pair]
    operands += [x for v, weights in evidence.items() for x in (weights, (7, v))]
    budget = Budget(Limits(), Watcher())
    plan = plan_elimination(sizes, scopes, 10**6, budget)
    product = FactorProduct(plan, [table * scale for table in tables])
    return product, evidence, np.einsum(*operands, (7, *sizes)), budget


@pytest.mark.parametrize("scale", [1, 1e-200])
def test_a_batch_agrees_with_the_joint_table(scale):
    for seed in seeds(30):
        product, evidence, joint, budget = random_product(seed, scale)
        beliefs, totals = product.beliefs(evidence, budget), joint.reshape(ROWS, -1).sum(axis=1)
        possible, axes = totals > 0, (7, *range(7))
        assert np.exp(beliefs.log_evidence - 7 * np.log(scale)) == pytest.approx(totals)
        weights = np.arange(1.0, ROWS + 1)
        for v, scope in enumerate(product.plan.scopes):
            marginal = np.einsum(joint[possible], axes, 1 / totals[possible], [7], (7, v))
            assert beliefs.marginal(v)[possible] == pytest.approx(marginal)
            shares = weights[possible] / totals[possible]
            counts = np.einsum(joint[possible], axes, shares, [7], scope)
            assert beliefs.expected_counts(v, weights) == pytest.approx(counts)


@pytest.mark.parametrize("scale", [1, 1e-200])
def test_draws_follow_the_joint_posterior(scale):
    for seed in seeds(15):
        product, evidence, (joint, *_), budget = random_product(seed, scale)
        if joint.any():
            beliefs = product.beliefs({v: rows[0] for v, rows in evidence.items()}, budget)
            states, counts = beliefs.draw(20_000, np.random.default_rng(seed)), np.zeros_like(joint)
            np.add.at(counts, tuple(states[v] for v in range(7)), 1)
            expected = 20_000 * joint / joint.sum()
            assert not counts[joint == 0].any()
            assert (abs(counts - expected) <= 5 * np.sqrt(expected) + 3).all(), seed
