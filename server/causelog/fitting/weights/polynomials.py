"""The cells of mechanisms as polynomials in the weights, which gives their derivatives."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from math import inf, log
from typing import Any

import numpy as np

from causelog.fitting.observations import code_of
from causelog.fitting.weights.outcomes import CoinOutcome
from causelog.limits import Budget
from causelog.model.evaluation import tossed, uninhibited

type Vector = Any
type Cell = int
"""The number of a polynomial: the probability of a state, given the coins that are active."""
type CoinFaces = tuple[tuple[int, tuple[CoinOutcome, ...]], ...]
"""What a coin can do to a variable: the bits that it sets, and the outcomes that set them."""
type _Symbol = int
"""An outcome, or a negative number for whether any coin of a pool comes up."""
type _Pool = tuple[tuple[CoinOutcome, CoinOutcome, int], ...]
"""Coins with one and the same head: the outcomes of each kind, and how many there are of it."""

IMPOSSIBLE, CERTAIN = 0, 1


@dataclass(frozen=True)
class _Polynomial:
    terms: dict[tuple[_Symbol, ...], int]

    def __add__(self, other: _Polynomial) -> _Polynomial:
        return _collected(chain(self.terms.items(), other.terms.items()))

    def __mul__(self, other: _Polynomial) -> _Polynomial:
        mine, theirs = self.terms.items(), other.terms.items()
        return _collected((tuple(sorted(a + b)), m * n) for a, m in mine for b, n in theirs)


_ONE = _Polynomial({(): 1})


def _collected(terms: Iterable[tuple[tuple[_Symbol, ...], int]]) -> _Polynomial:
    total: dict[tuple[_Symbol, ...], int] = {}
    for symbols, coefficient in terms:
        total[symbols] = total.get(symbols, 0) + coefficient
    return _Polynomial(total)


def _any_of(symbols: Iterable[_Symbol]) -> _Polynomial:
    return _Polynomial({(symbol,): 1 for symbol in symbols})


class CellNumbering:
    """Runs the model's own coin arithmetic on symbols, once for each set of active coins."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.polynomials = [_Polynomial({}), _ONE]
        self.pools: dict[_Pool, int] = {}
        self._known: dict[object, dict[int, Cell]] = {}

    def distribution(self, width: int, active: list[CoinFaces]) -> dict[int, Cell]:
        """By the code of each possible state, for a variable of so many atoms."""
        coins = (
            tuple(sorted(Counter(active).items())) if active[1:] else (*((f, 1) for f in active),)
        )
        if (cells := self._known.get((width, coins))) is None:
            cells = self._known[width, coins] = self._cells(width, coins)
        return cells

    def _cells(self, width: int, coins: Iterable[tuple[CoinFaces, int]]) -> dict[int, Cell]:
        so_far = {0: _ONE}
        for faces in self._pooled(coins):
            so_far = tossed(so_far.items(), faces)
            self._budget.require(sum(len(own.terms) for own in so_far.values()))
            self._budget.check()
        states = uninhibited(so_far.items(), width)
        if len(states) == 1:
            return {code_of(state): CERTAIN for state in states if state.bit_count() < 2}
        cells = {}
        for state, polynomial in states.items():
            if state.bit_count() < 2:
                cells[code_of(state)] = len(self.polynomials)
                self.polynomials.append(polynomial)
        return cells

    def _pooled(
        self, coins: Iterable[tuple[CoinFaces, int]]
    ) -> list[list[tuple[int, _Polynomial]]]:
        """A noisy-or of any width becomes one coin, so that its polynomial stays short."""
        pools: dict[int, list[tuple[CoinOutcome, CoinOutcome, int]]] = {}
        others = []
        for faces, count in coins:
            match faces:
                case ((bits, _),):
                    others.append([(bits, _ONE)])
                case ((bits, (head,)), (0, (none,))):
                    pools.setdefault(bits, []).append((head, none, count))
                case _:
                    others += [[(bits, _any_of(outcomes)) for bits, outcomes in faces]] * count
        for bits, pool in pools.items():
            hit, miss, count = pool[0]
            if count > 1 or pool[1:]:
                number = self.pools.setdefault(tuple(pool), len(self.pools))
                hit, miss = ~(2 * number), ~(2 * number + 1)
            others.append([(bits, _any_of([hit])), (0, _any_of([miss]))])
        return others


