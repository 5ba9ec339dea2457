"""Each lint fires on its mistake and stays quiet beside it, and its first fix mends the text."""

import pytest

from support import codes, snapshot

DATA = "p(1). p(2). e(1,2).\n0.5::r(X) :- p(X).\n"


@pytest.mark.parametrize(
    ("code", "wrong", "mended"),
    [
        (
            "singleton-variable",
            "0.6::t(Src,Dest) :- e(Src,Dst).",
            "0.6::t(Src,Dest) :- e(Src,Dest).",
        ),
        ("singleton-variable", "0.6::t(X) :- e(X,Y), r(Z).", "0.6::t(X) :- e(X,Y), r(Y)."),
        (
            "singleton-variable",
            "t(Person) :- e(Person,_), r(Persn).",
            "t(Person) :- e(Person,_), r(Person).",
        ),
        ("goal-order", "t :- \\+r(X), p(X).", "t :- p(X), \\+r(X)."),
        ("goal-order", "t :- X < Y,\n  p(X), r(Y), true.", "t :- p(X), r(Y), X < Y, true."),
        ("unevaluated-arithmetic", "t(N + 1) :- r(N).", "t(V1) :- r(N), V1 is N + 1."),
        ("unevaluated-arithmetic", "t(N) :- p(N), r(N-1).", "t(N) :- p(N), V1 is N-1, r(V1)."),
        ("undefined-predicate", "rain. t :- rein, \\+rein.", "rain. t :- rain, \\+rain."),
        ("engine-mismatch", "t(X):1/3 :- r(X).", "1/3::t(X) :- r(X)."),
        ("engine-mismatch", "a:0.2; b:(1-0.2).", "0.2::a; (1-0.2)::b."),
        ("engine-mismatch", "q('ann'). t :- q(ann).", "q(ann). t :- q(ann)."),
    ],
)
def test_the_fix_mends_the_mistake(code, wrong, mended):
    assert fixed(DATA + wrong, code) == DATA + mended
    assert code not in codes(DATA + mended)


@pytest.mark.parametrize(
    ("code", "text", "pragma"),
    [
        ("no-random-causes", "s(X):0.4; '':0.6 :- stress(X).\r\n", "random stress/1\r\n"),
        ("default-noise", "0.1::b. 0.9::p. a :- b, p. evidence(b).", "observed p/0\n"),
    ],
)
def test_the_fix_adds_a_pragma(code, text, pragma):
    assert fixed(text, code) == f"% causelog: {pragma}{text}"
    assert code not in codes(fixed(text, code))


def fixed(text, code):
    (diagnostic,) = (d for d in snapshot(text).report.diagnostics if d.code == code)
    for span, replacement in sorted(diagnostic.fixes[0].edits, reverse=True):
        text = text[: span.start] + replacement + text[span.end :]
    return text


@pytest.mark.parametrize(
    "body",
    [
        "r(X), \\+r(X)",
        "p(X), X \\= X",
        "e(X,Y), X < Y, Y =< X",
        "p(X), X = 1, X = 2",
        "p(X), X < 1, X > 2",
        "1 > 2",
    ],
)
def test_a_body_that_can_never_hold(body):
    assert "impossible-body" in codes(f"{DATA}0.5::t :- {body}.")


@pytest.mark.parametrize(
    "text",
    [
        "0.5::t(B) :- e(A,B).",
        "0.5::t :- r(X).",
        "0.5::t(X,Y) :- r(X).",
        "t(State0,State) :- e(State0,State1), e(State1,State), p(State2), p(State3).",
        "t(X) :- \\+r(X), p(X).",
        "t :- \\+r(X), \\+e(X,_).",
        "t :- e(X,Y), X =< Y, X >= Y, X > 0, X < 9, X \\= 1.0, X =:= 1.0.",
        "t :- fail.",
        "q('it\\'s'). 'it\\'s'(s). t :- q('it\\'s'), 'it\\'s'(_).",
        "q(a). t(K-1) :- q(K).",
        "t :- p(X), X > 1 ; r(1).",
        "0.5::t(X) :- e(X,Y), (r(Y) ; r(X)).",
        ":- dynamic gone/1, lost/0. t :- gone(1), lost.",
        "q('Ann'). q(ann). t :- q('a b'). % 'ann'",
        "0.5::red. 0.5::green. win :- red, green. lose :- \\+red, \\+green.",
    ],
)
def test_a_correct_program_is_left_alone(text):
    diagnostics = snapshot(DATA + "0.5::s(X) :- r(X).\n" + text).static_diagnostics
    assert diagnostics == ()


def test_a_wrong_arity_names_the_right_one():
    (found,) = (
        d for d in snapshot(DATA + "t :- e(1).").static_diagnostics if d.severity == "warning"
    )
    assert "did you mean" in found.message and "e/2" in found.message


CYCLE = "0.5::a. 0.5::a :- b. 0.5::b :- a."


def levels(text, **options):
    return [d.severity for d in snapshot(text, **options).report.diagnostics if d.code == "cycle"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CYCLE, ["warning"]),
        (f"% causelog: ignore triangle, cycle\n{CYCLE}", []),
        (f"{CYCLE} % causelog: ignore cycle", []),
        (f"{CYCLE}\nc. % causelog: ignore cycle", ["warning"]),
        (f"% causelog: level cycle error\n{CYCLE}", ["error"]),
    ],
)
def test_pragmas_set_levels_and_never_a_verdict(text, expected):
    assert levels(text) == expected
    assert snapshot(text).report.verdict == "blocked"


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("causelog.toml", 'ignore = ["cycle"]', []),
        ("causelog.toml", '[levels]\ncycle = "hint"', ["hint"]),
        ("pyproject.toml", '[tool.causelog.levels]\ncycle = "error"', ["error"]),
        ("pyproject.toml", '[tool.other]\ncycle = "error"', ["warning"]),
    ],
)
def test_project_settings_set_levels(name, settings, expected, tmp_path, monkeypatch):
    (tmp_path / "deep").mkdir()
    monkeypatch.chdir(tmp_path / "deep")
    assert levels(CYCLE, files={str(tmp_path / name): settings}) == expected


@pytest.mark.parametrize(
    "settings", ["levels = 3", "[levels]\ncycel = 'off'", "[limits]\nseconds = 0", "=", "x = 1"]
)
def test_a_wrong_setting_is_reported(settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "invalid-setting" in codes(CYCLE, files={str(tmp_path / "causelog.toml"): settings})
