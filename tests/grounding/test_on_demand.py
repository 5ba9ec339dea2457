"""Programs whose heads have variables that only a caller binds get ProbLog's answers."""

from itertools import count
from random import Random

import pytest
from problog import get_evaluatable
from problog.program import PrologString

import causelog
from support import seeds, snapshot


def assert_agrees_with_problog(text):
    theirs = get_evaluatable().create_from(PrologString(text)).evaluate()
    expected = {str(atom).replace(" ", ""): p for atom, p in theirs.items() if p > 1e-12}
    ours = {a.atom: a.probability for a in causelog.loads(text).query() if a.probability > 1e-12}
    assert ours == pytest.approx(expected), text
    return expected


def random_program(seed):
    """The first argument is a number that is passed in, and the second a term that comes back."""
    draw, names, lines = Random(seed), count(), []
    for level in range(4):
        for number in range(draw.randint(1, 3)):
            numbers, body = ["N"], []
            for _ in range(draw.randint(0, 3)):
                given, fresh = draw.choice(numbers), f"V{next(names)}"
                callee = f"{draw.choice('pq')}{draw.randrange(level or 1)}"
                goals = [f"{fresh} is {given}+1", f"between(0,{given},{fresh})", f"{given} > 0"]
                goals += [f"{callee}({given},_)", f"\\+{callee}({given},x)"] * 2 * (level > 0)
                body.append(draw.choice(goals))
                numbers += [fresh] * (fresh in body[-1])
            body += ["N > 0, M is N-1", f"p{level}(M,x)"] * (number > 0 and draw.random() < 0.3)
            result = draw.choice(["x", "x", f"f({draw.choice(numbers)})"])
            own, other = f"p{level}(N,{result})", f"q{level}(N,{result})"
            heads = [f"0.3::{own}; 0.4::{other}", f"0.6::{own}", own, f"0.4::\\+q{level}(N,Any)"]
            lines.append(
                f"{draw.choice(heads[: 4 if number else 1])} :- {', '.join(body) or 'true'}."
            )
    draw.shuffle(lines)
    return "\n".join([*lines, f"query(p3({draw.randint(0, 2)},_)). query(q3(1,_))."])


def test_random_programs():
    answered = 0
    for seed in seeds(80):
        try:
            answered += bool(assert_agrees_with_problog(random_program(seed)))
        except causelog.QueryError as error:
            assert "grounding stopped" in str(error), seed
    assert answered > 50


@pytest.mark.parametrize(
    "text",
    [
        "0.5::coin(N). two(N) :- coin(N), M is N+1, coin(M). query(two(0)).",
        "1/2::d(T,1); 1/2::d(T,2). same(T) :- d(T,X), succ(T,U), d(U,X). query(same(1)).",
        "0.5::rain(T). 0.9::wet(T) :- rain(T). 0.5::wet(T) :- S is T-1, rain(S). query(wet(3)).",
        "0.5::s(X). t(X) :- s(X), s(f(X)). query(t(a)).",
        "0.5::r(T). old(T) :- S is T-1, r(S). both(T) :- r(T), old(T). query(both(2)).",
        "0.5::pair([a|b]). first(X) :- pair([X|_]). query(first(_)).",
        "0.5::p(N,[M|x]) :- M is N*2. query(p(1,_)).",
        "0.3::a; 0.4::b. a :- odd(1). odd(N) :- N > 0, M is N-1, \\+odd(M). query(b).",
    ],
)
def test_written_programs(text):
    assert assert_agrees_with_problog(text)


def test_a_typed_question_needs_no_query_in_the_file():
    model = causelog.loads(
        "base(coin(n)). n(1). 0.5::coin(N). two(N) :- coin(N), M is N+1, coin(M)."
    )
    assert model.query("two(7)")[0].probability == pytest.approx(0.25)


@pytest.mark.parametrize(("limit", "edges"), [("", 2), ("N < 3, ", 6)])
def test_a_condition_that_bounds_the_steps_keeps_the_whole_graph(limit, edges):
    text = f"0.5::coin(N). 0.9::two(N) :- coin(N), {limit}M is N+1, coin(M). evidence(two(0))."
    report = snapshot(text).report
    assert report.edges == edges
    assert ("cannot be grounded in full" in " ".join(report.explanation.reasons)) == (not limit)
