"""One program gets the same verdicts in every dialect and layout that can hold it."""

import re
from random import Random
from typing import NamedTuple

import pytest

from support import MAIN, named_edges, seeds, snapshot

LOGICAL = {"e": 2, "f": 1, "unread": 1, "i": 1, "j": 2}
RANDOM = {"a": 0, "b": 1, "c": 1, "r": 2}
RULES = [
    *("i(X) :- e(X,_).", "i(X) :- f(X), \\+e(X,X).", "i(X) :- d(X), (f(X) ; e(_,X))."),
    *("j(X,Y) :- e(Y,X).", "j(X,Y) :- e(X,Z), j(Z,Y).", "j(X,Y) :- f(X), d(Y), X \\= Y."),
]


class Parts(NamedTuple):
    facts: list[str]
    rules: list[str]
    mechanisms: list[tuple[str, str, str]]
    """A head, a body, and a weight that no other clause has."""


def random_parts(draw):
    def atom(name, pool):
        arity = (LOGICAL | RANDOM)[name]
        return f"{name}({','.join(draw.choices(pool, k=arity))})" if arity else name

    people = ["k1", "k2", "k3"]
    facts = [f"d({name})." for name in people]
    facts += [atom(name, people) + "." for name in ["e", "f", *draw.choices(list(LOGICAL), k=2)]]
    mechanisms, names = [], list(RANDOM)
    for rank, name in [*enumerate(names), *draw.choices(list(enumerate(names))[1:], k=3)]:
        head, goals = atom(name, "XY"), []
        if len(mechanisms) >= len(names):
            goals = [atom(draw.choice(pool), "XY") for pool in (names[:rank], "efij")]
            goals = ["\\+" * (draw.random() < 0.2) + goal for goal in goals[: draw.randint(1, 2)]]
        ranges = [f"d({v})" for v in "XY" if v in head + "".join(goals)]
        weight = f"0.{len(mechanisms) + 1}"
        mechanisms.append((head, ", ".join(ranges + goals) or "true", weight))
    return Parts(facts, draw.sample(RULES, 4), mechanisms)


def problog(parts):
    return [f"{weight}::{head} :- {body}." for head, body, weight in parts.mechanisms]


def lpad(parts, block):
    clauses = [f"{head}:{weight} :- {body}." for head, body, weight in parts.mechanisms]
    return [f":- begin_{block}.", *clauses, f":- end_{block}."]


def keyed(clauses, key):
    return [re.sub(r"\b(\w+)\(", rf"\1({key},", clause) for clause in clauses]


def layouts(parts):
    """For each, the lines of the main file and of `more.pl`."""
    facts, rules, _ = parts
    yield "one file", problog(parts) + rules + facts, []
    yield "backwards", (problog(parts) + rules + facts)[::-1], []
    yield "consulted", [":- consult(more).", *problog(parts), *rules[:2]], rules[2:] + facts
    yield "data", ["% causelog: data more.pl", *problog(parts), *facts[:4]], rules + facts[4:]
    yield "host", [":- use_module(library(pita)).", *lpad(parts, "lpad"), *rules, *facts], []

    learned = ["% causelog: data more.pl", *lpad(parts, "in")]
    inputs = [":- sc.", *(f"input({name}/{n})." for name, n in (LOGICAL | {"d": 1}).items())]
    example = ["begin(model(m)).", *facts[1:], "end(model(m))."]
    background = [":- begin_bg.", *rules[:2], ":- end_bg."]
    listed = ["bg([" + ",".join(f"({rule[:-1]})" for rule in rules) + "])."]
    yield "listed background", learned, inputs + listed + facts[:1] + example
    yield "keyed", learned, inputs + keyed(rules, "M") + keyed(facts, "m")
    mixed = ["begin(model(m)).", *facts[:4], "end(model(m)).", *keyed(facts[4:], "m")]
    yield "a block and keys", learned, inputs + listed + mixed
    yield "partly keyed", learned, inputs + background + keyed(rules[2:], "M") + keyed(facts, "m")


def respelt(lines, draw):
    """Takes some facts off the fast path."""
    is_fact = re.compile(r"[\w(),]+\.").fullmatch
    return [x.replace("(", "(\n") if is_fact(x) and draw.random() < 0.5 else x for x in lines]


def outcome(main, more):
    program = snapshot("\n".join(main), {"more.pl": "\n".join(more)})
    text = program.sources[MAIN].text
    clauses = {
        weight[0]: (clause.status.removesuffix("-everywhere"), clause.edges, clause.forced)
        for clause in program.report.clauses
        if clause.span.path == MAIN
        and (weight := re.search(r"0\.\d", text[clause.span.start : clause.span.end]))
    }
    (examined,) = program.examination.examined
    return program.report.verdict, clauses, named_edges(examined.verification.grounding.model)


@pytest.mark.parametrize("seed", seeds(25))
def test_the_layout_changes_no_verdict(seed):
    draw = Random(seed)
    (_, *plain), *others = layouts(random_parts(draw))
    expected = outcome(*plain)
    assert len(expected[1]) == 7
    for name, main, more in others:
        assert outcome(respelt(main, draw), respelt(more, draw)) == expected, name
