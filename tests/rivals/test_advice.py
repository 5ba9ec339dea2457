"""The rival and the advice as users meet them: in reports and on the command line."""

import pytest

from causelog.analysis.refusal import Refusal
from causelog.prose import plain
from support import causelog, named_edges, snapshot, verification

RULES = """\
0.3::need(C,P) :- country(C), product(P).
0.6::imp(A,B) :- need(A,P), neg_prod(A,P), prod(B,P).
neg_prod(C,P) :- country(C), product(P), \\+prod(C,P).
"""
FACTS = "country(c1). country(c2). country(c3). product(p). prod(c2,p).\n"
CHAIN = "0.5::x0.\n" + "".join(f"0.1::x{n + 1}. 0.6::x{n + 1} :- x{n}.\n" for n in range(250))


def undetermined(opened):
    return [clause for clause in opened.report.clauses if clause.status == "undetermined"]


def explanation(text):
    return plain("\n".join(undetermined(snapshot(text))[0].explanation.reasons))


def test_trade_offers_a_second_producer_or_product_and_no_further_consumer():
    text = explanation(RULES + FACTS)
    assert (
        "predicts 0.18 for imp(c1,c2) under do(need(c1,p)), where this program predicts 0.6" in text
    )
    assert "prod(c3,p) also holds would settle this clause" in text
    assert "product(new_p) and prod(c2,new_p), would settle this clause" in text
    assert "like c1" not in text
    assert "not evidence" in text


def test_advice_respects_constraints():
    text = explanation(RULES + FACTS + ":- prod(A,P), prod(B,P), A \\= B.")
    assert "prod(c3,p)" not in text and "like c2" not in text
    assert "like p" in text


def test_a_large_database_keeps_its_prediction_and_gets_advice_on_request():
    opened = snapshot(RULES + FACTS + "".join(f"country(d{n}).\n" for n in range(2000)))
    (clause,) = undetermined(opened)
    assert "predicts 0.18" in clause.explanation.reasons[1]
    assert "over its budget" in clause.explanation.reasons[2]
    assert "would settle this clause" in opened.advice(clause.span)[0]
    assert opened.rival(clause.span).text.count("::") == 4


def test_a_rival_rewrites_only_what_must_turn():
    opened = snapshot(CHAIN)
    clauses = undetermined(opened)
    for turned in 1, 30:
        rival = opened.rival(clauses[turned - 1].span)
        edges = named_edges(verification(rival.text).model)
        assert len(edges - named_edges(verification(CHAIN).model)) == turned
    assert "more than 200 edges" in opened.rival(clauses[-1].span).reason


def test_each_mega_example_has_its_own_rival(tmp_path):
    examples = "".join(f"begin(model({m})).\np({m}1).\nend(model({m})).\n" for m in "uv")
    path = tmp_path / "learned.pl"
    path.write_text("0.3::a(X) :- p(X).\n0.5::b(X) :- a(X).\n" + examples)
    for options, name in ([], "u1"), (["--example", "v"], "v1"):
        out = causelog("rival", path, "--line", 2, *options).out
        assert named_edges(verification(out).model) == {(f"b({name})", f"a({name})")}


def test_unknown_probabilities_have_no_rival():
    opened = snapshot("t(_)::a.\n0.5::b :- a.")
    (clause,) = undetermined(opened)
    assert not clause.has_rival
    assert isinstance(opened.rival(clause.span), Refusal)


def test_the_command_prints_a_program_that_holds_its_data(tmp_path):
    rules, data = tmp_path / "rules.pl", tmp_path / "data.pl"
    rules.write_text(RULES)
    data.write_text(FACTS)
    status, out, err = causelog("rival", rules, "--line", 2, "--data", data)
    assert status == 0 and "would settle" in err
    assert named_edges(verification(out).model) == {
        (f"imp({c},c2)", f"need({c},p)") for c in ("c1", "c3")
    }


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        (1, 1, "this one is base-rate"),
        (3, 1, "no random clause"),
        (0, 2, "no line"),
        (9, 2, "no line"),
    ],
)
def test_the_command_says_why_there_is_no_rival(tmp_path, line, status, message):
    path = tmp_path / "trade.pl"
    path.write_text(RULES + FACTS)
    run = causelog("rival", path, "--line", line)
    assert (run.status, run.out) == (status, "")
    assert message in run.err


def test_a_prediction_does_not_depend_on_unrelated_clauses():
    last = undetermined(snapshot(CHAIN + "0.3::a.\n0.5::b :- a."))[-1]
    assert "predicts 0.15 for b under do(a)" in str(last.explanation)
