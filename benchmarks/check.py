"""`causelog check` beside `problog ground`, whole process against whole process."""

import json

from harness import apart, row, saved, table, timed, tool
from workloads import (
    CHECK_WORKLOADS,
    chain,
    evidence_facts,
    full_table,
    plain_facts,
    probabilistic_facts,
    reachability,
    skewed,
    symmetric,
    trade,
)


def check(path, runs=5):
    timing = timed([tool("causelog"), "check", path, "--format", "json"], runs)
    (report,) = json.loads(timing.output)["files"]
    assert report["verdict"] != "blocked", report["explanation"]
    return timing, report["edges"]


def write(workload, size):
    return saved("program.pl", workload(size))


def written(workload, size):
    return apart(write, workload, size)


def main():
    table("About 1e4 edges", "Workload", "Edges", "causelog check", "problog ground", "Ratio")
    for workload in CHECK_WORKLOADS:
        path = saved("program.pl", workload(10_000))
        ours, edges = check(path)
        theirs = timed([tool("problog"), "ground", path], timeout=60)
        row(workload.__name__, f"{edges:,}", ours, theirs, theirs.seconds / ours.seconds)

    table("A tiny file", "causelog check", "problog", "Ratio")
    path = saved("program.pl", trade(6, products=2))
    ours, theirs = check(path, runs=15)[0], timed([tool("problog"), path], runs=15)
    row(ours, theirs, ours.seconds / theirs.seconds)

    table("Tables", "128 rows", "1,024 rows", "Ratio")
    small, large = (check(saved("program.pl", full_table(rows)))[0] for rows in (128, 1024))
    row(small, large, large.seconds / small.seconds)

    limits = "seconds = 120, rounds = 2000000, ground_size = 9000000"
    limits += ", file_megabytes = 64, clauses = 3000000"
    saved("causelog.toml", f"limits = {{{limits}}}")

    table("A million facts, as text", "Kind", "Time", "Times plain facts", "Peak memory (MiB)")
    plain = None
    for workload in plain_facts, probabilistic_facts, evidence_facts:
        timing = timed([tool("causelog"), "check", written(workload, 1_000_000)], runs=2)
        assert timing.finished, timing.output
        plain = plain or timing
        row(workload.__name__, timing, timing.seconds / plain.seconds, round(timing.megabytes))

    table("Growth", "Workload", "1e5 edges", "1e6 edges", "Ratio", "Peak memory (MiB)")
    for workload in trade, reachability, chain, skewed, symmetric:
        small, large = (check(written(workload, n))[0] for n in (100_000, 1_000_000))
        row(workload.__name__, small, large, large.seconds / small.seconds, round(large.megabytes))


if __name__ == "__main__":
    main()
