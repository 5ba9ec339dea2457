"""Runs every benchmark, one after another, and prints the tables of docs/performance.md."""

import subprocess
import sys
from pathlib import Path

SCRIPTS = [
    "check",
    "stages",
    "assumptions",
    "everywhere",
    "editor",
    "features",
    "data_features",
    "refusals",
    "queries",
    "sampling",
    "evidence",
    "networks",
    "robustness",
    "fitting",
]

if __name__ == "__main__":
    here = Path(__file__).parent
    runs = [subprocess.run([sys.executable, here / f"{name}.py"]) for name in SCRIPTS]
    sys.exit(max(run.returncode for run in runs))
