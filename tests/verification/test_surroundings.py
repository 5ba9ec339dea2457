"""A component's verdict depends on that component alone."""

import random
import re

from assumptions.random_programs import Generator
from assumptions.reference import random_model
from causelog.source import text_at
from support import seeds, snapshot

RELATIONAL = [
    "0.5::x0. 0.7::x1(T) :- x0, train(T). train(t1). train(t2).",
    "0.3::x0(X). 0.4::x1 :- x0(X), train(X). 0.5::x2(X) :- x1, train(X). train(t1). train(t2).",
    "base(x0(train)). train(t1). 0.5::x0(X). 0.3::x1 :- x0(X).",
    "0.3::x0(X) :- train(X). 0.6::x1(X,Y) :- x0(X), train(Y). train(t1). train(t2). fast(t1).",
]


def program(draw):
    seed = draw.random()
    return draw.choice(
        [
            lambda: str(random_model(seed)),
            lambda: str(Generator(seed, cycles=draw.random() < 0.4, coins=draw.random() < 0.4)),
            lambda: draw.choice(RELATIONAL).replace(". ", ".\n") + "\n",
        ]
    )()


def renamed(text, suffix):
    names = re.sub(r"\b([dnxy]\d+|coin\d+|train|fast|t\d)\b", rf"\1_{suffix}", text)
    return re.sub(r"\(([abc])\)", rf"(\1_{suffix})", names)


def verdicts(text):
    taken = snapshot(text)
    return {
        text_at(taken.sources, clause.span): (
            clause.status.removesuffix("-everywhere"),
            clause.edges,
            clause.forced,
        )
        for clause in taken.report.clauses
    }


def test_a_verdict_is_the_same_beside_other_clauses_in_any_order_and_with_any_query():
    seen = set()
    for seed in seeds(40):
        draw = random.Random(seed)
        text = program(draw)
        alone = verdicts(text)
        lines = (text + "".join(renamed(program(draw), n) for n in range(2))).splitlines()
        atoms = re.findall(r"\b(?:[dxy]\d+|coin\d+)\b(?:\([^)]*\))?(?!/)", text)
        lines += [
            f"query({re.sub(r'\b[A-Z]\b', 'stranger', atom)})." for atom in draw.sample(atoms, 2)
        ]
        draw.shuffle(lines)
        together = verdicts("\n".join(lines))
        assert {clause: together[clause] for clause in alone} == alone, "\n".join(lines)
        seen |= {status for status, _, _ in alone.values()}
    assert seen >= {"verified", "undetermined", "blocked"}


def test_an_unfaithful_component_is_blocked_after_hundreds_of_faithful_ones():
    def chain(n):
        links = (
            f"0.1::c{n}_{i + 1}. 0.{500 + n % 20}::c{n}_{i + 1} :- c{n}_{i}." for i in range(9)
        )
        return f"0.5::c{n}_0. {' '.join(links)}\n"

    cancelling = "0.5::a. 0.5::b :- a. 0.2::c :- a, \\+b. 0.8::c :- a, b. 0.5::c :- \\+a."
    report = snapshot("".join(map(chain, range(400))) + cancelling).report
    assert (report.verdict, report.clauses[-1].status) == ("blocked", "blocked")
