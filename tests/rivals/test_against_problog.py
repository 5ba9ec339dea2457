"""ProbLog runs the text of each rival, beside the user's program."""

import pytest
from problog.program import PrologString

from causelog.analysis.refusal import Refusal
from causelog.prose import plain
from rivals.judge import answers, confirm
from rivals.programs import random_program
from support import named_edges, seeds, snapshot, statuses, verification

TRADE = """\
0.3::need(C,P) :- country(C), product(P).
0.6::imp(A,B) :- need(A,P), neg_prod(A,P), prod(B,P).
neg_prod(C,P) :- country(C), product(P), \\+prod(C,P).
country(c1). country(c2). country(c3). product(p). prod(c2,p).
"""


def rivals(text, files=None):
    """The distinct ones. A clause's explanation quotes a prediction just if it has a rival."""
    opened, found = snapshot(text, files), {}
    for clause in (c for c in opened.report.clauses if c.status == "undetermined"):
        rival = opened.rival(clause.span)
        is_quoted = "The rival predicts" in plain(" ".join(clause.explanation.reasons))
        assert is_quoted != isinstance(rival, Refusal), rival
        if is_quoted:
            found[rival.cause, rival.effect] = rival
    return list(found.values())


@pytest.mark.parametrize("seed", seeds(25))
def test_random_rivals_are_faithful_have_the_distribution_and_differ_on_an_intervention(seed):
    text, files = random_program(seed)
    for rival in rivals(text, files):
        confirm(text, rival, files)


@pytest.mark.parametrize(
    ("text", "has_variables"),
    [
        (TRADE, True),
        ("0.3::a(X) :- p(X).\n0.5::b(X) :- a(X).\n0.6::c(X) :- b(X).\np(u). p(v).", True),
        ("0.3::a(X) :- p(X).\n0.5::b(X) :- a(X), X < 3.\np(1). p(2). p(3).", True),
        ("0.3::a(X) :- p(X) ; q(X).\n0.5::b(X) :- \\+a(X), p(X).\np(u). p(v). q(w).", True),
        ("0.3::s(X,dry); 0.7::s(X,wet) :- p(X).\n0.5::b(X) :- s(X,wet).\np(u). p(v).", True),
        ("0.3::a(u).\n0.4::a(v).\n0.5::b(X) :- a(X).", False),
        ("0.5::on(t0).\n0.8::on(U) :- next(T,U), \\+on(T).\nnext(t0,t1). next(t1,t2).", False),
        ("0.5::on(t0).\n0.8::on(U) :- on(T), next(T,U).\nnext(t0,t1). next(t1,t2).", False),
        ("0.3::a(X) :- p(X).\n0.5::b(X) :- a(X).\n0.2::b(w).\np(u). p(v). p(w).", False),
        ("0.7::cold.\n0.6::mild; 0.3::severe :- flu(X), cold.\nflu(u).", False),
        ("0.5::storm.\n0.7::late(T) :- storm, train(T).\ntrain(t1). train(t2). fast(t1).", False),
        ("0.5::a.\n0.4::z.\n0.5::b :- a.\n0.5::c :- (b ; \\+a), z.", False),
    ],
)
def test_rivals_of_programs_with_variables(text, has_variables):
    found = rivals(text)
    assert found
    for rival in found:
        assert ("reversed(" in rival.text) == has_variables, rival.text
        confirm(text, rival)


def test_a_call_before_its_conditions_does_not_make_problog_see_a_cycle():
    text = "0.3::a(u). 0.3::a(v).\n0.6::b(X) :- a(Y), e(X,Y).\n0.2::b(u) :- a(u).\ne(v,v)."
    for rival in rivals(text):
        confirm(text, rival)


def test_a_whole_rival_keeps_a_definition_that_is_certain():
    text = "0.3::a(u). 1.0::a(v). sure :- a(v).\n0.6::b(Y) :- a(X), Y = f(X)."
    (rival,) = rivals(text)
    assert answers(PrologString(rival.text + "query(sure).")) == {"sure": 1}
    confirm(text, rival)


