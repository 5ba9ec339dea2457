"""Regresses each variable of a learned graph on its parents, and samples the graph."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy import stats
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression

from causelog.fitting.comparison.results import ComparedVariable, ParentSets, Regressor
from causelog.graphs import strongly_connected

_TREES = 40
_SAMPLES_PER_TREE = 2000
_MEAN_LEAF, _VARIANCE_LEAF = 10, 50
"""Samples in a leaf. A variance is the harder to estimate."""
_SIGNIFICANCE = 0.001

type _Predictor = Callable[[Any], Any]
"""From a row of parents for each sample to a number for each."""
type _Sampler = Callable[[Any, np.random.Generator], Any]
"""From a row of parents for each sample to the variable's values."""


class Regressions:
    """The fitted mechanisms of graphs. Those that give a variable the same parents share one."""

    def __init__(
        self, variables: list[ComparedVariable], table: Any, regressor: Regressor, seed: int
    ) -> None:
        self._variables, self._table, self._seed = variables, table, seed
        self._has_trend = regressor is Regressor.TREND
        self._settings = {
            "n_estimators": _TREES,
            "max_samples": min(len(table), _SAMPLES_PER_TREE),
            "max_features": None,
            "random_state": seed % 2**32,
        }
        self._fitted: dict[tuple[int, tuple[int, ...]], _Sampler] = {}

    def sample(self, graph: ParentSets, imposed: Mapping[int, float]) -> Any:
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

    def _fit(self, node: int, parents: tuple[int, ...]) -> _Sampler:
        causes, values = self._table[:, parents], self._table[:, node]
        is_discrete = bool(self._variables[node].levels)
        if not parents:
            if is_discrete:
                return lambda rows, generator: generator.choice(values, len(rows))
            return lambda rows, generator: generator.normal(values.mean(), values.std(), len(rows))
        if is_discrete:
            forest = RandomForestClassifier(min_samples_leaf=_MEAN_LEAF, **self._settings)
            forest.fit(causes, values)
            return lambda rows, generator: forest.classes_[
                generator.multinomial(1, forest.predict_proba(rows)).argmax(axis=1)
            ]
        trend = self._trend(parents, values)
        remainder, errors = self._forest(causes, values - trend(causes), _MEAN_LEAF)
        variance, _ = self._forest(causes, errors**2, _VARIANCE_LEAF)
        return lambda rows, generator: generator.normal(
            trend(rows) + remainder(rows), np.sqrt(variance(rows))
        )

    def _trend(self, parents: tuple[int, ...], values: Any) -> _Predictor:
        """Least squares, with a term for each level of a discrete parent."""
        if not self._has_trend:
            return lambda rows: 0
        counts = [len(self._variables[parent].levels) for parent in parents]

        def terms(rows: Any) -> Any:
            pairs = zip(rows.T, counts, strict=True)
            return np.column_stack([np.eye(n)[x.astype(int), 1:] if n else x for x, n in pairs])

        line = LinearRegression().fit(terms(self._table[:, parents]), values)
        return lambda rows: line.predict(terms(rows))

    def _forest(self, causes: Any, values: Any, leaf: int) -> tuple[_Predictor, Any]:
        """With its errors out of bag, since those on a tree's own samples are too small."""
        forest = RandomForestRegressor(min_samples_leaf=leaf, oob_score=True, **self._settings)
        held_out, mean = forest.fit(causes, values).oob_prediction_, values.mean()
        # A forest that fitted noise would add its last leaf's error to every extrapolation.
        share = _predictive_share(held_out, values) if self._has_trend else 1
        errors = values - mean - share * (held_out - mean)
        if not share:
            return lambda rows: np.full(len(rows), mean), errors
        return lambda rows: mean + share * (forest.predict(rows) - mean), errors


def _predictive_share(predictions: Any, values: Any) -> float:
    """The multiple of the predictions, from 0 to 1, that fits best. It is 0 unless significant."""
    if not np.ptp(predictions):
        return 0
    line = stats.linregress(predictions, values, alternative="greater")
    return min(float(line.slope), 1) if line.pvalue < _SIGNIFICANCE else 0
