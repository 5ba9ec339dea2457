"""What a comparison found, as plain data that a worker can send."""

from collections.abc import Iterator
from typing import NamedTuple

from causelog.prose import Prose, code, counted

type Graph = tuple[tuple[int, ...], ...]
"""For each variable, the positions of its parents."""


class Variable(NamedTuple):
    name: str
    levels: tuple[str, ...] = ()
    """What the numbers 0, 1, ... stand for. A continuous variable has none."""


class Fit(NamedTuple):
    """Of one variable, either before or after the intervention."""

    variable: str
    distances: tuple[float, ...]
    """From the program to each graph: 0 for equal distributions, 1 for disjoint ones."""
    noise: float
    """Two samples of the program itself stay below this distance 19 times in 20."""
    components: tuple[int, int] | None
    """Of a Gaussian mixture, for the program and for the closest graph."""


class Stage(NamedTuple):
    fits: tuple[Fit, ...]
    components: tuple[int, int] | None
    """As in `Fit`, for all the continuous variables that are not set, taken together."""
    plot: bytes
    """A PNG of the pairwise and marginal distributions, or nothing if none was asked for."""

    def worst(self, graph: int) -> Fit:
        return max(self.fits, key=lambda fit: fit.distances[graph])


class Comparison(NamedTuple):
    intervention: str
    samples: int
    method: Prose
    graphs: tuple[tuple[tuple[str, str], ...], ...]
    """The edges of each graph of the learned class. The closest after the intervention is first."""
    before: Stage
    after: Stage
    notes: tuple[Prose, ...]

    def summary(self) -> Iterator[Prose]:
        yield (
            f"Learned {counted(len(self.graphs), 'equivalent graph')} from {self.samples:,} "
            f"samples, by {self.method}."
        )
        for when, stage in ("Before", self.before), ("After", self.after):
            name, distances, noise, _ = stage.worst(0)
            yield (
                f"{when} {code(f'do({self.intervention})')}, the closest graph is off by "
                f"{distances[0]:.3f} at most, for {code(name)}. Sampling noise reaches {noise:.3f}."
            )
