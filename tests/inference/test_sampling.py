import csv
import math
import random

import pytest

import causelog
import support
from causelog.inference import conditioned_model
from inference.enumeration import marginals, random_literals, random_rules


def scenarios(count):
    for seed in support.seeds(count):
        draw = random.Random(seed)
        atoms, rules = random_rules(draw, cycles=seed % 2)
        given, do, observed = (random_literals(draw, atoms, 1) for _ in range(3))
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


def test_what_is_too_large_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(conditioned_model, "exact_answers", lambda *_: {})
    model = causelog.loads("0.3::a.")
    (answer,) = model.query("a")
    assert answer.method == "sampled" and answer.interval[0] < 0.3 < answer.interval[1]
    with pytest.raises(causelog.QueryError, match="too large for exact inference"):
        model.probability("a")


def test_rare_evidence_stops_the_rows():
    model = causelog.loads(
        "1.0e-12::a. 1.0e-12::b. e :- a. e :- b.", limits=causelog.Limits(seconds=1)
    )
    with pytest.raises(causelog.QueryError, match="next to no run"):
        model.sample(10, given="e")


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
