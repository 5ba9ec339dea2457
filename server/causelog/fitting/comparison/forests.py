"""Fits each node of a graph with random forests, and samples the graph."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from causelog.fitting.comparison.results import Graph, Variable
from causelog.graphs import strongly_connected

_TREES = 40
_MEAN_LEAF, _VARIANCE_LEAF = 10, 50
"""Samples in a leaf. A variance is the harder to estimate."""

type _Draw = Callable[[Any, np.random.Generator], Any]
"""From a row of parents for each sample to the node's values."""


class Forests:
    """Graphs that give a node the same parents share its forests."""

    def __init__(self, variables: list[Variable], table: Any, seed: int) -> None:
        self._variables, self._table, self._seed = variables, table, seed
        self._fitted: dict[tuple[int, tuple[int, ...]], _Draw] = {}

    def sample(self, graph: Graph, imposed: Mapping[int, float]) -> Any:
        """All graphs get the same random numbers, so that only the graph tells them apart."""
        rows = np.empty_like(self._table)
        for (node,) in strongly_connected(dict(enumerate(graph))):
            if node in imposed:
                rows[:, node] = imposed[node]
                continue
            key = node, graph[node]
            if key not in self._fitted:
                self._fitted[key] = self._fit(*key)
            generator = np.random.default_rng([self._seed, node, 1 + len(imposed)])
            rows[:, node] = self._fitted[key](rows[:, graph[node]], generator)
        return rows

    def _fit(self, node: int, parents: tuple[int, ...]) -> _Draw:
        causes, values = self._table[:, parents], self._table[:, node]
        is_discrete = bool(self._variables[node].levels)
        if not parents:
            if is_discrete:
                return lambda rows, generator: generator.choice(values, len(rows))
            return lambda rows, generator: generator.normal(values.mean(), values.std(), len(rows))
        shared = {"n_estimators": _TREES, "random_state": self._seed % 2**32, "max_features": None}
        if is_discrete:
            forest = RandomForestClassifier(min_samples_leaf=_MEAN_LEAF, **shared)
            forest.fit(causes, values)
            return lambda rows, generator: forest.classes_[
                generator.multinomial(1, forest.predict_proba(rows)).argmax(axis=1)
            ]
        mean = RandomForestRegressor(min_samples_leaf=_MEAN_LEAF, oob_score=True, **shared)
        # Errors on the samples that a tree was grown from would understate the variance.
        errors = values - mean.fit(causes, values).oob_prediction_
        variance = RandomForestRegressor(min_samples_leaf=_VARIANCE_LEAF, **shared)
        variance.fit(causes, errors**2)
        return lambda rows, generator: generator.normal(
            mean.predict(rows), np.sqrt(variance.predict(rows))
        )
