"""Draws two tables over each other: marginals on the diagonal, and pairs below it."""

import io
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from causelog.fitting.comparison.results import ComparedVariable

_COLOURS = {"program": "#0072b2", "learned graph": "#e69f00"}
_MOST_POINTS = 600
_BINS = 40
_JITTER = 0.3
_LONGEST_LABEL = 24


def pair_plot(title: str, variables: list[ComparedVariable], program: Any, graph: Any) -> bytes:
    """A PNG. Names are drawn as they are, never as mathematics."""
    size, tables = len(variables), list(zip((program, graph), _COLOURS.values(), strict=True))
    side = max(1.6 * size, 3.6)
    figure = Figure(figsize=(side, side + 0.5), dpi=120, layout="constrained")
    grid = figure.subplots(size, size, sharex="col", squeeze=False)
    generator = np.random.default_rng(0)
    widths = np.array([_JITTER * bool(variable.levels) for variable in variables])
    for table, colour in tables:
        points = table[:_MOST_POINTS]
        points = points + generator.uniform(-1, 1, points.shape) * widths
        for row, column in zip(*np.tril_indices(size, -1), strict=True):
            axes = grid[row, column]
            axes.scatter(points[:, column], points[:, row], 4, colour, alpha=0.4, linewidths=0)
    for position, variable in enumerate(variables):
        bins = _bins(variable, np.concatenate([program[:, position], graph[:, position]]))
        for table, colour in tables:
            axes = grid[position, position]
            axes.hist(table[:, position], bins, color=colour, alpha=0.55, histtype="stepfilled")
        grid[position, position].set_yticks([])
        grid[-1, position].set_xlabel(_short(variable.name), parse_math=False)
        grid[position, 0].set_ylabel(_short(variable.name), parse_math=False)
        for axis in grid[-1, position].xaxis, *(own.yaxis for own in grid[position, :position]):
            if variable.levels:
                names = list(map(_short, variable.levels))
                axis.set_ticks(range(len(names)), names, parse_math=False)
    for row, column in zip(*np.triu_indices(size, 1), strict=True):
        grid[row, column].set_visible(False)
    for axes in grid.flat:
        axes.tick_params(labelsize=8)
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(title, parse_math=False)
    key = [Patch(color=colour, alpha=0.7, label=name) for name, colour in _COLOURS.items()]
    figure.legend(handles=key, loc="outside lower center", ncols=2, frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format="png", metadata={"Software": None})
    return image.getvalue()


def _bins(variable: ComparedVariable, values: Any) -> Any:
    if variable.levels:
        return np.arange(len(variable.levels) + 1) - 0.5
    return np.histogram_bin_edges(values, _BINS)


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"
