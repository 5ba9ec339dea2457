"""What a report says about knowledge: the pragmas that it needed, and those that it offers."""

import random
from itertools import combinations

import pytest

from causelog.diagnostics import with_edits
from causelog.prose import plain
from causelog.source import text_at
from support import seeds, snapshot

CHAIN = "0.5::a. 0.1::b. 0.1::c.\n0.6::b :- a.\n0.7::c :- b.\n"
COLLIDER = "0.5::x. 0.4::y. 0.1::z.\n0.6::z :- x, y.\n"


def claims(text):
    return [clause for clause in snapshot(text).report.clauses if clause.has_causes]


def test_a_verdict_names_only_the_pragmas_that_it_needs():
    pragmas = (
        "% causelog: order x/0 < z/0\n% causelog: order a/0 < b/0\n% causelog: randomized y/0\n"
    )
    program = snapshot(pragmas + CHAIN + COLLIDER)
    first, carried, collider = (c.explanation for c in program.report.clauses if c.has_causes)
    for explanation in first, carried, program.report.explanation:
        assert explanation.headline.endswith(", given line 2.")
        assert "order a/0 < b/0" in explanation.assumptions[-1]
    assert "given" not in collider.headline


def test_of_two_pragmas_that_say_the_same_one_is_named():
    pragmas = "% causelog: randomized a/0\n% causelog: order a/0 < b/0\n"
    assert [len(clause.given) for clause in claims(pragmas + CHAIN)] == [1, 1]


@pytest.mark.parametrize(
    ("pragma", "program", "marked"),
    [
        ("order c/0 < a/0", CHAIN, ["a", "b"]),
        ("randomized b/0", CHAIN, ["a"]),
        ("randomized b/0 % causelog: hidden a/0", CHAIN, ["a"]),
        ("randomized a/0", "0.3::a; 0.3::b. 0.2::a. 0.2::b.", ["0.3::a; 0.3::b."]),
        ("time r(T)", "0.5::r(2). 0.5::r(1) :- r(2).", ["r(2)"]),
        ("same-direction", "0.5::p(1). 0.5::q(1) :- p(1). 0.5::p(2) :- q(1).", ["p(1)", "q(1)"]),
        ("order c/0 < b/0", "0.5::a. 0.5::d. 1.0::b :- a, d. 0.6::c :- b.", ["b"]),
    ],
)
def test_a_broken_pragma_marks_the_clauses_and_blocks_only_its_component(pragma, program, marked):
    found = snapshot(f"% causelog: {pragma}\n{program}\n{COLLIDER}")
    (error,) = (d for d in found.report.diagnostics if d.code == "knowledge-violated")
    assert error.span.start == 0
    assert sorted(text_at(found.sources, label.span) for label in error.labels) == marked
    *broken, apart = (clause.status for clause in found.report.clauses if clause.has_causes)
    assert set(broken) == {"blocked"} and apart.startswith("verified")


def test_contradictory_orders_block_their_component():
    pragmas = "% causelog: order a/0 < c/0\n% causelog: order c/0 < a/0\n"
    assert [c.status == "blocked" for c in claims(pragmas + CHAIN + COLLIDER)] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("program", "pragma"),
    [
        (CHAIN, "order a/0 < b/0"),
        ("0.5::a. 0.6::b :- a. 0.3::c :- a. 0.4::c :- b.", "order a/0 < b/0 < c/0"),
        ("0.3::r(0). 0.7::r(T) :- between(1,3,T), S is T-1, r(S).", "time r(T)"),
        (
            "% causelog: hidden h/0\n0.5::h. 0.5::z. 0.4::x :- h. 0.3::y :- h. 0.6::x :- z.",
            "randomized z/0",
        ),
    ],
)
def test_the_offer_is_the_least_that_settles_the_most(program, pragma):
    (fix,) = claims(program)[-1].beliefs
    assert [edit.replacement for edit in fix.edits] == [f"% causelog: {pragma}\n"]


def test_an_offered_pragma_settles_its_clause_and_breaks_nothing():
    offered = 0
    for seed in seeds(25):
        draw = random.Random(seed)
        atoms = draw.sample([f"{name}({n})" for name in "pqr" for n in (1, 2, 3)], 5)
        edges = draw.sample(list(combinations(atoms, 2)), 4)
        text = "".join(f"0.{draw.randint(11, 89)}::{atom}.\n" for atom in atoms)
        text += "".join(f"0.{draw.randint(11, 89)}::{b} :- {a}.\n" for a, b in edges)
        for number, clause in enumerate(claims(text)):
            for fix in clause.beliefs:
                offered += 1
                assert any("If you know" in plain(line) for line in clause.explanation.reasons)
                statuses = [own.status for own in claims(with_edits(text, fix.edits))]
                assert statuses[number] == "verified" and "blocked" not in statuses, text
    assert offered >= 25
