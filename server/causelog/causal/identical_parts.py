"""The small connected parts of a database that are copies of each other."""

from collections.abc import Collection, Hashable, Iterable
from itertools import chain, count

from causelog.causal.automorphisms import MovableFact, Permutation
from causelog.limits import Budget

_MOST_FACTS = 100


class _Part(list[MovableFact]):
    """Facts that their constants link to each other."""

    __slots__ = "constants", "copies"
    constants: tuple[str, ...]
    """In the order in which its facts name them."""
    copies: list[_Part]
    """The parts that have the same facts under that numbering, this one among them."""


class IdenticalParts:
    """Exchanging two of them is an automorphism that takes no search. `None` proves nothing."""

    def __init__(self, facts: Iterable[MovableFact], budget: Budget) -> None:
        self._large = _Part()
        self._large.constants, self._large.copies = (), []
        self._part_of: dict[str, _Part] = {}
        self._link(budget.checked(facts))
        alike: dict[Hashable, list[_Part]] = {}
        for part in budget.checked(self._part_of.values()):
            if part:
                numbers = dict(zip(chain.from_iterable([row for _, row in part]), count()))
                form = tuple([(shape, *map(numbers.__getitem__, row)) for shape, row in part])
                part.constants, part.copies = tuple(numbers), alike.setdefault(form, [])
                part.copies.append(part)
                part.clear()

    def exchange(self, constant: str, fixed: Collection[str]) -> Permutation | None:
        """Swaps the constant's part with a copy. Neither holds one of the fixed constants."""
        if (other := self.free_copy(constant, fixed)) is None:
            return None
        own = self._part_of[constant].constants
        return dict(zip(own + other, other + own, strict=True))

    def free_copy(self, constant: str, fixed: Collection[str]) -> tuple[str, ...] | None:
        """The constants of that copy."""
        own = self._part_of.get(constant, self._large)
        taken = [id(own), *[id(self._part_of.get(other)) for other in fixed]]
        if taken.count(id(own)) == 1:
            for copy in own.copies:
                if id(copy) not in taken:
                    return copy.constants
        return None

    def _link(self, facts: Iterable[MovableFact]) -> None:
        part_of, large = self._part_of, self._large
        for fact in facts:
            part = None
            for constant in fact[1]:
                if (other := part_of.get(constant)) is not None and other is not part:
                    part = other if part is None else self._merged(part, other)
            if part is None:
                part = _Part()
            elif len(part) >= _MOST_FACTS:
                part = self._merged(large, part)
            if part is not large:
                part.append(fact)
            for constant in fact[1]:
                part_of[constant] = part

    def _merged(self, first: _Part, second: _Part) -> _Part:
        """The large parts all count as one, whose facts are not kept."""
        if second is self._large or (first is not self._large and len(second) > len(first)):
            first, second = second, first
        for _, constants in second:
            self._part_of.update(dict.fromkeys(constants, first))
        if first is not self._large:
            first += second
        return first
