"""Standard errors from the observed information, and the weights that it leaves undecided."""

from typing import NamedTuple

import numpy as np

from causelog.fitting.weights.likelihood import Likelihood
from causelog.fitting.weights.maximisation import Peak, climb_of
from causelog.fitting.weights.polynomials import Vector
from causelog.fitting.weights.results import Determination

_STEP = 1e-6
_NEGLIGIBLE = 1e-7
_FLAT = 1e-4
"""A smaller eigenvalue of the information, scaled to a unit diagonal, is a ridge."""
_MOST_WORK = 4_000_000_000


class Uncertainty(NamedTuple):
    """How far the observations fix one weight."""

    determination: Determination
    standard_error: float | None = None


def uncertainties(likelihood: Likelihood, peak: Peak) -> list[Uncertainty]:
    """For each outcome."""
    weights, counts = peak.weights, peak.expectation.outcomes
    tosses = climb_of(likelihood, likelihood.is_free).totals(counts)
    found = [
        Uncertainty(Determination.AT_BOUND if own > _NEGLIGIBLE else Determination.NO_DATA)
        for own in tosses.tolist()
    ]
    is_inside = likelihood.is_free & (counts > _NEGLIGIBLE)
    blocks = _directions(likelihood, weights, is_inside)
    affordable = [own for own in blocks if len(own) * likelihood.work <= _MOST_WORK]
    for outcome in (outcome for own in blocks for pair in own for outcome in pair):
        found[outcome] = Uncertainty(Determination.NOT_ASSESSED)
    for own, information in zip(
        affordable, _information(likelihood, peak, affordable), strict=True
    ):
        outcomes = sorted({outcome for pair in own for outcome in pair})
        rising, falling = np.array(own).T
        moves = 1.0 * np.equal.outer(outcomes, rising) - np.equal.outer(outcomes, falling)
        if_complete = counts[rising] / weights[rising] ** 2
        for outcome, error in zip(outcomes, _errors(information, if_complete, moves), strict=True):
            is_known = error == error
            found[outcome] = (
                Uncertainty(Determination.ESTIMATED, error)
                if is_known
                else Uncertainty(Determination.NOT_IDENTIFIED)
            )
    return found


def _directions(
    likelihood: Likelihood, weights: Vector, is_inside: Vector
) -> list[list[tuple[int, int]]]:
    """For each block, pairs of an outcome and the largest of its distribution, which gives way."""
    inside = np.flatnonzero(is_inside)
    largest: dict[int, int] = {}
    blocks: dict[int, list[tuple[int, int]]] = {}
    for outcome in inside[np.argsort(-weights[inside], kind="stable")].tolist():
        if (other := largest.setdefault(likelihood.distributions[outcome], outcome)) != outcome:
            blocks.setdefault(likelihood.blocks.of_outcomes[outcome], []).append((outcome, other))
    return list(blocks.values())


def _information(
    likelihood: Likelihood, peak: Peak, blocks: list[list[tuple[int, int]]]
) -> list[Vector]:
    """Differences of the exact gradient. One evaluation serves a direction of every block."""

    def gradient(weights: Vector, counts: Vector) -> Vector:
        return counts / np.maximum(weights, 1e-300)

    base, changes = gradient(peak.weights, peak.expectation.outcomes), []
    for rank in range(max(map(len, blocks), default=0)):
        rising, falling = np.array([own[rank] for own in blocks if rank < len(own)]).T
        weights, steps = peak.weights.copy(), _STEP * peak.weights[rising]
        weights[rising] += steps
        weights[falling] -= steps
        changes.append(gradient(weights, likelihood.expectation(weights).outcomes) - base)
    matrices, stacked = [], np.array(changes)
    for own in blocks:
        rising, falling = np.array(own).T
        differences = stacked[: len(own), falling] - stacked[: len(own), rising]
        matrix = differences / (_STEP * peak.weights[rising, None])
        matrices.append((matrix + matrix.T) / 2)
    return matrices


def _errors(information: Vector, if_complete: Vector, moves: Vector) -> list[float]:
    """Of each combination of directions, or NaN if it changes along a ridge."""
    diagonal = information.diagonal()
    has_effect = diagonal > _NEGLIGIBLE * if_complete
    scales = np.sqrt(np.where(has_effect, diagonal, if_complete))
    scaled = information / np.outer(scales, scales) * np.outer(has_effect, has_effect)
    values, vectors = np.linalg.eigh(scaled)
    loads, is_flat = (moves / scales) @ vectors, values < _FLAT
    errors = np.sqrt((loads[:, ~is_flat] ** 2 / values[~is_flat]).sum(axis=1))
    is_loose = (loads[:, is_flat] ** 2).sum(axis=1) > _FLAT * (loads**2).sum(axis=1)
    return list(np.where(is_loose, np.nan, errors).tolist())
