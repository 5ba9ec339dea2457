"""Learns a Markov equivalence class from a table.

Max-min hill climbing finds a skeleton by independence tests, then orients it by a score. pgmpy's
own version takes only discrete data, so the skeleton comes from its PC-stable instead.
The climb then goes on outside the skeleton.
"""

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pgmpy.base import DAG
from pgmpy.causal_discovery import PC, ExpertKnowledge, HillClimbSearch
from pgmpy.ci_tests import PillaiTrace
from pgmpy.structure_score import get_scoring_method
from sklearn.linear_model import LinearRegression

from causelog.fitting.comparison.results import ComparedVariable, ParentSets
from causelog.prose import Prose

MOST_GRAPHS = 32
"""Of one equivalence class, that are fitted and tried."""
_SIGNIFICANCE = 0.01
_RESTARTS = 10


class _TestAndScore(NamedTuple):
    test: str
    score: str
    description: Prose


_CONTINUOUS = _TestAndScore("pearsonr", "bic-g", "partial correlations, Gaussian BIC")
_DISCRETE = _TestAndScore("chi_square", "bic-d", "chi-squared tests, BIC")
_MIXED = _TestAndScore("pillai", "bic-cg", "Pillai's trace, conditional Gaussian BIC")


class _LeastSquares(LinearRegression):  # type: ignore[misc]
    """For Pillai's test, whose own forests are slow and fit the noise too. Integers are levels."""

    def fit(self, causes: Any, values: Any) -> Any:
        is_coded = values.dtype.kind == "i"
        return super().fit(causes, np.eye(values.max() + 1)[values] if is_coded else values)

    predict_proba = LinearRegression.predict


def learn_graph(variables: list[ComparedVariable], table: Any) -> tuple[ParentSets, Prose]:
    """One graph, and the name of the method."""
    kinds = {bool(variable.levels) for variable in variables}
    method = _MIXED if len(kinds) > 1 else _DISCRETE if True in kinds else _CONTINUOUS
    # The library writes column names into formulas, so it only gets numbered ones.
    names = [f"v{position}" for position in range(len(variables))]
    frame = pd.DataFrame(table, columns=names)
    discrete = (name for name, variable in zip(names, variables, strict=True) if variable.levels)
    frame = frame.astype(dict.fromkeys(discrete, "category"))
    test = PillaiTrace(frame, _LeastSquares()) if method is _MIXED else method.test
    tested = PC("stable", test, "pdag", _SIGNIFICANCE, n_jobs=1, show_progress=False)
    skeleton = tested.fit(frame).skeleton_
    absent = [pair for pair in permutations(names, 2) if not skeleton.has_edge(*pair)]
    score = get_scoring_method(method.score, frame)

    def climb(start: Any, forbidden: list[Any]) -> Any:
        knowledge = ExpertKnowledge(forbidden_edges=forbidden)
        search = HillClimbSearch(
            score, start, expert_knowledge=knowledge, return_type="dag", show_progress=False
        )
        return search.fit(frame).causal_graph_

    # The tests lose an edge where one cause nearly fixes another, so each climb goes on freely.
    climbs = (climb(climb(start, absent), []) for start in _starts(names, skeleton))
    best = max(climbs, key=score.score)
    graph = tuple(tuple(sorted(map(names.index, best.predecessors(name)))) for name in names)
    return graph, f"pgmpy's hill climbing from a PC-stable skeleton ({method.description})"


def equivalent_graphs(graph: ParentSets, most: int) -> list[ParentSets]:
    """Reversing covered edges reaches the whole class (Chickering 1995)."""
    found = [graph]
    for known in found:
        for effect, causes in enumerate(known):
            for cause in causes:
                if {*causes} == {cause, *known[cause]}:
                    turned = list(known)
                    turned[effect] = known[cause]
                    turned[cause] = tuple(sorted((effect, *known[cause])))
                    if tuple(turned) not in found:
                        found.append(tuple(turned))
        if len(found) >= most:
            break
    return found[:most]


def _starts(names: list[str], skeleton: Any) -> Iterator[Any]:
    """From the empty graph alone, a climb often stops at the wrong collider."""
    yield None
    generator = np.random.default_rng(0)
    for _ in range(_RESTARTS):
        pairs = combinations(generator.permutation(names).tolist(), 2)
        start = DAG([pair for pair in pairs if skeleton.has_edge(*pair)])
        start.add_nodes_from(names)
        yield start
