"""Knowing less of a program never claims more than knowing all of it."""

import random

import pytest

import causelog
from assumptions.reference import random_model
from causelog.limits import Limits
from support import seeds, snapshot
from verification.test_against_brute_force import relational_program

# Each is true, but Causelog cannot tell, or stops at an error before it can.
OPAQUE_GOALS = ["!", "opaque", "once(true)", "(true ; 0 < 1/0)"]


def program(seed):
    draw = random.Random(seed)
    text = str(random_model(seed)) if seed % 2 else relational_program(draw)[0]
    return text.strip().split("\n"), draw


def claims(text, **options):
    report = snapshot(text, **options).report
    verified = {
        text.count("\n", 0, clause.span.start)
        for clause in report.clauses
        if clause.status.startswith("verified")
    }
    return verified, report.properties


def assert_claims_no_more(part, whole, context):
    assert part[0] <= whole[0], context
    for name, value in part[1].items():
        assert {value, whole[1][name]} != {"holds", "fails"}, (name, context)


@pytest.mark.parametrize("goal", OPAQUE_GOALS)
def test_an_unread_goal(goal):
    for seed in seeds(60):
        lines, draw = program(seed)
        whole = claims("\n".join(lines))
        hidden = draw.choice([n for n, line in enumerate(lines) if not line.startswith("%")])
        lines[hidden] = (
            lines[hidden][:-1] + (", " if ":-" in lines[hidden] else " :- ") + goal + "."
        )
        text = "\n".join([*lines, "opaque :- !." * (goal == "opaque")])
        assert_claims_no_more(claims(text), whole, text)


@pytest.mark.parametrize(
    "unread",
    [
        "0.5::d :- {}, !.",
        "0.5::d :- q. q :- {}, !.",
        "0.5::d :- holds({}). holds(G) :- G, !.",
        "0.5::d :- (n(X) -> {} ; n(2)). n(1).",
        "0.5::d :- seen, !. seen :- {}.",
    ],
)
def test_a_cause_inside_an_unread_goal_joins_its_effect(unread):
    collider = "0.5::a. 0.5::b. 0.5::other.\n0.7::c :- a, b.\n"
    assert claims(collider + unread.format("c"))[0] == set()
    assert claims(collider + unread.format("other"))[0] == {1}


def test_a_grounding_that_stops_early():
    for seed in seeds(100):
        lines, draw = program(seed)
        text, limits = "\n".join(lines), Limits(ground_size=draw.randint(1, 40))
        assert_claims_no_more(claims(text, limits=limits), claims(text), (text, limits))


@pytest.mark.parametrize(
    ("link", "unread"),
    [
        ("base(a(thing)).", "thing(t2) :- X > 1."),
        ("base(a(thing)).", "thing(X) :- X is 1/0."),
        ("same(X) :- thing(X), b(X).", "thing(X) :- X is 1/0."),
    ],
)
def test_an_unread_source_of_individuals(link, unread):
    text = "0.3::a(X). 0.4::z.\n0.5::b(X) :- a(X), z.\nany :- b(_). thing(t1).\n" + link + "\n"
    assert claims(text)[0] == {1}
    assert claims(text + unread)[0] == set()
    model = causelog.loads(text + unread)
    assert model.query("b(t1)")[0].probability == pytest.approx(0.06)
    with pytest.raises(causelog.QueryError, match="supplies individuals"):
        model.query("any")


def test_an_unknown_sort_stays_unknown_after_an_edit_of_a_comment():
    text = "base(a(thing)). 0.3::a(X). 0.4::z. 0.5::b(X) :- a(X), z.\n"
    text += "thing(t1). thing(t2) :- \\+odd. odd :- \\+odd.\n"
    before = snapshot(text)
    assert before.report.verdict == "blocked"
    assert snapshot(text + "% later", previous=before).report.verdict == "blocked"


def test_a_constraint_over_an_unknown_sort_cannot_be_checked():
    text = "base(ok(thing)). ok(t1). thing(t1).\n0.5::b :- a, z.\n"
    text += "0.5::a. 0.4::z. :- \\+ok(X), X @< z.\n"
    assert claims(text)[0] == {1}
    assert claims(text + "thing(t2) :- X > 1.")[0] == set()
