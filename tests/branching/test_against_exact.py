"""Random programs over counts, sampled as continuous values and solved exactly as disjunctions."""

import random

import pytest

from causelog.api import loads
from support import seeds

COUNTED = "x(X):binomial(X,2,0.5). y(Y):binomial(Y,1,0.3) :- s. y(2) :- \\+s."
LISTED = "x(X):finite(X,[0:0.25,1:0.5,2:0.25]). y(Y):finite(Y,[0:0.7,1:0.3]) :- s. y(2) :- \\+s."
SHARED = """
    s:0.6. limit(1).
    either(V) :- s, x(V).
    either(V) :- \\+s, y(V).
    total(V) :- x(A), y(B), V is A+B.
    twice(V,W) :- W is 2*V.
    same(V,V).
    big(V) :- V >= 2.
    both(V) :- x(V), y(V).
"""
SOURCES = "x", "y", "either", "total", "both"
GOALS = [
    "{a} > {b}",
    "{a} =< 1",
    "{a} = {b}",
    "{a} \\= {b}",
    "{a} == 1",
    "1 is {a}-{b}",
    "big({a})",
    "\\+big({b})",
    "{p}({a})",
    "{p}(1)",
    "\\+{p}({b})",
    "\\+{p}(2)",
    "\\+{p}(_)",
    "limit({new}), {p}({new})",
    "{p}({new}), {new} < {a}",
    "twice({a},{b})",
    "twice({a},{new}), {new} > {b}",
    "same({a},{new}), {new} =\\= {b}",
    "{new} = {a}, big({new})",
    "{new} is {a} mod 2, \\+big({new}), {new} < {b}",
    "({a} > 1 ; s, {a} < 1)",
    "({a} > {b} -> {new} = {a} ; {new} = 1), {new} < 2",
    "\\+ ({p}({new}), {new} > {a})",
]


@pytest.mark.parametrize("seed", seeds(60))
def test_both_readings_agree(seed):
    draw = random.Random(seed)

    def rule():
        goals = [f"{draw.choice(SOURCES)}({name})" for name in "AB"]
        for number in range(draw.randint(1, 2)):
            a, b = draw.sample("AB", 2)
            names = {"a": a, "b": b, "p": draw.choice(SOURCES), "new": f"N{number}"}
            goals.append(draw.choice(GOALS).format(**names))
        return f"q :- {', '.join(goals)}."

    rules = SHARED + "\n".join(rule() for _ in range(draw.randint(1, 2)))
    expected = loads(LISTED + rules).probability("q")
    (answer,) = loads(COUNTED + rules).query("q", samples=20_000)
    assert answer.probability == pytest.approx(expected, abs=0.015), rules
