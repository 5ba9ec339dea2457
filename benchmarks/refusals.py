"""How soon, and in how much memory, input past a limit is refused. The target is 10 s and 2 GB."""

import gzip
import random
from pathlib import Path

import workloads
from harness import apart, row, saved, table, timed, tool

PAIR = "0.5::v0.\n0.5::v1 :- v0.\n"


def program(text):
    return ["check", saved("program.pl", text)]


def with_table(text, header, rows):
    return [*program(text), "--observations", saved("rows.csv", header + "\n" + "".join(rows))]


def network(parents, body):
    names = [f"p{n}" for n in range(parents)]
    text = "network n {}\n"
    for name in *names, "c":
        text += f"variable {name} {{ type discrete [ 2 ] {{ y, n }}; }}\n"
    text += "".join(f"probability ( {name} ) {{ table 0.5, 0.5; }}\n" for name in names)
    text += f"probability ( c | {', '.join(names)} ) {{ {body} }}\n"
    return ["import", saved("network.bif", text)]


def packed_network():
    path = Path(saved("network.bif.gz", ""))
    path.write_bytes(gzip.compress(b" " * 100_000_000) * 40)
    return ["import", str(path)]


def wide_table(columns, rows):
    draw = random.Random(1)
    text = "0.5::v0. 0.5::v1.\n"
    text += "".join(
        f"0.2::v{n}. 0.5::v{n} :- v{n // 2 - 1}, v{n - 1}.\n" for n in range(2, columns)
    )
    lines = (",".join(draw.choices("01", k=columns)) + "\n" for _ in range(rows))
    return with_table(text, ",".join(f"v{n}" for n in range(columns)), lines)


def wide_graph(edges):
    text = "".join(f"a{n // 400} -> b{n % 400}\n" for n in range(edges))
    return ["import", saved("graph.dag", f"dag {{\n{text}}}\n")]


INPUTS = {
    "a file of 100 MB": lambda: program("% a note\n" * 11_000_000),
    "1.1 million probabilistic facts": lambda: program(workloads.probabilistic_facts(1_100_000)),
    "3 MB of rules": lambda: program("".join(f"0.5::a{n}(X) :- b(X).\n" for n in range(130_000))),
    "30 MB of ground rules": lambda: program(
        "".join(f"0.5::a{n + 2} :- a{n}, a{n + 1}.\n" for n in range(900_000))
    ),
    "an endless recursion": lambda: program("n(0). n(M) :- n(N), M is N+1. 0.5::a(N) :- n(N).\n"),
    "a join of a billion rows": lambda: program(
        "0.5::a(X,Y,Z) :- n(X), n(Y), n(Z). n(X) :- between(1,1000,X).\n"
    ),
    "a table of 2,000 variables": lambda: wide_table(2000, 1000),
    "a table of 3 million distinct cells": lambda: with_table(
        PAIR, "v0,v1", (f"{n},1\n" for n in range(3_000_000))
    ),
    "a table of a million columns": lambda: with_table(
        PAIR, ",".join(f"v{n}" for n in range(1_000_000)), [",".join("1" * 1_000_000) + "\n"] * 3
    ),
    "a table of 100 million rows": lambda: with_table(PAIR, "v0,v1", ["0,1\n1,1\n" * 50_000_000]),
    "a network of 4 GB, packed": packed_network,
    "a network with 2^40 cells": lambda: network(40, "default 0.5, 0.5;"),
    "a network of 15 MB with 3 million cells": lambda: network(21, f"table {'0.5, ' * 3_000_000};"),
    "a graph of 1 million edges": lambda: wide_graph(1_000_000),
}


def prepared(name):
    return INPUTS[name]()


def main():
    table("Refusals", "Input", "Seconds", "Peak memory (MiB)", "Says")
    for name in INPUTS:
        timing = timed([tool("causelog"), *apart(prepared, name)], runs=1, timeout=40)
        errors = (line for line in timing.output.splitlines() if line.startswith("error"))
        says = next(errors, timing.output.partition("\n")[0])
        row(name, timing.seconds, round(timing.megabytes), says[-140:])


if __name__ == "__main__":
    main()
