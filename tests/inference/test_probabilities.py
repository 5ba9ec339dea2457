import math
import random

import numpy as np
import pytest
from problog import get_evaluatable
from problog.errors import InconsistentEvidenceError
from problog.program import PrologString

import causelog
from causelog.inference import exact, loops
from inference.enumeration import marginals, random_literals, random_rules, random_settings
from support import seeds


def text_of(rules):
    return "".join(map(str, rules))


def test_agrees_with_enumeration(engine):
    answered = 0
    for seed in seeds(50):
        draw = random.Random(seed)
        atoms, rules = random_rules(draw, cycles=seed % 2)
        model = causelog.loads(text_of(rules))
        for most in (2, 0, 0), (1, 2, 0), (1, 2, 2):
            given, observed = (random_literals(draw, atoms, count) for count in most[::2])
            do = random_settings(draw, atoms, rules, most[1])
            expected = marginals(atoms, rules, given, do, observed)
            if expected is None:
                with pytest.raises(causelog.QueryError, match="impossible"):
                    model.query(*atoms, given=given, do=do, observed=observed)
            else:
                answers = model.query(*atoms, given=given, do=do, observed=observed)
                assert {a.atom: a.probability for a in answers} == pytest.approx(expected), seed
                assert {answer.method for answer in answers} == {"exact"}
                answered += 1
    assert answered > 50


def test_a_negative_cycle_is_answered_rightly_or_refused(engine):
    outcomes = set()
    for seed in seeds(40):
        draw = random.Random(seed)
        atoms, rules = random_rules(draw, cycles=True, negative_cycles=True)
        given, do = random_literals(draw, atoms, 1), random_settings(draw, atoms, rules, 1)
        model, expected = causelog.loads(text_of(rules)), marginals(atoms, rules, given, do, {})
        is_sound = None not in marginals(atoms, rules, {}, do, {}).values()
        for atom in atoms if expected else ():
            try:
                found = model.probability(atom, given=given, do=do)
            except causelog.QueryError:
                assert not is_sound, seed
                outcomes.add("refused")
            else:
                assert found == pytest.approx(expected[atom]), seed
                outcomes.add("answered")
    assert outcomes == {"refused", "answered"}


def test_agrees_with_problog():
    compared = 0
    for seed in seeds(40):
        draw = random.Random(seed)
        atoms, rules = random_rules(draw, cycles=seed % 2)
        text = text_of(rules) + "".join(f"query({atom}).\n" for atom in atoms)
        for atom, value in random_literals(draw, atoms, 2).items():
            text += f"evidence({atom},{str(value).lower()}).\n"
        try:
            found = {answer.atom: answer.probability for answer in causelog.loads(text).query()}
            theirs = get_evaluatable("ddnnf").create_from(PrologString(text)).evaluate()
        except causelog.QueryError, InconsistentEvidenceError:
            continue
        assert found == pytest.approx({str(a): p for a, p in theirs.items()}, abs=1e-9), seed
        compared += 1
    assert compared > 15


def test_a_wide_network_agrees_across_engines(monkeypatch):
    for seed in seeds(5):
        draw = random.Random(seed)
        text = "".join(f"0.{draw.randint(1, 9)}::x{n}.\n" for n in range(14))
        for n in range(7, 14):
            for _ in range(draw.randint(1, 4)):
                parents = draw.sample(range(n), draw.randint(1, 7))
                body = ", ".join(draw.choice(["", "\\+"]) + f"x{p}" for p in parents)
                text += f"0.6::x{n} :- {body}.\n"
        text += "evidence(x13). evidence(x12,false).\n" + "".join(
            f"query(x{n}). " for n in range(12)
        )
        eliminated = [answer.probability for answer in causelog.loads(text).query()]
        with monkeypatch.context() as patch:
            patch.setattr(exact, "_by_elimination", lambda *_: None)
            assert [a.probability for a in causelog.loads(text).query()] == pytest.approx(
                eliminated
            )


