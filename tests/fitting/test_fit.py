"""`causelog fit`: what it rewrites, what it reports, and what it refuses."""

import pickle
import random
from math import sqrt
from pathlib import Path

import pytest

from causelog.analysis.refitting import fit_program
from causelog.diagnostics import with_edits
from causelog.fitting.weights.results import FitError
from causelog.limits import Cancelled, Watcher
from causelog.prose import plain
from support import causelog, snapshot

PAIRS = "a,b,count\n1,1,30\n1,0,10\n0,1,6\n0,0,54\n"
VALUES = "x,count\nlo,5\nmid,3\nhi,2\n"


def fitted(text, table=None, every_weight=False, name="t.csv", **options):
    tables = {} if table is None else {name: table}
    return fit_program(snapshot(text, tables, observations=list(tables), **options), every_weight)


def rewritten(text, *arguments, **options):
    return with_edits(text, fitted(text, *arguments, **options).edits)


def determinations(*arguments):
    return [weight.determination for weight in fitted(*arguments).weights]


@pytest.mark.parametrize(
    ("text", "table", "expected"),
    [
        (
            "0.5 :: a. % 0.5\r\n1/2::b :-\ta.\r\n(1-0.2)*0.5::b :- \\+a.",
            PAIRS,
            "0.4 :: a. % 0.5\r\n0.75::b :-\ta.\r\n0.1::b :- \\+a.",
        ),
        ("a:0.5. b:0.2 ; '':0.8 :- a.", PAIRS, "a:0.4. b:0.75 ; '':0.25 :- a."),
        (
            "0.5::a. t(_)::b :- a. t(0.9)::b :- \\+a.",
            PAIRS,
            "0.5::a. 0.75::b :- a. 0.1::b :- \\+a.",
        ),
        ("1.0::a. 1::b :- a. 0.0::b :- \\+a.", PAIRS, "0.4::a. 0.75::b :- a. 0.1::b :- \\+a."),
        ("2/5::a. P::b :- a, p(P). p(0.5).", PAIRS, "2/5::a. P::b :- a, p(P). p(0.5)."),
        ("t(_)::x(lo); t(_)::x(mid); t(_)::x(hi).", VALUES, "0.5::x(lo); 0.3::x(mid); 0.2::x(hi)."),
        (
            "t(_)::x(lo); t(_)::x(mid); 0.6::x(hi).",
            VALUES,
            "0.25::x(lo); 0.15::x(mid); 0.6::x(hi).",
        ),
        (
            "x(X):discrete(X,[lo:0.1,mid:0.1,hi:0.8]).",
            VALUES,
            "x(X):discrete(X,[lo:0.5,mid:0.3,hi:0.2]).",
        ),
        ("0.5::x(lo); 0.5::x(hi).", "x\nlo\nhi\nlo\nnone", "0.5::x(lo); 0.25::x(hi)."),
        (
            "0.2::x(a); 0.2::x(b); 0.6::x(c).",
            "x\na\nb\nc",
            "0.333334::x(a); 0.333333::x(b); 0.333333::x(c).",
        ),
        ("0.5::a.", "a,count\n1,1\n0,29999999", "0.00000003333::a."),
        ("0.5::a. 0.5::b :- a.", "a,b,do\n1,1,\n0,0,\n1,0,a\n0,1,b", "0.333333::a. 0.5::b :- a."),
        (
            "n(1). n(2).\nt(_,X)::on(X) :- n(X).",
            "on(1),on(2)\n1,0\n1,1\n0,0\n1,0",
            "n(1). n(2).\n0.75::on(1) :- n(1).\n0.25::on(2) :- n(2).",
        ),
        (
            "n(1). n(2). 0.1::on(X) :- n(X).",
            "on(1),on(2)\n1,0\n1,1",
            "n(1). n(2). 0.75::on(X) :- n(X).",
        ),
    ],
)
def test_only_numbers_change(text, table, expected):
    assert rewritten(text, table) == expected
    assert rewritten(expected, table).count("::") == expected.count("::")


