"""Faults that pruning cannot see, alone and inside a component too large to check exactly."""

import itertools
import random
from fractions import Fraction
from pathlib import Path

import pytest

from causelog.causal.assumptions import positivity
from causelog.causal.verification import verify
from causelog.limits import Budget, Limits, Watcher
from causelog.model.rationals import as_prolog, rational, shares
from causelog.prose import plain
from support import snapshot, verification

ROOTS = "0.5::a. 0.4::b.\n"
APART = "1.0::u :- a. 1.0::v :- \\+a. "
TAIL = "0.1::t0. 0.5::t0 :- c.\n" + "".join(
    f"0.1::t{n + 1}. 0.5::t{n + 1} :- t{n}.\n" for n in range(30)
)
GRAPH = "% causelog: observed e/2\n"
GRAPH += "0.5::e(s,m). 0.5::e(m,z). 0.5::e(s,z). reach(s). reach(Y) :- reach(X), e(X,Y).\n"
MANY = "".join(f"item({n}).\n" for n in range(300)) + "0.1::x(I) :- item(I).\n"
MANY += "% causelog: observed a/0, x/1\n"


def unfaithful(text):
    report = snapshot(text).report
    return [plain(d.message) for d in report.diagnostics if d.code == "unfaithful"]


def edges_into_c(text):
    model = verification(text).model
    return {model.show(cause) for cause, effect in model.edges() if model.show(effect) == "c"}


@pytest.mark.parametrize("tail", ["", TAIL], ids=["small", "large"])
@pytest.mark.parametrize(
    ("text", "causes"),
    [
        ("0.2::c :- a. 0.2::c :- \\+a. 0.5::c :- b.", "b"),
        ("d :- a. 0.5::c :- d, \\+a. 0.5::c :- b.", "b"),
        ("0.5::u; 0.5::v. 0.5::c :- u, v. 0.5::c :- b.", "b"),
        ("1/3::u; 2/3::v. 0.5::c :- \\+u, \\+v. 0.5::c :- b.", "b"),
        ("0.1::c :- a. 0.2::c :- a. 0.28::c :- \\+a. 0.5::c :- b.", "b"),
        ("0.1::c :- a. 0.2::c :- a. 0.2800000001::c :- \\+a. 0.5::c :- b.", "a b"),
        ("1.0::c. 0.5::\\+c :- a. 0.5::c :- b.", "a"),
        ("\n% causelog: noise n/0\n0.5::n. c :- n, a. c :- n, \\+a. 0.5::c :- b.", "b"),
        (GRAPH + "0.5::e(z,m). 0.5::c :- reach(z).", "e(s,m) e(m,z) e(s,z)"),
        ("1.0::u :- a, b. 0.5::c :- u.", "a b"),
        (APART + "0.5::w :- u, v. 0.5::c :- w. 0.5::c :- b.", "b"),
    ],
)
def test_an_idle_cause_gives_no_edge(text, causes, tail):
    assert edges_into_c(ROOTS + text + "\n" + tail) == set(causes.split())
    assert not unfaithful(ROOTS + text + "\n" + tail)


@pytest.mark.parametrize("tail", ["", TAIL], ids=["small", "large"])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t(_)::c :- a, u. 0.5::u :- a.", "a makes no difference to c once u is known"),
        ("0.5::u :- a. 0.5::c :- u, \\+a. 0.5::c :- b.", "makes no difference to c once"),
        ("0.5::c :- a, b. 1.0::u :- \\+c.", "is fixed by u"),
        (
            APART + "0.5::w(1); 0.5::w(2) :- \\+both. 0.5::w(1); 0.5::w(3) :- both. both :- u, v. "
            "0.5::c :- w(3). 0.5::c :- b.",
            "w makes no difference to c",
        ),
    ],
)
def test_a_fake_edge_blocks_its_component(text, message, tail):
    (found,) = unfaithful(ROOTS + text + "\n" + tail)
    assert message in found
    report = snapshot(ROOTS + text + "\n" + tail).report
    assert {c.status for c in report.clauses if c.edges and c.variable == "c"} == {"blocked"}
    assert not report.forced


@pytest.mark.parametrize("tail", ["", TAIL], ids=["small", "large"])
@pytest.mark.parametrize("body", ["u, v", "d, \\+a"])
def test_an_impossible_body_is_not_verified_when_its_edges_are_real(body, tail):
    text = ROOTS + f"0.3::u; 0.5::v. d :- a. 0.5::c :- u. 0.4::c :- a. 0.5::c :- {body}.\n" + tail
    report = snapshot(text).report
    assert [c.status for c in report.clauses if c.has_causes][3] == "unexercised"
    assert report.verdict == "verified"


def test_paths_that_cancel_are_found_exactly():
    text = "0.5::a. 0.5::b :- a. 0.2::c :- a, \\+b. 0.8::c :- a, b. %s::c :- \\+a."
    assert unfaithful(text % "0.5") == ["a and c are independent"]
    assert unfaithful(text % "0.5000000001") == []


