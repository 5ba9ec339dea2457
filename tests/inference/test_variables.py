"""Many-valued programs, with copies, parities and certain rows, against their joint tables."""

import csv
import random

import numpy as np
import pytest

import causelog
import support
from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.marginals import all_marginals
from causelog.inference.compiled_model import CompiledModel
from inference.networks import RandomNetwork

SKY = "0.5::sky(sunny); 0.2::sky(cloudy); 0.3::sky(rainy); 0.0::sky(green).\n"
WEATHER = SKY + "0.1::wet :- sky(cloudy).\n0.9::wet :- sky(rainy).\n0.5::tan :- sky(sunny).\n"


@pytest.fixture(params=["tables", "gates"])
def route(request, monkeypatch):
    monkeypatch.setattr(CompiledModel, "is_tabular", lambda *_: request.param == "tables")


def scenarios(count):
    for seed in support.seeds(count):
        network = RandomNetwork(draw := random.Random(seed))
        model = causelog.loads(network.text)
        prior = network.marginals(network.joint())
        values = [(int(a[1]), int(a[3])) for a, p in prior.items() if 0 < p < 1 - 1e-9]
        for settings in 0, 1, 2:
            given = [(*draw.choice(values), draw.random() < 0.6) for _ in range(2)]
            do = dict(draw.sample(values, settings)).items()
            options = {
                "given": ["\\+" * (not holds) + f"v{n}({k})" for n, k, holds in given],
                "do": [f"v{n}({k})" for n, k in do],
            }
            yield network, model, network.joint(given, do), options


def test_probabilities_and_interventions_agree_with_the_joint_table(route):
    answered = 0
    for network, model, joint, options in scenarios(15):
        if not joint.any():
            with pytest.raises(causelog.QueryError, match="impossible"):
                model.query("v0(0)", **options)
            continue
        expected = network.marginals(joint)
        *answers, both = model.query(*expected, "v1(0), \\+v4(1)", **options)
        assert {a.atom: a.probability for a in answers} == pytest.approx(expected), network.text
        assert both.probability == pytest.approx(
            np.delete(joint[:, 0], 1, axis=3).sum() / joint.sum()
        )
        assert {answer.method for answer in answers} == {"exact"}
        answered += 1
    assert answered > 20


def test_rows_have_a_column_for_each_variable_and_follow_the_posterior(route):
    for network, model, joint, options in scenarios(8):
        if joint.any():
            expected = network.marginals(joint)
            for name, column in model.sample(4000, seed=1, **options).items():
                shares = {name: column.mean()} if "(" in name else {}
                for value in () if shares else set(column):
                    shares[f"{name}({value})"] = (column == value).mean()
                for atom, share in shares.items():
                    assert share == pytest.approx(expected[atom], abs=0.04), network.text


def test_all_marginals_agree_with_the_joint_table_under_changing_evidence():
    for seed in support.seeds(10):
        network = RandomNetwork(random.Random(seed))
        groundings = Groundings(
            support.snapshot(network.text + "0.5::a. 0.5::a :- a." * (seed % 2))
        )
        for value in 0, 1:
            expected = network.marginals(network.joint([(0, value, True)]))
            found = all_marginals(groundings, [f"v0({value})"])
            found.pop("a", None)
            assert "v0" in found
            for name, shares in found.items():
                assert shares == pytest.approx({k: expected[f"{name}({k})"] for k in shares})


def test_tables_neither_underflow_nor_lose_a_tiny_weight(route):
    text = "0.3::a(x); 0.7::a(y). n(N) :- between(1,300,N). 1.0e-200::t :- a(x), u. 1.0e-200::u.\n"
    text += "0.001::b(N) :- n(N), a(x). 0.5::b(N) :- n(N), a(y).\n"
    text += "0.5::c(N) :- n(N), a(x). 0.001::c(N) :- n(N), a(y).\n"
    model = causelog.loads(text)
    assert model.probability("a(x)", given=["b(N)", "c(N)"]) == pytest.approx(0.3)
    assert model.query("t")[0].log_probability == pytest.approx(np.log(0.3) - 400 * np.log(10))


def test_a_variable_can_be_asked_about_by_name():
    answers = causelog.loads(WEATHER).query("sky", given="wet")
    assert {a.atom: a.probability for a in answers} == pytest.approx(
        {"sky(sunny)": 0, "sky(cloudy)": 2 / 29, "sky(rainy)": 27 / 29}
    )


def test_a_variable_is_set_to_one_value_and_a_typed_one_replaces_the_files():
    model = causelog.loads(WEATHER + "do(sky(rainy)).")
    assert model.probability("wet", do="sky(cloudy)") == 0.1
    with pytest.raises(causelog.QueryError, match="cannot both be set"):
        model.query("wet", do=["sky(cloudy)", "sky(sunny)"])


def test_denying_one_of_three_values_only_makes_it_false():
    (answer,) = causelog.loads(WEATHER).query("wet", do="\\+sky(rainy)")
    assert (answer.probability, answer.trust) == (pytest.approx(0.02), "unverified")
    assert "without a value" in causelog.plain(answer.doubts[0].reason)


@pytest.mark.parametrize(
    ("text", "arguments", "header", "cells"),
    [
        (WEATHER, [], ["sky", "wet", "tan"], {"sunny", "cloudy", "rainy"}),
        (WEATHER, ["sky", "--do", "sky(rainy)"], ["sky"], {"rainy"}),
        (WEATHER, ["sky(X)", "--do", "\\+sky(rainy)"], ["sky"], {"sunny", "cloudy", "none"}),
        (WEATHER, ["sky(rainy)"], ["sky(rainy)"], {"0", "1"}),
        ("0.3::a; 0.3::b(1).", [], ["a;b(1)"], {"a", "b(1)", "none"}),
    ],
)
def test_columns(tmp_path, text, arguments, header, cells):
    (path := tmp_path / "main.pl").write_text(text)
    run = support.causelog("sample", path, "-n", 200, "--seed", 1, *arguments)
    found, *rows = csv.reader(run.out.splitlines())
    assert (found, {row[0] for row in rows}) == (header, cells)


def test_a_whole_variable_screens_off_its_children_and_one_value_does_not():
    model = causelog.loads(WEATHER)
    assert model.independence("wet", "tan", given="sky").independent
    assert model.independence("wet", "tan", given="sky(rainy)").path[2] == "sky"
    assert model.adjustment("wet", "tan").sets == ()
    assert causelog.loads(WEATHER + "0.1::wet.").adjustment("wet", "tan").sets == (("sky",),)
