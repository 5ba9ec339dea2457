"""`causelog query` and `causelog sample` beside ProbLog and WhatIf, as whole processes.

    python benchmarks/queries.py [--timeout SECONDS] [--whatif COMMAND] [SECTION...]

ProbLog's SDD back end and WhatIf come with `pip install -e '.[bench]'`. A peer that gives up
counts with the time it had used, so its ratio is a lower bound.
"""

import argparse
import json
import math
import random
import re
import shutil

from harness import geometric_mean, row, saved, table, timed, tool
from workloads import chain as chain_with_open_query
from workloads import facts, trade

SMOKERS_RULES = """\
0.3::stress(X) :- person(X).
0.2::influences(X,Y) :- friend(X,Y).
smokes(X) :- stress(X).
smokes(X) :- friend(Y,X), influences(Y,X), smokes(Y).
0.4::asthma(X) :- smokes(X).
"""


def chain(edges):
    """ProbLog 2.3 gets `query(on(T))` wrong here, so each atom is asked for by itself."""
    return chain_with_open_query(edges).replace("query(on(T)).", "query(on(T)) :- time(T).")


def grid(side):
    """Reachability from one corner to the other, over unreliable edges."""
    cells = [(x, y) for x in range(side) for y in range(side)]
    steps = [((x, y), (x + dx, y + dy)) for x, y in cells for dx, dy in ((0, 1), (1, 0))]
    edges = "".join(
        f"0.7::edge(n{a}_{b},n{c}_{d}).\n" for (a, b), (c, d) in steps if max(c, d) < side
    )
    rules = "reach(n0_0).\nreach(Y) :- edge(X,Y), reach(X).\n"
    return f"{edges}{rules}query(reach(n{side - 1}_{side - 1})).\n"