def test_other_components_keep_their_verdict():
    report = snapshot(ROOTS + "0.5::c :- a, b.\n0.5::z. 0.2::y :- z. 0.2::x :- y, z.").report
    assert [c.forced for c in report.clauses if c.edges] == [2, 0, 0]


@pytest.mark.parametrize(
    "text",
    [
        "0.5::c :- x(I).",
        GRAPH + "0.5::e(s,k). 0.5::e(k,m). 0.5::e(m,k). 0.5::e(k,z). 0.5::c :- reach(z), x(I).",
        "any :- x(I). 0.5::c :- any.",
        "any :- a, x(I). 0.5::c :- any.",
        "\n% causelog: noise n/1\n0.5::n(I) :- item(I). c :- x(I), n(I).",
        "0.5::u(I); 0.5::v(I) :- item(I). 0.5::c :- u(I).",
        "0.5::y(I) :- a, x(I). 0.5::c :- y(I).",
    ],
)
def test_hundreds_of_real_causes_are_confirmed(text):
    report = snapshot(ROOTS + MANY + text).report
    assert (report.verdict, report.properties["faithful"]) == ("verified", "assumed")


def test_one_idle_cause_among_hundreds_gives_no_edge():
    causes = edges_into_c(ROOTS + MANY + "d :- a. 0.5::c :- x(I). 0.5::c :- d, \\+a.")
    assert causes == {f"x({n})" for n in range(300)}


def test_an_edge_that_cannot_be_confirmed_is_not_verified():
    many = "0.1::x(I) :- between(1,4000,I).\n% causelog: observed a/0, x/1\n"
    report = snapshot(ROOTS + many + "d :- x(I), a. d :- x(I), b. 0.5::c :- d.").report
    assert (report.verdict, report.properties["faithful"]) == ("blocked", "assumed")
    assert "unknown whether every cause of" in plain(report.explanation.reasons[0])


def test_a_small_network_of_many_values_is_checked_exactly():
    draw = random.Random(1)

    def row(n):
        weights = [draw.randint(5, 20) for _ in range(4)]
        return "; ".join(
            f"{w}/100::x{n}({v})" for v, w in enumerate([*weights, 100 - sum(weights)])
        )

    rules = [f"{row(0)}.", f"{row(1)}."]
    for n, a, b in itertools.product(range(2, 10), range(5), range(5)):
        rules.append(f"{row(n)} :- x{n - 2}({a}), x{n - 1}({b}).")
    assert snapshot("\n".join(rules)).report.properties["faithful"] == "holds"


def test_each_clause_says_whether_faithfulness_was_checked():
    report = snapshot(ROOTS + "0.5::y. 0.5::z. 0.5::w :- y, z.\n0.5::c :- a, b.\n" + TAIL).report
    small, large, *_ = (" ".join(c.explanation.assumptions) for c in report.clauses if c.edges)
    assert "checked exactly" in small
    assert "more than 10 nodes" in large


def test_a_check_that_runs_out_of_time_blocks_its_component():
    grounding = verification(ROOTS + "0.5::c :- a, b.").grounding
    found = verify(grounding, (), Budget(Limits(seconds=-1), Watcher()))
    assert not any(map(found.is_forced, found.model.edges()))
    assert all("takes more than" in found.blocks.of(node).reason for node in found.model.nodes)


def test_a_missing_combination_is_named(monkeypatch):
    text = (
        Path(__file__).parents[1] / "cases/assumptions/causes_never_seen_together.pl"
    ).read_text()
    report = snapshot(text).report
    assert (report.verdict, report.properties["positive"]) == ("directions-verified", "fails")
    assert "a, b and c never hold together" in plain(report.explanation.reasons[0])
    monkeypatch.setattr(positivity, "_STEPS_PER_NODE", 1)
    report = snapshot(text).report
    assert (report.verdict, report.properties["positive"]) == ("directions-verified", "unknown")


def test_unknown_probabilities_prove_nothing():
    report = snapshot("t(_)::a. t(_)::b. t(_)::c :- a, b.").report
    assert report.verdict == "directions-verified"
    assert (report.properties["faithful"], report.properties["positive"]) == ("assumed", "unknown")


def test_floats_are_read_as_the_numbers_that_were_meant():
    assert [rational(p) for p in (0.1, 1 / 3, 0.1 + 0.2)] == [
        Fraction(1, 10),
        Fraction(1, 3),
        Fraction(3, 10),
    ]
    assert rational(0.3333333) == Fraction(3333333, 10**7)
    assert 0 < rational(1e-300) < rational(1 - 1e-16) < 1
    assert sum(shares([0.500001, 0.500001])) == sum(shares([1 / 7] * 7)) == 1
    assert [as_prolog(Fraction(p)) for p in ("0.18", "6/41", "1e-9")] == ["0.18", "6/41", "1.0e-09"]
