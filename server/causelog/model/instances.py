"""The instances of random clauses and definitions."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, MutableSequence
from functools import cache, partial
from itertools import compress
from typing import Any, NamedTuple

from causelog.graphs import Groups
from causelog.model.atoms import Atom, GroundLiteral, atom_of


class Instance(NamedTuple):
    clause: int
    """An index into `Program.clauses`."""
    head: GroundLiteral
    """A negated head inhibits its atom, whatever else causes it."""
    causes: tuple[GroundLiteral, ...]
    probability: float | None
    """`None` if it is still to be learned."""
    coin: int | None
    """Instances with the same number exclude each other. `None` is a coin of its own."""


_instance = partial(tuple.__new__, Instance)  # Several times faster than the constructor.


class Instances:
    """In the order of their clauses, with a list for each field.

    That takes less than half the memory of a tuple each, and a pass over one field runs at C speed.
    """

    def __init__(self, instances: Iterable[Instance] = ()) -> None:
        self.clauses = array("i")
        self.heads: list[GroundLiteral] = []
        self.causes: list[tuple[GroundLiteral, ...]] = []
        self.probabilities: list[float | None] = []
        self.coins: list[int | None] = []
        self.extend(*zip(*instances, strict=True))

    def __len__(self) -> int:
        return len(self.heads)

    def __iter__(self) -> Iterator[Instance]:
        return map(_instance, zip(*self._columns, strict=True))

    def __getitem__(self, n: int) -> Instance:
        return _instance(
            (self.clauses[n], self.heads[n], self.causes[n], self.probabilities[n], self.coins[n])
        )

    @property
    def has_inhibitors(self) -> bool:
        return min(self.heads, default=0) < 0

    @property
    def has_shared_coins(self) -> bool:
        return self.coins.count(None) < len(self)

    def add_fact(self, clause: int, atom: Atom, probability: float | None) -> None:
        self.clauses.append(clause)
        self.heads.append(atom)
        self.causes.append(())
        self.probabilities.append(probability)
        self.coins.append(None)

    def extend(self, *columns: Iterable[Any]) -> None:
        for own, more in zip(self._columns, columns, strict=False):
            own.extend(more)

    def of_clause(self, clause: int) -> slice:
        return slice(bisect_left(self.clauses, clause), bisect_right(self.clauses, clause))

    def chosen(self, choices: list[bool]) -> Instances:
        kept = Instances()
        kept.extend(*(compress(column, choices) for column in self._columns))
        return kept

    def by_atom(self, atom_count: int) -> Callable[[Atom], list[Instance]]:
        """Finds those that cause or inhibit an atom. One that nobody asks for costs no list."""
        atoms = list(map(atom_of, self.heads)) if self.has_inhibitors else self.heads
        groups = Groups(atoms, range(len(atoms)), atom_count)
        return cache(lambda atom: [self[number] for number in groups.get(atom, ())])

    @property
    def _columns(self) -> tuple[MutableSequence[Any], ...]:
        return self.clauses, self.heads, self.causes, self.probabilities, self.coins
