"""What robustness adds to a check of 100,000 edges, in processor time within one process.

`check` itself never asks for it. The graph view and `causelog graph` do.
"""

import gc
import sys
from time import process_time

from harness import row, table
from workloads import CHECK_WORKLOADS, chain, reachability, skewed, symmetric, trade

from causelog.analysis import Snapshot
from causelog.limits import Limits


def measure(text):
    def read(path):
        if path != "program.pl":
            raise FileNotFoundError(path)
        return text

    gc.collect()
    start = process_time()
    snapshot = Snapshot("program.pl", read, limits=Limits(seconds=120))
    edges = snapshot.report.edges
    checked = process_time()
    verification = snapshot.examination.examined[0].verification
    robust = list(map(verification.is_robust, verification.model.edges()))
    assert None not in robust
    return edges, sum(robust), checked - start, process_time() - checked


def main():
    gc.disable()  # As on the command line.
    named = [workload for workload in CHECK_WORKLOADS if workload.__name__ in sys.argv]
    table("Robustness", "Workload", "Edges", "Robust", "Check (s)", "Robustness (s)", "Share")
    for workload in named or (trade, chain, reachability, skewed, symmetric):
        edges, robust, check, added = measure(workload(100_000))
        row(workload.__name__, f"{edges:,}", f"{robust:,}", check, added, f"{added / check:.0%}")


if __name__ == "__main__":
    main()
