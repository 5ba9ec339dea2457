import itertools
import random

import pytest

from causelog.causal import automorphisms
from causelog.causal.automorphisms import FactStructure
from causelog.causal.identical_parts import IdenticalParts
from causelog.explain.edge_reasons import why_forced
from causelog.limits import Budget, Limits, Watcher
from support import seeds, snapshot, statuses, verification

FORK = "0.5::storm.\n0.7::late(T) :- storm, train(T).\n"


def is_automorphism(facts, image):
    return {(name, tuple(image.get(c, c) for c in row)) for name, row in facts} == facts


@pytest.mark.parametrize("seed", seeds(60))
def test_the_search_finds_a_permutation_exactly_when_there_is_one(seed):
    draw = random.Random(seed)
    constants = list("abcdef")
    facts = {("in", (constant,)) for constant in constants}
    for name in "ef"[: draw.randint(1, 2)]:  # Regular graphs defeat colour refinement.
        facts |= {(name, pair) for pair in zip(constants, draw.sample(constants, 6), strict=True)}
    if draw.random() < 0.5:
        facts |= {(name, row[::-1]) for name, row in facts}
    images = [dict(zip(constants, p, strict=True)) for p in itertools.permutations(constants)]
    group = [image for image in images if is_automorphism(facts, image)]
    structure = FactStructure(sorted(facts), Budget(Limits(), Watcher()))
    for source, target in itertools.permutations(constants[1:], 2):
        found = structure.automorphism([("a", "a"), (source, target)])
        assert (found is not None) == any(g["a"] == "a" and g[source] == target for g in group)
        if found is not None:
            assert is_automorphism(facts, found) and found[source] == target and "a" not in found


@pytest.mark.parametrize("seed", seeds(40))
def test_an_exchange_of_parts_is_an_automorphism_that_spares_the_fixed_constants(seed):
    draw = random.Random(seed)
    pattern = [(draw.choice("ef"), draw.choices("abc", k=2)) for _ in range(3)]
    facts = [
        (name, tuple(f"{constant}{copy}" for constant in row))
        for copy in range(6)
        for name, row in (pattern if copy < 3 else draw.sample(pattern * 2, 3))
    ]
    parts = IdenticalParts(facts, Budget(Limits(), Watcher()))
    fixed = {facts[0][1][0]}
    assert parts.exchange(facts[3][1][0], fixed)
    for constant in {constant for _, row in facts for constant in row}:
        if found := parts.exchange(constant, fixed):
            assert is_automorphism(set(facts), found) and sorted(found) == sorted(found.values())
            assert found[constant] != constant and fixed.isdisjoint(found)


@pytest.mark.parametrize("seed", seeds(30))
def test_exchanges_force_the_edges_that_searches_force(seed, monkeypatch):
    monkeypatch.setattr("causelog.causal.identical_parts._MOST_FACTS", 3 + seed % 5)
    draw = random.Random(seed)
    text = FORK + "0.5::strike(C) :- car(_,C).\n0.5::halt(T) :- car(T,C), strike(C).\n"
    for n in range(25):
        text += f"train(t{n}). car(t{n},c{n - draw.choice([0, 0, 1]) + 1}). "
        text += draw.choice(["", "", f"red(t{n}). ", f"next(t{n},t{draw.randrange(25)}). "])

    def forced():
        found = verification(text)
        return {
            edge: why_forced(found, edge) for edge in found.model.edges() if found.is_forced(edge)
        }

    searched = forced()
    monkeypatch.setattr("causelog.causal.orientation._MOST_SEARCHES", 0)
    assert forced().keys() == searched.keys() != set()


def test_one_odd_part_among_many_copies_stays_open():
    trains = "".join(f"train(t{n}). car(t{n},c{n}). " for n in range(100))
    (_, clause) = snapshot(FORK + trains + "red(c70).").report.clauses
    assert (clause.edges, clause.forced) == (100, 99)


def rings(*sizes):
    return "".join(
        f"train(t{r}_{i}). next(t{r}_{i},t{r}_{(i + 1) % size}).\n"
        for r, size in enumerate(sizes)
        for i in range(size)
    )


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        (rings(500), "verified"),
        (rings(3, 1), "undetermined"),
        ("train(t1). train(t2). car(t1,c1). car(t2,c2). red(c1). red(c2).", "verified"),
        ("train(t1). train(t2). car(t1,c1). car(t2,c2). red(c1).", "undetermined"),
        ("train(1). train(2).", "undetermined"),
        ("train(d). train(e). n(1). big(N) :- n(N), N > 3.", "verified"),
        ("train(pi). train(e). big(T) :- train(T), T > 3.", "undetermined"),
        ("train(T) :- at(T,_). at(a,pi). at(b,e). P::hot(T) :- at(T,X), P is 1/X.", "undetermined"),
        ("train(t1). train(t2). at(t1,pi). at(t2,e). 1/X::hot(T) :- at(T,X).", "undetermined"),
        ("train(d). train(e). 0.5::big(T) :- T > 1. base(big(train)).", "undetermined"),
        ("train(no(a)). train(no(b)).", "verified"),
        ("train(no(a)). train(yes(a)).", "undetermined"),
        ("train(t1). train(t2). query(late(t1)). evidence(late(t2)).", "verified"),
        ("train(t1). train(t2). 0.5::other(t1).", "undetermined"),
        ("train(t1). train(t2). :- train(t3), train(t1).", "undetermined"),
        ("train(t1). train(t2). before(X,Y) :- train(X), train(Y), X @< Y.", "undetermined"),
        ("train(t1). train(t2). all(L) :- findall(T, train(T), L).", "undetermined"),
        ("train(t1). train(t2). n(N) :- aggregate_all(count, train(_), N).", "verified"),
        ("train(t1). train(t2). odd :- train(_), !.", "undetermined"),
        ("train(t1). train(t2). input(t1).", "undetermined"),
        ("train(t1). train(t2). base(t1).", "undetermined"),
        (
            "train(t1). train(t2). stop(t1,1). stop(t1,2). stop(t2,2). stop(t2,1).\n"
            "route(T,L) :- train(T), findall(S, stop(T,S), L).",
            "undetermined",
        ),
    ],
)
def test_what_a_symmetry_must_preserve(rest, status):
    (found,) = statuses(FORK + rest)
    assert found.removesuffix("-everywhere") == status


def test_a_search_that_is_cut_short_claims_no_rival(monkeypatch):
    monkeypatch.setattr(automorphisms, "_EASY_EFFORT", 4)
    monkeypatch.setattr(automorphisms, "_BASE_EFFORT", 4)
    monkeypatch.setattr(automorphisms, "_EFFORT_PER_FACT", 0)
    clause = snapshot(FORK + rings(20)).report.clauses[1]
    explanation = " ".join(clause.explanation.reasons)
    assert clause.status == "undetermined"
    assert "cut short" in explanation and "gives the same distribution" not in explanation
