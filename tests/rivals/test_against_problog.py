"""ProbLog runs the text of each rival, beside the user's program."""

import random
import re
from itertools import combinations
from pathlib import Path

import pytest
from problog import get_evaluatable
from problog.logic import Term
from problog.program import PrologString

from assumptions.reference import random_model
from causelog.analysis.rivalry import Refusal
from support import named_edges, seeds, snapshot, verification

TRADE = (Path(__file__).parents[2] / "examples" / "trade.pl").read_text(encoding="utf-8")
TRADE = TRADE.replace(" country(c4).", "")


def answers(text):
    found = get_evaluatable("ddnnf").create_from(PrologString(text)).evaluate()
    return {str(atom): value for atom, value in found.items()}


def moments(text, atoms, most):
    """The probabilities of all conjunctions, which fix the joint distribution."""
    groups = [group for size in range(1, most + 1) for group in combinations(atoms, size)]
    rules = "".join(f"all({n}) :- {', '.join(group)}.\n" for n, group in enumerate(groups))
    return answers(f"{text}\n{rules}query(all(_)).")


def intervened(text, prediction):
    """Cuts each set atom off by renaming its heads. The generated programs have a clause a line."""
    for literal in prediction.interventions:
        atom = literal.removeprefix("\\+")
        name = Term.from_string(atom).functor
        call = atom.replace(name, "was_" + name, 1)
        variables = ",".join(f"V{n}" for n in range(Term.from_string(atom).arity))
        general = f"{name}({variables})" if variables else name
        text = re.sub(rf"(::(?:\\\+)?){name}\b", rf"\1was_{name}", text)
        text += f"\n{general} :- was_{general}, was_{general} \\= {call}."
        text += f"\n{atom}." * (atom == literal)
    return answers(f"{text}\nquery({prediction.atom}).")[prediction.atom]


def confirm(text, rival, most=9):
    model = verification(text).model
    atoms = [model.atoms.show(atom) for node in model.nodes for atom in model.atoms_of(node)]
    own, theirs = moments(text, atoms, most), moments(rival.text, atoms, most)
    for key in own.keys() | theirs.keys():
        assert theirs.get(key, 0) == pytest.approx(own.get(key, 0), abs=1e-9), rival.text
    prediction = rival.prediction
    assert intervened(text, prediction) == pytest.approx(prediction.own), text
    assert intervened(rival.text, prediction) == pytest.approx(prediction.rival), rival.text
    assert prediction.own != pytest.approx(prediction.rival, abs=1e-9)


def rivals(text):
    opened = snapshot(text)
    return [opened.rival(clause.span) for clause in opened.report.clauses if clause.has_rival]


def test_random_rivals_fit_the_same_observations_and_differ_on_an_intervention():
    confirmed = 0
    for seed in seeds(35):
        text = str(random_model(f"rival {seed}", most=5))
        for rival in rivals(text)[-1:]:
            assert not isinstance(rival, Refusal), text
            confirm(text, rival)
            confirmed += 1
    assert confirmed > 10


@pytest.mark.parametrize(
    ("text", "has_variables"),
    [
        (TRADE, True),
        ("0.3::a(X) :- p(X).\n0.5::b(X) :- a(X).\n0.6::c(X) :- b(X).\np(u). p(v).", True),
        ("0.3::a(X) :- p(X).\n0.5::b(X) :- a(X), X < 3.\np(1). p(2). p(3).", True),
        ("0.3::a(X) :- p(X) ; q(X).\n0.5::b(X) :- \\+a(X), p(X).\np(u). p(v). q(w).", True),
        ("0.3::s(X,dry); 0.7::s(X,wet) :- p(X).\n0.5::b(X) :- s(X,wet).\np(u). p(v).", None),
        ("0.3::a(u).\n0.4::a(v).\n0.5::b(X) :- a(X).", False),
        ("0.5::on(t0).\n0.8::on(U) :- next(T,U), \\+on(T).\nnext(t0,t1). next(t1,t2).", False),
        ("0.5::on(t0).\n0.8::on(U) :- on(T), next(T,U).\nnext(t0,t1). next(t1,t2).", False),
        ("0.3::a(X) :- p(X).\n0.5::b(X) :- a(X).\n0.2::b(w).\np(u). p(v). p(w).", False),
        ("0.7::cold.\n0.6::mild; 0.3::severe :- flu(X), cold.\nflu(u).", None),
        ("0.5::storm.\n0.7::late(T) :- storm, train(T).\ntrain(t1). train(t2). fast(t1).", False),
        ("0.5::a.\n0.4::z.\n0.5::b :- a.\n0.5::c :- (b ; \\+a), z.", False),
    ],
)
def test_rivals_of_programs_with_variables(text, has_variables):
    found = rivals(text)
    assert found
    for rival in found:
        assert not rival.is_whole, text
        edges = named_edges(verification(rival.text).model)
        assert any(rival.cause == effect and cause in rival.effect for cause, effect in edges)
        if has_variables is None:
            model = verification(text).model
            atoms = [model.atoms.show(a) for n in model.nodes for a in model.atoms_of(n)]
            assert moments(rival.text, atoms, 3) == pytest.approx(moments(text, atoms, 3))
        else:
            assert ("reversed(" in rival.text) == has_variables, rival.text
            confirm(text, rival, most=2)


def test_a_call_before_its_conditions_does_not_make_problog_see_a_cycle():
    text = "0.3::a(u). 0.3::a(v).\n0.6::b(X) :- a(Y), e(X,Y).\n0.2::b(u) :- a(u).\ne(v,v)."
    for rival in rivals(text):
        confirm(text, rival)


def test_a_whole_rival_keeps_a_definition_that_is_certain():
    text = "0.3::a(u). 1.0::a(v). sure :- a(v).\n0.6::b(Y) :- a(X), Y = f(X)."
    (rival,) = rivals(text)
    assert rival.is_whole and answers(rival.text + "query(sure).") == {"sure": 1}
    confirm(text, rival)


def relational_program(seed):
    draw = random.Random(seed)
    lines = ["0.3::a(X) :- p(X).", "p(u). p(v). q(u)."]
    lines += [f"e({x},{y})." for x, y in draw.sample(["uv", "vu", "uu", "vv"], draw.randint(1, 2))]
    bodies = ["{}(X)", "q(X), {}(X)", "p(X), \\+{}(X)", "e(X,Y), {}(Y)", "{}(Y), e(X,Y)"]
    bodies += ["({}(X), q(X) ; e(X,X))", "p(X), \\+q(X), {}(u)", "{}(X), e(X,_)"]
    for head, causes in ("b", "a"), ("c", "ab"):
        lines += [f"0.1::{head}(X) :- {draw.choice('pq')}(X)."] * (draw.random() < 0.5)
        for chance in draw.sample(["0.6", "0.25", "1/3"], draw.randint(1, 2)):
            lines.append(
                f"{chance}::{head}(X) :- {draw.choice(bodies).format(draw.choice(causes))}."
            )
    return "\n".join(lines)


def test_random_relational_rivals_run_in_problog():
    found = [(text, r) for text in map(relational_program, seeds(8)) for r in rivals(text)[-1:]]
    assert len(found) > 2
    for text, rival in found:
        assert not isinstance(rival, Refusal), text
        confirm(text, rival)
