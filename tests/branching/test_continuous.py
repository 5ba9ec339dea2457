"""The graph and the verdicts of programs with continuous variables."""

import pytest

from causelog.analysis.refusal import Refusal
from causelog.prose import plain
from causelog.values import Predicate
from support import codes, named_edges, snapshot, statuses, verification

ROOTS = "a(A):gaussian(A,0,1). b(B):gaussian(B,0,1). s:0.5. "
COLLIDER = ROOTS + "c(C):gaussian(C,A+B,1) :- a(A), b(B)."


@pytest.mark.parametrize(
    ("rules", "edges"),
    [
        ("c(C):gaussian(C,M,V) :- a(A), b(B), M is 2*A, V is exp(B).", "a-c b-c"),
        ("c(C):gaussian(C,M,1) :- M is 2*A, a(A).", "a-c"),
        ("c(C):gaussian(C,M,1) :- a(A), b(B), {M =:= A+B}.", "a-c b-c"),
        ("c(C):gaussian(C,A,1) :- a(A), b(_).", "a-c"),
        ("c(C):gaussian(C,A+0*B+(B-B),1) :- a(A), b(B).", "a-c"),
        ("c(C):gaussian(C,A,1) :- a(A), s. c(C):gaussian(C,A,1) :- a(A), \\+s.", "a-c"),
        ("m(X) :- s, a(X). m(X) :- \\+s, b(X). c(C):gaussian(C,X,1) :- m(X).", "a-c b-c s-c"),
        (
            "v(I,X) :- a(M), v(I,M,X). v(_,M,X):gaussian(X,M,2). y:0.9 :- v(1,X), X > 0.",
            "a-v(1,a) v(1,a)-y",
        ),
        ("hot(X) :- X > 1. y:0.5 :- a(A), \\+hot(A). z:0.5 :- hot(3).", "a-y"),
        ("y:0.5 :- a(A), (A > 0 -> Y = A ; Y = 0), b(B), Y < B.", "a-y b-y"),
        ("y:P :- a(A), P is 1/(1+exp(-A)).", "a-y"),
        ("n(N):poisson(N,2). y:0.5 :- n(0). z:0.5 :- \\+n(1).", "n-y n-z"),
        ("y:0.5 :- a(5). y:0.5 :- s.", "s-y"),
        ("y:0.5 :- a(A), A > 1, A < 0. y:0.5 :- s.", "s-y"),
        (
            "t(0,20). t(T,X):gaussian(X,P+A,1) :- member(T,[1,2]), S is T-1, t(S,P), a(A).",
            "a-t(1) a-t(2) t(1)-t(2)",
        ),
    ],
)
def test_edges_come_from_the_values_that_are_used(rules, edges):
    found = verification(ROOTS + rules)
    assert named_edges(found.model) == {tuple(edge.split("-")) for edge in edges.split()}
    assert not found.blocks.nodes and not found.blocks.gaps


def test_a_collider_is_verified_on_assumed_faithfulness():
    report = snapshot(COLLIDER).report
    assert [c.status for c in report.clauses] == ["base-rate"] * 3 + ["verified"]
    assert report.verdict == "directions-verified"
    assert (report.properties["faithful"], report.properties["positive"]) == ("assumed", "unknown")
    assert any("continuous" in line for line in report.clauses[-1].explanation.assumptions)
    assert report.predicates[Predicate("c", 1)].role == "random"
    assert not report.diagnostics


def test_a_boolean_part_beside_it_is_still_checked():
    assert "idle-cause" in codes(COLLIDER + " y:0.5 :- s. y:0.5 :- \\+s.")


def test_symmetry_forces_edges_between_values():
    rule = "y(P,Y):gaussian(Y,A,1) :- p(P), a(A)."
    assert statuses(ROOTS + rule + " p(ann). p(bob).") == ["verified"]
    assert statuses(ROOTS + rule + " p(ann).") == ["undetermined"]


def test_an_open_edge_has_no_boolean_rival():
    program = snapshot(ROOTS + "c(C):gaussian(C,A,1) :- a(A).")
    clause = program.report.clauses[-1]
    assert clause.status == "undetermined" and not clause.has_rival
    assert isinstance(program.rival(clause.span), Refusal)


@pytest.mark.parametrize(
    "rules",
    [
        "e(E):gaussian(E,0,1) :- s. y:0.5 :- e(_), a(A), A > 0.",
        "e(1,E):gaussian(E,0,1). e(2,E) :- a(A), E is 2*A. y:0.5 :- e(2,E), b(B), E > B.",
        "c(C):gaussian(C,0,1) :- a(A), A > 0. c(C):gaussian(C,1,1) :- a(A), A*A > 1.",
    ],
    ids=["only whether it has a value", "fixed by its causes", "may overlap"],
)
def test_doubtful_edges_are_blocked(rules):
    assert statuses(ROOTS + rules)[-1] == "blocked"


