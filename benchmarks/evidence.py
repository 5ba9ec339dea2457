"""How often evidence misleads, beside two usual remedies, and how long it takes.

    python benchmarks/evidence.py [errors] [alarms] [speed] [scale] [--seeds N] [--networks ...]

It needs CAUSELOG_CORPUS and the `compare` extra. Times are processor time. The rule and the search
were chosen on the networks in `TUNED_ON`, with seeds below those that are used here.
"""

import argparse
import json
import logging
import time
import warnings
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
from harness import row, saved, table, timed, tool
from learned_networks import (
    as_csv,
    graph_of,
    hill_climb,
    learned_program,
    network,
    program_of,
    sampled,
)
from pgmpy.causal_discovery import HillClimbSearch
from pgmpy.ci_tests import ChiSquare

from causelog.analysis import Snapshot
from causelog.analysis.disk import overlaid
from causelog.fitting.structure.equivalence import compelled
from causelog.fitting.structure.masks import ancestors, edges_of, members

TUNED_ON = "asia", "sachs", "child", "alarm", "hailfinder", "andes", "pathfinder", "munin1"
FIRST_SEED = 400
SIZES = 1_000, 10_000
BOOTSTRAPS = 20


def checked(program, rows, previous=None):
    read = overlaid({"main.pl": program, "rows.csv": rows})
    snapshot = Snapshot("main.pl", read, observations=["rows.csv"], previous=previous)
    assert snapshot.report.clauses
    return snapshot


def runs(options, sizes=SIZES):
    for name, size, seed in product(options.networks, sizes, range(options.seeds)):
        yield name, sampled(network(name), size, FIRST_SEED + seed)


def forced_edges(snapshot):
    """Each with its evidence."""
    verification = snapshot.examination.examined[0].verification
    model, worlds = verification.model, snapshot.weighing.worlds
    return {
        tuple(int(model.show(node)[1:]) for node in edge): worlds and worlds[0].of(edge).evidence
        for edge in filter(verification.is_forced, model.edges())
    }


def passing_tests(graph, codes):
    """The edges at whose ends pgmpy rejects no independence of the local Markov property."""
    test, variables = ChiSquare(frame_of(codes)), range(len(graph))
    pairs = [
        (v, other)
        for v, other in product(variables, variables)
        if other != v and not (graph[v] >> other | ancestors(graph, other) >> v) & 1
    ]
    level, failing = 0.05 / max(len(pairs), 1), set()
    for v, other in pairs:
        given = [f"v{parent}" for parent in members(graph[v])]
        if not failing >= {v, other} and not test(f"v{v}", f"v{other}", given, level):
            failing |= {v, other}
    return {edge for edge in edges_of(graph) if failing.isdisjoint(edge)}


def stable_edges(codes):
    """Those that hill climbing finds, as forced edges, in all but one of the bootstrap samples."""
    random, votes = np.random.default_rng(0), Counter()
    for _ in range(BOOTSTRAPS):
        graph = hill_climb(codes[:, random.integers(codes.shape[1], size=codes.shape[1])])
        votes.update(edges_of(compelled(graph, lambda cause, effect: False)))
    return {edge for edge, count in votes.items() if count >= BOOTSTRAPS - 1}


def frame_of(codes):
    return pd.DataFrame({f"v{v}": column for v, column in enumerate(codes)}).astype("category")


def errors(options):
    counts, with_peers = {}, set()

    def count(group, method, edges):
        tally = counts.setdefault(group, {}).setdefault(method, Counter())
        tally.update(edge in truth for edge in edges if edge in found)

    for name, codes in runs(options):
        graph, truth = hill_climb(codes), set(edges_of(graph_of(network(name))))
        found = forced_edges(checked(learned_program(graph, codes), as_csv(codes)))
        groups = [name, "(all)", "(tuned on)" if name in TUNED_ON else "(not tuned on)"]
        if (name, codes.shape) not in with_peers and len(graph) <= options.peers:
            with_peers.add((name, codes.shape))
            groups.append("(first seed)")
            count(groups[-1], "pgmpy's tests", passing_tests(graph, codes))
            count(groups[-1], "bootstrap", stable_edges(codes))
        for group in groups:
            count(group, "forced", found)
            for evidence in "supported", "contradicted":
                count(group, evidence, [edge for edge in found if found[edge] == evidence])
    columns = "Right", "Wrong", "Share wrong", "Share of the right forced edges"
    table("Forced edges of learned programs", "Runs", "Edges", *columns)
    for group, methods in sorted(counts.items()):
        for method, tally in methods.items():
            wrong = tally[False] / max(tally.total(), 1)
            recall = tally[True] / max(methods["forced"][True], 1)
            row(group, method, tally[True], tally[False], f"{wrong:.1%}", f"{recall:.1%}")


