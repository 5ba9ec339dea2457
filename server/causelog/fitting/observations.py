"""Observed runs of a causal model, as arrays."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causelog.model.atoms import Atom
from causelog.model.causal_model import Node
from causelog.prose import Prose, code

MISSING = -1

type Codes = NDArray[np.signedinteger]
"""0 where no atom of the variable is true, `k + 1` where atom `k` of `atoms_of` is, or `MISSING`.

So a Boolean variable has 0 and 1. A code may name a state that the program makes impossible.
"""


def state_of(state_code: int) -> int:
    """The model's bit mask for a code other than `MISSING`."""
    return 1 << state_code >> 1


def code_of(state: int) -> int:
    return state.bit_length()


class Origin(NamedTuple):
    """Where some rows came from."""

    name: str
    unit: str | None
    """What it calls a row, or `None` if all of it is one run."""


@dataclass(frozen=True, eq=False)
class Observations:
    """Each row is one run. Relational data is one row, or a few, with very many columns."""

    positions: Mapping[Node, int]
    """The line of `codes` for each vertex that is observed: a variable or a definition."""
    codes: Codes
    """Indexed by position and row."""
    counts: NDArray[np.float64]
    """How many runs each row stands for."""
    interventions: Mapping[Node, NDArray[np.bool_]]
    """The rows in which an experiment set a variable. Its cell there is never missing."""
    denials: Mapping[Atom, NDArray[np.bool_]]
    """The rows in which a many-valued variable is missing, yet this value is seen to be false."""
    origins: tuple[Origin, ...]
    places: NDArray[np.int32]
    """For each row, the index of its origin and its number there."""
    impossible: Mapping[int, Prose]
    """Rows that no weights could explain, since they contradict a certain atom, with the reason."""

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def runs(self) -> int:
        return round(self.counts.sum())

    def column(self, vertex: Node) -> Codes:
        if (position := self.positions.get(vertex)) is None:
            return np.full(len(self), MISSING, self.codes.dtype)
        return np.asarray(self.codes[position])

    def left_alone(self, node: Node) -> NDArray[np.bool_]:
        """The rows in which the variable followed its mechanism."""
        rows = self.interventions.get(node)
        return np.ones(len(self), np.bool_) if rows is None else ~rows

    def tally(self, node: Node, given: Sequence[Node]) -> Counter[tuple[int, ...]]:
        """The runs that left it alone, by the states of the given variables and then its own."""
        cells = np.array([self.column(variable) for variable in (*given, node)])
        rows = self.left_alone(node) & (cells != MISSING).all(axis=0)
        shape = (cells.max(axis=1, initial=0).astype(np.intp) + 1).tolist()
        runs = np.bincount(np.ravel_multi_index(tuple(cells[:, rows]), shape), self.counts[rows])
        kinds = zip(product(*map(range, shape)), runs.tolist(), strict=False)
        return Counter({tuple(map(state_of, own)): round(count) for own, count in kinds})

    def describe_row(self, row: int) -> Prose:
        origin, number = self.places[row].tolist()
        name, unit = self.origins[origin]
        return code(name) if unit is None else f"{unit} {number:,} of {code(name)}"

    def distinct(self) -> Observations:
        """The same data with equal rows merged, each in the place of its first."""
        is_impossible = np.zeros(len(self), np.bool_)
        is_impossible[list(self.impossible)] = True
        marks = [*self.interventions.values(), *self.denials.values(), is_impossible]
        cells = np.ascontiguousarray(np.vstack([self.codes, *marks]).T)
        keys = cells.view(np.dtype((np.void, cells.itemsize * cells.shape[1]))).ravel()
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        kept = firsts[order]
        return replace(
            self,
            codes=self.codes[:, kept],
            counts=np.bincount(groups, self.counts, len(kept)).astype(np.float64)[order],
            interventions={node: rows[kept] for node, rows in self.interventions.items()},
            denials={atom: rows[kept] for atom, rows in self.denials.items()},
            places=self.places[kept],
            impossible={
                new: self.impossible[int(kept[new])]
                for new in np.flatnonzero(is_impossible[kept]).tolist()
            },
        )