@pytest.mark.parametrize(
    "rules",
    [
        "size(1). y:0.5 :- a(A), size(A).",
        "y:0.5 :- a(A), between(1,A,_).",
        "y:0.5 :- a(A), member(X,[A]), X > 0.",
        "y:0.5 :- findall(A,a(A),L), L = [].",
        "zero(0) :- s. y:0.5 :- a(A), zero(A).",
        "p(X) :- a(X). p(X) :- X > 0. y:0.5 :- b(B), p(B).",
        "n(N):poisson(N,2). p(_):0.5. y:0.5 :- n(N), p(N).",
        "y:0.5 :- a(A), number(A).",
        "y(Y):gaussian(Y,[0,0],[[1,0],[0,1]]) :- s.",
        "y(Y):gaussian(Y,0) :- s.",
        "y(Y):gaussian(Y,0,1) :- s. y(0):0.5 :- \\+s.",
    ],
)
def test_other_uses_are_unsupported(rules):
    assert "unsupported" in codes(ROOTS + rules)
    assert statuses(ROOTS + rules)[-1] == "blocked"


@pytest.mark.parametrize(
    ("first", "second", "overlap"),
    [
        ("s", "\\+s", False),
        ("l", "r", False),
        ("l", "off", False),
        ("a(A), A < 0", "a(A), A >= 0", False),
        ("a(A), b(B), A < B", "a(A), b(B), B < A", False),
        ("a(A), A < 1", "a(A), A >= 0", True),
        ("s", "l", True),
        ("true", "s", True),
    ],
)
def test_two_values_in_one_run_are_an_error(first, second, overlap):
    rules = f"c(C):gaussian(C,0,1) :- {first}. c(C):gaussian(C,1,1) :- {second}."
    text = ROOTS + "l:0.5; r:0.5. off:0.9 :- r. " + rules
    assert ("overlapping-values" in codes(text)) == overlap
    assert (statuses(text)[-1] == "blocked") == overlap


def test_finite_variables_overlap_too():
    rules = "s:0.5. c(X):uniform(X,[x,y]) :- s. c(X):uniform(X,[y,z]) :- {}."
    assert "overlapping-values" in codes(rules.format("true"))
    assert "overlapping-values" not in codes(rules.format("\\+s"))


def test_the_states_of_a_long_chain_exclude_each_other():
    report = snapshot("""
        s(0,X):uniform(X,[a,b]).
        s(T,X):discrete(X,[a:0.7,b:0.3]) :- between(1,60,T), S is T-1, s(S,a).
        s(T,X):discrete(X,[a:0.2,b:0.8]) :- between(1,60,T), S is T-1, s(S,b).
        o(T,X):gaussian(X,0,1) :- s(T,a).
        o(T,X):gaussian(X,3,1) :- s(T,b).
    """).report
    assert report.verdict == "undetermined" and not report.diagnostics


@pytest.mark.parametrize("edit", [("s:0.5", "s:0.4"), ("A+B", "A"), ("c(C)", "% note\nc(C)")])
def test_an_edit_gives_the_same_results_as_a_fresh_start(edit):
    before, text = snapshot(COLLIDER), COLLIDER.replace(*edit)
    assert before.report
    assert snapshot(text, previous=before).report == snapshot(text).report


def test_requests_may_name_values():
    assert codes(COLLIDER + " query(c(_)). evidence(b(1)). do(a(5)).") == ["engine-mismatch"]


def test_two_instances_overlap_only_with_different_parameters():
    rule = "c(C):gaussian(C,M,1) :- mean(_,M). mean(x,1). mean(y,{})."
    assert "overlapping-values" in codes(rule.format(2))
    assert "overlapping-values" not in codes(rule.format(1))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("a(A):gaussian(A,0,-1).", "invalid-probability"),
        ("a(A):uniform(A,2,1).", "invalid-probability"),
        ("a(A):gamma(A,K,1) :- k(K). k(0).", "evaluation-error"),
    ],
)
def test_wrong_parameters_are_errors(text, code):
    (diagnostic,) = snapshot(text).report.diagnostics
    assert diagnostic.code == code and "needs" in plain(diagnostic.message)


def test_other_databases_get_the_same_checks():
    rules = """
        t(P,X):gaussian(X,0,1) :- first(P).
        t(Q,X):gaussian(X,M,1) :- link(P,Q), t(P,M).
        first(a). link(a,b).
    """
    assert snapshot(rules).report.properties["acyclic_everywhere"] != "holds"
    flat = "x(P,X):gaussian(X,0,1) :- p(P). y(P,Y):gaussian(Y,X,1) :- x(P,X). p(a)."
    assert snapshot(flat).report.properties["acyclic_everywhere"] == "holds"
