"""All marginals with evidence on public Bayesian networks, beside pyAgrum.

    python benchmarks/networks.py [--folder FOLDER] [NAME...]

The folder holds `NAME.bif.gz` files, and is `$CAUSELOG_CORPUS/networks` by default. munin1, which
takes pyAgrum a minute, runs only if it is named, and only as a whole process.
The evidence is three leaves of a random run.
Times are processor seconds, and pyAgrum has one thread.
"""

import argparse
import gzip
import json
import os
import random
import re
import sys
from pathlib import Path
from time import process_time

import pyagrum
from harness import geometric_mean, row, saved, table, timed, tool

import causelog
from causelog.formats.names import literal_for

OBSERVED, ROUNDS = 3, 5
TOLERANCE = 1e-6
"""pyAgrum reads a file's numbers as 32-bit floats."""
PEER = """\
import json, sys, pyagrum
network = pyagrum.loadBN(sys.argv[1])
engine = pyagrum.LazyPropagation(network)
engine.setNumberOfThreads(1)
engine.setEvidence(json.loads(sys.argv[2]))
engine.makeInference()
print([engine.posterior(node).tolist() for node in network.nodes()])
"""


def plainly_named(path):
    """The network with a word for each state such as `<7.5`, which pyAgrum cannot read."""

    def word(name):
        is_plain = name[0].isidentifier() or name[0].isdigit()
        return name[0] if is_plain else f"s{name[0].encode().hex()}"

    lists = r"(?<=\] \{)[^}]*|(?<=^  \()[^)]*"
    text = gzip.decompress(path.read_bytes()).decode()
    return re.sub(lists, lambda states: re.sub(r"[^\s,]+", word, states[0]), text, flags=re.M)


def observations(network, seed):
    draw, run = random.Random(seed), {}
    for node in network.topologicalOrder():
        variable, parents = network.variable(node), map(network.variable, network.parents(node))
        weights = network.cpt(node)[{p.name(): run[p.name()] for p in parents} or slice(None)]
        (run[variable.name()],) = draw.choices(variable.labels(), weights)
    leaves = sorted(name for name in run if not network.children(name))
    return {name: run[name] for name in draw.sample(leaves, min(OBSERVED, len(leaves)))}


def literal(network, name, state):
    return literal_for(name, network.variable(name).labels(), state)


def by_pyagrum(network, evidence):
    engine = pyagrum.LazyPropagation(network)
    engine.setNumberOfThreads(1)
    engine.setEvidence(evidence)
    engine.makeInference()
    return {name: engine.posterior(name) for name in network.names()}


def whole_processes(network, bif, program, evidence):
    """Also checks every answer."""
    states = {name: network.variable(name).labels() for name in network.names()}
    atoms = {(name, s): literal(network, name, s) for name, own in states.items() for s in own}
    given = (f"--given={atoms[pair]}" for pair in evidence.items())
    asked = [atom for atom in atoms.values() if not atom.startswith("\\+")]
    command = [tool("causelog"), "query", program, *asked, *given, "--format", "json"]
    ours = timed(command, timeout=600)
    peer = timed([sys.executable, "-c", PEER, bif, json.dumps(evidence)], timeout=600)
    assert ours.finished and peer.finished, ours.output[-2000:] + peer.output[-2000:]
    results = dict(zip(asked, json.loads(ours.output)["results"], strict=True))
    assert {result["method"] for result in results.values()} == {"exact"}
    for node, shares in zip(network.nodes(), json.loads(peer.output), strict=True):
        name = network.variable(node).name()
        for state, share in zip(states[name], shares, strict=True):
            if result := results.get(atoms[name, state]):
                assert abs(result["probability"] - share) < TOLERANCE, (result, share)
    return ours.cpu_seconds, peer.cpu_seconds


def loaded(network, program):
    """The mean time for evidence that neither has seen, after one question without any."""
    model, seconds = causelog.load(program), [0.0, 0.0]
    model.marginals()
    for seed in range(1, ROUNDS + 1):
        evidence = observations(network, seed)
        given = [literal(network, *pair) for pair in evidence.items()]
        start = process_time()
        model.marginals(given=given)
        middle = process_time()
        by_pyagrum(network, evidence)
        seconds[0] += (middle - start) / ROUNDS
        seconds[1] += (process_time() - middle) / ROUNDS
    return seconds


def main(folder, names):
    columns = "Causelog", "pyAgrum", "Ratio"
    table("Whole processes, then loaded models (ms)", "Network", *columns, *columns)
    ratios = []
    for name in names or sorted({p.name.split(".")[0] for p in folder.glob("*.gz")} - {"munin1"}):
        bif = saved(f"{name}.bif", plainly_named(folder / f"{name}.bif.gz"))
        program = saved(f"{name}.pl", timed([tool("causelog"), "import", bif], runs=1).output)
        network = pyagrum.loadBN(bif)
        whole = whole_processes(network, bif, program, observations(network, 0))
        if name == "munin1":
            row(name, *whole, whole[0] / whole[1], "", "", "")
            continue
        warm = loaded(network, program)
        ratios.append((whole[0] / whole[1], warm[0] / warm[1]))
        row(name, *whole, ratios[-1][0], *(1000 * seconds for seconds in warm), ratios[-1][1])
    if not ratios:
        return
    whole, warm = zip(*ratios, strict=True)
    print(f"\nWhole processes: geometric mean {geometric_mean(whole):.3g}.")
    print(f"Loaded: geometric mean {geometric_mean(warm):.3g}, at worst {max(warm):.3g}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument(
        "--folder", type=Path, default=Path(os.environ.get("CAUSELOG_CORPUS", "."), "networks")
    )
    options = parser.parse_args()
    main(options.folder, options.names)
