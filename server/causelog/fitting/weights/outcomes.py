"""The outcomes of a program's coins, numbered so that all their probabilities form one array."""

from collections.abc import Callable, Sequence
from functools import cache
from math import fsum
from typing import NamedTuple

from causelog.model.atoms import GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel
from causelog.model.instances import FIXED, Instance
from causelog.model.rationals import is_exhaustive
from causelog.program.clauses import Literal
from causelog.program.patterns import Var, match_all
from causelog.values import Row, Value

type CoinOutcome = int
"""One head of a clause, or that none of its heads is chosen."""


class StartingWeights(NamedTuple):
    """Where the search begins for one clause. An outcome that starts at 0 stays impossible."""

    weights: tuple[float, ...]
    """For each head, and last for none of them."""
    is_free: tuple[bool, ...]
    keys: tuple[Var, ...] = ()
    """The `X` of `t(_,X)`: each of its values has weights of its own."""


class UnknownKey(Exception):
    """An instance does not show the value of a variable that its weights depend on."""

    def __init__(self, clause: int) -> None:
        self.clause = clause


class Outcomes:
    """A distribution is a run of outcomes that add up to 1, which the coins of a clause share."""

    def __init__(self, start_of: Callable[[int], StartingWeights | None]) -> None:
        """`start_of` takes a clause's index, and gives `None` if its weights are to stay."""
        self._start_of = cache(start_of)
        self.weights: list[float] = []
        self.is_free: list[bool] = []
        self.distributions: list[int] = []
        """For each outcome, the first of its distribution."""
        self.of_clauses: dict[tuple[int, Row], range] = {}
        """By the clause and the values of its keys."""
        self._fixed: dict[tuple[float, ...], range] = {}

    def of_clause(self, clause: int, keys: Row = ()) -> range:
        if (clause, keys) not in self.of_clauses:
            start = self._start_of(clause)
            assert start
            self.of_clauses[clause, keys] = self._add(start.weights, start.is_free)
        return self.of_clauses[clause, keys]

    def is_uniform(self, model: CausalModel, clause: int) -> bool:
        """Whether it has one head, with the same outcomes in each instance of one probability."""
        start = self._start_of(clause)
        return not model.program.clauses[clause].heads[1:] and not (start and start.keys)

    def of_coin(
        self, model: CausalModel, coin: Sequence[Instance]
    ) -> list[tuple[CoinOutcome, ...]]:
        """Those that choose each instance of one coin, and then those that choose none."""
        index = coin[0].clause
        chosen: list[tuple[CoinOutcome, ...]]
        if (start := self._start_of(index)) is None:
            chosen = [(outcome,) for outcome in self._of_fixed(coin)]
        else:
            own = self.of_clause(index, _keys(model, coin, start.keys) if start.keys else ())
            if len(own) == len(coin) + 1:
                chosen = [(outcome,) for outcome in own]
            else:
                ranks = [*_ranks(model, coin), len(coin)]
                pairs = list(zip(own, ranks, strict=True))
                chosen = [tuple(o for o, r in pairs if r == rank) for rank in range(len(coin) + 1)]
        return [tuple([o for o in outcomes if self.weights[o]]) for outcomes in chosen]

    def _of_fixed(self, coin: Sequence[Instance]) -> range:
        weights = tuple([instance.probability or 0.0 for instance in coin])
        if weights not in self._fixed:
            self._fixed[weights] = self._add(with_remainder(weights), [False] * (len(coin) + 1))
        return self._fixed[weights]

    def _add(self, weights: Sequence[float], is_free: Sequence[bool]) -> range:
        first = len(self.weights)
        self.weights += weights
        self.is_free += is_free
        self.distributions += [first] * len(weights)
        return range(first, len(self.weights))


def with_remainder(weights: Sequence[float]) -> tuple[float, ...]:
    """The weights of a clause's heads, and then that of choosing none."""
    return *weights, 0.0 if is_exhaustive(weights) else 1 - fsum(weights)


def _ranks(model: CausalModel, coin: Sequence[Instance]) -> list[int]:
    """The instance of each head. Two heads may name one atom, and a pruned head has none."""
    clause = model.program.clauses[coin[0].clause]
    ranks = [len(coin)] * len(clause.heads)
    for rank, instance in enumerate(coin):
        if instance.parameter != FIXED:
            ranks[model.parameters[instance.parameter].position] = rank
    for rank, instance in enumerate(coin):
        for position, head in enumerate(clause.heads if instance.parameter == FIXED else ()):
            if ranks[position] == len(coin) and _matches(model, head, instance.head, {}):
                ranks[position] = rank
    return ranks


def _keys(model: CausalModel, coin: Sequence[Instance], keys: tuple[Var, ...]) -> Row:
    clause = model.program.clauses[coin[0].clause]
    causes = [literal for literal in clause.body if model.program.can_vary(literal.predicate)]
    bindings: dict[Var, Value] = {}
    for written, ground in (clause.heads, [i.head for i in coin]), (causes, coin[0].causes):
        if len(written) == len(ground):
            for literal, own in zip(written, ground, strict=True):
                _matches(model, literal, own, bindings)
    if not bindings.keys() >= set(keys):
        raise UnknownKey(coin[0].clause)
    return tuple([bindings[key] for key in keys])


def _matches(
    model: CausalModel, literal: Literal, ground: GroundLiteral, bindings: dict[Var, Value]
) -> bool:
    atom = atom_of(ground)
    is_alike = literal.predicate == model.atoms.predicates[atom] and literal.negated == (ground < 0)
    return is_alike and match_all(literal.arguments, model.atoms.arguments[atom], bindings)