class CellArrays:
    """All the polynomials in flat arrays, to be evaluated at once."""

    def __init__(self, numbering: CellNumbering, outcome_count: int) -> None:
        self._outcome_count, self._pool_count = outcome_count, len(numbering.pools)
        members = [(number, *kind) for pool, number in numbering.pools.items() for kind in pool]
        self._pools, self._heads, self._nones, self._sizes = _columns(members, 4)
        terms = [
            (cell, symbols, log(coefficient) if coefficient else -inf)
            for cell, polynomial in enumerate(numbering.polynomials)
            for symbols, coefficient in (polynomial.terms or {(): 0}).items()
        ]
        self._cells = np.array([cell for cell, _, _ in terms])
        self._log_coefficients = np.array([coefficient for _, _, coefficient in terms])
        self._starts = np.searchsorted(self._cells, range(len(numbering.polynomials)))
        factors = [(n, symbol) for n, (_, symbols, _) in enumerate(terms) for symbol in symbols]
        self._terms, symbols = _columns(factors, 2)
        self._symbols = np.where(symbols < 0, outcome_count + ~symbols, symbols)

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def size(self) -> int:
        return len(self._terms) + len(self._pools)

    @property
    def has_sums(self) -> bool:
        """If not, the likelihood of complete rows has only one peak."""
        return len(self._cells) > len(self)

    def outcomes_of_cells(self) -> Iterable[tuple[Cell, CoinOutcome]]:
        pooled: list[list[CoinOutcome]] = [[] for _ in range(self._pool_count)]
        for pool, head in zip(self._pools.tolist(), self._heads.tolist(), strict=True):
            pooled[pool].append(head)
        cells = self._cells[self._terms].tolist()
        for cell, symbol in zip(cells, self._symbols.tolist(), strict=True):
            is_outcome = symbol < self._outcome_count
            for outcome in [symbol] if is_outcome else pooled[(symbol - self._outcome_count) // 2]:
                yield cell, outcome

    def logs(self, weights: Vector) -> tuple[Vector, Vector, Vector]:
        """Of the cells, of their terms, and of the symbols in those."""
        symbols = np.log(weights)
        if self._pool_count:
            heads = weights[self._heads]
            nones = np.where(heads < 0.5, np.log1p(-heads), symbols[self._nones])
            misses = np.bincount(self._pools, self._sizes * nones)
            pools = np.column_stack([np.log(-np.expm1(misses)), misses])
            symbols = np.concatenate([symbols, pools.ravel()])
        products = np.bincount(self._terms, symbols[self._symbols], len(self._cells))
        terms = self._log_coefficients + products
        return np.logaddexp.reduceat(terms, self._starts), terms, symbols

    def expected_outcomes(self, logs: tuple[Vector, Vector, Vector], counts: Vector) -> Vector:
        """How often each outcome came up, if each cell applied so many times."""
        cells, terms, symbols = logs
        shares = np.where(terms > -inf, np.exp(terms - cells[self._cells]), 0)
        size = self._outcome_count
        found = np.bincount(
            self._symbols, (counts[self._cells] * shares)[self._terms], len(symbols)
        )
        if not self._pool_count:
            return found
        hits, misses = (found[size + side + 2 * self._pools] for side in (0, 1))
        chances = np.exp(symbols[self._heads] - symbols[size + 2 * self._pools])
        heads = np.where(hits > 0, hits * np.minimum(chances, 1), 0)
        return (
            found[:size]
            + np.bincount(self._heads, self._sizes * heads, size)
            + np.bincount(self._nones, self._sizes * (hits - heads + misses), size)
        )


def _columns(rows: list[Any], width: int) -> Vector:
    return np.array(rows, np.intp).reshape(-1, width).T.copy()
