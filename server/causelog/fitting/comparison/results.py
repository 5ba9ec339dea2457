"""What a comparison found, as plain data that a worker can send."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from causelog.prose import Prose, code, counted

type ParentSets = tuple[tuple[int, ...], ...]
"""A learned graph: for each variable, the positions of its parents."""

CLOSE = 0.15
"""The largest distance that counts as a match, unless sampling noise alone goes further."""


class Regressor(StrEnum):
    """How a continuous variable is predicted from its parents."""

    TREND = "trend"
    """A linear trend, and a random forest on what it leaves."""
    FOREST = "forest"
    """A random forest alone, as in Witty and Jensen's paper."""


class ComparedVariable(NamedTuple):
    """A variable that the learner sees."""

    name: str
    levels: tuple[str, ...] = ()
    """What the numbers 0, 1, ... stand for. A continuous variable has none."""


class MarginalFit(NamedTuple):
    """How well the graphs match one variable, either before or after the intervention."""

    variable: str
    distances: tuple[float, ...]
    """From the program to each graph: 0 for equal distributions, 1 for disjoint ones."""
    noise: float
    """Two samples of the program itself stay below this distance 19 times in 20."""
    components: tuple[int, int] | None
    """Of a Gaussian mixture, for the program and for the closest graph."""

    @property
    def is_close(self) -> bool:
        return self.distances[0] <= max(CLOSE, self.noise)


class Stage(NamedTuple):
    """The program beside the graphs, either before or after the intervention."""

    fits: tuple[MarginalFit, ...]
    components: tuple[int, int] | None
    """As in `MarginalFit`, for all the continuous variables that are not set, taken together."""
    plot: bytes
    """A PNG of the pairwise and marginal distributions, or nothing if none was asked for."""

    @property
    def worst(self) -> MarginalFit:
        """The variable on which the closest graph does worst."""
        return max(self.fits, key=lambda fit: (not fit.is_close, fit.distances[0]))


class Comparison(NamedTuple):
    """A program beside the equivalence class that was learned from its samples."""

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
            name, distances, noise, _ = stage.worst
            yield (
                f"{when} {self._do}, the closest graph is off by {distances[0]:.3f} at most, "
                f"for {code(name)}. Sampling noise reaches {noise:.3f}."
            )

    def conclusion(self) -> Prose:
        """One sentence, which ends the page."""
        before, after = self.before.worst, self.after.worst
        if after.is_close:
            found = (
                f"The closest learned graph predicts {self._do} to within {after.distances[0]:.2f}"
            )
            if before.is_close:
                return f"{found}, and matches the observations too."
            return f"{found}, but misses the observations {_gap(before)}."
        if not before.is_close:
            return (
                f"The closest learned graph misses the observations {_gap(before)}, so its miss of "
                f"{self._do} {_gap(after)} may be the learner's fault."
            )
        found = f"The closest learned graph matches the observations but misses {self._do}"
        for fit in self.after.fits:
            program, graph = fit.components or (0, 0)
            if program > graph and not fit.is_close:
                return (
                    f"{found} {_gap(after)}: the program makes {code(fit.variable)} a mixture of "
                    f"{program} Gaussians, where the graph has {graph}."
                )
        return f"{found} {_gap(after)}."

    @property
    def _do(self) -> Prose:
        return code(f"do({self.intervention})")


def _gap(fit: MarginalFit) -> Prose:
    return f"by {fit.distances[0]:.2f} for {code(fit.variable)}"
