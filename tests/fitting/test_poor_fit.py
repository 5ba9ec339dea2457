"""`poor-fit`: the weights that observations reject."""

import numpy as np
import pytest

from causelog.diagnostics import with_edits
from causelog.fitting.weights.rejection import check_weights
from causelog.fitting.weights.tallying import ObservedModel
from causelog.limits import Budget, Limits, Watcher
from causelog.prose import plain
from support import seeds, snapshot

TABLE = "0.3::a. {}::b :- a. 0.1::b :- \\+a. 0.5::c :- b. 0.2::c :- a. 0.1::c."
NOISE = "0.3::a. {}::p. 0.1::q. b :- a, p. b :- \\+a, q. 0.5::c :- b. 0.2::c :- a. 0.1::c."


def sampled(seed, count, columns="abc", blanks=0):
    generator = np.random.default_rng(seed)
    a = generator.random(count) < 0.3
    b = generator.random(count) < np.where(a, 0.8, 0.1)
    c = generator.random(count) > 0.9 * (1 - 0.5 * b) * (1 - 0.2 * a)
    cells = np.array([{"a": a, "b": b, "c": c}[name] for name in columns]).T.astype(int).astype(str)
    cells[generator.random(cells.shape) < blanks] = "?"
    return "\n".join(map(",".join, [columns, *cells]))


def poor_fits(text, table):
    report = snapshot(text, {"t.csv": table}, observations=["t.csv"]).report
    return [diagnostic for diagnostic in report.diagnostics if diagnostic.code == "poor-fit"]


@pytest.mark.parametrize("program", [TABLE, NOISE])
@pytest.mark.parametrize("blanks", [0, 0.15])
def test_a_wrong_weight_is_named_and_refitted(program, blanks):
    text, table = program.format(0.65), sampled(0, 2000, blanks=blanks)
    (found,) = poor_fits(text, table)
    assert text[found.span.start : found.span.end] == "0.65"
    (edit,) = found.fixes[0].edits
    assert float(edit.replacement) == pytest.approx(0.8, abs=0.04)
    assert f"{float(edit.replacement):.3g}" in plain(found.message)
    assert not poor_fits(with_edits(text, [edit]), table)


def test_a_wrong_weight_behind_a_hidden_variable():
    assert poor_fits(TABLE.format(0.3), sampled(0, 3000, "ac"))
    assert not poor_fits(TABLE.format(0.8), sampled(0, 3000, "ac"))


def test_the_rows_of_a_table_are_reported_together():
    (found,) = poor_fits("0.3::a. 0.5::b :- a. 0.5::b :- \\+a.", sampled(0, 2000, "ab"))
    assert "2 weights of b" in plain(found.message) and len(found.fixes[0].edits) == 2


def test_a_weight_that_is_still_to_be_learned_is_not_rejected():
    assert not poor_fits(TABLE.format("t(_)"), sampled(0, 2000, blanks=0.1))


def test_a_true_program_is_left_alone():
    tables = [sampled(seed, 20 * 5 ** (seed % 3), blanks=seed % 2 / 5) for seed in seeds(40)]
    assert sum(bool(poor_fits(TABLE.format(0.8), table)) for table in tables) <= len(tables) / 100


def test_many_weights_raise_no_false_alarm():
    generator = np.random.default_rng(0)
    weights = generator.beta(0.5, 0.5, 300).clip(0.001, 0.999).round(3)
    rows = (generator.random((100, 300)) < weights).astype(int).astype(str)
    table = "\n".join(map(",".join, [[f"a{n}" for n in range(300)], *rows]))
    text = " ".join(f"{p}::a{n}." for n, p in enumerate(weights))
    program = snapshot(text, {"t.csv": table}, observations=["t.csv"])
    model = program.examination.examined[0].verification.model
    data = [ObservedModel(model, program.matched[0].observations)]
    assert not check_weights(data, Budget(Limits(), Watcher())).rejected