def network(nodes):
    """Noisy-or, with up to three parents among the last 30 nodes, and three observations."""
    draw, lines = random.Random(nodes), []
    for node in range(nodes):
        lines.append(f"0.{draw.randint(1, 3)}::x{node}.")
        for parent in draw.sample(range(max(node - 30, 0), node), min(node, draw.randint(1, 3))):
            sign = draw.choice(["", "", "\\+"])
            lines.append(f"0.{draw.randint(2, 7)}::x{node} :- {sign}x{parent}.")
    lines += (f"evidence(x{nodes - back})." for back in (1, 2, 3))
    lines += (f"query(x{node})." for node in range(0, nodes - 3, nodes // 10))
    return "\n".join(lines) + "\n"


def smokers(people):
    """Each newcomer befriends two earlier people, and influence goes both ways."""
    draw = random.Random(people)
    pairs = [(new, old) for new in range(1, people) for old in draw.sample(range(new), min(new, 2))]
    both_ways = [(f"p{a}", f"p{b}") for pair in pairs for a, b in (pair, pair[::-1])]
    return (
        SMOKERS_RULES
        + facts("person", ([f"p{i}"] for i in range(people)))
        + facts("friend", both_ways)
        + "evidence(asthma(p0)).\nquery(smokes(X)).\n"
    )


def traffic(nodes):
    """WhatIf wants plain facts for coins, and rules without probabilities."""
    draw, lines = random.Random(nodes), ["0.9::u0.", "r0 :- u0."]
    for node in range(1, nodes):
        for parent in draw.sample(range(max(node - 8, 0), node), min(node, 2)):
            lines += f"0.7::u{parent}_{node}.", f"r{node} :- r{parent}, u{parent}_{node}."
    return "\n".join(lines) + "\n"


SMALL = [(chain, 5), (grid, 3), (network, 10), (trade, 20), (smokers, 4), (smokers, 6)]
LARGE = [
    *((chain, size) for size in (300, 1000, 3000)),
    *((grid, side) for side in (8, 10, 14)),
    *((network, nodes) for nodes in (50, 80, 200)),
    *((trade, edges) for edges in (3000, 10_000, 30_000)),
    *((smokers, people) for people in (8, 10, 14)),
]


def causelog(command, path, *arguments):
    return timed([tool("causelog"), command, path, *arguments])


def timed_peer(command, seconds):
    """Peers start compilers of their own. `timeout` ends those too, so none slows a later run."""
    return timed(["timeout", "--signal=KILL", str(seconds), *command], timeout=seconds + 5)


def answers(timing):
    return {r["atom"]: r["probability"] for r in json.loads(timing.output)["results"]}


def methods(timing):
    return ", ".join(sorted({r["method"] for r in json.loads(timing.output)["results"]}))


def ratio(peer, ours):
    return f"{'' if peer.finished else '> '}{peer.seconds / ours.seconds:.3g}"


def against_problog(title, workloads, timeout):
    table(title, "Program", "Causelog", "Method", "ProbLog SDD", "ProbLog d-DNNF", "Speed-up")
    measured = []
    for workload, size in workloads:
        path = saved("program.pl", workload(size))
        ours = causelog("query", path, "--format", "json")
        peers = [timed_peer([tool("problog"), path, "-k", k], timeout) for k in ("sdd", "ddnnf")]
        finished = [peer for peer in peers if peer.finished]
        for peer in finished:
            theirs = {a: float(p) for a, p in re.findall(r"(\S+):\t(\S+)", peer.output)}
            for atom, probability in answers(ours).items():
                assert math.isclose(theirs[atom], probability, abs_tol=1e-6), (atom, theirs[atom])
        best = min(finished) if finished else max(peers)
        row(f"{workload.__name__} {size}", ours, methods(ours), *peers, ratio(best, ours))
        measured.append((best.seconds, ours.seconds))
    return measured


def small(options):
    measured = against_problog("Small programs", SMALL, options.timeout)
    print(f"\nAt worst {max(ours / peer for peer, ours in measured):.3g} times ProbLog's time.")


def large(options):
    measured = against_problog("Larger programs", LARGE, options.timeout)
    ratios = [peer / ours for peer, ours in measured if peer >= 2]
    mean, least = geometric_mean(ratios), min(ratios)
    print(f"\nWhere ProbLog needs 2 s or more: geometric mean {mean:.3g}, least {least:.3g}.")


def counterfactual(options):
    table("Counterfactuals", "Nodes", "Causelog", "WhatIf", "Speed-up")
    ratios = []
    for nodes in 20, 100, 400:
        path, last, middle = saved("traffic.lp", traffic(nodes)), f"r{nodes - 1}", f"r{nodes // 2}"
        ours = causelog(
            "query", path, last, "--observed", last, "--do", f"\\+{middle}", "--format", "json"
        )
        if not shutil.which(options.whatif):
            row(nodes, ours, "not installed", "")
            continue
        asked = ["-q", last, "-e", f"{last},True", "-i", f"{middle},False", path]
        peer = timed_peer([options.whatif, *asked], options.timeout)
        if peer.finished:
            theirs = float(re.findall(rf"{last}:\s+(\S+)", peer.output)[-1])
            assert math.isclose(theirs, answers(ours)[last], abs_tol=1e-6), peer.output
        elif peer.seconds < options.timeout:
            row(nodes, ours, "failed", "")
            continue
        ratios.append(peer.seconds / ours.seconds)
        row(nodes, ours, peer, ratio(peer, ours))
    if ratios:
        print(f"\nGeometric mean {geometric_mean(ratios):.3g}.")


def scale(options):
    table("Trade with 100,000 edges", "Command", "Time", "Megabytes", "Times check")
    path = saved("trade.pl", trade(100_000, queries=""))
    check = causelog("check", path)
    row("check", check, check.megabytes, 1.0)
    for asked in ["live(c0)"], ["live(c0)", "--do", "need(c20,p0)"], ["live(C)"]:
        ours = causelog("query", path, *asked)
        assert ours.finished, ours.output
        row(f"query {' '.join(asked)}", ours, ours.megabytes, ours.seconds / check.seconds)


def sampling(options):
    table("Samples per second", "Program", "Causelog", "ProbLog", "Speed-up")
    for workload, size, peer_rows in (chain, 5, 1000), (trade, 200, 30), (smokers, 10, 200):
        path = saved("program.pl", re.sub(r"evidence.*\n", "", workload(size)))
        ours = causelog("sample", path, "-n", "1000000", "--seed", "1")
        peer = timed_peer([tool("problog"), "sample", path, "-N", str(peer_rows)], options.timeout)
        assert ours.finished and (peer.finished or peer.seconds >= options.timeout), peer.output
        rates = 1_000_000 / ours.seconds, peer_rows / peer.seconds
        row(
            f"{workload.__name__} {size}",
            *rates,
            f"{'' if peer.finished else '> '}{rates[0] / rates[1]:.3g}",
        )


SECTIONS = {f.__name__: f for f in (small, large, counterfactual, scale, sampling)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--timeout", type=float, default=20, help="for each run of a peer")
    parser.add_argument("--whatif", default=tool("WhatIf"), help="the command that runs WhatIf")
    options = parser.parse_args()
    for name in options.sections or SECTIONS:
        SECTIONS[name](options)
