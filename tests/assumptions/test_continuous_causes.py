"""At and below a continuous variable, a cause counts only if it is shown to make a difference."""

import random

import pytest

from causelog.prose import plain
from support import named_edges, seeds, statuses, verification

ROOTS = """\
a(A):gaussian(A,0,1). b(B):gaussian(B,0,1). u(U):uniform_dens(U,0,1). n(N):poisson(N,2).
s:0.5. t:0.3.
"""
NO_DIFFERENCE = [
    ("u", "y:0.5 :- s, u(U), U < 5."),
    ("n", "y:0.5 :- s, n(N), N > -1."),
    ("n", "y:0.5 :- s. y:0.2 :- n(N), N > 1.2, N < 1.8."),
    ("a", "y:0.5 :- s, a(A), A*A+1 > 0."),
    ("a", "y:0.5 :- s, a(A), b(B), A+B-B >= A."),
    ("a", "y:0.5 :- s, a(A), A > 0. y:0.5 :- s, a(A), A =< 0."),
    ("a", "y:P :- s, a(A), P is (A+0.5)-A."),
    ("a", "y(Y):gaussian(Y,M,1) :- a(A), b(B), M is 0.1*A+B+0.2*A-0.3*A."),
    ("u", "y(Y):gaussian(Y,M,1) :- u(U), b(B), M is B+floor(U)."),
    ("s", "y(Y):gaussian(Y,A+A,1) :- a(A), s. y(Y):gaussian(Y,2*A,1) :- a(A), \\+s."),
    ("s", "y(Y):beta(Y,1,1) :- s. y(Y):uniform_dens(Y,0,1) :- \\+s."),
    ("t", "h:0.5 :- a(A), A > 0. y:0.5 :- s. y:0.5 :- t, h, a(A), A < 0."),
    ("t", "h:0.5 :- a(A), A > 0. l:0.5 :- a(A), 2*A < 0. y:0.5 :- s. y:0.5 :- t, h, l."),
    ("v", "v(V):uniform_dens(V,U,U+1) :- u(U). y:0.5 :- s, v(V), V < 2."),
]
ORDINARY = [
    "y:0.5 :- s, u(U), U < 0.999.",
    "y:0.5 :- s, a(A), A > 1000.",
    "y:0.5 :- s, a(A), A > 7, A < 7.001.",
    "y:0.5 :- s, n(40).",
    "y:1e-12 :- s, a(A), b(B), A > B+30.",
    "y:0.5 :- s, a(A), A > 0. y:0.4 :- s, a(A), A =< 0.",
    "y:P :- a(A), b(B), P is 1/(1+exp(-A-B)).",
    "y:1.0 :- s, a(A), A > 0.",
    "y:0.5 :- s, a(A), A > 0, log(A) > 1.",
    "y(Y):gaussian(Y,A,B) :- a(A), b(B).",
    "y(Y):poisson(Y,R) :- u(U), n(N), R is U*N.",
    "y(Y):gaussian(Y,1,1) :- s, t. y(Y):exponential(Y,1) :- \\+ (s, t).",
    "v(V):uniform_dens(V,A,A+1) :- a(A). y:0.5 :- s, v(V), V > 20.",
    "h:0.5 :- a(A), A > 0. l:0.5 :- a(A), A < 1. y:0.5 :- t, h, l.",
    "hot :- a(A), A > 3. hot :- b(B), B > 3. y:0.5 :- \\+hot, s.",
    "p(I,X):gaussian(X,0,1) :- between(1,40,I). y:0.3 :- p(_,X), X > 2.",
    "p(I,X):gaussian(X,0,1) :- between(1,12,I). high :- p(_,X), X > -1. y:0.3 :- \\+high.",
]


def reasons(rules):
    return {plain(block.reason) for block in verification(ROOTS + rules).blocks.nodes.values()}


@pytest.mark.parametrize(("cause", "rules"), NO_DIFFERENCE)
def test_a_cause_that_changes_nothing_makes_no_collider(cause, rules):
    assert statuses(ROOTS + rules)[-1] == "blocked"
    (reason,) = reasons(rules)
    assert reason.startswith(f"{cause} is not shown to make a difference to y")


@pytest.mark.parametrize(
    "rules",
    [
        "h:1.0 :- a(A), A > 0. y:0.5 :- h, s.",
        "y:1.0 :- s, a(A), A > 0. y:1.0 :- \\+s, a(A), A =< 0.",
        "v(V):uniform_dens(V,0,1) :- s. v(V):uniform_dens(V,2,3) :- \\+s. y:0.5 :- s, t.",
    ],
)
def test_a_variable_that_others_fix_blocks_its_component(rules):
    assert statuses(ROOTS + rules)[-1] == "blocked"
    assert all("seems to be fixed" in reason for reason in reasons(rules))


@pytest.mark.parametrize("rules", ORDINARY)
def test_causes_that_count_are_shown_to(rules):
    assert not reasons(rules)
    assert statuses(ROOTS + rules)[-1] == "verified"


@pytest.mark.parametrize(
    "step",
    [
        "x(T,X):gaussian(X,2*P+A,1) :- step(S,T), x(S,P), a(A).",
        "x(T,X):gaussian(X,0,1) :- step(_,T). on(T):0.9 :- step(S,T), on(S), x(T,X), X > 1.",
        "on(T):P :- step(S,T), on(S), a(A), P is 1/(1+exp(A)).",
    ],
)
def test_long_chains_are_not_blocked(step):
    start = "x(0,X):gaussian(X,0,1). on(0):0.5. step(S,T) :- between(1,200,T), S is T-1. "
    assert not reasons(start + step)


def test_thresholds_agree_with_the_same_program_over_intervals():
    """`u` matters only through its three intervals, which tables decide exactly."""
    tests = {"U < 1": "lo", "2*U >= 2": "\\+lo", "U > 2": "hi", "-U >= -2": "\\+hi"}
    tests |= {"U < 5": "true", "U*U > 9": "fail"}
    outcomes = set()
    for seed in seeds(30):
        draw, continuous = random.Random(seed), "u(U):uniform_dens(U,0,3). s:0.5.\n"
        discrete = "% causelog: observed s/0\nlo:0.3; mid:0.3; hi:0.4. s:0.5.\n"
        for head, causes in ("x", ["s"]), ("y", ["s", "x"]):
            for _ in range(draw.randint(1, 3)):
                test, cause = (
                    draw.choice(list(tests)),
                    draw.choice(["", "\\+"]) + draw.choice(causes),
                )
                continuous += f"{head}:0.5 :- {cause}, u(U), {test}.\n"
                discrete += f"{head}:0.5 :- {cause}, {tests[test]}.\n"
        found, exact = verification(continuous), verification(discrete)
        edges = {(c.replace("lo;mid;hi", "u"), e) for c, e in named_edges(exact.model)}
        is_real = named_edges(found.model) == edges
        outcomes.add(is_real)
        if not is_real:
            assert found.blocks.nodes, continuous
        elif not exact.blocks.nodes:
            assert not found.blocks.nodes, continuous
    assert outcomes == {True, False}
