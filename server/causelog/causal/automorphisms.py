"""Searches for a permutation of the constants that maps a set of facts onto itself."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from copy import copy
from functools import cached_property
from operator import itemgetter

from causelog.limits import Budget

type MovableFact = tuple[Hashable, tuple[str, ...]]
"""Everything about a fact that cannot move, and the constants in it that can."""
type Permutation = dict[str, str]
"""Only the constants that it moves."""

_BASE_EFFORT = 1_000_000
_EFFORT_PER_FACT = 50
_EASY_EFFORT = 300


class SearchCutShort(Exception):
    """A search that ran out of steps, and so shows nothing."""


class FactStructure:
    """A set of facts, indexed by their constants."""

    def __init__(self, facts: Iterable[MovableFact], budget: Budget) -> None:
        self.facts = dict.fromkeys(filter(itemgetter(1), facts))
        self.facts_of: dict[str, list[MovableFact]] = {}
        for fact in budget.checked(self.facts):
            for constant in dict.fromkeys(fact[1]):
                self.facts_of.setdefault(constant, []).append(fact)
        self._budget = budget
        self._effort = _BASE_EFFORT + _EFFORT_PER_FACT * len(self.facts)

    def renewed(self, budget: Budget) -> FactStructure:
        """With what is known of the facts, and with all its effort."""
        other = copy(self)
        other._budget, other._effort = budget, _BASE_EFFORT + _EFFORT_PER_FACT * len(self.facts)
        return other

    @cached_property
    def lookalikes(self) -> dict[str, list[str]]:
        """The classes of several constants that have the same facts, and share none of them."""
        alike: dict[Hashable, list[str]] = {}
        for constant, facts in self._budget.checked(self.facts_of.items()):
            blanked = [(shape, *[c != constant and c for c in row]) for shape, row in facts]
            alike.setdefault(frozenset(blanked), []).append(constant)
        return {constant: group for group in alike.values() if group[1:] for constant in group}

    def easy_automorphism(self, pairs: Iterable[tuple[str, str]]) -> Permutation | None:
        """Tries briefly, without the cost of colours. `None` proves nothing."""
        if "colours" in vars(self):
            return None
        try:
            return _Search(self, {}, _EASY_EFFORT, self._budget).run(pairs)
        except SearchCutShort:
            return None

    def automorphism(self, pairs: Iterable[tuple[str, str]]) -> Permutation | None:
        """One that maps the first of each pair to the second, or `None` if there is none.

        One search may spend half of the remaining effort, so that a hard one spares the rest.
        """
        search = _Search(self, self.colours, self._effort // 2, self._budget)
        try:
            return search.run(pairs)
        finally:
            self._effort -= search.steps

    @cached_property
    def classes(self) -> dict[int, list[str]]:
        classes: dict[int, list[str]] = {}
        for constant, colour in self.colours.items():
            classes.setdefault(colour, []).append(constant)
        return classes

    @cached_property
    def colours(self) -> dict[str, int]:
        """No automorphism changes a colour. They split until like constants have like facts."""
        colours = dict.fromkeys(self.facts_of, 0)
        sizes = [len(colours)]
        # A constant's facts add up to its signature. A hash collision only merges two colours.
        signatures = dict.fromkeys(colours, 0)
        marks: dict[MovableFact, int] = {}
        changed = self.facts
        while changed:
            touched: dict[str, None] = {}
            for fact in self._budget.checked(changed):
                # Tuple hashes are nearly linear, so their plain sums would often collide.
                mark = hash((fact[0], *map(colours.__getitem__, fact[1]))) ** 2
                change, marks[fact] = mark - marks.get(fact, 0), mark
                for position, constant in enumerate(fact[1]):
                    signatures[constant] += change << 32 * position
                    touched[constant] = None
            groups: dict[tuple[int, int], list[str]] = {}
            for constant in touched:
                groups.setdefault((colours[constant], signatures[constant]), []).append(constant)
            changed = {}
            for (colour, _), group in sorted(groups.items(), key=lambda item: len(item[1])):
                if len(group) < sizes[colour]:
                    sizes[colour] -= len(group)
                    colours |= dict.fromkeys(group, len(sizes))
                    sizes.append(len(group))
                    changed |= {fact: None for member in group for fact in self.facts_of[member]}
        return colours


class _Search:
    """Backtracking that spreads from the moved constants and leaves all it can in place.

    It looks at every fact of every constant that it moves, so what it returns is checked.
    """

    def __init__(
        self, structure: FactStructure, colours: dict[str, int], effort: int, budget: Budget
    ) -> None:
        self.steps = 0
        self._colours = colours
        self._structure, self._effort, self._budget = structure, effort, budget
        self._image: dict[str, str] = {}
        self._preimage: dict[str, str] = {}
        self._trail: list[str] = []

    def run(self, pairs: Iterable[tuple[str, str]]) -> Permutation | None:
        if not self._assign(pairs):
            return None
        choices: list[tuple[int, int, int, Iterator[Iterable[tuple[str, str]]]]] = []
        place = duty = 0  # The constant on the trail, and which of its facts.
        while place < len(self._trail):
            constant = self._trail[place]
            facts = self._structure.facts_of.get(constant, [])
            if self._image[constant] == constant or duty > len(facts):
                place, duty = place + 1, 0
                continue
            target = self._image[constant]
            options = (
                self._images(facts[duty], target) if duty < len(facts) else self._onward(target)
            )
            choices.append((place, duty, len(self._trail), options))
            while not self._take_next(*choices[-1][2:]):
                choices.pop()
                if not choices:
                    return None
            place, duty = choices[-1][0], choices[-1][1] + 1
        return {source: target for source, target in self._image.items() if source != target}

    def _take_next(self, trail_length: int, options: Iterator[Iterable[tuple[str, str]]]) -> bool:
        while True:
            while len(self._trail) > trail_length:
                del self._preimage[self._image.pop(self._trail.pop())]
            if (option := next(options, None)) is None:
                return False
            if self._assign(option):
                return True

    def _step(self) -> None:
        self.steps += 1
        if self.steps > self._effort:
            raise SearchCutShort
        if self.steps % 4096 == 0:
            self._budget.check()

    def _assign(self, pairs: Iterable[tuple[str, str]]) -> bool:
        self._step()
        colours = self._colours
        for source, target in pairs:
            if source in self._image:
                if self._image[source] != target:
                    return False
            elif target in self._preimage or colours.get(source) != colours.get(target):
                return False
            else:
                self._image[source], self._preimage[target] = target, source
                self._trail.append(source)
        return True

    def _images(self, fact: MovableFact, near: str) -> Iterator[Iterable[tuple[str, str]]]:
        shape, constants = fact
        simplest = tuple(map(self._simplest_image, constants))
        if (shape, simplest) in self._structure.facts:
            yield zip(constants, simplest, strict=True)
        if not all(constant in self._image for constant in constants):
            for other_shape, others in self._structure.facts_of[near]:
                self._step()
                if other_shape == shape and others != simplest:
                    yield zip(constants, others, strict=True)

    def _onward(self, target: str) -> Iterator[Iterable[tuple[str, str]]]:
        """A constant that another one moves onto must go somewhere itself."""
        simplest = self._simplest_image(target)
        yield [(target, simplest)]
        if target not in self._image and target in self._colours:
            for other in self._structure.classes[self._colours[target]]:
                if other != simplest:
                    yield [(target, other)]

    def _simplest_image(self, constant: str) -> str:
        """Itself, or else the start of its chain, which closes a cycle of the permutation."""
        if constant in self._image:
            return self._image[constant]
        while constant in self._preimage:
            self._step()
            constant = self._preimage[constant]
        return constant


def multiset(facts: Iterable[MovableFact]) -> Iterator[MovableFact]:
    """Facts whose number of repeats must be preserved too."""
    return (((shape, n), constants) for (shape, constants), n in Counter(facts).items())


def cycle_notation(permutation: Mapping[str, str]) -> list[list[str]]:
    cycles, seen = [], set()
    for start in permutation:
        if start not in seen:
            cycles.append([start])
            while (following := permutation[cycles[-1][-1]]) != start:
                cycles[-1].append(following)
            seen.update(cycles[-1])
    return cycles
