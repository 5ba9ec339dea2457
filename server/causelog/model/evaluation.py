"""The evaluator of mechanisms. It tosses each coin in all settings of the parents at once."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import product
from math import fsum, prod
from typing import Any

from causelog.effort import Effort
from causelog.model.atoms import atom_of
from causelog.model.rationals import is_exhaustive, shares
from causelog.model.settings import SettingSet, Space
from causelog.model.shape_index import ShapeIndex
from causelog.model.shapes import Coin, Slot, State

type Distribution[Number] = dict[State, Number]
"""Only the states that can occur."""
type Weigh = Callable[[list[float]], list[Any]]
"""From the weights of a coin's heads to numbers, with a last one for no head if that can be."""
type Faces = tuple[tuple[int, Any], ...]
"""A distribution as a key. The bits above a variable's own record what is inhibited."""
type Cases = dict[Faces, SettingSet]
"""A partition of the settings by their distribution."""

_STEPS = 3_000_000
_NOTHING: Faces = ((0, 1),)


def in_floats(weights: list[float]) -> list[float]:
    return weights if is_exhaustive(weights) else [*weights, 1 - fsum(weights)]


def in_fractions(weights: list[float]) -> list[Fraction]:
    exact = shares(weights)
    return exact if is_exhaustive(weights) else [*exact, 1 - sum(exact, Fraction())]


def as_possible(weights: list[float]) -> list[int]:
    return [1] * (len(weights) + (not is_exhaustive(weights)))


def tossed[Number](
    first: Iterable[tuple[int, Number]], second: Sequence[tuple[int, Number]]
) -> Distribution[Number]:
    """Two independent coins together. It only adds and multiplies their numbers."""
    return _summed((a | b, p * q) for a, p in first for b, q in second)  # type: ignore[operator]


def uninhibited[Number](faces: Iterable[tuple[int, Number]], width: int) -> Distribution[Number]:
    """From the bits of heads, with those of negated heads above them, to states."""
    return _summed((bits & ~(bits >> width) & ~(-1 << width), p) for bits, p in faces)


class MechanismEvaluation:
    """One pass over a mechanism's coins, on all settings at once."""

    def __init__(self, index: ShapeIndex, space: Space, weigh: Weigh) -> None:
        self._index, self._weigh, self._effort = index, weigh, Effort(_STEPS)
        self._everywhere, self._nowhere = space.everywhere, space.nowhere
        self._holds: dict[Slot, SettingSet] = {}
        parents = index.shape.parents, index.first_slots, space.of_state
        for (width, states), first, own in zip(*parents, strict=False):
            for bit in range(width):
                self._holds[first + bit] = self._union(
                    where for state, where in zip(states, own, strict=True) if state >> bit & 1
                )

    def cases(self) -> Cases:
        index = self._index
        coins, noisy = index.shape.coins, index.noisy
        self._derive([stratum for stratum in index.strata if stratum[0] not in noisy], {})
        cases: Cases = {_NOTHING: self._everywhere}
        for numbers, strata, tosses in index.groups:
            if tosses:
                own = [coins[number] for number in numbers]
                for faces, where in self._mixture(own, strata, tosses).items():
                    self._toss(cases, where, faces)
            else:
                self._toss_each(cases, [coins[numbers[0]]])
        result: Cases = {}
        for faces, where in cases.items():
            self._add(result, uninhibited(faces, index.shape.width), where)
        return result

    def _mixture(self, coins: list[Coin], strata: list[list[Slot]], tosses: list[Coin]) -> Cases:
        """Of coins that depend on the same inner tosses, over all outcomes of those."""
        mixture: Cases = {(): self._everywhere}
        options = [
            list(zip([*(h for h, _ in t.outcomes), None], self._numbers(t), strict=False))
            for t in tosses
        ]
        self._effort.spend(prod(map(len, options)) * (len(strata) + len(coins)))
        for draw in product(*options):
            self._derive(strata, {id(t): head for t, (head, _) in zip(tosses, draw, strict=True)})
            chance = prod(p for _, p in draw)
            cases: Cases = {_NOTHING: self._everywhere}
            self._toss_each(cases, coins)
            before, mixture = mixture, {}
            self._effort.spend(len(before) * len(cases))
            for (known, first), (faces, second) in product(before.items(), cases.items()):
                if (where := first & second) != self._nowhere:
                    self._add(
                        mixture, _summed([*known, *((b, chance * p) for b, p in faces)]), where
                    )
        return mixture

    def _derive(self, strata: list[list[Slot]], picked: dict[int, Slot | None]) -> None:
        """The least model of the inner slots. `picked` has the head of each coin that is tossed."""
        holds, coins_of = self._holds, self._index.coins_of

        def fired(head: Slot) -> SettingSet:
            own = coins_of[atom_of(head)]
            self._effort.spend(len(own))
            return self._union(
                self._fires(coin)
                for coin in own
                if picked.get(id(coin), coin.outcomes[0][0]) == head
            )

        for stratum in strata:
            holds |= dict.fromkeys(stratum, self._nowhere)
            is_recursive = is_growing = True
            while is_recursive and is_growing:
                is_recursive, is_growing = len(stratum) > 1, False
                for slot in stratum:
                    found = fired(slot) & (self._everywhere ^ fired(~slot))
                    is_growing |= found != holds[slot]
                    holds[slot] = found

    def _fires(self, coin: Coin) -> SettingSet:
        where, holds, nowhere = self._everywhere, self._holds, self._nowhere
        for cause in coin.causes:
            if cause >= 0:
                where = where & holds.get(cause, nowhere)
            else:
                where = where & (self._everywhere ^ holds.get(~cause, nowhere))
        return where

    def _toss_each(self, cases: Cases, coins: list[Coin]) -> None:
        width = self._index.shape.width
        for coin in coins:
            bits = [1 << (head if head >= 0 else width + ~head) for head, _ in coin.outcomes]
            faces = tuple(zip([*bits, 0], self._numbers(coin), strict=False))
            self._toss(cases, self._fires(coin), faces)

    def _toss(self, cases: Cases, where: SettingSet, faces: Faces) -> None:
        """The rows of a table exclude each other, so each only meets the case of no coin yet."""
        nowhere = self._nowhere
        is_fresh = where & cases.get(_NOTHING, nowhere) == where
        touched = [_NOTHING] if is_fresh else list(cases)
        self._effort.spend(len(touched))
        moved = [
            (old, met) for old in touched if (met := where & cases.get(old, nowhere)) != nowhere
        ]
        for old, met in moved:
            if (rest := cases[old] ^ met) == nowhere:
                del cases[old]
            else:
                cases[old] = rest
        for old, met in moved:
            self._effort.spend(4 * len(old) * len(faces))
            self._add(cases, tossed(old, faces), met)

    def _add(self, cases: Cases, distribution: Distribution[Any], where: SettingSet) -> None:
        if self._weigh is as_possible:
            distribution = dict.fromkeys(distribution, 1)
        faces = tuple(sorted(distribution.items()))
        cases[faces] = cases[faces] | where if faces in cases else where

    def _numbers(self, coin: Coin) -> list[Any]:
        return self._weigh([p for _, p in coin.outcomes])

    def _union(self, sets: Iterable[SettingSet]) -> SettingSet:
        union = self._nowhere
        for own in sets:
            union = union | own
        return union


def _summed[Number](pairs: Iterable[tuple[State, Number]]) -> Distribution[Number]:
    total: dict[State, Any] = {}
    for state, chance in pairs:
        total[state] = total[state] + chance if state in total else chance
    return total
