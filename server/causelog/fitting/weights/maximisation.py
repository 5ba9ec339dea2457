"""Maximises a likelihood by EM, accelerated as in SQUAREM (Varadhan and Roland, 2008).

Where the maximum has a closed form, the first step lands on it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from causelog.fitting.weights.likelihood import Expectation, Likelihood, WeightBlocks
from causelog.fitting.weights.polynomials import Vector

_FEWEST_ROUNDS, _MOST_ROUNDS = 20, 500
_PRECISE, _SETTLED, _ROUGH = 1e-15, 1e-8, 1e-6
"""A climb ends when one step of EM changes no weight by more than the root of this, relatively."""
_AGREEING_RESTARTS, _MOST_RESTARTS = 3, 8
_WORK_OF_RESTARTS, _WORK_OF_POLISHING = 8_000_000, 100_000_000
_ROUNDS_OF_A_RESTART = 30
_HIGHER = 1e-3
"""Another peak must be higher by this much. On a ridge, the written weights then decide."""
_HARMLESS = 1e-7
_SMALLEST = 1e-14
"""A weight on its way to 0 stays here, since products of smaller ones underflow and are slow."""


class Peak(NamedTuple):
    """The weights at which a search stopped."""

    weights: Vector
    expectation: Expectation
    has_converged: bool


class Climb(NamedTuple):
    """A search that changes only the free weights."""

    expectation: Callable[[Vector], Expectation]
    blocks: WeightBlocks
    distributions: Vector
    is_free: Vector

    def peak(self, weights: Vector, rounds: int, tolerance: float = _ROUGH) -> Peak:
        blocks, longest = self.blocks.of_outcomes, np.full(self.blocks.size, 4.0)
        found = self.expectation(weights)
        for _ in range(rounds):
            first = self.normalised(found.outcomes, weights)
            if self._is_stationary(weights, first, found.outcomes, tolerance):
                return Peak(weights, found, True)
            plain = self.expectation(first)
            second = self.normalised(plain.outcomes, first)
            if self._is_stationary(first, second, plain.outcomes, tolerance):
                return Peak(first, plain, True)
            speed, bend = first - weights, second - 2 * first + weights
            speeds, bends = (np.bincount(blocks, own**2, len(longest)) for own in (speed, bend))
            lengths = np.clip(np.sqrt(speeds / np.maximum(bends, 1e-300)), 1, longest)
            ahead = weights + 2 * lengths[blocks] * speed + lengths[blocks] ** 2 * bend
            # A weight that reached 0 by a leap could never come back.
            leap = self.normalised(np.maximum(ahead, second / 10), second)
            there = self.expectation(leap)
            is_better = there.log_likelihoods >= plain.log_likelihoods - _rounding(plain)
            grown = np.where(lengths == longest, 4 * longest, longest)
            longest = np.where(is_better, grown, np.maximum(lengths / 4, 1))
            weights = np.where(is_better[blocks], self.normalised(there.outcomes, leap), second)
            found = self.expectation(weights)
        return Peak(weights, found, False)

    def normalised(self, amounts: Vector, weights: Vector) -> Vector:
        """The free weights of each distribution, shared out in proportion to the amounts."""
        totals, shares = self.totals(amounts), self.totals(weights)
        is_moved = self.is_free & (totals > 0)
        moved = shares * (amounts / np.where(is_moved, totals, 1))
        return np.where(is_moved, np.maximum(moved, _SMALLEST * (moved > 0)), weights)

    def totals(self, amounts: Vector) -> Vector:
        """For each outcome, the sum over the free ones of its distribution."""
        sums = np.bincount(self.distributions, amounts * self.is_free, len(amounts))
        return sums[self.distributions]

    def _is_stationary(self, old: Vector, new: Vector, counts: Vector, tolerance: float) -> bool:
        gains = counts * ((new - old) / np.maximum(old, 1e-100)) ** 2
        is_recovering = (new > old * 1.001) & (self.totals(counts) > 1e-6)
        return bool((gains <= tolerance * np.maximum(counts, 1)).all() and not is_recovering.any())


def climb_of(likelihood: Likelihood, is_free: Vector) -> Climb:
    return Climb(likelihood.expectation, likelihood.blocks, likelihood.distributions, is_free)


def highest_peak(likelihood: Likelihood, start: Vector, progress: Callable[[str], None]) -> Peak:
    """Where there may be several peaks, seeded random starts compete with the given one."""
    climb, blocks = climb_of(likelihood, likelihood.is_free), likelihood.blocks.of_outcomes
    progress("Fitting the weights")
    weights, found, _ = climb.peak(start, _MOST_ROUNDS)
    if likelihood.has_unknowns or likelihood.cells.has_sums:
        heights, generator = found.log_likelihoods, np.random.default_rng(0)
        affordable = min(_WORK_OF_RESTARTS // likelihood.work, _MOST_RESTARTS)
        # A hidden variable may leave the first climb on a saddle.
        restarts = max(affordable, 2 * likelihood.tallies.has_hidden)
        has_other_peak = False
        for number in range(restarts):
            if number == _AGREEING_RESTARTS and not has_other_peak:
                break
            progress(f"Fitting the weights from random start {number + 1}")
            amounts = (0.05 + generator.exponential(size=len(start))) * (start > 0)
            other = climb.peak(climb.normalised(amounts, start), _ROUNDS_OF_A_RESTART)
            has_other_peak |= (abs(other.expectation.log_likelihoods - heights) > _HIGHER).any()
            is_higher = other.expectation.log_likelihoods > heights + _HIGHER
            weights = np.where(is_higher[blocks], other.weights, weights)
            heights = np.where(is_higher, other.expectation.log_likelihoods, heights)
    rounds = min(max(_WORK_OF_POLISHING // likelihood.work, _FEWEST_ROUNDS), _MOST_ROUNDS)
    peak = climb.peak(weights, rounds, _PRECISE)
    if ((bounded := _on_bounds(climb, peak)) != peak.weights).any():
        peak = climb.peak(bounded, rounds, _PRECISE)
    return peak if peak.has_converged else climb.peak(peak.weights, 1, _SETTLED)


def _on_bounds(climb: Climb, peak: Peak) -> Vector:
    """EM only nears a weight of 0. This sets it there, in each block that loses nothing by it."""
    weights, (heights, counts, _), _ = peak
    for rare in 1e-6, 1e-2:
        is_vanishing = climb.is_free & (weights > 0) & (weights < 1e-3) & (counts < rare)
        if is_vanishing.any():
            bounded = climb.normalised(weights * ~is_vanishing, weights)
            is_harmless = climb.expectation(bounded).log_likelihoods >= heights - _HARMLESS
            weights = np.where(is_harmless[climb.blocks.of_outcomes], bounded, weights)
    return weights


def _rounding(found: Expectation) -> Vector:
    return 1e-14 * (1 + abs(found.log_likelihoods))
