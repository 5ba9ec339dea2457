"""Programs that are easy to misread get ProbLog's answers, or none."""

from random import Random

import pytest
from problog import get_evaluatable
from problog.engine import NonGroundProbabilisticClause
from problog.program import PrologFile

from grounding.random_rules import RandomRules
from support import causelog, codes, seeds

SPELLINGS = ["p(a{}).", "p([a{}]).", "p(f(g(a{}))).", "p(\na{})."]
# One at most: ProbLog moves together the solutions of rules whose proofs need no fact.
RULE = "p(X) :- X = rule."
ASKERS = [
    "0.5::q(L) :- findall(X,p(X),L).\nquery(q(_)).",
    "0.5::q(_).\nquery(q(L)) :- findall(X,p(X),L).",
]


def assert_agrees_with_problog(path):
    ((atom, probability),) = get_evaluatable().create_from(PrologFile(str(path))).evaluate().items()
    question, _, answer = causelog("query", path).out.rpartition(" = ")
    assert question.startswith(f"P({atom}".replace(", ", ","))
    assert float(answer) == pytest.approx(probability) != 0


def random_files(random):
    """The main file first. A file may be consulted several times, but not by itself."""
    files = [["p(first).", random.choice(ASKERS)], [], [], []]
    random.choice(files).append(random.choice([RULE, ""]))
    for number in range(10):
        random.choice(files).append(random.choice(SPELLINGS).format(number))
    for number in [1, 2, 3, random.randint(1, 3)]:
        files[random.randrange(number)].append(f":- consult(file{number}).")
    return ["\n".join(random.sample(lines, len(lines))) + "\n" for lines in files]


@pytest.mark.parametrize("seed", seeds(30))
def test_collected_solutions_come_in_the_order_of_reading(seed, tmp_path):
    for number, text in enumerate(random_files(Random(seed))):
        (tmp_path / f"file{number}.pl").write_text(text)
    main = tmp_path / "file0.pl"
    assert_agrees_with_problog(main)


@pytest.mark.filterwarnings("ignore:The use of")
def test_nested_bodies_give_the_same_probabilities(tmp_path):
    path, compared = tmp_path / "main.pl", 0
    for seed in seeds(200):
        rules = RandomRules(seed, has_coins=True)
        text = f"{rules.text}{'0.9::' * (seed % 2)}q(X) :- {rules.question()}.\nquery(q(_))."
        path.write_text(text)
        try:
            theirs = get_evaluatable().create_from(PrologFile(str(path))).evaluate()
        except NonGroundProbabilisticClause:  # It has no coin for a variable of one branch alone.
            continue
        answers = causelog("query", path, "--format", "json").json()
        assert not answers["errors"], text
        ours = {a["atom"]: a["probability"] for a in answers["results"] if a["probability"] > 1e-12}
        assert ours == pytest.approx({str(a): p for a, p in theirs.items() if p > 1e-12}), text
        compared += bool(ours)
    assert compared > 50


@pytest.mark.parametrize(
    "text",
    [
        "0.5::print(doc). q :- print(doc).",
        "format(f1,pdf). 0.5::q :- format(_,_), \\+format(f1,png).",
        "db(X) :- server(X). server(s1). 0.5::q :- db(s1).",
        "0.5::dif(a,a). q :- dif(a,a).",
        "0.3::otherwise; 0.7::b. q :- otherwise.",
        "0.5::q :- X is 0.1+0.2, X =< 0.3.",
        "level(3.3). 0.5::q :- X is 1.1+2.2, level(X).",
        "0.5::a(_). q :- a(1), \\+a(2), a(3). o(1,true). o(2,false). o(3,none). "
        "evidence(a(X),V) :- o(X,V).",
        "0.5::q. evidence(q,none).",
        "0.5::a(1). 0.5::b(2). 0.5::c(1). 0.5::c(2). q :- (a(X) ; b(X)), \\+c(X).",
        "p(1). p(2). 0.5::q :- findall(X,p(X),[1,2]), p(X).",
        "p(a,1). p(b,2). 0.5::q :- findall(X,p(K,X),[1,2]), p(K,_), findall(Y,p(K,Y),[1]).",
        "0.5::q :- X is sign(-2.5)+float_integer_part(2.5), integer(X).",
        ":- use_module(library(lists)). 0.5::q :- sum_list([0.1,0.2],X), X =< 0.3.",
    ],
)
def test_an_unusual_program_gets_the_same_answer(text, tmp_path):
    (tmp_path / "main.pl").write_text(text + " query(q).")
    assert_agrees_with_problog(tmp_path / "main.pl")


def test_a_tiny_computed_probability_is_not_rounded_away(tmp_path):
    (tmp_path / "main.pl").write_text("P::q :- P is 1.5e-10*1e-10. query(q).")
    assert causelog("query", tmp_path / "main.pl").out == "P(q) = 1.5e-20\n"


@pytest.mark.parametrize(
    ("own", "is_read"),
    [("k(z).", True), ("p(z).", False), ("h(z).", False), ("h(X) :- p(X).", False)],
)
def test_the_predicate_of_a_module_is_not_merged_with_a_namesake(own, is_read):
    files = {"m.pl": ":- module(m,[p/1]). h(a). p(X) :- h(X)."}
    found = codes(f":- use_module(m). 0.5::q(X) :- p(X). {own}", files=files)
    assert ("unsupported" not in found) == is_read
