"""A screen in floating point, which spares the exact test the many claims that clearly fail."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

_WORLDS_TRIED = 12
# Sums of positive floats are far more accurate than this, unless they underflow.
_RELATIVE_ERROR, _ABSOLUTE_ERROR = 1e-9, 1e-200


class Screen:
    """For the claims of independence among some number of nodes."""

    def __init__(self, claims: Sequence[tuple[int, ...]], size: int) -> None:
        """A claim is a given set, with one node, with the other, with both, and the two nodes."""
        self._size, columns = size, np.array(claims).T
        self._sets = columns[:4].copy()
        self._places = (columns[4] * size + columns[5] << size) + columns[0]

    def survivors(
        self, weights: Mapping[int, int], fields: Sequence[int], connections: list[list[int]]
    ) -> list[int]:
        """The numbers of the claims that are no d-separations, and that a few worlds allow."""
        numbers = np.flatnonzero(self._bits(connections)[self._places])
        total = sum(weights.values())
        chances = np.array([weight / total for weight in weights.values()])
        states = np.fromiter(weights, np.int64)[:, None] & np.array(fields)
        # The last world has the most true atoms, and refutes most.
        for world in states[:: -(len(states) // _WORLDS_TRIED | 1)]:
            given, first, second, both = self._sets.take(numbers, axis=1)
            margins = self._margins((states == world) @ (1 << np.arange(self._size)), chances)
            left, right = margins[given] * margins[both], margins[first] * margins[second]
            numbers = numbers[abs(left - right) <= _RELATIVE_ERROR * left + _ABSOLUTE_ERROR]
            if not len(numbers):
                break
        return list(numbers.tolist())

    def _bits(self, connections: list[list[int]]) -> NDArray[np.uint8]:
        size, sets = self._size, 2**self._size
        masks = (own & ~(-1 << sets) for row in connections[:size] for own in row[:size])
        packed = b"".join([mask.to_bytes(sets // 8, "little") for mask in masks])
        return np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")

    def _margins(
        self, agreements: NDArray[np.int64], chances: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """For each set of nodes, the probability of agreeing with one world on them all."""
        margins = np.bincount(agreements, chances, 2**self._size).astype(np.float64)
        for node in range(self._size):
            halves = margins.reshape(-1, 2, 1 << node)
            halves[:, 0] += halves[:, 1]
        return margins
