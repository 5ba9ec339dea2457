"""The ways to ask, good and bad, through the command line and the editor's functions."""

import pickle
import subprocess
import sys

import pytest

import support
from causelog.analysis.questions.queries import marginals, query_hints
from causelog.inference import compiled_model
from causelog.limits import Cancelled, Watcher
from causelog.prose import plain

PEOPLE = "0.3::stress(X) :- person(X).\n0.5::smokes(X) :- stress(X).\nperson(ann). person(bob).\n"


@pytest.fixture
def query(tmp_path):
    def run(text, *arguments, format="json"):
        (tmp_path / "main.pl").write_text(text)
        return support.causelog("query", tmp_path / "main.pl", *arguments, "--format", format)

    return run


@pytest.mark.parametrize(
    ("more", "arguments", "expected"),
    [
        ("query(smokes(_)).", [], [("smokes(ann)", 0.15), ("smokes(bob)", 0.15)]),
        ("query(smokes(X)) :- person(X), X \\= ann.", [], [("smokes(bob)", 0.15)]),
        ("query(\\+smokes(ann)). query(\\+smokes(ann)).", [], [("\\+smokes(ann)", 0.85)]),
        ("evidence(stress(X)) :- person(X).", ["smokes(bob)"], [("smokes(bob)", 0.5)]),
        ("do(stress(_), false).", ["smokes(bob)"], [("smokes(bob)", 0)]),
        ("do(\\+stress(bob)).", ["--do", "stress(bob)", "smokes(bob)"], [("smokes(bob)", 0.5)]),
        ("dog(rex). do(stress(X)) :- dog(X).", ["smokes(rex)"], [("smokes(rex)", 0.5)]),
        ("dog(rex). do(stress(rex)). do(\\+smokes(_)).", ["smokes(rex)"], [("smokes(rex)", 0)]),
        ("dog(rex).", ["smokes(rex)", "dog(X)"], [("smokes(rex)", 0), ("dog(rex)", 1)]),
        ("", ["smokes(ann), \\+stress(bob)"], [("smokes(ann),\\+stress(bob)", 0.105)]),
        (
            "/* ?- prob(smokes(ann),do(stress(ann)),P),bar(P,C).\n?- prob(smokes(ann),P).\n*/",
            [],
            [("smokes(ann)", 0.5), ("smokes(ann)", 0.15)],
        ),
        (
            "",
            ["stress(ann)", "--given", "stress(ann);stress(bob)"],
            [("stress(ann)", 0.588235294118)],
        ),
        ("", ["smokes(ann);\\+stress(ann)"], [("(smokes(ann);\\+stress(ann))", 0.85)]),
        ("0.5::f(0). 0.5::f(s(N)) :- f(N).", ["f(s(s(0)))"], [("f(s(s(0)))", 0.125)]),
        ("odd :- assertz(z(1)).", ["smokes(ann)"], [("smokes(ann)", 0.15)]),
    ],
)
def test_answers(query, more, arguments, expected):
    run = query(PEOPLE + more, *arguments)
    assert [(r["atom"], r["probability"]) for r in run.json()["results"]] == expected
    assert run.status == 0


@pytest.mark.parametrize(
    ("more", "arguments", "code", "words"),
    [
        ("", ["smoke(ann)"], "unknown-atom", "did you mean smokes?"),
        ("", ['smokes("ann")'], "unknown-atom", "did you mean ann?"),
        ('person("cy").', ["smokes(cy)"], "unknown-atom", 'did you mean "cy"?'),
        ("person('7').", ["smokes(7)"], "unknown-atom", "did you mean '7'?"),
        ("person(7).", ["smokes('7')"], "unknown-atom", "did you mean 7?"),
        ("", ["smokes"], "unknown-atom", "there is smokes/1"),
        ("", ["smokes(anne)"], "unknown-atom", "did you mean ann?"),
        ("", ["smokes(ann)", "--do", "stress(bobb)"], "unknown-atom", "did you mean bob?"),
        ("evidence(stres(ann), false).", ["smokes(ann)"], "unknown-atom", "did you mean stress?"),
        ("do(smokes(ann)). do(\\+smokes(ann)).", ["stress(ann)"], "invalid-query", "both"),
        ("evidence(stress(ann), maybe).", ["smokes(ann)"], "unanswerable", "was not read"),
        ("query(X).", [], "unanswerable", "was not read"),
        ("oops(.", ["smokes(ann)"], "unanswerable", "was not read"),
        ("query(smokes(ann)", [], "syntax-error", ""),
        ("stress(X) :- person(X), !.", ["smokes(ann)"], "unanswerable", "was not read"),
        ("t(_)::stress(ann).", ["smokes(ann)"], "unanswerable", "not known"),
        ("0.5::p :- \\+q. 0.5::q :- \\+p.", ["p"], "unanswerable", "neither true nor false"),
        ("p :- \\+q. q :- \\+p.", ["p"], "unanswerable", "its own negation"),
        ("", ["stress(ann)", "--given", "\\+person(bob)"], "impossible-evidence", "cannot hold"),
    ],
)
def test_errors(query, more, arguments, code, words):
    run = query(PEOPLE + more, *arguments)
    (error,) = run.json()["errors"]
    assert (run.status, run.json()["results"], error["code"]) == (1, [], code)
    assert words in error["message"]
    assert code in query(PEOPLE + more, *arguments, format="text").err