def test_numbers_beside_learnable_weights_are_fitted_on_request():
    assert rewritten("0.5::a. t(_)::b :- a.", PAIRS, True) == "0.4::a. 0.75::b :- a."


def test_standard_errors_of_frequencies():
    errors = [w.standard_error for w in fitted("0.5::a. 0.5::b :- a. 0.5::b.", PAIRS).weights]
    # By the delta method: the second weight is 1 - (1 - 0.75) / (1 - 0.1).
    extra = sqrt(0.75 * 0.25 / 40 / 0.9**2 + 0.1 * 0.9 / 60 * 0.25**2 / 0.9**4)
    assert errors == pytest.approx([sqrt(0.4 * 0.6 / 100), extra, sqrt(0.1 * 0.9 / 60)], rel=1e-4)
    values = fitted("0.2::x(lo); 0.2::x(mid); 0.6::x(hi).", VALUES).weights
    expected = [sqrt(p * (1 - p) / 10) for p in (0.5, 0.3, 0.2)]
    assert [weight.standard_error for weight in values] == pytest.approx(expected, rel=1e-4)


def test_a_blank_cell_adds_no_certainty():
    (weight,) = fitted("0.5::a. b :- a.", "a,b,count\n1,?,3\n?,0,7\n?,?,90").weights
    assert (weight.value, weight.standard_error) == pytest.approx((0.3, sqrt(0.021)), rel=1e-4)


def test_weights_that_the_data_cannot_fix():
    twice = "0.5::a. 0.2::b :- a. 0.3::b :- a. 0.5::b :- \\+a. 1/3::c :- b."
    loose = ["not-identified"] * 2
    assert determinations(twice, PAIRS) == ["estimated", *loose, "estimated", "no-data"]
    assert rewritten(twice, PAIRS).endswith("1/3::c :- b.")
    assert determinations("0.5::h. 0.5::b :- h.", "b\n1\n0\n0") == loose
    assert determinations("0.5::a. 0.5::b :- a.", "a,b\n0,0") == ["at-bound", "no-data"]
    assert "cannot fix 1 weight that no observation" in " ".join(fitted(twice, PAIRS).summary())


def test_a_hidden_class_is_recovered_from_a_symmetric_start():
    rows = [f"{a},{b},{c}," for a in (0, 1) for b in (0, 1) for c in (0, 1)]
    counts = [
        round(1e6 * (0.3 * 0.9**n * 0.1 ** (3 - n) + 0.7 * 0.2**n * 0.8 ** (3 - n)))
        for n in (r.count("1") for r in rows)
    ]
    table = "\n".join(["a,b,c,count", *(row + str(n) for row, n in zip(rows, counts, strict=True))])
    text = "t(_)::h. " + "".join(f"t(_)::{x} :- h. t(_)::{x} :- \\+h. " for x in "abc")
    found = fitted(text, table)
    values = [round(weight.value, 4) for weight in found.weights]
    assert values in ([0.3, *[0.9, 0.2] * 3], [0.7, *[0.2, 0.9] * 3])
    assert {weight.determination for weight in found.weights} == {"estimated"}
    assert found == fitted(text, table)


def test_a_wide_noisy_or_of_hidden_causes():
    text = "0.1::h(N) :- between(1,60,N). t(_)::b :- h(N), between(1,60,N)."
    (weight,) = fitted(text, "b,count\n1,3\n0,7").weights
    assert (1 - 0.1 * weight.value) ** 60 == pytest.approx(0.7, abs=1e-5)


def test_individuals_share_weights_and_give_base_rates():
    draw = random.Random(0)
    stressed = [n for n in range(300) if draw.random() < 0.3]
    smokers = [n for n in stressed if draw.random() < 0.6]
    text = "% causelog: random stress/1\n0.5::smokes(P) :- person(P), stress(P).\n"
    rows = (f"p{n},{int(n in stressed)},{int(n in smokers)}\n" for n in range(300))
    rate, weight = fitted(text, "person,stress,smokes\n" + "".join(rows)).weights
    assert rate.is_base_rate and rate.value == pytest.approx(len(stressed) / 300, abs=1e-6)
    assert weight.value == pytest.approx(len(smokers) / len(stressed), abs=1e-6)


