"""The instances of random clauses and definitions."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableSequence
from copy import copy
from functools import cache, partial
from itertools import compress
from typing import Any, NamedTuple

from causelog.graphs import Groups
from causelog.model.atoms import Atom, GroundLiteral, atom_of

FIXED = -1
"""The parameter of an instance whose probability is computed, or is not written at all."""


class Instance(NamedTuple):
    """One head of a clause with a value for every variable."""

    clause: int
    """An index into `Program.clauses`."""
    head: GroundLiteral
    """A negated head inhibits its atom, whatever else causes it."""
    causes: tuple[GroundLiteral, ...]
    probability: float | None
    """`None` if it is still to be learned."""
    coin: int | None
    """Instances with the same number exclude each other. `None` is a coin of its own."""
    parameter: int = FIXED
    """The number of the weight that gave its probability."""


_instance = partial(tuple.__new__, Instance)  # Several times faster than the constructor.


class Instances:
    """A table of instances in the order of their clauses, with a list for each field.

    That takes less than half the memory of a tuple each, and a pass over one field runs at C speed.
    """

    def __init__(self, instances: Iterable[Instance] = ()) -> None:
        self.clauses = array("i")
        self.heads: list[GroundLiteral] = []
        self.causes: list[tuple[GroundLiteral, ...]] = []
        self.probabilities: list[float | None] = []
        self.coins: list[int | None] = []
        self.parameters = array("i")
        self.extend(*zip(*instances, strict=True))

    def __len__(self) -> int:
        return len(self.heads)

    def __iter__(self) -> Iterator[Instance]:
        return map(_instance, zip(*self._columns, strict=True))

    def __getitem__(self, n: int) -> Instance:
        row = self.clauses[n], self.heads[n], self.causes[n], self.probabilities[n]
        return _instance((*row, self.coins[n], self.parameters[n]))

    @property
    def has_inhibitors(self) -> bool:
        return min(self.heads, default=0) < 0

    @property
    def has_shared_coins(self) -> bool:
        return self.coins.count(None) < len(self)

    def insert(self, instance: Instance) -> None:
        place = bisect_right(self.clauses, instance.clause)
        for column, field in zip(self._columns, instance, strict=True):
            column.insert(place, field)

    def extend(self, *columns: Iterable[Any]) -> None:
        for own, more in zip(self._columns, columns, strict=False):
            own.extend(more)

    def of_clause(self, clause: int) -> slice:
        return slice(bisect_left(self.clauses, clause), bisect_right(self.clauses, clause))

    def chosen(self, choices: list[bool]) -> Instances:
        kept = Instances()
        kept.extend(*(compress(column, choices) for column in self._columns))
        return kept

    def reweighted(self, weights: Mapping[int, float | None]) -> Instances:
        """With new weights for some parameters. It shares the other columns."""
        result = copy(self)
        result.probabilities = list(
            map(weights.get, self.parameters, self.probabilities, strict=True)
        )
        return result

    def by_atom(self, atom_count: int) -> Callable[[Atom], list[Instance]]:
        """Finds those that cause or inhibit an atom. One that nobody asks for costs no list."""
        atoms = list(map(atom_of, self.heads)) if self.has_inhibitors else self.heads
        groups = Groups(atoms, range(len(atoms)), atom_count)
        return cache(lambda atom: [self[number] for number in groups.get(atom, ())])

    @property
    def _columns(self) -> tuple[MutableSequence[Any], ...]:
        return (
            self.clauses,
            self.heads,
            self.causes,
            self.probabilities,
            self.coins,
            self.parameters,
        )


def by_coin(instances: Iterable[Instance]) -> Iterator[list[Instance]]:
    """The instances in groups that each share one coin."""
    shared: dict[int, list[Instance]] = {}
    for instance in instances:
        if instance.coin is None:
            yield [instance]
        else:
            shared.setdefault(instance.coin, []).append(instance)
    yield from shared.values()
