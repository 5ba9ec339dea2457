import csv
import itertools
import math
import random

import numpy as np
import pytest

import causelog
import support
from causelog import limits
from inference.enumeration import marginals, random_literals, random_rules, random_settings

GRID = """at(0,0).
0.8::at(X,Y) :- at(W,Y), W < 14, X is W+1.
0.8::at(X,Y) :- at(X,W), W < 14, Y is W+1.
"""


def scenarios(count):
    for seed in support.seeds(count):
        draw = random.Random(seed)
        atoms, rules = random_rules(draw, cycles=seed % 2)
        given, observed = (random_literals(draw, atoms, 1) for _ in range(2))
        do = random_settings(draw, atoms, rules, 1)
        if expected := marginals(atoms, rules, given, do, observed):
            model = causelog.loads("".join(map(str, rules)))
            yield model, expected, {"given": given, "do": do, "observed": observed, "seed": seed}


def test_rows_agree_with_enumeration():
    for model, expected, options in scenarios(50):
        for atom, column in model.sample(5000, *expected, **options).items():
            p = min(expected[atom], 1)
            assert len(column) == 5000
            assert abs(column.mean() - p) <= 5 * math.sqrt(p * (1 - p) / 5000) + 1e-3, options


def test_intervals_cover_the_truth_as_often_as_they_claim():
    covered = [
        answer.interval[0] <= expected[answer.atom] <= answer.interval[1]
        for model, expected, options in scenarios(150)
        for answer in model.query(*expected, method="sampled", samples=2000, **options)
        if 0.001 < expected[answer.atom] < 0.999
    ]
    assert len(covered) > 100 and sum(covered) / len(covered) > 0.9


def test_weighting_copes_with_evidence_that_no_run_would_hit():
    model = causelog.loads("0.5::a. 1.0e-9::e :- a. 3.0e-9::e :- \\+a.")
    (answer,) = model.query("a", given="e", method="sampled")
    assert answer.probability == pytest.approx(0.25, abs=0.01)


def test_intervals_cover_when_a_rare_run_holds_much_of_the_weight():
    """Among the first 1,000 runs, there is mostly none with `d`."""
    model = causelog.loads("0.0003::d. 0.001::s. 0.9::s :- d. 0.5::t. 0.1::t :- d.")
    truth = model.probability("d", given="s, t")
    covered = []
    for seed in support.seeds(60):
        (answer,) = model.query("d", given="s, t", method="sampled", samples=1000, seed=seed)
        covered.append(answer.interval[0] <= truth <= answer.interval[1])
    assert np.mean(covered) > 0.9


def test_what_is_too_large_is_sampled_and_says_so():
    model = causelog.loads(GRID, limits=causelog.Limits(inference_megabytes=1))
    (answer,) = model.query("at(14,14)", samples=5000)
    assert answer.method == "sampled"
    assert answer.interval[0] < causelog.loads(GRID).probability("at(14,14)") < answer.interval[1]
    with pytest.raises(causelog.QueryError, match="too large for exact inference"):
        model.probability("at(14,14)")


def test_no_answer_or_method_depends_on_what_else_is_asked():
    text = GRID + "0.4::u. 0.3::e :- u. 0.2::e :- at(1,1). x(X):gaussian(X,0,1). f :- x(X), X > 1."
    atoms = ["f", "at(14,14)", "u", "at(3,3)", "at(14,13)"]
    for method in None, "sampled":
        options = {"given": "e", "samples": 3000, "method": method}
        limits = causelog.Limits(inference_megabytes=1)
        together = causelog.loads(text, limits=limits).query(*atoms, **options)
        alone = [causelog.loads(text, limits=limits).query(atom, **options)[0] for atom in atoms]
        assert [(a.method, a.probability) for a in alone] == [
            (a.method, pytest.approx(a.probability)) for a in together
        ]


def test_a_time_out_gives_no_answer_rather_than_a_rougher_one(monkeypatch):
    model = causelog.loads(GRID)
    assert model.probability("at(1,1)")
    ticks = itertools.count(step=3)
    monkeypatch.setattr(limits, "process_time", ticks.__next__)
    with pytest.raises(causelog.QueryError, match="more than 8 s"):
        model.query("at(14,14)")


@pytest.mark.parametrize("loop", ["", "0.5::h(S) :- between(1,4,S), h(T), T < 6."])
def test_rows_come_from_the_posterior_of_many_unlikely_observations(loop):
    model = causelog.loads(
        "0.1::h(T) :- between(1,20,T). 0.6::h(T) :- h(S), S < 20, T is S+1.\n"
        f"0.01::o(T) :- between(1,20,T). 0.02::o(T) :- h(T). 0.7::later :- h(20), h(3). {loop}"
    )
    rows = model.sample(20_000, "h(T)", "later", given="o(T)", seed=1)
    for answer in model.query("h(T)", "later", given="o(T)"):
        assert rows[answer.atom].mean() == pytest.approx(answer.probability, abs=0.015)
    both = model.probability("h(7), \\+h(8)", given="o(T)")
    assert (rows["h(7)"] & ~rows["h(8)"]).mean() == pytest.approx(both, abs=0.01)


def test_rare_continuous_evidence_stops_the_rows():
    text = "x(X):gaussian(X,0,1). e :- x(X), X > 9."
    with pytest.raises(causelog.QueryError, match="next to no run"):
        causelog.loads(text, limits=causelog.Limits(seconds=1)).sample(10, given="e")


def test_csv(tmp_path):
    path = tmp_path / "main.pl"
    path.write_text("0.5::e(a,b). 0.5::'x \"y'. f :- e(a,b) ; \\+e(a,b).")
    first, second = (
        support.causelog("sample", path, "-n", 70, "--seed", 3, "--do", "\\+e(a,b)") for _ in "12"
    )
    header, *rows = csv.reader(first.out.splitlines())
    assert first == second and first.status == 0
    assert header == ["e(a,b)", "'x \"y'", "f"]
    assert len(rows) == 70 and set(map(tuple, rows)) == {("0", "0", "1"), ("0", "1", "1")}
