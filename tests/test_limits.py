"""Runaway input gets `limit-exceeded` from a process that may not use more than 2 GB."""

import json
import subprocess
import sys

import pytest

from causelog.limits import Budget, Limits, OverBudget, Watcher
from support import snapshot

resource = pytest.importorskip("resource")

DIGITS = "d(X) :- between(1,1000,X).\n"
RUNAWAYS = {
    "endless recursion": "n(0). n(Y) :- n(X), Y is X+1. 0.5::a(X) :- n(X).",
    "endless range": "0.5::a(X) :- between(1,inf,X).",
    "cross product": DIGITS + "0.5::a(W,X,Y,Z) :- d(W), d(X), d(Y), d(Z).",
    "growing list": "l([]). l([a|T]) :- l(T). 0.5::a(X) :- l(X).",
    "deep term": "0.5::a(" + "f(" * 100_000 + "x" + ")" * 100_000 + ").",
    "deep tuple": "query(a((" + "x," * 5000 + "x))).",
    "power": "0.5::a(X) :- X is 9**9**9.",
    "power as a weight": "(9**9**9)::a.",
    "long number": "a(" + "9" * 100_000 + ").",
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_is_refused(name, tmp_path):
    path = tmp_path / "runaway.pl"
    path.write_text(RUNAWAYS[name])
    command = [sys.executable, "-m", "causelog", "check", path, "--format", "json"]
    run = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap_memory)
    (report,) = json.loads(run.stdout)["files"]
    assert (run.returncode, run.stderr, report["verdict"]) == (1, "", "blocked")
    assert "limit-exceeded" in [diagnostic["code"] for diagnostic in report["diagnostics"]]


@pytest.mark.parametrize(
    ("limits", "text"),
    [
        (Limits(seconds=1), DIGITS + "0.5::a :- d(W), d(X), d(Y), d(Z), W+X+Y+Z < 0."),
        (Limits(ground_size=500), DIGITS + "0.5::a(X) :- d(X)."),
        (Limits(rounds=50), "n(0). n(Y) :- n(X), X < 99, Y is X+1. 0.5::a(X) :- n(X)."),
        (Limits(file_megabytes=1), "0.5::a. %" + "x" * 1_000_000),
    ],
    ids=["seconds", "ground_size", "rounds", "file_megabytes"],
)
def test_the_message_names_the_setting_that_raises_the_limit(limits, text, request):
    report = snapshot(text, limits=limits).report
    (found,) = (d for d in report.diagnostics if d.code == "limit-exceeded")
    assert report.verdict == "blocked"
    assert f"limits.{request.node.callspec.id}" in found.notes[0]


def test_project_settings_raise_a_limit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {str(tmp_path / "causelog.toml"): "[limits]\nground_size = 5000"}
    program = snapshot(DIGITS + "0.5::a(X) :- d(X).", files, limits=Limits(ground_size=500))
    assert program.report.verdict == "no-causal-claims"


def test_verifying_gets_only_the_time_that_grounding_has_left(monkeypatch):
    now = 0
    monkeypatch.setattr("causelog.limits.process_time", lambda: now)
    grounding = Budget(Limits(seconds=8), Watcher())
    now = 6
    verifying = grounding.leftover()
    verifying.check()
    now = 9
    with pytest.raises(OverBudget):
        verifying.check()
    grounding.leftover().check()
    earned = grounding.leftover(3)
    now = 10
    earned.check()


def test_many_mega_examples_earn_more_time():
    examples = "".join(f"begin(model(m{n})). p(a{n}). end(model(m{n})).\n" for n in range(500))
    program = snapshot(":- begin_in. q(X):0.5 :- p(X). :- end_in.\n" + examples)
    assert program.examination.examined[0].findings.grounding.conditions.budget.limits.seconds == 10
