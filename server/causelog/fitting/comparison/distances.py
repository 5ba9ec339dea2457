"""How far apart two samples of one size are, and how many Gaussians make up one."""

from typing import Any

import numpy as np
from scipy import stats
from sklearn.mixture import GaussianMixture

from causelog.fitting.comparison.results import ComparedVariable

MOST_COMPONENTS = 6
_CONFIDENCE = 0.95
_REPEATS = 2000


def distance(variable: ComparedVariable, first: Any, second: Any) -> float:
    """Kolmogorov and Smirnov's for numbers, and total variation for levels."""
    if not variable.levels:
        return float(stats.ks_2samp(first, second, method="asymp").statistic)
    return float(np.abs(_shares(variable, first) - _shares(variable, second)).sum() / 2)


def noise(variable: ComparedVariable, values: Any, generator: np.random.Generator) -> float:
    """What the distance between two samples of this distribution usually stays below."""
    size = len(values)
    if not variable.levels:
        return float(stats.kstwobign.ppf(_CONFIDENCE) * np.sqrt(2 / size))
    first, second = generator.multinomial(size, _shares(variable, values), (2, _REPEATS))
    return float(np.quantile(np.abs(first - second).sum(axis=1) / (2 * size), _CONFIDENCE))


def components(table: Any) -> int:
    """The size of the Gaussian mixture after which BIC stops improving."""
    spread = table.std(axis=0)
    scaled = (table - table.mean(axis=0)) / np.where(spread > 0, spread, 1)
    most, best = min(len(np.unique(scaled, axis=0)), MOST_COMPONENTS), np.inf
    for count in range(1, most + 1):
        mixture = GaussianMixture(count, n_init=2, tol=1e-4, max_iter=300, random_state=0)
        if (score := mixture.fit(scaled).bic(scaled)) >= best:
            return count - 1
        best = score
    return most


def _shares(variable: ComparedVariable, values: Any) -> Any:
    return np.bincount(values.astype(int), minlength=len(variable.levels)) / len(values)