def alarms(options):
    kinds = "contradicted", "missing-cause", "poor-fit", "impossible-row"
    totals = {name: Counter() for name in options.networks}
    for name, codes in runs(options):
        report = checked(program_of(network(name)), as_csv(codes)).report
        shown = {c.status for c in report.clauses} | {d.code for d in report.diagnostics}
        totals[name].update(["runs", *shown, *["any"] * (not shown.isdisjoint(kinds))])
    table("False alarms of the true program", "Network", "Runs", "With any", *kinds)
    for name, total in totals.items():
        row(name, *(total[key] for key in ("runs", "any", *kinds)))


def seconds_for(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def speed(_):
    codes = sampled(network("alarm"), SIZES[1], FIRST_SEED)
    graph, rows = hill_climb(codes), as_csv(codes)
    program = learned_program(graph, codes)
    cold, first = seconds_for(lambda: checked(program, rows))
    lines = program.splitlines()
    last = max(number for number, line in enumerate(lines) if ":-" in line)
    edited = "\n".join([*lines[:last], *lines[last + 1 :]])
    warm, _ = seconds_for(lambda: checked(edited, rows, first))
    command = [tool("causelog"), "check", saved("alarm.pl", program)]
    process = timed([*command, "--observations", saved("alarm.csv", rows)], runs=1)
    assert process.finished
    process = process.cpu_seconds
    learner = HillClimbSearch(scoring_method="bic-d", show_progress=False)
    once, _ = seconds_for(lambda: learner.fit(frame_of(codes)))
    table("Alarm with 10,000 rows", "Work", "Seconds", "Ratio")
    row("`causelog check`, as a process", process, "")
    row(
        f"pgmpy's hill climbing: one run, times {BOOTSTRAPS}",
        once * BOOTSTRAPS,
        once * BOOTSTRAPS / process,
    )
    row("A cold check, in a running process", cold, "")
    row("After one clause is deleted", warm, warm / cold)


def scale(_):
    random = np.random.default_rng(FIRST_SEED)
    columns = [random.random(1_000_000) < 0.4 for _ in range(4)]
    clauses = [f"0.4::v{root}." for root in range(4)]
    for child in range(4, 40):
        causes = random.choice(child, 2, replace=False)
        clauses += [f"0.1::v{child}.", *(f"0.4::v{child} :- v{cause}." for cause in causes)]
        unaffected = 0.9 * np.prod([1 - 0.4 * columns[cause] for cause in causes], axis=0)
        columns.append(random.random(1_000_000) > unaffected)
    cells = np.full((1_000_000, 80), ord(","), np.uint8)
    cells[:, ::2], cells[:, -1] = np.array(columns, np.uint8).T + ord("0"), ord("\n")
    header = ",".join(f"v{variable}" for variable in range(40)) + "\n"
    command = [tool("causelog"), "check", saved("wide.pl", "\n".join(clauses)), "--observations"]
    table("40 Boolean columns", "Rows", "Seconds", "Megabytes", "Verdict")
    for size in 10_000, 100_000, 1_000_000:
        path = saved("wide.csv", header + cells[:size].tobytes().decode())
        timing = timed([*command, path, "--format", "json"], runs=1, timeout=600)
        verdict = json.loads(timing.output)["files"][0]["verdict"]
        row(f"{size:,}", timing.cpu_seconds, round(timing.megabytes), verdict)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (errors, alarms, speed, scale)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", choices=list(parts), default=list(parts)[:3])
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--peers", type=int, default=20, help="the most variables to run peers on")
    parser.add_argument(
        "--networks", nargs="+", default=[*TUNED_ON[:4], "cancer", "earthquake", "survey"]
    )
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    for chosen in arguments.parts:
        parts[chosen](arguments)
