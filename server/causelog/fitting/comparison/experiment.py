"""Witty and Jensen's experiment: learn a graph, fit it, and intervene on it and the program."""

import warnings
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from causelog.fitting.comparison.distances import components, distance, noise
from causelog.fitting.comparison.forests import Forests
from causelog.fitting.comparison.learning import equivalent_graphs, learn_graph
from causelog.fitting.comparison.plots import pair_plot
from causelog.fitting.comparison.results import Comparison, Fit, Graph, Stage, Variable
from causelog.limits import Cancelled, Watcher
from causelog.prose import Prose, code

_MOST_GRAPHS = 32
_MOST_PLOTTED = 5
_RARE = 0.01
"""With a smaller share of the samples beyond a value, a forest has hardly seen it."""


class Tables(NamedTuple):
    """Independent samples of the program, of one size, with a column for each variable."""

    variables: list[Variable]
    training: Any
    before: Any
    after: Any
    imposed: Mapping[int, float]
    intervention: str


class Experiment:
    def __init__(self, tables: Tables, seed: int, watcher: Watcher, plots: bool) -> None:
        self._tables, self._variables = tables, tables.variables
        self._seed, self._watcher, self._plots = seed, watcher, plots

    def run(self) -> Comparison:
        # The libraries warn of slow convergence and of their own future, which no user can act on.
        with warnings.catch_warnings(action="ignore"):
            return self._run()

    def _run(self) -> Comparison:
        tables, variables = self._tables, self._variables
        self._step("Learning a graph")
        learned, method = learn_graph(variables, tables.training)
        graphs = equivalent_graphs(learned, _MOST_GRAPHS + 1)
        notes = list(self._extrapolations())
        if graphs[_MOST_GRAPHS:]:
            notes.append(f"The class has more than {_MOST_GRAPHS} graphs; the rest were not tried.")
        forests = Forests(variables, tables.training, self._seed)
        before: dict[Graph, Any] = {}
        after: dict[Graph, Any] = {}
        for graph in graphs[:_MOST_GRAPHS]:
            self._step("Fitting forests")
            before[graph] = forests.sample(graph, {})
            after[graph] = forests.sample(graph, tables.imposed)
        everything = list(range(len(variables)))
        free = [position for position in everything if position not in tables.imposed]
        order = sorted(after, key=lambda g: (max(self._distances(free, tables.after, after[g])), g))
        title = f"After do({tables.intervention})"
        return Comparison(
            tables.intervention,
            len(tables.training),
            method,
            tuple(map(self._edges, order)),
            self._stage("Observed", everything, tables.before, [before[g] for g in order]),
            self._stage(title, free, tables.after, [after[g] for g in order]),
            tuple(notes),
        )

    def _stage(self, title: str, positions: list[int], program: Any, graphs: list[Any]) -> Stage:
        generator = np.random.default_rng(self._seed)
        variables, closest = self._variables, graphs[0]

        def mixtures(columns: list[int]) -> tuple[int, int] | None:
            self._step("Counting mixture components")
            # Levels and counts take few values, and each would get a Gaussian of its own.
            if not (kept := [column for column in columns if (program[:, column] % 1).any()]):
                return None
            return components(program[:, kept]), components(closest[:, kept])

        rows = zip(*(self._distances(positions, program, table) for table in graphs), strict=True)
        fits = {
            i: Fit(
                variables[i].name, row, noise(variables[i], program[:, i], generator), mixtures([i])
            )
            for i, row in zip(positions, rows, strict=True)
        }
        plot = b""
        if self._plots:
            self._step("Plotting")
            shown = sorted(sorted(fits, key=lambda i: -fits[i].distances[0])[:_MOST_PLOTTED])
            chosen = [variables[i] for i in shown]
            plot = pair_plot(title, chosen, program[:, shown], closest[:, shown])
        return Stage(tuple(fits.values()), mixtures(positions), plot)

    def _distances(self, positions: list[int], program: Any, graph: Any) -> list[float]:
        return [distance(self._variables[i], program[:, i], graph[:, i]) for i in positions]

    def _edges(self, graph: Graph) -> tuple[tuple[str, str], ...]:
        names = [variable.name for variable in self._variables]
        return tuple(sorted((names[c], names[e]) for e, own in enumerate(graph) for c in own))

    def _extrapolations(self) -> Iterator[Prose]:
        for position, value in self._tables.imposed.items():
            name, levels = self._variables[position]
            low, high = np.quantile(self._tables.training[:, position], [_RARE, 1 - _RARE])
            if not levels and not low <= value <= high:
                yield (
                    f"Nearly all samples of {code(name)} lie between {low:.3g} and {high:.3g}. "
                    f"Forests do not extrapolate to {value:g}, so even a right graph can be off."
                )

    def _step(self, stage: str) -> None:
        if self._watcher.is_cancelled():
            raise Cancelled
        self._watcher.progress(stage)
