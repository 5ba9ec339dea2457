"""Where ProbLog and cplint have rules of their own."""

import pytest
from problog import get_evaluatable
from problog.program import PrologString

from support import codes, snapshot

PITA = ":- use_module(library(pita)).\n"
SKY = "sky(a):0.5; sky(b):0.5. wet:0.3 :- sky(a).\n"


@pytest.mark.parametrize(
    "expression",
    ["0.8^N/2", "(0.8^N)/2", "0.8^N*2/3", "0.1+0.5^N*2", "-N^2", "-(N^2)+9.5", "exp(0.5,N)"],
)
def test_arithmetic_is_grouped_as_in_problog(expression):
    text = f"n(3). v(V) :- n(N), V is {expression}. 0.5::r(V) :- v(V). query(r(_))."
    (atom,) = get_evaluatable().create_from(PrologString(text)).evaluate()
    (row,) = snapshot(text).examination.examined[0].verification.model.atoms.arguments
    assert row[0] + 0 == pytest.approx(float(atom.args[0]))


def test_the_last_value_of_a_discrete_distribution_takes_the_remainder():
    (clause,) = snapshot("sky(S):discrete(S,[a:0.25,b:0.25]).").program.clauses
    assert clause.probabilities == (0.25, 0.75)


@pytest.mark.parametrize(
    ("text", "differs"),
    [
        ("0.5::a. 0.5::b :- (a -> true ; fail).", True),
        ("0.5::a. 0.5::c. 0.5::b :- (a | c).", True),
        ("0.5::a. 0.5::b :- a, member(_,[1|[2]]), X = (p -> q), atomic(X).", False),
        (PITA + "a:0.5. b:0.5 :- (a -> true ; fail).", False),
        ("n(1). n(2). 0.5::a(X) :- once(n(X)).", True),
        ("n(1). n(2). 0.5::a(X) :- n(X), once(n(X)).", False),
        ("0.5::a; 0.500001::b.", True),
        ("0.1::a; 0.2::b; 0.7::c.", False),
        ("0.5::a :- sort([10,9],[9,10]).", True),
        ("0.5::a :- 3 @< 4.", False),
        (PITA + SKY + "% ?- prob(wet,do(wet),P).", True),
        (PITA + ":- action wet/0.\n" + SKY + "% ?- prob(wet,do(wet),P).", False),
        (PITA + ":- action sky/1.\n" + SKY + "% ?- prob(wet,do(sky(a)),P).", True),
        (PITA + ":- action sky/1.\n" + SKY + "% ?- prob(wet,do(\\+sky(a)),P).", False),
    ],
)
def test_what_the_engine_would_answer_otherwise(text, differs):
    assert ("engine-mismatch" in codes(text)) == differs
