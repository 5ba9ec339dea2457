"""Programs of a chosen size. Those that run in ProbLog have queries that need the whole graph."""

import random
from itertools import permutations, product

TRADE_RULES = """\
0.3::need(C,P) :- country(C), product(P).
0.2::corrupt(C) :- country(C).
0.6::imp(A,B) :- need(A,P), neg_prod(A,P), prod(B,P).
0.5::grows(B) :- imp(A,B).
0.7::live(C) :- grows(C), \\+corrupt(C).
neg_prod(C,P) :- country(C), product(P), \\+prod(C,P).
"""


def facts(name, rows):
    return "".join(f"{name}({','.join(map(str, row))}).\n" for row in rows)


def trade(edges, products=10, queries="query(live(C)).\n"):
    """Each product has one producer, so each country gives about two edges for each product."""
    countries = max(edges // (2 * products), products + 1)
    return (
        TRADE_RULES
        + facts("country", ([f"c{i}"] for i in range(countries)))
        + facts("product", ([f"p{i}"] for i in range(products)))
        + facts("prod", ((f"c{i}", f"p{i}") for i in range(products)))
        + queries
    )


def chain(edges):
    return (
        "0.5::on(T) :- time(T).\n0.8::on(T) :- time(T), S is T-1, on(S).\n"
        + facts("time", ([i] for i in range(edges + 1)))
        + "query(on(T)).\n"
    )


def reachability(edges):
    """An internal transitive closure over short paths decides who can infect whom."""
    paths = max(edges // 190, 1)
    links = ((f"n{p}_{i}", f"n{p}_{i + 1}") for p in range(paths) for i in range(19))
    return (
        "reach(X,Y) :- link(X,Y).\nreach(X,Z) :- link(X,Y), reach(Y,Z).\n"
        "0.1::source(X) :- link(X,_).\n0.3::ill(Y) :- reach(X,Y), source(X).\n"
        + facts("link", links)
        + "query(ill(X)).\n"
    )


def skewed(edges):
    """A few people are followed by nearly everybody."""
    draw = random.Random(1)
    pairs = {(f"u{i // 3}", f"s{int(draw.paretovariate(0.5))}") for i in range(edges * 5 // 4)}
    return (
        "0.2::posts(S) :- star(S).\n0.4::buys(U) :- follows(U,S), posts(S).\n"
        + facts("star", sorted({(star,) for _, star in pairs}))
        + facts("follows", sorted(pairs))
        + "query(buys(U)).\n"
    )


def cyclic_join(edges):
    """The condition is a triangle of facts."""
    draw = random.Random(2)
    people = max(edges // 9, 20)
    pairs = {(i, i + draw.randint(1, 8)) for i in range(people) for _ in range(10)}
    return (
        "0.5::meet(X,Y) :- knows(X,Y).\n"
        "0.3::joins(X,Z) :- meet(X,Y), knows(Y,Z), knows(X,Z).\n"
        + facts("knows", ((f"p{a}", f"p{b}") for a, b in sorted(pairs)))
        + "query(joins(X,Z)).\n"
    )


def symmetric(edges):
    """Only automorphisms force these edges: each train has its own driver and depot."""
    return (
        "0.5::storm.\n0.7::late(T) :- storm, drives(_,T).\n"
        + facts("drives", ((f"d{i}", f"t{i}") for i in range(edges)))
        + facts("lives", ((f"d{i}", f"h{i // 2}") for i in range(edges)))
        + "query(late(T)).\n"
    )


def many_rules(edges):
    """A ground network, with one predicate for each node."""
    draw = random.Random(3)
    nodes = edges // 2
    rules = (
        f"0.{draw.randint(1, 9)}::x{i} :- x{a}, \\+x{b}.\n"
        for i in range(10, nodes)
        for a, b in [draw.sample(range(i // 2), 2)]
    )
    base_rates = "".join(f"0.1::x{i}.\n" for i in range(nodes))
    return (
        base_rates + "".join(rules) + "".join(f"query(x{i}).\n" for i in range(nodes // 2, nodes))
    )


def mega_examples(edges):
    """A learner's file with a small social network in each example. ProbLog cannot read it."""
    draw = random.Random(4)
    text = (
        ":- use_module(library(slipcover)).\n:- sc.\n:- begin_in.\n"
        "stress(X):0.3 :- person(X).\nsmokes(X):0.4 :- stress(X).\n"
        "ill(X):0.2 :- friend(X,Y), smokes(Y).\n:- end_in.\n"
    )
    for example in range(edges // 5):
        people = [f"p{example}_{i}" for i in range(draw.randint(2, 4))]
        pairs = [pair for pair in permutations(people, 2) if draw.random() < 0.3]
        text += (
            f"begin(model(m{example})).\n"
            + facts("person", zip(people))
            + facts("friend", pairs)
            + "".join(draw.choice(["ill({}).\n", "neg(ill({})).\n"]).format(p) for p in people)
            + f"end(model(m{example})).\n"
        )
    return text


def plain_facts(count, before="", after=""):
    """One relation over a thousand people and items, beside a small program."""
    return "0.5::a.\n0.5::b :- a, likes(p0,i0).\n" + "".join(
        f"{before}likes(p{n // 1000},i{n % 1000}){after}.\n" for n in range(count)
    )


def probabilistic_facts(count):
    return plain_facts(count, "0.3::")


def evidence_facts(count):
    return "0.3::likes(P,I).\n" + plain_facts(count, "evidence(", ",true)")


def full_table(rows):
    """One variable with a clause for each combination of its parents."""
    draw = random.Random(5)
    parents = [f"p{n}" for n in range(rows.bit_length() - 1)]
    bodies = product(*((parent, f"\\+{parent}") for parent in parents))
    return "".join(f"0.4::{parent}.\n" for parent in parents) + "".join(
        f"0.{draw.randint(100, 999)}::child :- {', '.join(body)}.\n" for body in bodies
    )


CHECK_WORKLOADS = [trade, chain, reachability, skewed, cyclic_join, symmetric, many_rules]
