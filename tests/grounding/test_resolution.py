"""Higher-order goals and bounded recursion agree with ProbLog, and cuts with SWI-Prolog."""

import re
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest
from problog import get_evaluatable
from problog.program import PrologString

import causelog
from causelog.program.provided import provided_goals
from support import codes, seeds, snapshot

PRELUDE = """
:- use_module(library(lists)). :- use_module(library(apply)).
add(X,A,B) :- B is A+X.
big(X) :- X > 1.
twice(G,X,Y) :- call(G,X), call(G,Y).
walk([],_).
walk([S|Rest],T) :- step(T,S), U is T+1, walk(Rest,U).
tries(T,Most,T) :- T =< Most, up(T).
tries(T,Most,R) :- T < Most, \\+up(T), U is T+1, tries(U,Most,R).
"""
# Each binds X, given a list L of numbers and a number N.
GOALS = [
    "maplist(up,L), X = N",
    "maplist(step,L,X)",
    "maplist(add(N),L,X)",
    "foldl(add,L,N,X)",
    "include(up,L,X)",
    "exclude(big,L,Y), maplist(up,Y), length(Y,X)",
    "partition(up,L,X,_)",
    "select_uniform(id,L,X,_)",
    "select_uniform(id,L,Y,R), select_uniform(id,R,Z,_), X is Y-Z",
    "select_weighted(N,L,L,X,_), up(X)",
    "member(X,L), twice(up,X,N)",
    "G = up(N), call(G), X = N",
    "length(X,N), walk(X,0)",
    "X = [left|Y], length(Y,N), walk(X,N)",
    "tries(1,N,X)",
    "findall(1,(member(Y,L),up(Y)),Z), length(Z,X)",
    "findall(Y,(member(Y,L),up(Y)),X)",
    "subquery(up(N),P,[both]), X is round(1000*P)",
    "member(X,L), subquery(up(X),P), P > 0.3, up(X)",
]


def random_program(seed):
    random = Random(seed)
    items = random.sample(range(1, 5), random.randint(2, 3))
    left = random.choice([0.2, 0.6])
    goal = GOALS[seed % len(GOALS)]
    if "select_" not in goal and random.random() < 0.4:
        goal = f"{random.choice(['up(4)', '\\+up(1)', 'step(0,left)'])}, {goal}"
    return (
        f"{PRELUDE}{left}::step(T,left); {1 - left}::step(T,right).\n"
        f"P::up(X) :- P is X/{random.randint(5, 9)}.\nboth :- up(1) ; up(2).\n"
        f"{random.choice(['', '0.9::'])}q(X) :- L = {items}, N = {random.randint(1, 3)}, {goal}.\n"
        + random.choice(["", "", "evidence(both).\n"])
    ).replace("0.9::q", "q" if "_)" in goal or "G =" in goal else "0.9::q") + "query(q(_)).\n"


@pytest.mark.parametrize("seed", seeds(2 * len(GOALS)))
def test_the_probabilities_are_those_of_problog(seed):
    text = random_program(seed)
    theirs = get_evaluatable().create_from(PrologString(text)).evaluate()
    expected = {str(atom).replace(" ", ""): p for atom, p in theirs.items() if p > 1e-12}
    found = {a.atom: a.probability for a in causelog.loads(text).query() if a.probability > 1e-12}
    assert found == pytest.approx(expected), text