def test_mega_examples_are_pooled():
    # Two chances in each of four examples, and one in each of two: half are hit in both groups.
    worlds = ["q(1). q(2). pos."] * 3 + ["q(1). q(2). neg(pos).", "q(1). pos.", "q(1). neg(pos)."]
    data = "".join(f"begin(model(m{n})).\n{w}\nend(model(m{n})).\n" for n, w in enumerate(worlds))
    assert rewritten("pos:0.9 :- q(X).\n" + data).startswith("pos:0.5 :- q(X).\nbegin")


def test_an_impossible_row_is_named_and_left_out():
    found = fitted("0.5::a. 0.5::b :- a.", "a,b\n1,1\n1,0\n1,0\n0,1")
    assert [weight.value for weight in found.weights] == [0.75, 0.333333]
    assert "that of b in row 5 of t.csv" in plain(found.warnings[0])


def test_continuous_variables_are_left_alone():
    text = "0.5::a. x(X):gaussian(X,0,1) :- a. 0.5::b :- x(X), X > 0."
    assert rewritten(text, PAIRS) == text.replace("0.5::a", "0.4::a")
    assert "Continuous" in fitted(text, PAIRS).warnings[0]


@pytest.mark.parametrize(
    ("text", "table", "reason"),
    [
        ("0.5::a.", None, "no observations"),
        ("a. b :- a.", None, "no weight"),
        ("0.5::a. 0.5::b :- .", PAIRS, "line 1"),
        ("0.5::a.", "a\nperhaps", "row 2 gives a the value perhaps"),
        ("0.5::a :- \\+b. 0.5::b :- \\+a.", PAIRS, "negation"),
        ("n(1). n(2). t(_,X)::a :- n(X).", PAIRS, "names a variable"),
        (
            "0.5::c(N) :- between(0,19,N). 0.5::c(N) :- between(0,19,N), M is (N+1) mod 20, c(M).",
            "c(0)\n1",
            "over 12 variables",
        ),
    ],
)
def test_refusals(text, table, reason):
    with pytest.raises(FitError) as refusal:
        fitted(text, table)
    assert reason in plain(str(refusal.value))


def test_it_shows_progress_and_can_be_cancelled():
    stages = []
    found = fitted("0.5::h. 0.5::b :- h.", "b\n1\n0", watcher=Watcher(stages.append))
    assert "Fitting the weights" in stages and pickle.loads(pickle.dumps(found)) == found
    stop = Watcher(stages.append, lambda: stages[-1] == "Fitting the weights")
    with pytest.raises(Cancelled):
        fitted("0.5::a.", PAIRS, watcher=stop)


def test_the_command_keeps_every_other_byte(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main = b"\xef\xbb\xbf% caf\xe9 \xe2\x82 \xc3\xa9\r\n0.5::a.\r\n:- consult(more)."
    Path("main.pl").write_bytes(main)
    Path("more.pl").write_text("0.5::b :- a. 0.5::b :- \\+a.")
    Path("t.csv").write_text(PAIRS)
    command = "fit", "main.pl", "--observations", "t.csv"
    printed = causelog(*command)
    assert "0.4::a.\r\n" in printed.out and "would also change more.pl" in printed.err
    first, *_ = causelog(*command, "--format", "json").json()["weights"]
    assert (first["line"], first["written"], first["value"]) == (2, 0.5, 0.4)
    assert Path("main.pl").read_bytes() == main
    assert causelog(*command, "--write")[:2] == (0, "")
    assert Path("main.pl").read_bytes() == main.replace(b"0.5", b"0.4")
    assert Path("more.pl").read_text() == "0.75::b :- a. 0.1::b :- \\+a."
    assert causelog("fit", "main.pl").status == 1