def test_long_evidence_does_not_underflow(engine):
    """Half of the evidence makes `a` too unlikely for a float, and the rest undoes that."""
    model = causelog.loads(
        "0.3::a. n(N) :- between(1,300,N).\n"
        "0.001::x(N) :- n(N), a. 0.5::x(N) :- n(N), \\+a.\n"
        "0.5::y(N) :- n(N), a. 0.001::y(N) :- n(N), \\+a.\n"
    )
    assert model.probability("a", given=["x(N)", "y(N)"]) == pytest.approx(0.3)
    (answer,) = model.query("a", given="x(N)")
    assert answer.log_probability == pytest.approx(math.log(3 / 7) + 300 * math.log(0.002))


def test_a_tiny_probability_keeps_its_digits(engine):
    model = causelog.loads("1.0e-200::a. 1.0e-200::b. c :- a, b. d :- a. d :- b. e :- \\+c.")
    assert model.query("c")[0].log_probability == pytest.approx(-400 * math.log(10))
    assert model.probability("d") == pytest.approx(2e-200, rel=1e-9, abs=0)
    assert model.probability("a", given="\\+e") == 1


def test_narrow_queries_stay_exact_where_their_union_is_too_wide():
    text = "n(N) :- between(1,40,N). 0.5::x(N) :- n(N). 0.5::y(A,B) :- x(A), x(B), A < B."
    answers = causelog.loads(text).query("y(A,B)")
    assert {(answer.probability, answer.method) for answer in answers} == {(0.125, "exact")}


def test_a_long_ring_is_exact():
    text = "0.5::on(0). 0.99::on(B) :- on(A), B is (A+1) mod 200. 0.5::on(100)."
    assert causelog.loads(text).probability("on(50)") == pytest.approx(
        0.99**50 * (0.5 + 0.25 * 0.99**100)
    )


def test_a_hidden_markov_model_with_many_states_is_exact():
    states, steps = 8, 30
    moves = np.array(
        [[1 + (i == j) + 2 * (j == (i + 1) % states) for j in range(states)] for i in range(states)]
    )
    text = "s(0,0). 0.8::seen(T) :- s(T,1). 0.1::seen(T) :- s(T,_).\n"
    for i, weights in enumerate(moves):
        heads = "; ".join(f"{w}/{weights.sum()}::s(T,{j})" for j, w in enumerate(weights))
        text += f"{heads} :- between(1,{steps},T), S is T-1, s(S,{i}).\n"
    belief = np.eye(states)[0]
    for _ in range(steps):
        belief = belief @ moves * np.where(np.arange(states) == 1, 0.82, 0.1)
        belief /= belief.sum()
    assert causelog.loads(text).probability(f"s({steps},1)", given="seen(T)") == pytest.approx(
        belief[1]
    )


def test_loops_of_any_density_agree_across_engines(monkeypatch):
    for seed in seeds(10):
        draw = random.Random(seed)
        links = {tuple(draw.sample(range(9), 2)) for _ in range(draw.randint(10, 26))}
        text = "0.6::on(0). 0.3::on(5).\n" + "".join(
            f"0.7::on({b}) :- on({a}).\n" for a, b in links
        )
        solved = [answer.probability for answer in causelog.loads(text).query("on(N)")]
        with monkeypatch.context() as patch:
            patch.setattr(loops, "reached", lambda *_: None)
            assert [a.probability for a in causelog.loads(text).query("on(N)")] == pytest.approx(
                solved
            )


def test_queries_that_share_only_root_causes_are_exact_however_many_they_share():
    rules = "0.1::source(X) :- between(1,60,X). 0.3::ill(Y) :- source(X), between(X,60,Y)."
    answers = causelog.loads(rules).query("ill(Y)", method="exact")
    expected = {f"ill({y})": pytest.approx(1 - 0.97**y) for y in range(1, 61)}
    assert {answer.atom: answer.probability for answer in answers} == expected
