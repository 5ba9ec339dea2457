"""The estimate of an effect from the data, against standardisation done directly."""

import csv
from collections import Counter

import numpy as np
import pytest

from causelog.fitting.effects import estimate_effect
from causelog.prose import plain
from corpus import CORPUS, needs_corpus
from support import seeds, snapshot


def standardised(joints):
    """The axes are the batch, the strata, the cause and the effect."""
    joints = joints.reshape(len(joints), -1, 2, 2)
    with np.errstate(invalid="ignore"):
        rates = joints[..., 1] / joints.sum(axis=3)
    untreated, treated = (joints.sum(axis=(2, 3))[..., None] * rates).sum(axis=1).T
    return treated, untreated


def estimate(table, *names):
    program = snapshot(
        " ".join(f"0.5::{n}." for n in names), {"t.csv": table}, observations=["t.csv"]
    )
    model = program.examination.examined[0].verification.model
    nodes = {model.show(node): node for node in model.nodes}
    variables = {nodes[name]: (0, 1) for name in names}
    return estimate_effect(model, program.matched[0].observations, variables, standardised)


@needs_corpus
@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("nhefs", ["old", "female", "quit", "death"]),
        ("incentive_trial", ["incentive", "got_result"]),
    ],
)
def test_real_tables(name, columns):
    text = (CORPUS.parent / "cases" / "observations" / f"{name}.csv").read_text("utf-8")
    rows = [tuple(int(row[c]) for c in columns) for row in csv.DictReader(text.splitlines())]
    risks = [0, 0]
    for stratum, size in Counter(row[:-2] for row in rows).items():
        for side, cause in enumerate((1, 0)):
            effects = [row[-1] for row in rows if row[:-1] == (*stratum, cause)]
            risks[side] += size / len(rows) * sum(effects) / len(effects)
    found = estimate(text, *columns)
    assert found.risks == pytest.approx(risks, abs=1e-12) and found.rows == len(rows)
    assert found.ratio == pytest.approx(risks[0] / risks[1])


def test_the_interval_is_as_wide_as_the_sampling_error():
    found = estimate("x,y,count\n1,1,300\n1,0,200\n0,1,100\n0,0,400", "x", "y")
    reach = 1.96 * np.sqrt(0.6 * 0.4 / 500 + 0.2 * 0.8 / 500)
    assert found.difference_interval == pytest.approx((0.4 - reach, 0.4 + reach), abs=0.007)


def test_the_interval_covers_a_confounded_effect():
    joint = np.einsum(
        "z,zx,zxy->zxy",
        [0.6, 0.4],
        [[0.8, 0.2], [0.3, 0.7]],
        [[[0.9, 0.1], [0.7, 0.3]], [[0.6, 0.4], [0.4, 0.6]]],
    )
    covered = []
    for seed in seeds(100):
        counts = np.random.default_rng(seed).multinomial(300, joint.ravel()).reshape(2, 2, 2)
        lines = [",".join(map(str, (*cell, n))) for cell, n in np.ndenumerate(counts) if n]
        low, high = estimate("\n".join(["z,x,y,count", *lines]), *"zxy").difference_interval
        covered.append(low <= 0.2 <= high)
    assert np.mean(covered) >= 0.9


def test_rows_that_do_not_count():
    found = estimate("x,y,do\n1,1,\n1,0,\n0,0,\n0,?,\n0,1,y", "x", "y")
    assert (found.difference, found.ratio, found.rows, found.rows_left_out) == (0.5, None, 3, 2)
    assert "no row has" in estimate("z,x,y\n0,0,1\n0,1,1\n1,1,0", *"zxy")
    assert plain(estimate("x,y\n0,1\n1,1", *"zxy")) == "nothing was observed of z"
