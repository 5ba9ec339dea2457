"""Each structural fault comes with a shortest witness and a label on every literal in it."""

import random

import networkx as nx
import pytest

from causelog.prose import plain
from support import seeds, snapshot


def drawn(text, code):
    (found,) = (d for d in snapshot(text).report.diagnostics if d.code == code)
    marked = sorted(text[label.span.start : label.span.end] for label in found.labels)
    return plain(found.message), marked, found.severity


@pytest.mark.parametrize("seed", seeds(25))
def test_the_cycle_shown_is_a_shortest_one(seed):
    draw = random.Random(seed)
    edges = {(n, (n + 1) % 8) for n in range(8)} | {tuple(draw.sample(range(8), 2)) for _ in "ab"}
    facts = " ".join(f"e({a},{b})." for a, b in edges)
    message, marked, _ = drawn(f"0.5::on(0). 0.5::on(Y) :- e(X,Y), on(X). {facts}", "cycle")
    atoms = [int(atom[3]) for atom in message.split(": ")[1].split(" → ")]
    assert set(nx.utils.pairwise(atoms)) <= edges and atoms[0] == atoms[-1]
    assert len(atoms) - 1 == min(map(len, nx.simple_cycles(nx.DiGraph(edges))))
    assert marked == ["on(X)"]


def test_a_negative_cycle_passes_its_negation_even_if_a_positive_one_is_shorter():
    text = "0.5::a. 0.5::a :- b. 0.5::b :- a. 0.5::c :- \\+b. 0.5::a :- (c ; d). 0.5::d."
    message, marked, _ = drawn(text, "negative-cycle")
    assert message.endswith("c → a → \\+b → c") and marked == ["\\+b", "a", "c"]


def test_heads_that_cause_each_other_are_no_variable_and_close_no_cycle():
    report = snapshot("0.5::a. 0.3::b; 0.3::c :- \\+d. 0.5::d :- e. 0.5::e; 0.1::b :- a.").report
    assert (report.verdict, report.properties["acyclic"]) == ("blocked", "holds")


def test_a_triangle_is_labelled_through_its_definitions():
    _, marked, severity = drawn("0.5::a. d :- a. 0.5::b :- a. 0.5::c :- b, d.", "triangle")
    assert (marked, severity) == (["a", "a", "b", "d"], "warning")


def test_a_triangle_with_forced_edges_is_information():
    text = """0.5::x. 0.45::y. 0.35::z. 0.1::a. 0.15::b. 0.2::c. 0.6::a :- x. 0.7::a :- y.
    0.55::b :- a. 0.3::b :- z. 0.4::c :- a. 0.8::c :- b."""
    assert drawn(text, "triangle")[2] == "information"


def test_an_unstratified_loop_shows_every_clause():
    text = "p(X) :- d(X), \\+q(X). q(X) :- r(X). r(X) :- p(X). r(X) :- d(X). d(1)."
    message, marked, _ = drawn(text, "unstratified")
    assert message.endswith("p/1 → q/1 → r/1 → p/1") and marked == ["\\+q(X)", "p(X)", "r(X)"]


def test_a_violated_constraint_shows_the_values():
    message, marked, _ = drawn(":- e(X,Y), X > Y. e(1,2). e(3,2).", "constraint-violated")
    assert message.endswith("X = 3 and Y = 2") and marked == ["X > Y", "e(X,Y)"]
