"""A fact counts the same whether or not it is plain enough for the fast path."""

import pytest

from support import codes, snapshot

STORM = """storm:0.5.
late(T):0.2 :- train(T).
late(T):0.7 :- storm, train(T).
"""
SETTINGS = {
    "problog": STORM,
    "cplint": f":- use_module(library(pita)).\n:- begin_lpad.\n{STORM}:- end_lpad.\n",
    "learner": f":- sc.\n:- begin_in.\n{STORM}:- end_in.\n",
}
KEYED = """:- sc.
modeh(*,toxic). modeb(*,ring(-atoms)).
:- begin_in. toxic:0.5 :- ring(_). :- end_in.
"""


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize(
    "fact",
    [
        *("express(t1).", "express(\nt1).", "'express'(t1).", 'name(t1,"it\'s").'),
        *("stops(t1,[a,b]).", "stops(t1,[[a],b]).", "at(t1,1-2).", "in(t1,a).", "in(t1,1-2)."),
    ],
)
def test_a_fact_that_no_rule_reads_still_breaks_a_symmetry(setting, fact):
    text = SETTINGS[setting] + "train(t1). train(t2).\n"
    assert snapshot(text).report.verdict == "verified"
    assert snapshot(text + fact).report.verdict == "undetermined"


@pytest.mark.parametrize("atoms", ["a", "[a,b]", "[a-1,b-2]"])
def test_a_keyed_fact_reaches_its_mega_example(atoms):
    databases = snapshot(f"{KEYED}ring(m1,{atoms}). toxic(m2).").program.databases
    assert {d.name: len(d.facts.get(("ring", 1), ())) for d in databases} == {"m1": 1, "m2": 0}


def test_a_rule_for_one_keyed_example_is_not_passed_over():
    assert "unsupported" in codes(f"{KEYED}ring(m1,X) :- member(X,[a,b]).\ntoxic(m1).")
