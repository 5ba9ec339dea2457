"""The sampler beside Algorithm 2 written directly in NumPy, and beside `problog sample`.

python benchmarks/sampling.py
"""

from pathlib import Path
from time import process_time

import numpy as np
from harness import row, saved, table, timed, tool

from causelog.api import load

ALGORITHM = Path(__file__).parents[1] / "examples" / "algorithm2.pl"
ROWS, PEER_ROWS = 1_000_000, 2000
BRANCHING = """\
0.5::boom.
0.3::prices :- boom.
0.7::wages :- boom, prices.
0.3::wages :- \\+boom.
0.7::prices :- \\+boom, wages.
query(boom). query(prices). query(wages).
"""


def direct():
    """With the example's parameters, and one draw for each variable."""
    random = np.random.default_rng(1)
    branch = random.random(ROWS) < 0.5
    own_a, own_c, own_b, own_d = random.standard_normal((4, ROWS))
    a = np.where(branch, own_a, own_a + 2 * own_c)
    c = np.where(branch, own_c + 2 * own_a, own_c)
    b = own_b - a
    return {"branch": branch, "a": a, "c": c, "b": b, "d": own_d + b + 3 * c}


def through_causelog():
    """Reading and grounding count too."""
    return load(ALGORITHM).sample(ROWS, seed=1)


def continuous():
    functions = through_causelog, direct
    ours, theirs = (np.cov(list(function().values())) for function in functions)
    assert np.allclose(ours, theirs, rtol=0.02, atol=0.02)
    seconds = {function: [] for function in functions}
    for function in functions * 7:
        start = process_time()
        function()
        seconds[function].append(process_time() - start)
    ours, theirs = map(min, seconds.values())
    table("CPU seconds for a million samples", "Program", "Causelog", "NumPy", "Ratio")
    row("Algorithm 2", ours, theirs, ours / theirs)


def boolean():
    path = saved("branching.pl", BRANCHING)
    ours = timed([tool("causelog"), "sample", path, "-n", str(ROWS), "--seed", "1"])
    peer = timed([tool("problog"), "sample", path, "-N", str(PEER_ROWS)])
    assert ours.finished and peer.finished, peer.output
    rates = ROWS / ours.cpu_seconds, PEER_ROWS / peer.cpu_seconds
    table("Samples per CPU second, as whole processes", "Program", "Causelog", "ProbLog", "Ratio")
    row("Boolean branches", *rates, rates[0] / rates[1])


if __name__ == "__main__":
    continuous()
    boolean()
