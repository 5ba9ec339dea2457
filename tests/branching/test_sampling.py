"""Samples of continuous programs, against SciPy and against exact inference."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from causelog.analysis.questions.queries import query_hints
from causelog.api import QueryError, load, loads
from support import causelog, snapshot

GAUSSIAN = Path(__file__).parents[1] / "cases" / "branching" / "gaussian.pl"
N = 20_000
LEVEL = 0.001


def fits(values, cdf):
    return stats.kstest(values, cdf).pvalue > LEVEL


def mixture(*parts):
    return lambda x: sum(weight * part.cdf(x) for weight, part in parts)


def printed(tmp_path, text, *options):
    (tmp_path / "main.pl").write_text(text, encoding="utf-8")
    run = causelog("sample", tmp_path / "main.pl", "-n", 50, "--seed", 1, *options)
    assert run.status == 0, run.err
    header, *rows = csv.reader(io.StringIO(run.out))
    return dict(zip(header, zip(*rows, strict=True), strict=True))


@pytest.mark.parametrize(
    ("law", "expected"),
    [
        ("gaussian(X,3,4)", stats.norm(3, 2)),
        ("uniform(X,2,5)", stats.uniform(2, 3)),
        ("uniform_dens(X,-2,2)", stats.uniform(-2, 4)),
        ("beta(X,2,5)", stats.beta(2, 5)),
        ("gamma(X,3,0.5)", stats.gamma(3, scale=0.5)),
        ("exponential(X,4)", stats.expon(scale=0.25)),
    ],
)
def test_densities(law, expected):
    assert fits(loads(f"x(X):{law}.").sample(N, seed=1)["x"], expected.cdf)


@pytest.mark.parametrize(
    ("law", "expected"),
    [
        ("poisson(X,2.5)", stats.poisson(2.5)),
        ("binomial(X,12,0.3)", stats.binom(12, 0.3)),
        ("geometric(X,0.4)", stats.geom(0.4)),
        ("discrete(X,[1:0.2,2:0.5,4:0.3])", stats.rv_discrete(values=([1, 2, 4], [0.2, 0.5, 0.3]))),
    ],
)
def test_counts(law, expected):
    values = loads(f"x(X):{law}.").sample(N, seed=1)["x"].astype(int)
    chances = np.append(expected.pmf(range(6)), expected.sf(5))
    counts = np.bincount(np.minimum(values, 6), minlength=7)
    possible = chances > 1e-9
    assert not counts[~possible].any()
    assert stats.chisquare(counts[possible], N * chances[possible]).pvalue > LEVEL


def test_each_run_takes_its_own_causal_order():
    runs = load(GAUSSIAN).sample(N, seed=2)
    branch, a, c = runs["branch"], runs["a"], runs["c"]
    for noise in np.where(branch, c - 2 * a, c), np.where(branch, a, a - 2 * c), runs["b"] + a:
        assert fits(noise, stats.norm.cdf)


def test_an_intervention_gives_two_modes():
    runs = load(GAUSSIAN).sample(N, do="a(5)", seed=3)
    assert (runs["a"] == 5).all()
    assert fits(runs["c"], mixture((0.5, stats.norm(0)), (0.5, stats.norm(10))))


def test_boolean_evidence_selects_runs():
    text = "x(X):gaussian(X,0,1). high :- x(X), X > 1."
    values = loads(text).sample(N, "x", given="high", seed=4)["x"]
    assert fits(values, stats.truncnorm(1, np.inf).cdf)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        (
            "s:0.6. h(X):gaussian(X,5,4). y(X) :- s, g(X). y(X) :- \\+s, h(X).",
            mixture((0.6, stats.norm(0)), (0.4, stats.norm(5, 2))),
        ),
        ("y(X) :- g(M), v(1,M,X). v(_,M,X):gaussian(X,M,3).", stats.norm(0, 2).cdf),
        ("y(Y) :- g(X), Y is erf(X/sqrt(2)).", stats.uniform(-1, 2).cdf),
        ("y(Y) :- g(X), (X < 0 -> Y is -X ; Y = X).", stats.halfnorm.cdf),
        (
            "w(0,0). w(T,X):gaussian(X,P,1) :- between(1,9,T), S is T-1, w(S,P). y(X) :- w(9,X).",
            stats.norm(0, 3).cdf,
        ),
    ],
)
def test_values_pass_through_definitions(rules, expected):
    assert fits(loads("g(X):gaussian(X,0,1). " + rules).sample(N, "y(X)", seed=5)["y"], expected)


def test_a_variable_can_mix_points_and_a_density():
    text = "s:0.5. g(X):beta(X,2,2). y(Y):finite(Y,[0:0.25,4:0.75]) :- s. y(Y) :- \\+s, g(Y)."
    y = loads(text).sample(N, seed=6)["y"]
    assert stats.binomtest(int((y == 4).sum()), N, 0.375).pvalue > LEVEL
    assert fits(y[y % 4 != 0], stats.beta(2, 2).cdf)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("y:0.5 :- x(X), X > 1.", 0.5 * stats.norm.sf(1)),
        ("s:0.5. y :- x(X), (X > 0 ; s).", 0.75),
        (
            "l:0.5; r:0.3; o:0.2. u(U):uniform(U,0,1). "
            "p(0.2) :- l. p(1) :- r. p(U) :- o, u(U). y:P :- p(P).",
            0.5,
        ),
        ("n(N):poisson(N,2). y :- \\+n(0).", 1 - np.exp(-2)),
        ("p(P):beta(P,2,6). t(_):P :- p(P). y :- t(1), t(2).", stats.beta(2, 6).moment(2)),
        ("z(Z):gaussian(Z,0,1) :- x(X), X > 1. y :- z(Z), Z > 0.", 0.5 * stats.norm.sf(1)),
    ],
)
def test_queries_about_values_are_sampled(rules, expected):
    (answer,) = loads("x(X):gaussian(X,0,1). " + rules).query("y")
    assert answer.method == "sampled" and answer.probability == pytest.approx(expected, abs=0.005)


def test_boolean_branches_agree_with_exact_inference():
    model = load(GAUSSIAN.with_name("direction_depends_on_a_coin.pl"))
    for do in (), "a", "c", "\\+a":
        for atom, truths in model.sample(N, do=do, seed=7).items():
            chance = model.probability(atom, do=do)
            assert stats.binomtest(int(truths.sum()), N, chance).pvalue > LEVEL


def test_the_boolean_part_stays_exact():
    assert load(GAUSSIAN).probability("branch", do="a(5)") == 0.5


def test_a_query_about_a_value_leaves_the_others_alone():
    hints = query_hints(snapshot("x(X):gaussian(X,0,1). s:0.5. query(x(_)). query(s)."))
    assert [hint.text for hint in hints] == ["no answer", "0.5"]


def test_do_sets_a_finite_variable():
    model = loads("c(X):discrete(X,[red:0.2,blue:0.8]). y:0.5 :- c(blue).")
    assert model.probability("y") == pytest.approx(0.4)
    assert model.probability("y", do="c(red)") == 0
    assert set(model.sample(10, do="c(red)", seed=1)["c"]) == {"red"}


def test_columns_are_named_for_their_variables(tmp_path):
    text = """
        s:0.5. temp(T,X):gaussian(X,20,1) :- member(T,[t1,t2]).
        n(N):poisson(N,3) :- s. c(X):uniform(X,['a,b',red]).
    """
    columns = printed(tmp_path, text, "--do", "temp(t2,-1.5)")
    assert list(columns) == ["s", "temp(t1)", "temp(t2)", "n", "c"]
    assert set(columns["temp(t2)"]) == {"-1.5"} and set(columns["c"]) == {"'a,b'", "red"}
    assert [n.isdigit() for n in columns["n"]] == [s == "1" for s in columns["s"]]
    assert printed(tmp_path, text, "--do", "temp(t2,-1.5)") == columns
    assert list(printed(tmp_path, text, "temp(t1)", "c")) == ["temp(t1)", "c"]


@pytest.mark.parametrize(
    ("rules", "question", "words"),
    [
        ("", lambda m: m.query("x(1)"), "continuous"),
        ("", lambda m: m.query("x"), "continuous"),
        ("m(X) :- x(X).", lambda m: m.query("m(1)"), "continuous"),
        ("", lambda m: m.sample(5, given="x(1)"), "continuous"),
        ("", lambda m: m.sample(5, do="x(warm)"), "number"),
        ("", lambda m: m.sample(5, do="\\+x(1)"), "number"),
        ("", lambda m: m.sample(5, do=["x(1)", "x(2)"]), "both"),
        ("", lambda m: m.probability("y"), "continuous"),
        ("", lambda m: m.query("y", observed="y", do="x(0)"), "counterfactual"),
        ("x(X):gaussian(X,1,1) :- s.", lambda m: m.sample(50), "two values"),
        ("c(1):0.5. c(X):uniform(X,[2,3]).", lambda m: m.sample(50), "two values"),
        ("z(Z):uniform(Z,-1.0e308,1.0e308).", lambda m: m.sample(50), "too large"),
        ("z(Z):gaussian(Z,0,X) :- x(X).", lambda m: m.sample(50), "positive variance"),
        ("z(Z):gaussian(Z,log(X),1) :- x(X).", lambda m: m.sample(50), "no numeric value"),
    ],
)
def test_what_has_no_answer_is_refused(rules, question, words):
    with pytest.raises(QueryError, match=words):
        question(loads("s:0.5. x(X):gaussian(X,0,1). y:0.5 :- x(X), X > 0. " + rules))


@pytest.mark.parametrize(
    "rules",
    [
        "x(X):uniform(X,0,2) :- s. seen :- x(X), 2*X < 2. y :- x(X), X < 0.5.",
        "x(X):uniform(X,-1,1). seen :- x(X), X > 0. z(Z):uniform(Z,0,X) :- seen, x(X). "
        "y :- z(_), x(X), X < 0.5.",
    ],
)
def test_a_run_that_the_evidence_rules_out_causes_no_error(rules):
    (answer,) = loads("s:0.4. " + rules).query("y", given="seen")
    assert answer.probability == pytest.approx(0.5, abs=0.02)
