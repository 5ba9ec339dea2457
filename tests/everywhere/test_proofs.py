"""Programs with a known answer to each question, for each step of the decision."""

import pytest

from causelog.limits import Limits
from causelog.prose import plain
from corpus import corpus_files, needs_corpus
from every_database import answers, completed
from support import snapshot

SPREAD = "0.3::s(X) :- p(X).\n0.4::s(X) :- e(X,Y), s(Y).\n"
RIGHT = "r(X,Y) :- e(X,Y).\nr(X,Z) :- e(X,Y), r(Y,Z).\n:- r(X,X).\n"
ONE_SUCCESSOR = ":- e(X,Y), e(X,Z), Y \\= Z.\n"
TICKS = "0.3::s(T) :- t(T).\n0.4::s(T) :- t(T), S is T-1, s(S).\n"
GUARDED = "0.3::a(X) :- n(X).\n0.3::b(X) :- n(X).\n"

PROGRAMS = {
    "closure on the right": (SPREAD + RIGHT, "holds fails"),
    "closure on the left": (
        SPREAD + RIGHT.replace("e(X,Y), r(Y,Z)", "r(X,Y), e(Y,Z)"),
        "holds fails",
    ),
    "closure by squaring": (
        SPREAD + RIGHT.replace("e(X,Y), r(Y,Z)", "r(X,Y), r(Y,Z)"),
        "holds fails",
    ),
    "closure of a part only": (SPREAD + RIGHT.replace("r(Y,Z)", "q(Y), r(Y,Z)"), "fails fails"),
    "irreflexive is not acyclic": (SPREAD + ":- e(X,X).", "fails fails"),
    "a forest": (SPREAD + RIGHT + ONE_SUCCESSOR, "holds holds"),
    "a function can go round in three": (SPREAD + ONE_SUCCESSOR, "fails fails"),
    "two layers": (SPREAD + ":- e(X,Y), e(Y,Z).", "holds holds"),
    "a constraint orders the numbers": (SPREAD + ":- e(X,Y), X >= Y.", "holds fails"),
    "a weak order is none": (SPREAD + ":- e(X,Y), X > Y.", "fails fails"),
    "the order of terms": (SPREAD.replace("s(Y).", "X @< Y, s(Y)."), "holds fails"),
    "steps of one and two": (
        TICKS + "0.4::s(T) :- t(T), S is T-2, s(S).",
        "holds fails",
    ),
    "steps both ways": (
        TICKS + "0.4::s(T) :- t(T), succ(T,S), s(S).",
        "fails holds",
    ),
    "two clocks": (
        "0.3::s(D,H) :- t(D,H).\n0.4::s(D,H) :- t(D,H), s(D,G), G < H.\n"
        "0.4::s(D,H) :- t(D,H), s(C,_), C < D.",
        "holds fails",
    ),
    "a growing term": ("0.3::s(X) :- p(X).\n0.4::s(n(X)) :- p(X), s(X).", "holds holds"),
    "constants": ("0.3::s(X,a) :- p(X).\n0.4::s(X,b) :- e(X,Y), s(Y,a).", "holds holds"),
    "exclusive guards": (
        GUARDED + "0.4::a(X) :- b(X), g(X).\n0.4::b(X) :- a(X), \\+g(X).",
        "holds holds",
    ),
    "exclusive guards where two clauses meet": (
        GUARDED + "0.4::a(X) :- b(X), g(X).\n0.4::b(X) :- e(X,Y), a(Y), \\+g(Y), g(X).",
        "holds holds",
    ),
    "guards that a longer cycle passes": (
        GUARDED + "0.4::a(X) :- e(X,Y), b(Y), g(X).\n0.4::b(X) :- e(X,Y), a(Y), \\+g(X).",
        "fails holds",
    ),
    "guards that are two steps apart": (
        GUARDED + "0.4::b(X) :- a(X), g(X).\n0.4::c(X) :- b(X).\n0.4::d(X) :- c(X), \\+g(X).\n"
        "0.4::a(X) :- d(X).",
        "holds holds",
    ),
    "random guards exclude nothing": (
        GUARDED + "0.5::g.\n0.4::a(X) :- b(X), g.\n0.4::b(X) :- a(X), \\+g.",
        "fails fails",
    ),
    "a fact opens a derived guard": (
        GUARDED
        + "h(X) :- n(X), \\+g(X).\nh(k).\n0.4::a(X) :- b(X), g(X).\n0.4::b(X) :- a(X), h(X).",
        "fails holds",
    ),
    "nothing starts the recursion": ("0.4::s(X) :- e(X,Y), s(Y).", "holds holds"),
    "an observed predicate does": (
        "% causelog: random s/1\n0.4::s(X) :- e(X,Y), s(Y).",
        "fails fails",
    ),
    "reachability is no cycle": (
        "0.5::l(X,Y) :- e(X,Y).\nr(X,Y) :- l(X,Y).\nr(X,Z) :- l(X,Y), r(Y,Z).\n0.5::c :- r(_,_).",
        "holds holds",
    ),
    "definitions that negate each other": (
        "% causelog: observed m/1\n0.5::m(X) :- p(X).\nw(X) :- m(X), e(X,Y), \\+w(Y).",
        "fails holds",
    ),
    "a triangle through a definition": (
        GUARDED + "d(X) :- a(X).\n0.5::b(X) :- a(X).\n0.5::c(X) :- b(X), d(X).",
        "holds fails",
    ),
    "heads that cause each other are not merged": (
        "0.3::a(X); 0.3::b(X) :- n(X).\n0.5::c(X) :- a(X).\n0.5::b(X) :- c(X).",
        "unknown holds",
    ),
    "a disjunction closes a triangle": (
        "0.3::a(X); 0.3::b(X) :- n(X).\n0.5::c(X) :- a(X).\n0.5::d(X) :- c(X), b(X).",
        "holds fails",
    ),
    "a chain of disjunctions": (
        "0.5::w(sun,T); 0.5::w(rain,T) :- t(T).\n"
        "0.6::w(sun,T); 0.3::w(rain,T) :- t(T), S is T-1, w(sun,S).",
        "holds holds",
    ),
    "noise is no corner": (
        "% causelog: noise u/1\n0.5::u(X) :- n(X).\na(X) :- u(X).\nb(X) :- a(X), u(X).",
        "holds holds",
    ),
    "no fact can revive a pruned cycle": ("a. 0.5::a :- b. 0.5::b :- a.", "holds holds"),
    "an unread clause": (GUARDED + "0.5::b(X) :- a(X), assertz(n(X)).", "unknown unknown"),
    "a syntax error": (GUARDED + "0.5::b(X) :- a(X", "unknown unknown"),
    "no stratification": (GUARDED + "n(X) :- m(X), \\+n(X).", "unknown unknown"),
    "an illegal database is no witness": (SPREAD + RIGHT + "p(a). e(a,a).", "holds fails"),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_answers(name):
    text, expected = PROGRAMS[name]
    assert " ".join(answers(text)) == expected


@pytest.mark.parametrize("length", range(1, 6))
def test_the_introductory_family(length):
    steps = ", ".join(f"e(X{n},X{n + 1})" for n in range(length))
    text = f"""
        n_path(X0) :- {steps}, p(X{length}).
        no_n_path(X) :- \\+n_path(X).
        0.4::r(X) :- n_path(X).
        s(X) :- r(X), n_path(X).
        0.4::s(X) :- no_n_path(X).
        r(X) :- s(X), no_n_path(X).
    """
    assert answers(text) == ("holds", "holds")


def without_short_cycles(longest):
    rounds = (
        ", ".join(f"e(X{n},X{(n + 1) % length})" for n in range(length))
        for length in range(1, longest + 1)
    )
    return SPREAD + "".join(f":- {body}.\n" for body in rounds)


def test_the_first_cycle_may_need_five_individuals():
    assert answers(without_short_cycles(4))[0] == "fails"


def test_a_fruitless_search_proves_nothing_and_says_how_far_it_went():
    report = completed(without_short_cycles(6))
    assert report.properties["acyclic_everywhere"] == "unknown"
    assert any("no example with up to" in reason for reason in report.explanation.reasons)


def test_a_time_out_is_unknown(monkeypatch):
    monkeypatch.setattr("causelog.limits._LEAST_SECONDS", 0)
    report = completed(SPREAD + RIGHT, limits=Limits(seconds=0))
    assert report.properties["acyclic_everywhere"] == "unknown"
    assert "more than 0 s" in plain(" ".join(report.explanation.reasons))


@needs_corpus
def test_nine_in_ten_public_programs_get_both_answers():
    texts = (p.read_text("utf-8", "replace") for p in corpus_files("problog/**/*.pl", "**/*.cpl"))
    found = [answers(text) for text in texts if not snapshot(text).program.gaps]
    assert sum("unknown" not in both for both in found) >= 0.9 * len(found) > 0
