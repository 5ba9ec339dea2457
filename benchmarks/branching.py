"""Witty and Jensen's experiment on their two programs, with parameters from their priors.

    python benchmarks/branching.py [--draws N] [--samples N] [--plots FOLDER]

It needs the `compare` extra. The plots are those of the examples' own parameters.
"""

import argparse
import warnings
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from harness import row, table

from causelog.analysis import Snapshot
from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.comparing import SAMPLES, compare
from causelog.analysis.questions.comparison_design import ComparisonDesign
from causelog.fitting.comparison.distances import components, distance
from causelog.fitting.comparison.regression import Regressions
from causelog.fitting.comparison.results import CLOSE, Regressor
from causelog.fitting.comparison.structure_learning import (
    MOST_GRAPHS,
    equivalent_graphs,
    learn_graph,
)
from causelog.inference.scenarios import typed

EXAMPLES = Path(__file__).parents[1] / "examples"
PROGRAMS = {"Algorithm 1": "algorithm1", "Algorithm 2": "algorithm2"}
DIAMOND = ("a", "b"), ("a", "c"), ("b", "d"), ("c", "d")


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


class Outcome(NamedTuple):
    """Of the graph that does best after the intervention, on the variable where it does worst."""

    before: float
    after: float
    components_of_c: tuple[int, int]
    has_diamond: bool


def run(name, seed, count):
    """Both regressors get the same samples and the same learned class."""
    design = ComparisonDesign(program(name, drawn_parameters(seed)), typed([], do=["a(5)"]))
    samples = design.samples(count, seed)
    variables, imposed = samples.variables, samples.imposed
    names = [variable.name for variable in variables]
    graphs = equivalent_graphs(learn_graph(variables, samples.training)[0], MOST_GRAPHS)
    diamond = tuple(tuple(sorted(names.index(c) for c, e in DIAMOND if e == n)) for n in names)

    def worst(own, learned):
        return max(map(distance, variables, own.T, learned.T, strict=True))

    c = [names.index("c")]
    in_program = components(samples.after[:, c])
    for regressor in Regressor:
        regressions = Regressions(variables, samples.training, regressor, seed)
        after = {graph: regressions.sample(graph, imposed) for graph in graphs}
        best = min(graphs, key=lambda graph: worst(samples.after, after[graph]))
        yield Outcome(
            worst(samples.before, regressions.sample(best, {})),
            worst(samples.after, after[best]),
            (in_program, components(after[best][:, c])),
            diamond in graphs,
        )


def report(title, regressor, outcomes):
    before, after, mixtures, diamonds = zip(*outcomes, strict=True)
    row(
        title,
        regressor,
        f"{median(before):.2f}",
        f"{median(after):.2f}",
        f"{min(after):.2f} to {max(after):.2f}",
        sum(found <= CLOSE for found in after),
        ", ".join(str(sum(count > 1 for count in own)) for own in zip(*mixtures, strict=True)),
        sum(diamonds),
    )


def save_plots(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name in PROGRAMS.values():
        found = compare(program(name), ["a(5)"])
        for when, stage in ("before", found.before), ("after", found.after):
            (folder / f"{name}-{when}.png").write_bytes(stage.plot)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--samples", type=int, default=SAMPLES)
    parser.add_argument("--plots", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    columns = "Observed, median", "`do(a(5))`, median", "Range", f"Draws within {CLOSE}"
    counts = "Draws where `c` is a mixture: program, graph", "Classes with a → b → d ← c ← a"
    table("Distance from the program", "Program", "Regressor", *columns, *counts)
    for title, name in PROGRAMS.items():
        runs = [list(run(name, seed, options.samples)) for seed in range(options.draws)]
        for regressor, *outcomes in zip(Regressor, *runs, strict=True):
            report(title, regressor, outcomes)
    if options.plots:
        save_plots(options.plots)


if __name__ == "__main__":
    main()
