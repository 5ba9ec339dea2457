"""Runaway input gets `limit-exceeded` from a process that may not use more than 2 GB."""

import itertools
import json
import subprocess
import sys

import pytest

from causelog.limits import Budget, Limits, OverBudget, Watcher
from support import causelog, codes, snapshot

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
    "tiny facts": "a.\n" * 10_000_000,
    "many rules": "0.5::a(X) :- b(X).\n" * 1_500_000,
    "long list": "a([" + "1+1," * 7_000_000 + "1]).",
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
        (Limits(clauses=3), "0.5::a. b. c. d."),
        (Limits(rule_megabytes=1), "0.5::a. b(" + "X" * 1_000_000 + ")."),
    ],
    ids=["seconds", "ground_size", "rounds", "file_megabytes", "clauses", "rule_megabytes"],
)
def test_the_message_names_the_setting_that_raises_the_limit(limits, text, request):
    report = snapshot(text, limits=limits).report
    (found,) = (d for d in report.diagnostics if d.code == "limit-exceeded")
    assert report.verdict == "blocked"
    assert f"limits.{request.node.callspec.id}" in found.notes[0]


def test_plain_facts_and_comments_are_no_rules():
    text = "0.5::a. b(X) :- c(X).\n" + f"c({'x' * 999}). /* {'x. ' * 333} */ % x\n" * 1200
    assert codes(text, limits=Limits(rule_megabytes=1)) == []


@pytest.mark.parametrize(("most", "is_refused"), [(5, False), (4, True)])
def test_the_clauses_of_all_files_count_together(most, is_refused):
    files = {"more.pl": "c(1.5). c(2.5)."}
    found = codes("0.5::a. 0.5::b.\n:- consult(more).", files=files, limits=Limits(clauses=most))
    assert ("limit-exceeded" in found) == is_refused


def test_format_follows_the_limits_of_the_project(tmp_path):
    (tmp_path / "causelog.toml").write_text("[limits]\nclauses = 2")
    (tmp_path / "three.pl").write_text("a. b. c.")
    run = causelog("format", tmp_path / "three.pl")
    assert run.status == 2 and "more than 2 clauses" in run.err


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
    assert (
        program.examination.examined[0].verification.grounding.conditions.budget.limits.seconds
        == 10
    )


@pytest.mark.parametrize(
    "clause", ["e({}).", "0.5::e({}).", "evidence(e({})).", "e(X) :- f({},X)."]
)
def test_reading_that_runs_out_of_time_blocks_everything(clause, monkeypatch):
    text = "0.5::a. 0.5::b. 0.5::c :- a, b.\n" + "".join(map(f"{clause}\n".format, range(3000)))
    monkeypatch.setattr("causelog.limits.process_time", itertools.count(step=5).__next__)
    report = snapshot(text).report
    assert report.verdict == "blocked" and not report.clauses
    assert "reading stopped here: it takes more than 8 s" in report.diagnostics[0].message


def test_time_can_run_out_between_parsing_and_the_program(monkeypatch):
    program = snapshot("0.5::a. 0.5::b. 0.5::c :- a, b, \\+d(X). d(1).")
    assert not program.files.diagnostics
    monkeypatch.setattr("causelog.limits.process_time", itertools.count(step=9).__next__)
    assert [gap.predicates for gap in program.program.gaps] == [None]
    monkeypatch.undo()
    assert program.report.verdict == "blocked"