@pytest.mark.parametrize(
    "arguments", [[], ["smokes("], ["a", "--samples", "0"], ["a", "--example", "x"]]
)
def test_wrong_usage(query, arguments):
    run = query(PEOPLE, *arguments)
    assert (run.status, run.out) == (2, "") and run.err


def test_impossible_evidence_names_a_smallest_conflict(query):
    text = "0.5::a. 0.5::b. 0.5::c. 0.5::d. x :- a, b, c. y :- d.\n"
    text += "evidence(a). evidence(b). evidence(c). evidence(\\+x). evidence(d). evidence(\\+y)."
    (error,) = query(text, "a").json()["errors"]
    assert error["message"] == "the evidence is impossible: d and \\+y cannot hold together"


def test_a_query_without_an_answer_says_so(query):
    text = PEOPLE + "0.5::pet(X) :- person(X), X = cy. query(pet(P)). query(smoke(ann))."
    assert query(text).json()["unanswered"] == ["pet(P)", "smoke(ann)"]
    assert query(text, format="text").out.splitlines() == [
        "P(pet(P)) has no answer: no atom that fits it can be true.",
        "P(smoke(ann)) has no answer.",
    ]


def test_a_query_needs_a_do_for_each_decision_that_it_depends_on(query):
    text = "?::umbrella. 0.3::rain. 0.9::wet :- rain, \\+umbrella."
    found = query(text, "wet", "rain").json()
    assert [result["atom"] for result in found["results"]] == ["rain"]
    assert "the decision umbrella" in found["errors"][0]["message"]
    assert query(text, "wet", "--given", "umbrella").status == 1
    assert query(text, "wet", "--do", "\\+umbrella").json()["results"][0]["probability"] == 0.27


def test_text_has_four_digits_unless_that_looks_certain(query):
    out = query("0.123456::a. 0.999991::b.", "a", "b", format="text").out
    assert out == "P(a) = 0.1235\nP(b) = 0.99999\n"


def test_one_bad_query_leaves_the_others(query):
    found = query(PEOPLE + "query(smoke(ann)). query(smokes(ann)).").json()
    assert (len(found["results"]), found["errors"][0]["line"]) == (1, 4)


def test_text_shows_a_probability_that_no_float_holds(query):
    assert query("1.0e-200::a. 3.0e-200::b.", "a,b", format="text").out == "P(a,b) = 3e-400\n"


def test_hints():
    text = PEOPLE + "do(stress(ann)).\nquery(smokes(ann)). query(smokes(X)). query(nope)."
    hints = pickle.loads(pickle.dumps(query_hints(support.snapshot(text))))
    assert [(text[hint.span.start : hint.span.end], hint.text) for hint in hints] == [
        ("query(smokes(ann)).", "0.5, unverified"),
        ("query(smokes(X)).", "2 answers: 0.15 to 0.5, unverified"),
        ("query(nope).", "no answer"),
    ]
    assert "Line 2: the distribution does not show" in plain(" ".join(hints[0].detail))


def test_marginals_reuse_the_grounding_of_the_check(monkeypatch):
    snapshot = support.snapshot(PEOPLE)
    assert snapshot.report
    monkeypatch.setattr(compiled_model, "GroundProgram", None)
    answers, errors = marginals(snapshot, ["stress(X)"], given=["smokes(ann)"], do=["smokes(bob)"])
    assert {atom: answer.probability for atom, answer in answers.items()} == {
        "stress(ann)": 1,
        "stress(bob)": 0.3,
    }
    assert not errors


def test_cancelling():
    stages = []
    watcher = Watcher(stages.append, lambda: "Answering queries" in stages)
    with pytest.raises(Cancelled):
        query_hints(support.snapshot(PEOPLE + "query(smokes(ann)).", watcher=watcher))


def test_a_small_query_imports_no_heavy_library():
    script = (
        "import sys, causelog; assert 'causelog.api' not in sys.modules\n"
        f"model = causelog.loads({PEOPLE!r})\n"
        "model.query('stress(X)', given='\\\\+smokes(ann)', do='smokes(bob)')\n"
        "assert not {'numpy', 'oxidd', 'networkx', 'clingo'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
