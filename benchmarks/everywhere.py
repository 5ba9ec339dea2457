"""What deciding every database costs: a whole check, against one that stops before that stage."""

import random
import sys
from pathlib import Path

from harness import row, saved, table, timed

from causelog.analysis import Snapshot

RULES = 200
CLOSURE = "above(X,Y) :- link(X,Y).\nabove(X,Z) :- link(X,Y), above(Y,Z).\n:- above(X,X).\n"
FACTS = "node(a). node(b). link(a,b). time(0). time(1). kind(a).\n"


def layers(draw):
    """No recursion, but many predicates that are linked in threes."""
    yield "0.5::p0(X) :- node(X).\n0.5::p1(X) :- node(X)."
    for n in range(2, RULES):
        first, second = draw.sample(range(max(n - 8, 0), n), 2)
        yield f"0.5::p{n}(X) :- link(X,Y), p{first}(Y), \\+p{second}(X)."


def time_steps(draw):
    """One large loop of predicates, which an integer step orders."""
    size = RULES // 2
    for n in range(size):
        yield f"0.5::p{n}(T) :- time(T)."
        causes = f"p{(n + 1) % size}(S), p{draw.randrange(size)}(S)"
        yield f"0.5::p{n}(T) :- time(T), S is T-1, {causes}."


def open_network(draw):
    """One large loop of predicates along links that nothing restricts."""
    size = RULES // 2
    for n in range(size):
        yield f"0.5::p{n}(X) :- node(X)."
        yield f"0.5::p{n}(X) :- link(X,Y), p{(n + 1) % size}(Y), p{draw.randrange(size)}(Y)."


def hierarchy(draw):
    """The same, with a constraint that keeps the links acyclic."""
    yield from open_network(draw)
    yield CLOSURE


def guards(_):
    """Many small loops, each broken by exclusive conditions."""
    for n in range(RULES // 5):
        yield f"plain{n}(X) :- node(X), \\+kind(X)."
        yield f"0.5::r{n}(X) :- kind(X).\n0.5::s{n}(X) :- r{n}(X), kind(X)."
        yield f"0.5::s{n}(X) :- plain{n}(X).\n0.5::r{n}(X) :- s{n}(X), plain{n}(X)."


def check(path, stage):
    snapshot = Snapshot(path, lambda name: Path(name).read_text(encoding="utf-8"))
    reports = snapshot.reports()
    print(*(next(reports) if stage == "plain" else [*reports][-1]).properties.items(), sep="\n")


def main():
    columns = "Plain check", "With every database", "Ratio", "Acyclic", "Triangle-free"
    table(f"Every database, {RULES} rules, processor seconds", "Program", *columns)
    for workload in layers, time_steps, hierarchy, open_network, guards:
        path = saved("rules.pl", "\n".join([*workload(random.Random(1)), FACTS]))
        plain, whole = (timed([sys.executable, __file__, path, s]) for s in ("plain", "whole"))
        answers = [line.split("'")[3] for line in whole.output.splitlines() if "everywhere" in line]
        seconds = plain.cpu_seconds, whole.cpu_seconds
        row(workload.__name__, *seconds, seconds[1] / seconds[0], *answers)


if __name__ == "__main__":
    check(*sys.argv[1:]) if sys.argv[1:] else main()
