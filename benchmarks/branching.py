"""Witty and Jensen's experiment on their two programs, with parameters from their priors.

    python benchmarks/branching.py [--draws N] [--samples N] [--plots FOLDER]

It needs the `compare` extra. Beside their `do(a(5))`, it sets `a` to a value that the learner has
seen, since forests do not extrapolate. The plots are those of the examples' own parameters.
"""

import argparse
from pathlib import Path
from statistics import median

import numpy as np
from harness import row, table

from causelog.analysis import Snapshot
from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.comparing import SAMPLES, compare
from causelog.analysis.questions.samples import sampled
from causelog.inference.scenarios import typed

EXAMPLES = Path(__file__).parents[1] / "examples"
PROGRAMS = {"Algorithm 1": "algorithm1", "Algorithm 2": "algorithm2"}
DIAMOND = ("a", "b"), ("a", "c"), ("b", "d"), ("c", "d")
SEEN_QUANTILE = 0.9
CLOSE = 0.15
"""A distance that counts as a match."""


def drawn_parameters(seed):
    """The second argument of the paper's `Normal` is a variance."""
    random = np.random.default_rng(seed)
    facts = [f"bias({random.beta(5, 5):.6f})."]
    for name in "abcd":
        deviation = 1 / random.gamma(3, 1)
        facts.append(f"own({name},{random.normal():.6f},{deviation**2:.6f}).")
    for cause, effect in *DIAMOND, ("c", "a"):
        facts.append(f"theta({cause},{effect},{random.normal(0, 3**0.5):.6f}).")
    return "\n".join(facts)


def program(name, parameters=None):
    text = (EXAMPLES / f"{name}.pl").read_text("utf-8")
    if parameters:
        text = text.partition("% Parameters")[0] + parameters

    def read(path):
        if path != name:
            raise FileNotFoundError(path)
        return text

    return Groundings(Snapshot(name, read))


def seen_intervention(groundings, seed):
    (values,) = sampled(groundings, typed(["a"]), SAMPLES, seed).arrays()
    return f"a({np.quantile(values, SEEN_QUANTILE):.2f})"


def run(name, seed, samples):
    groundings = program(name, drawn_parameters(seed))
    return [
        compare(groundings, [do], samples=samples, seed=seed, plots=False)
        for do in ("a(5)", seen_intervention(groundings, seed))
    ]


def best_distance(stage):
    """Of the graph of the class that does best, for the variable on which it does worst."""
    return min(map(max, zip(*(fit.distances for fit in stage.fits), strict=True)))


def modes_of_c(stage):
    return next(fit.components for fit in stage.fits if fit.variable == "c")


def report(results):
    stages = {
        title: {
            "observed": [far.before for far, _ in runs],
            "`do(a(5))`": [far.after for far, _ in runs],
            "`do` at a seen value": [near.after for _, near in runs],
        }
        for title, runs in results.items()
    }
    table("Distance", "Program", "Stage", "Median", "Range", f"Draws within {CLOSE}", "Noise")
    for title, own in stages.items():
        for when, found in own.items():
            best = list(map(best_distance, found))
            close = f"{sum(distance <= CLOSE for distance in best)} of {len(best)}"
            spread = f"{min(best):.2f} to {max(best):.2f}"
            row(title, when, f"{median(best):.2f}", spread, close, f"{found[0].fits[0].noise:.2f}")
    columns = "`c` in the program", "`c` in the graph", "All variables in the program"
    table("Draws with more than one mixture component", "Program", "Stage", *columns)
    for title, own in stages.items():
        for when, found in own.items():
            counts = zip(
                *((*modes_of_c(stage), stage.components[0]) for stage in found), strict=True
            )
            row(title, when, *(sum(count > 1 for count in column) for column in counts))
    table("Learned classes", "Program", "Draws whose class holds a → b → d ← c ← a")
    for title, runs in results.items():
        row(title, sum(DIAMOND in far.graphs for far, _ in runs))


def save_plots(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name in PROGRAMS.values():
        far, near = (compare(program(name), [do]) for do in ("a(5)", "a(1)"))
        for when, stage in ("before", far.before), ("a5", far.after), ("a1", near.after):
            (folder / f"{name}-{when}.png").write_bytes(stage.plot)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--samples", type=int, default=SAMPLES)
    parser.add_argument("--plots", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    draws = range(options.draws)
    report(
        {t: [run(name, seed, options.samples) for seed in draws] for t, name in PROGRAMS.items()}
    )
    if options.plots:
        save_plots(options.plots)


if __name__ == "__main__":
    main()
