"""Decides which weights are fitted, and where the search for them begins."""

from collections.abc import Mapping, Sequence
from math import fsum

from causelog.fitting.weights.annotations import AnnotatedClause
from causelog.fitting.weights.outcomes import StartingWeights
from causelog.model.parameters import first_parameters
from causelog.program.clauses import Clause, is_auxiliary
from causelog.program.heads import SUM_TOLERANCE
from causelog.program.program import Program

ONLY_IF_NEEDED = 1e-13
"""The chance of no head, in a disjunction that is taken to be exhaustive if the data allows."""
_NEAR_A_BOUND = 1e-3
_PULL = 0.02


def starting_weights(
    program: Program, annotated: Mapping[int, AnnotatedClause], every_weight: bool
) -> dict[int, StartingWeights]:
    """By clause. In a program with `t(...)`, numbers stay unless `every_weight` is fitted."""
    has_learnable = any(None in program.clauses[index].probabilities for index in annotated)
    fits_numbers = every_weight or not has_learnable
    return {
        index: start_of(clause, annotated.get(index), fits_numbers and index in annotated)
        for index, clause in enumerate(program.clauses)
        if (None in clause.probabilities and not is_auxiliary(clause.heads[0].predicate))
        or (fits_numbers and index in annotated)
    }


def start_of(clause: Clause, text: AnnotatedClause | None, fits_numbers: bool) -> StartingWeights:
    stated = [weight if isinstance(weight, float) else None for weight in clause.probabilities]
    is_free = [fits_numbers or weight is None for weight in stated]
    guesses = [text.first_guess(n) if w is None and text else w for n, w in enumerate(stated)]
    left, unknown = max(1 - fsum(filter(None, guesses)), 0), guesses.count(None)
    may_be_exhaustive = sum(is_free) > 1 and not (unknown and text and text.remainder)
    is_exhaustive = may_be_exhaustive and bool(unknown or left <= SUM_TOLERANCE)
    share = left / max(unknown + (not is_exhaustive), 1)
    weights = [share if guess is None else guess for guess in guesses] + [share]
    fixed = fsum(weight for weight, free in zip(weights, is_free, strict=False) if not free)
    room = max(1 - fixed, 0)
    moving = [n for n, free in enumerate([*is_free, not is_exhaustive]) if free]
    for n, weight in zip(moving, _inside([weights[n] for n in moving]), strict=True):
        weights[n] = room * weight
    if is_exhaustive:
        weights[-1] = room * ONLY_IF_NEEDED
    return StartingWeights(tuple(weights), (*is_free, True), text.keys if text else ())


def off_bounds(program: Program, starts: Mapping[int, StartingWeights]) -> dict[int, float]:
    """New weights by parameter. What a 0 or 1 rules out is pruned, and so cannot be fitted."""
    firsts = first_parameters(program.clauses)
    return {
        parameter: weight
        for index, start in starts.items()
        if not {0, 1}.isdisjoint(program.clauses[index].probabilities)
        for parameter, weight in enumerate(start.weights[:-1], firsts[index])
    }


def _inside(weights: Sequence[float]) -> list[float]:
    """Scaled to a total of 1, and away from the bounds, which EM is slow to leave."""
    total, even = fsum(weights), 1 / len(weights)
    shares = [weight / total if total else even for weight in weights]
    pull = _PULL if min(shares) < _NEAR_A_BOUND else 0
    return [(1 - pull) * share + pull * even for share in shares]
