"""Witty and Jensen's experiment: learn a graph, fit it, and intervene on it and the program."""

import warnings
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from causelog.fitting.comparison.distances import components, distance, noise
from causelog.fitting.comparison.plots import pair_plot
from causelog.fitting.comparison.regression import Regressions
from causelog.fitting.comparison.results import (
    ComparedVariable,
    Comparison,
    MarginalFit,
    ParentSets,
    Regressor,
    Stage,
)
from causelog.fitting.comparison.structure_learning import (
    MOST_GRAPHS,
    equivalent_graphs,
    learn_graph,
)
from causelog.limits import Cancelled, Watcher
from causelog.prose import Prose, code

_MOST_PLOTTED = 5
_RARE = 0.01
"""With a smaller share of the samples beyond a value, the learner has hardly seen it."""
_EXTRAPOLATION = {
    Regressor.TREND: "The graphs reach {:g} by a linear trend, whose error grows with distance.",
    Regressor.FOREST: "Forests do not extrapolate to {:g}, so even a right graph can be off.",
}


class ComparisonSamples(NamedTuple):
    """Independent samples of the program, of one size, with a column for each variable."""

    variables: list[ComparedVariable]
    training: Any
    before: Any
    after: Any
    imposed: Mapping[int, float]
    intervention: str


def compare_with_learned_graphs(
    samples: ComparisonSamples, regressor: Regressor, seed: int, watcher: Watcher, plots: bool
) -> Comparison:
    # The libraries warn of slow convergence and of their own future, which no user can act on.
    with warnings.catch_warnings(action="ignore"):
        return _Comparer(samples, regressor, seed, watcher, plots).compare()


class _Comparer(NamedTuple):
    samples: ComparisonSamples
    regressor: Regressor
    seed: int
    watcher: Watcher
    plots: bool

    def compare(self) -> Comparison:
        samples, variables = self.samples, self.samples.variables
        self._step("Learning a graph")
        learned, method = learn_graph(variables, samples.training)
        graphs = equivalent_graphs(learned, MOST_GRAPHS + 1)
        notes = list(self._extrapolations())
        if graphs[MOST_GRAPHS:]:
            notes.append(f"The class has more than {MOST_GRAPHS} graphs; the rest were not tried.")
        regressions = Regressions(variables, samples.training, self.regressor, self.seed)
        before: dict[ParentSets, Any] = {}
        after: dict[ParentSets, Any] = {}
        for graph in graphs[:MOST_GRAPHS]:
            self._step("Fitting the graphs")
            before[graph] = regressions.sample(graph, {})
            after[graph] = regressions.sample(graph, samples.imposed)
        everything = list(range(len(variables)))
        free = [position for position in everything if position not in samples.imposed]
        order = sorted(
            after, key=lambda g: (max(self._distances(free, samples.after, after[g])), g)
        )
        title = f"After do({samples.intervention})"
        return Comparison(
            samples.intervention,
            len(samples.training),
            method,
            tuple(map(self._edges, order)),
            self._stage("Observed", everything, samples.before, [before[g] for g in order]),
            self._stage(title, free, samples.after, [after[g] for g in order]),
            tuple(notes),
        )

    def _stage(self, title: str, positions: list[int], program: Any, graphs: list[Any]) -> Stage:
        generator = np.random.default_rng(self.seed)
        variables, closest = self.samples.variables, graphs[0]

        def mixtures(columns: list[int]) -> tuple[int, int] | None:
            self._step("Counting mixture components")
            # Levels and counts take few values, and each would get a Gaussian of its own.
            if not (kept := [column for column in columns if (program[:, column] % 1).any()]):
                return None
            return components(program[:, kept]), components(closest[:, kept])

        rows = zip(*(self._distances(positions, program, table) for table in graphs), strict=True)
        fits = {
            i: MarginalFit(
                variables[i].name, row, noise(variables[i], program[:, i], generator), mixtures([i])
            )
            for i, row in zip(positions, rows, strict=True)
        }
        plot = b""
        if self.plots:
            self._step("Plotting")
            shown = sorted(sorted(fits, key=lambda i: -fits[i].distances[0])[:_MOST_PLOTTED])
            chosen = [variables[i] for i in shown]
            plot = pair_plot(title, chosen, program[:, shown], closest[:, shown])
        return Stage(tuple(fits.values()), mixtures(positions), plot)

    def _distances(self, positions: list[int], program: Any, graph: Any) -> list[float]:
        variables = self.samples.variables
        return [distance(variables[i], program[:, i], graph[:, i]) for i in positions]

    def _edges(self, graph: ParentSets) -> tuple[tuple[str, str], ...]:
        names = [variable.name for variable in self.samples.variables]
        return tuple(sorted((names[c], names[e]) for e, own in enumerate(graph) for c in own))

    def _extrapolations(self) -> Iterator[Prose]:
        for position, value in self.samples.imposed.items():
            name, levels = self.samples.variables[position]
            low, high = np.quantile(self.samples.training[:, position], [_RARE, 1 - _RARE])
            if not levels and not low <= value <= high:
                seen = f"Nearly all samples of {code(name)} lie between {low:.3g} and {high:.3g}."
                yield f"{seen} {_EXTRAPOLATION[self.regressor].format(value)}"

    def _step(self, stage: str) -> None:
        if self.watcher.is_cancelled():
            raise Cancelled
        self.watcher.progress(stage)
