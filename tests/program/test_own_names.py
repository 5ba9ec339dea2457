"""A program's own predicate may have a built-in's name, and then changes no result."""

import pytest

from causelog.program.builtins import BUILTINS
from support import causelog, snapshot

NAMES = sorted(
    p.name for p in BUILTINS if p.arity == 2 and p.name.isidentifier() and p.name != "is"
)
# Each calls `own/2`, and names no built-in of two arguments.
PROGRAMS = {
    "continuous variable": """item(i). big:0.5. own(I,X):gaussian(X,5,1) :- item(I), big.
        tall(I):0.9 :- own(I,X), X > 3.""",
    "function of a value": """x(X):gaussian(X,0,1). own(A,B) :- B is 2*A.
        y(Y):gaussian(Y,M,1) :- x(X), own(X,M).""",
    "aggregates": """own(road,5). n(1). n(2). 0.5::a. total(sum<X>) :- n(X). mean(avg<X>) :- n(X).
        0.5::b(N,S,H,L,E,T,M) :- a, own(road,_), aggregate_all(count,n(_),N), total(T), mean(M),
            aggregate_all(sum(X),n(X),S), aggregate_all(max(X),n(X),H),
            aggregate_all(min(X),n(X),L), setof(X,n(X),E).""",
    "input of a recursion": """own(v,[x]). own(w,[x,y]). 0.5::s([]). 0.5::s([_|T]) :- s(T).
        0.5::t(W) :- own(W,L), s(L). query(t(v)).""",
}


def results(text):
    report = snapshot(text).report
    found = [diagnostic.code for diagnostic in report.diagnostics]
    return report.edges, [clause.status for clause in report.clauses], report.properties, found


@pytest.mark.parametrize("kind", PROGRAMS)
def test_the_name_makes_no_difference(kind):
    expected = results(PROGRAMS[kind])
    assert expected[0] and "blocked" not in expected[1]
    for name in NAMES:
        assert results(PROGRAMS[kind].replace("own", name)) == expected, name


def test_an_own_select_builds_no_terms():
    text = """0.5::own(X,a,b) :- p(X). 0.5::own(X,A,B) :- e(X,Y), own(Y,A,B).
        p(1). p(2). e(1,2). query(own(2,a,b))."""
    assert results(text.replace("own", "select")) == results(text)


def test_an_observed_predicate_may_be_called_like_output():
    text = "% causelog: random own/1\n0.5::b :- own(x)."
    assert results(text.replace("own", "print")) == results(text)


def test_an_own_fact_can_be_set(tmp_path):
    path = tmp_path / "club.pl"
    path.write_text("member(ann,club). person(bob). 0.5::pays(X) :- member(X,club).")
    run = causelog("query", path, "pays(bob)", "--do", "member(bob,club)", "--format", "json")
    assert run.json()["results"][0]["probability"] == pytest.approx(0.5)
