"""Fitted weights against direct maximisation of a likelihood that lists every world."""

import random
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

from causelog.analysis.refitting import fit_program
from support import seeds, snapshot

ATOMS = "abcde"


def random_clauses(draw):
    """Heads and bodies. `c` and `d` may form a positive cycle, so neither is negated for those."""
    clauses = [(["a"], []), (["b"], draw.choice([[], ["a"]]))]
    if draw.random() < 0.5:
        clauses.append((["c", "d"], draw.choice([[], ["a"], ["\\+b"]])))
    for atom in "cde":
        for _ in range(draw.randint(1, 2)):
            causes = draw.sample("abcd" if atom == "e" else "ab", draw.randint(0, 2))
            body = [draw.choice(["", "\\+"]) + cause for cause in causes]
            if atom != "e" and draw.random() < 0.4:
                body.append("d" if atom == "c" else "c")
            clauses.append(([atom], body))
    if draw.random() < 0.3:
        clauses.append((["\\+e"], [draw.choice("ab")]))
    return clauses


def least_model(clauses, choices, imposed):
    true = {atom for atom, value in imposed.items() if value}
    for stratum in "a", "b", "cd", "cd", "e":
        fired = {
            heads[choice]
            for (heads, body), choice in zip(clauses, choices, strict=True)
            if choice < len(heads)
            and all(g[2:] not in true if g.startswith("\\+") else g in true for g in body)
        }
        true |= {a for a in stratum if a in fired and "\\+" + a not in fired and a not in imposed}
    return [atom in true for atom in ATOMS]


class Worlds:
    def __init__(self, clauses):
        self.sizes = [len(heads) + 1 for heads, _ in clauses]
        self.choices = np.array(list(product(*map(range, self.sizes))))
        self.truths = {
            do: np.array([least_model(clauses, c, {do: True} if do else {}) for c in self.choices])
            for do in ("", "b", "c")
        }

    def probabilities(self, distributions):
        return np.prod([own[self.choices[:, n]] for n, own in enumerate(distributions)], axis=0)

    def from_logits(self, logits):
        parts = np.split(np.exp(logits), np.cumsum(self.sizes)[:-1])
        return [part / part.sum() for part in parts]


@pytest.mark.parametrize("seed", seeds(24))
def test_the_likelihood_is_right_and_highest(seed):
    draw, generator = random.Random(seed), np.random.default_rng(seed)
    clauses = random_clauses(draw)
    worlds = Worlds(clauses)
    truth = worlds.probabilities(worlds.from_logits(generator.normal(size=sum(worlds.sizes))))
    hidden, blanks = draw.choice(["", "", "a", "b"]), draw.choice([0, 0.2])
    rows, settable = [], ["b", "c", ""][seed % 3]
    for world in generator.choice(len(truth), draw.choice([12, 150]), p=truth):
        do = settable if settable != hidden and draw.random() < 0.3 else ""
        seen = [atom == do or (atom != hidden and draw.random() >= blanks) for atom in ATOMS]
        rows.append((do, *np.where(seen, worlds.truths[do][world], -1).tolist()))
    distinct = sorted(set(rows))
    counts = np.array(list(map(rows.count, distinct)))
    allowed = 1.0 * np.array(
        [((worlds.truths[do] == own) | (np.array(own) < 0)).all(axis=1) for do, *own in distinct]
    )

    def log_likelihood(distributions):
        return counts @ np.log(allowed @ worlds.probabilities(distributions))

    text = "".join(
        "; ".join(f"0.3::{head}" for head in heads)
        + (" :- " * bool(body))
        + ", ".join(body)
        + ".\n"
        for heads, body in clauses
    )
    table = "\n".join(",".join(map(str, row)).replace("-1", "?") for row in [("do", *ATOMS), *rows])
    fitted = fit_program(snapshot(text, {"t.csv": table}, observations=["t.csv"]))
    values = iter(weight.value for weight in fitted.weights)
    found = [[next(values) for _ in heads] for heads, _ in clauses]
    ours = log_likelihood([np.array([*own, max(1 - sum(own), 0)]) for own in found])
    assert not fitted.warnings
    assert fitted.log_likelihood == pytest.approx(ours, abs=1e-4), text
    start, bounds = np.zeros(sum(worlds.sizes)), [(-12, 12)] * sum(worlds.sizes)
    best = minimize(lambda x: -log_likelihood(worlds.from_logits(x)), start, bounds=bounds)
    assert ours >= -best.fun - 1e-3, text