@pytest.mark.parametrize(
    "text",
    [
        "0.3::a. 0.4::c.\n0.5::b :- a, (c ; \\+c).\nd :- c.",  # Without its idle use, c is a coin.
        "0.3::a.\n0.5::b :- a.\n0.4::c :- a, b.\n0.4::c :- a, \\+b.",
        "0.3::a.\n0.6::c :- a.\n0.4::b :- a, (c ; \\+c).\n0.5::d :- b.\n0.2::e :- c, (d ; \\+d).",
        "0.3::a.\n0.2::k.\n0.5::b :- a, (k ; \\+k).\n0.1::c :- k.\n0.7::k :- (a ; \\+a), a, \\+a.",
        "% causelog: observed a/0\n0.3::a. 0.9::coin.\nb :- a, coin.\nquery(coin).",
        "% causelog: observed a/0\n0.3::a. 0.9::coin.\nb :- a, coin.\nshown :- coin.",
        "% causelog: hidden h/0\n0.3::a.\n0.7::h :- a.\n0.5::b :- h.",
        "% causelog: hidden h/0\n0.3::a. 0.7::h.\n0.5::b :- a, h.\n0.1::b.",
        "0.3::a.\n0.5::b :- a.\n0.4::z.\n0.2::c :- b, z.\n0.5::d :- c.\n0.5::c :- d.",
        "0.3::a.\n0.5::b :- a.\n0.4::\\+b :- \\+a.\n0.2::b.",
    ],
)
def test_rivals_beside_idle_causes_noise_hidden_variables_and_cycles(text):
    found = rivals(text)
    assert found
    for rival in found:
        confirm(text, rival)


@pytest.mark.parametrize(
    "text",
    [
        "a:0.3.\nb:0.5 :- a.",
        "[(b:0.5 :- a), (a:0.3 :- true)].",
        ":- dynamic off/0.\n0.3::a.\n0.5::b :- a, \\+off.",
        "0.3::a.\n0.5::b :- a, \\+off.",
        "0.3::a.\n0.5::b :- a, member(1, [1,2]).",
        "0.3::a.\n0.5::b :- a, atom_length(ab, 2).",
        "0.3::a.\n0.5::b :- a, (1 < 2 -> true ; fail).",
    ],
)
def test_problog_runs_the_rival_of_a_program_that_it_cannot_run(text):
    (rival,) = rivals(text)
    confirm("0.3::a.\n0.5::b :- a.", rival)


def test_a_rival_is_one_tidy_file_that_keeps_the_rest_as_typed():
    text = (
        "% Wet grass.\r\n:- consult(rain).\r\n\r\n% causelog: data lawns.pl\r\n\r\n"
        "0.9::soaks.  % a coin\r\n\r\nwet :- rain, soaks.\r\n\r\n\r\n"
        "0.2::sun.  0.1::fog.  % these stay"
    )
    files = {"rain.pl": "% causelog: observed rain/0\n0.5::rain.\n", "lawns.pl": "lawn(front).\n"}
    (rival,) = rivals(text, files)
    assert [line for line in rival.text.splitlines() if "rival" not in line] == [
        *("% Wet grass.", ""),
        *("0.45::wet.", "1.0::rain :- wet.", "1/11::rain :- \\+wet.", ""),
        *("0.2::sun.  0.1::fog.  % these stay", ""),
        *("% causelog: observed rain/0", "", "lawn(front)."),
    ]


def test_same_direction_turns_all_edges_between_two_predicates():
    text = "% causelog: same-direction\n0.3::a(u). 0.4::a(v).\n0.5::b(X) :- a(X)."
    (rival,) = rivals(text)
    assert named_edges(verification(rival.text).model) == {("b(u)", "a(u)"), ("b(v)", "a(v)")}
    confirm(text, rival)


def test_no_rival_is_promised_past_a_certain_variable():
    text = "0.2::a(x); 0.3::a(y); 0.5::a(z).\n1.0::p :- a(x).\n0.5::b :- p."
    assert statuses(text) == ["undetermined"] * 2
    assert not rivals(text)


def test_no_rival_is_promised_past_a_hidden_variable_that_fixes_its_cause():
    text = "% causelog: hidden h/1\n0.6::a.\n0.4::h(x); 0.6::h(y) :- a.\n0.5::b :- h(x).\n0.1::b."
    assert statuses(text) == ["undetermined"] * 2
    assert not rivals(text)
