"""Learner output with its data, from a printed list to a verdict."""

import random

import pytest

from support import codes, snapshot, statuses

FLU = """% causelog: random fever/0
% causelog: random cough/0
[(flu:0.6;'':0.4:-fever),(flu:0.4;'':0.6:-cough)].
"""
HEADER = ":- use_module(library(slipcover)).\n:- sc.\n"


def patients(count, draw_patient):
    draw = random.Random(0)
    return HEADER + "".join(
        f"begin(model({n})). {'. '.join(draw_patient(draw))}. end(model({n})).\n"
        for n in range(count)
    )


def flu_causes_both(draw):
    has_flu = draw.random() < 0.4
    symptoms = [s for s in ("fever", "cough") if draw.random() < (0.8 if has_flu else 0.15)]
    return [*symptoms, "flu" if has_flu else "neg(flu)"]


def both_cause_flu(draw):
    causes = [s for s in ("fever", "cough") if draw.random() < 0.5]
    return [*causes, "flu" if any(draw.random() < 0.5 for _ in causes) else "neg(flu)"]


def with_data(text, data):
    return snapshot(text, files={"data.pl": data}, data=["data.pl"])


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (patients(600, flu_causes_both), "inconclusive"),
        (patients(600, both_cause_flu), "verified"),
        (patients(30, both_cause_flu), "inconclusive"),
        (patients(400, lambda draw: ["flu", "fever", "cough"]), "inconclusive"),
        (HEADER, "blocked"),
    ],
    ids=["backwards", "forwards", "few", "constant", "none"],
)
def test_a_collider_of_observed_causes_needs_the_support_of_the_data(data, status):
    assert with_data(FLU, data).report.clauses[0].status == status


FRIENDS = "[(smokes(A):0.4;'':0.6:-friend(A,B),stress(B)),(stress(A):0.2;'':0.8:-true)].\n"
MODES = HEADER + "modeh(*,smokes(+p)). modeb(*,friend(+p,-p)). modeb(*,stress(+p)).\n"
IN_BLOCKS = """in([(smokes(X):0.5:-true)]).
begin(model(m1)). friend(a,b). friend(a,c). smokes(a). end(model(m1)).
begin(model(m2)). friend(a,b). neg(smokes(a)). end(model(m2)).
begin(model(m3)). stress(a). end(model(m3)).
"""
KEYED = """friend(m1,a,b). friend(m1,a,c). smokes(m1,a).
friend(m2,a,b). neg(smokes(m2,a)). stress(m3,a).
"""


@pytest.mark.parametrize("examples", [IN_BLOCKS, KEYED], ids=["blocks", "keyed"])
def test_mega_examples_are_separate_databases(examples):
    program = with_data(FRIENDS, MODES + examples)
    clause, _ = program.report.clauses
    assert (clause.status, clause.edges, clause.forced) == ("undetermined", 3, 2)
    assert "verified in 1 of the 2 mega-examples" in " ".join(clause.explanation.reasons)
    observed = {d.name: d.observations.get(("smokes", 1)) for d in program.program.databases}
    assert observed == {"m1": {("a",): True}, "m2": {("a",): False}, "m3": None}


def test_keyed_background_rules_lose_their_key():
    data = MODES + "input(knows/2).\nfriend(M,A,B) :- knows(M,A,B).\nknows(m,a,b). knows(m,a,c)."
    assert with_data(FRIENDS, data).report.clauses[0].forced == 2


@pytest.mark.parametrize(
    ("setting", "is_warned"), [("", True), (":- set_sc(single_var,false).\n", False)]
)
def test_single_var_is_on_unless_the_input_turns_it_off(setting, is_warned):
    diagnostics = with_data(FRIENDS, MODES + setting + KEYED).report.diagnostics
    assert any(d.code == "single-var" for d in diagnostics) == is_warned


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "  \n"])
def test_a_probfoil_log_keeps_its_lines_and_gets_its_weights(ending):
    log = ending.join(
        [
            "% causelog: random b/1",
            "===== SETTINGS =====",
            "  files:\t['x.data']",
            "===== FINAL THEORY =====",
            "0.7::t(A) :- a(A)",
            "t(A) :- b(A), \\+a(A)",
            "===== SCORES =====",
            "Accuracy:\t 1.0",
        ]
    )
    program = snapshot(log)
    lines = [program.sources["main.pl"].position(c.span.start).line for c in program.report.clauses]
    assert lines == [4, 5]
    assert [c.probabilities for c in program.program.clauses] == [(None,), (0.7,), (1.0,)]
    assert "syntax-error" not in codes(log)


def test_host_prolog_is_parsed_and_only_read_where_the_program_calls_it():
    text = """:- use_module(library(pita)).
    draw(D) :- D = _{a:1}, !, format("~w", [D.a]).
    adult(X) :- age(X,A), A > 17.
    age(ann,30). age(bob,3).
    :- begin_lpad.
    a:0.5. b:0.4.
    c(X):0.7 :- a, b, db(adult(X)).
    :- end_lpad.
    :- draw(_)."""
    assert codes(text) == []
    assert statuses(text)[0].startswith("verified") and snapshot(text).report.edges == 2


def test_a_constraint_may_call_host_prolog_and_a_host_directive_is_none():
    text = """loop(X) :- e(X,X). e(1,1).
    :- e(X,_), write(X).
    :- begin_lpad. a:0.5. {} :- end_lpad."""
    assert codes(text.format("")) == []
    assert codes(text.format(":- loop(_).")) == ["constraint-violated"]
