"""Which cycles count as branching, against a search through every value of the branch atoms."""

import random
from itertools import product

import networkx as nx
import pytest

from causelog.causal.cycles import LoopKind
from causelog.prose import plain
from support import codes, seeds, snapshot, verification

BRANCHING = "branch-dependent-direction"
BASE = "0.2::a. 0.2::c. "
SWITCHES = "0.5::s. 0.5::t. 0.3::red; 0.3::green; 0.4::blue. both :- s, t. off :- \\+s."
COLOURS = "red", "green", "blue"


def diagnostic(text):
    return next(d for d in snapshot(text).report.diagnostics if d.code == BRANCHING)


def hovers(text):
    return [plain(r) for c in snapshot(text).report.clauses for r in c.explanation.reasons]


def worlds():
    for s, t, colour in product([False, True], [False, True], COLOURS):
        yield {"s": s, "t": t, "both": s and t, "off": not s, **{c: c == colour for c in COLOURS}}


@pytest.mark.parametrize("seed", seeds(150))
def test_a_loop_branches_exactly_if_every_run_is_acyclic(seed):
    draw, guards = random.Random(seed), list(next(worlds()))
    rules = [
        (*draw.sample("wxyz", 2), {g: draw.random() < 0.6 for g in draw.sample(guards, size)})
        for size in draw.choices([1, 2], k=draw.randint(3, 8))
    ]
    lines = [SWITCHES, "0.1::w. 0.1::x. 0.1::y. 0.1::z."]
    for cause, effect, own in rules:
        signs = {cause: draw.random() < 0.8, **own}
        body = ", ".join(atom if holds else "\\+" + atom for atom, holds in signs.items())
        lines.append(f"0.5::{effect} :- {body}.")
    graphs = (
        nx.DiGraph([(u, v) for u, v, own in rules if own.items() <= world.items()])
        for world in worlds()
    )
    is_acyclic = all(map(nx.is_directed_acyclic_graph, graphs))
    kinds = {loop.kind for loop in verification("\n".join(lines)).loops}
    assert (kinds <= {LoopKind.BRANCHING}) == is_acyclic


def test_it_names_the_branch_and_the_order_in_each():
    found = diagnostic(
        "0.5::s. 0.2::b. " + BASE + "0.5::b :- s, a. 0.5::c :- s, b. 0.5::a :- \\+s, c."
    )
    assert plain(found.message).endswith("depends on s")
    assert list(map(plain, found.notes[:2])) == ["When s: a → b → c.", "When \\+s: c → a."]


def test_a_comparison_can_pick_the_branch():
    text = "x(X):gaussian(X,0,1). a:0.2. c:0.2. a:0.5 :- x(X), X>1, c. c:0.5 :- x(X), X<{}, a."
    assert plain(diagnostic(text.format(0)).notes[0]) == "When x>1: c → a."
    assert "cycle" in codes(text.format(2))


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("0.5::s. 0.5::t. 0.5::a :- s, c. 0.5::c :- \\+t, a.", "cycle"),
        # Two coins can give both heads at once.
        ("0.5::l; 0.5::r. 0.5::l. 0.5::a :- l, c. 0.5::c :- r, a.", "cycle"),
        # The only contradiction is about an atom of the loop, which may have no truth value.
        ("0.5::g :- \\+a. 0.5::a :- g, c. 0.5::c :- \\+g, a.", "negative-cycle"),
        ("0.5::s. 0.5::a :- s, \\+c. 0.5::c :- \\+s, \\+a.", BRANCHING),
    ],
)
def test_each_loop_gets_one_diagnostic(rules, expected):
    assert {"cycle", "negative-cycle", BRANCHING} & set(codes(BASE + rules)) == {expected}


def test_many_independent_branches_do_not_multiply():
    rules = """
        0.5::s(I) :- next(I,_). 0.2::x(I) :- next(I,_). 0.2::x(J) :- next(_,J).
        0.5::x(J) :- next(I,J), s(I), x(I).
        0.5::x(I) :- next(I,J), \\+s(I), x(J).
    """
    (loop,) = verification(rules + "".join(f"next({i},{i + 1})." for i in range(40))).loops
    assert loop.kind is LoopKind.BRANCHING


def test_the_hover_says_when_a_cause_acts():
    text = "0.5::s. 0.2::a. 0.6::c :- s, a. 0.4::c :- \\+s."
    assert "a acts on c only in the runs with s." in hovers(text)
    assert not any("only in the runs" in line for line in hovers(text[:-1] + ", a."))