def random_prolog(random):
    """Three predicates, each of which calls the facts and the ones before it."""
    lines = [f"e({random.randrange(3)},{random.randrange(3)})." for _ in range(3)]

    def goal(depth, names):
        a, b = random.choices("XYZ", k=2)
        call = f"{random.choice(names)}({a},{b})"
        kind = random.randrange(10) if depth else 0
        if kind < 4:
            return call
        inner = [goal(depth - 1, names) for _ in range(3)]
        return [
            "!",
            f"once({call})",
            f"({call} -> {inner[0]} ; {inner[1]})".replace("!", "true"),
            f"({inner[0]}, ! ; true, {inner[1]})",
            f"(var({a}), ! ; {call})",
            f"findall(W,{random.choice(names)}({a},W),Ws), length(Ws,{b})",
        ][kind - 4].replace("Ws", f"L{random.randrange(10**6)}")

    for number, name in enumerate(["p", "q", "r"]):
        names = ["e", "p", "q"][: number + 1]
        for _ in range(2):
            body = ", ".join(goal(2, names) for _ in range(2))
            lines.append(f"{name}(X,Y) :- {body}, once(e(X,_)), once(e(_,Y)).")
    return "\n".join(lines) + "\nall(L) :- findall(X-Y,r(X,Y),L).\n"


@pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog is not installed")
def test_cuts_give_the_solutions_of_prolog_in_its_order(tmp_path):
    texts = [random_prolog(Random(seed)) for seed in seeds(40)]
    for number, text in enumerate(texts):
        (tmp_path / f"m{number}.pl").write_text(f":- module(m{number},[]).\n{text}")
    each = "atom_concat(m,N,M), use_module(M), M:all(L), print(L), nl"
    goal = f"forall(between(0,{len(texts) - 1},N), ({each}))"
    run = subprocess.run(
        ["swipl", "-q", "-g", goal, "-t", "halt"], cwd=tmp_path, capture_output=True, text=True
    )
    for text, expected in zip(texts, run.stdout.split(), strict=True):
        (answer,) = causelog.loads(text).query("all(_)")
        assert answer.atom == f"all({expected})", text


def test_recursion_needs_no_deep_stack():
    text = "n(0) :- !. n(N) :- M is N-1, n(M). 0.5::a :- n(20000)."
    assert causelog.loads(text).query("a")[0].probability == 0.5


def test_a_left_recursive_rule_ends_beside_partly_known_terms():
    text = """0.5::e(a,b). 0.5::e(b,c). 0.5::e(c,a).
        way(from(X),to(Y)) :- way(from(X),to(Z)), e(Z,Y).
        way(from(X),to(Y)) :- e(X,Y).
        far(N) :- length(L,N), L = [Y|_], way(from(a),to(Y)), Y = c."""
    assert causelog.loads(text).query("far(2)")[0].probability == 0.25


@pytest.mark.parametrize(
    ("moves", "severity"), [("m(a,b). m(b,c).", "information"), ("m(a,a).", "error")]
)
def test_recursion_through_negation_is_a_fault_only_on_the_ground(moves, severity):
    report = snapshot(f"w(X) :- m(X,Y), \\+w(Y). {moves} 0.5::s. 0.5::t :- s, w(b).").report
    assert [d.severity for d in report.diagnostics if d.code == "unstratified"] == [severity]
    assert (report.verdict == "blocked") == (severity == "error")


def test_a_goal_that_the_file_never_passes_is_refused_and_not_false():
    model = causelog.loads("0.5::a. 0.3::b. holds(G) :- call(G). shown :- holds(a).")
    assert model.query("holds(a)")[0].probability == 0.5
    with pytest.raises(Exception, match="passes b as a goal"):
        model.query("holds(b)")


def test_a_cut_breaks_the_symmetry_of_the_individuals():
    text = "0.5::u. 0.3::v(X) :- u, p(X). p(ann). p(bob). "
    assert snapshot(text).report.verdict == "verified"
    assert snapshot(text + "first(X) :- p(X), !.").report.verdict == "undetermined"


def test_the_coins_of_a_selection_make_no_collider():
    text = "lane(L) :- select_uniform(id,[1,2,3],L,_). 0.5::late :- lane(2)."
    assert "unsupported" not in codes(text)
    assert snapshot(text).report.forced == 0


def test_the_language_reference_lists_every_provided_goal():
    words = re.findall(r"\w+", (Path(__file__).parents[2] / "docs/language.md").read_text())
    assert {goal.name for goal in provided_goals()} - set(words) == set()
