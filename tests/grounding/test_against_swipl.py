"""Logical goals give SWI-Prolog's answers, in its order and number."""

import shutil
import subprocess

import pytest

from causelog.program.patterns import pattern_of
from causelog.syntax import parse_term
from causelog.values import Predicate
from grounding.random_rules import RandomRules
from support import seeds, verification

pytestmark = pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog is not installed")

BACKGROUND = """
e(a,b). e(b,c). e(a,c). e(a,b). n(3). n(1). n(2.0).
path(X,Y) :- e(X,Y).
path(X,Z) :- e(X,Y), path(Y,Z).
size([],0).
size([_|T],N) :- size(T,M), N is M+1.
mixed(X) :- n(X), X > 2.
mixed(first).
mixed(X) :- e(X,c).
spread([[a]]). spread(c).
:- include(more).
spread(f(g(e))). spread(f).
fib(0,0). fib(1,1).
fib(N,F) :- N > 1, A is N-1, B is N-2, fib(A,G), fib(B,H), F is G+H.
among(X,[X|_]).
among(X,[_|T]) :- among(X,T).
"""
INCLUDED = "spread(d).\n"
GOALS = """
spread(X) | findall(Y,n(Y),X), n(Y) | setof(Y,e(Z,Y),X), e(Y,_), Z = a | X is atanh(0)
e(a,X) | path(a,X) | mixed(X) | size([a,b,c],X) | fib(10,X) | among(X,[c,a,c]) | n(X), X =:= 2
n(X), X = 2 | n(X), \\+ n(X) | e(X,_), \\+ e(_,X) | e(X,Y), Y \\= c | (e(X,c) ; n(X))
n(Y), (Y > 2 -> X = big ; Y > 1 -> X = mid ; X = small) | forall(e(a,Y), Y \\= a), X = ok
X is 7/2 | X is 4/2 | X is -7//2 | X is -7 mod 3 | X is -7 rem 3 | X is 2**5 | X is 2** -1.0
X is round(2.5) | X is integer(-2.5) | X is max(1,2.0) | X is truncate(-1.7) | X is sqrt(16)
X is 6/\\3 + (1<<4) | X is abs(-3)*sign(-2.0) | X is gcd(12,18) | X is ceiling(log(100))
between(2,4,X) | succ(X,4) | succ(X,0) | plus(2,X,7) | f(X,b) = f(a,_) | [X|_] = [1,2]
member(X,[b,a,b]) | member(k-X,[k-1,j-2,k-3]) | length([a,b],X) | append(X,_,[1,2])
append([1],[2],X) | append([[1],[],[2,3]],X) | select(b,[a,b,c,b],X) | select(z,X,[a,b])
permutation([1,2,3],X) | reverse([1,2],X) | last([1,2],X) | nth0(1,[a,b],X) | nth1(X,[a,b,a],a)
flatten([a,[b,[c]],[]],X) | list_to_set([b,a,b],X) | numlist(1,3,X) | delete([a,b,a],a,X)
subtract([a,b,c],[b],X) | intersection([a,b],[b,c],X) | union([a,b],[b,c],X) | sum_list([1,2.5],X)
max_list([1,3,2],X) | min_list([],X) | max_member(X,[a,f(a),3]) | sort([c,1,b,f(a),1.0,c],X)
nextto(X,_,[a,b,c]) | nextto(b,X,[b,a,b,c]) | prefix(X,[a,b]) | selectchk(b,[a,b,c,b],X)
selectchk(z,[a],X) | nth0(1,[a,b,c],_,X) | nth1(1,[a,b],_,X) | nth1(3,[a,b],X,_)
nth1(N,[a,b,a],a,R), X = N-R | member(X,[[a,b],[a,a],[1,1.0],[],a]), is_set(X)
member(X,[[a],[a,b]]), same_length(X,[1,2]) | proper_length([a,b],X) | proper_length(a,X)
pairs_keys_values(X,[a,b],[1,2]) | pairs_keys_values(X,[a],[1,2]) | pairs_keys([a-1,b-2],X)
pairs_keys_values([a-1,b-2],K,V), X = K/V | pairs_values([a-1,b-2],X)
msort([b,a,b],X) | keysort([b-1,a-2,b-0],X) | f(a,b) =.. X | X =.. [g,1] | functor(f(a),X,_)
arg(X,f(a,b,a),a) | atom_length(hello,X) | atom_concat(a,1,X) | atom_chars(ab,X) | compare(X,a,1)
member(X,[a,1,2.5,f(a)]), atomic(X), \\+ integer(X) | member(X,[b,a,c]), X @< c
setof(Y,e(a,Y),X) | setof(Y,Z^e(Z,Y),X) | bagof(Y,e(c,Y),X) | bagof(Y,e(_Z,Y),X)
aggregate_all(count,e(a,_),X) | aggregate_all(sum(Y),n(Y),X) | aggregate_all(max(Y*2),n(Y),X)
aggregate_all(set(Y),e(_,Y),X) | findall(Y-L,(n(Y),findall(Z,(n(Z),Z<Y),L)),X) | call(e,b,X)
aggregate_all(count,(n(1) ; n(3)),X) | ((1 < 2 -> X = a ; X = b) ; X = c)
"""


def assert_same_solutions(folder, background, goals):
    rules = "".join(f"got({n},All) :- findall(X,({goal}),All).\n" for n, goal in enumerate(goals))
    text = ":- style_check(-singleton).\n" + background + rules
    (folder / "goals.pl").write_text(text)
    (folder / "more.pl").write_text(INCLUDED)
    printing = "forall(got(_,L), (write_term(L,[quoted(true),ignore_ops(true)]), nl))"
    command = ["swipl", "-q", "-g", printing, "-t", "halt", folder / "goals.pl"]
    expected = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    text = ":- use_module(library(pita)).\n" + text
    conditions = verification(text, files={"more.pl": INCLUDED}).grounding.conditions
    assert not conditions.failures.gaps and not conditions.program.gaps
    found = dict(list(conditions.answers(Predicate("got", 2), ())()))
    for number, (goal, answer) in enumerate(zip(goals, expected, strict=True)):
        assert found[number] == pattern_of(parse_term(answer)), (goal, background)


def test_each_goal_has_the_same_solutions(tmp_path):
    goals = [goal for line in GOALS.strip().split("\n") for goal in line.split(" | ")]
    assert_same_solutions(tmp_path, BACKGROUND, goals)


@pytest.mark.parametrize("seed", seeds(20))
def test_random_goals_have_the_same_solutions(seed, tmp_path):
    rules = RandomRules(seed)
    assert_same_solutions(tmp_path, rules.text, [rules.question() for _ in range(15)])
