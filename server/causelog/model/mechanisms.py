"""A variable's mechanism: its distribution in each setting of its parents."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import combinations, product
from math import isclose, prod
from typing import Any

from causelog.limits import OverBudget
from causelog.model.evaluation import (
    Cases,
    Distribution,
    MechanismEvaluation,
    Weigh,
    as_possible,
    in_floats,
    in_fractions,
)
from causelog.model.settings import TOO_MANY, DiagramSettings, ListedSettings, Setting, Space
from causelog.model.shape_index import ShapeIndex
from causelog.model.shapes import Shape, State

_MOST_LISTED = 1 << 14
_MOST_ROWS = 1 << 18


@lru_cache(maxsize=4096)
def mechanism_of(shape: Shape) -> Mechanism:
    """Variables that are built alike share one mechanism, and so all that is computed for it."""
    return Mechanism(shape)


class Mechanism:
    """How a variable depends on its parents, with whatever lies between them summed out.

    Each result takes a bounded number of steps, and raises `OverBudget` past them.
    """

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.domains = [domain.states for domain in shape.parents]
        self._index = ShapeIndex(shape)
        self._known: dict[Weigh, Cases | None] = {}
        self._tables: dict[Weigh, list[Distribution[Any]]] = {}
        self._parts: dict[tuple[int, ...], tuple[Mechanism, dict[int, int]]] = {}

    @cached_property
    def setting_count(self) -> int:
        return prod(map(len, self.domains))

    @cached_property
    def is_listed(self) -> bool:
        """Whether it is small enough for `table`, or is written as one."""
        return self.setting_count <= min(max(_MOST_LISTED, 4 * len(self.shape.coins)), _MOST_ROWS)

    def settings(self) -> Iterator[Setting]:
        """In the order of the table's rows: the last parent varies fastest."""
        return product(*self.domains)

    def table(self, weigh: Weigh = in_floats) -> list[Distribution[Any]]:
        """A distribution for each of `settings`. Equal rows are one object; change none."""
        if not self.is_listed:
            raise OverBudget(TOO_MANY)
        if weigh not in self._tables:
            rows: list[Distribution[Any]] = [{}] * self.setting_count
            for faces, settings in self._cases(weigh).items():
                distribution = dict(faces)
                for row in ListedSettings.rows(settings):
                    rows[row] = distribution
            self._tables[weigh] = rows
        return self._tables[weigh]

    @cached_property
    def supports(self) -> list[frozenset[State]]:
        """Each set of states that some setting leaves possible."""
        return [frozenset(dict(faces)) for faces in self._cases(as_possible)]

    @cached_property
    def states(self) -> tuple[State, ...]:
        """Those that some setting makes possible, with the state of no atom last if it has many."""
        found = sorted(frozenset().union(*self.supports))
        return tuple(found if self.shape.width == 1 else sorted(found, key=lambda state: not state))

    @cached_property
    def is_certain(self) -> bool:
        """Whether the variable is a function of its parents."""
        if not any(coin.is_random for coin in self.shape.coins + self.shape.inner):
            return True
        return not self._index.reads_each_slot_once and all(len(own) == 1 for own in self.supports)

    def differences(self, position: int) -> Iterator[tuple[dict[int, State], State, State]]:
        """States of other parents, by position, in which two states of this one differ in effect.

        A parent that is left out of them may have any state. There are none for an idle parent.
        """
        part, positions = self._part_that_reads(position)
        if position not in positions:
            return
        search = part._differences_in_rows if part.is_listed else part._differences_in_diagrams
        for setting, other in search(positions[position]):
            states = dict(zip(positions, setting, strict=True))
            yield states, states.pop(position), other

    @cached_property
    def idle_parents(self) -> list[int]:
        """The positions of those that change nothing."""
        if self._index.reads_each_slot_once:
            return []
        positions = range(len(self.domains))
        return [p for p in positions if next(self.differences(p), None) is None]

    def _differences_in_rows(self, position: int) -> Iterator[tuple[Setting, State]]:
        """Floats find the plain ones, and fractions then decide the rest."""
        states, stride = self.domains[position], prod(map(len, self.domains[position + 1 :]))
        floats = self.table()
        for is_exact in False, True:
            table = self.table(in_fractions) if is_exact else floats
            for row, setting in enumerate(self.settings()):
                rank = row // stride % len(states)
                for step, other in enumerate(states[rank + 1 :], 1):
                    is_plain = _differ_plainly(floats[row], floats[row + step * stride])
                    if is_plain != is_exact and table[row] != table[row + step * stride]:
                        yield setting, other

    def _differences_in_diagrams(self, position: int) -> Iterator[tuple[Setting, State]]:
        space, states = self._space, self.domains[position]
        assert isinstance(space, DiagramSettings)
        cases = self._cases(in_fractions).values()
        try:
            for first, second in combinations(range(len(states)), 2):
                differing = space.nowhere
                for own in cases:
                    differing |= space.given(own, position, first) & ~space.given(
                        own, position, second
                    )
                for ranks in space.members(differing & space.of_state[position][first]):
                    setting = zip(self.domains, ranks, strict=True)
                    yield tuple([own[rank] for own, rank in setting]), states[second]
        except MemoryError:
            raise OverBudget(TOO_MANY) from None

    def _part_that_reads(self, position: int) -> tuple[Mechanism, dict[int, int]]:
        """A mechanism with the same differences for one parent, and where its parents moved."""
        coins, chosen = self.shape.coins, self._index.coins_that_matter_for(position)
        if len(chosen) == len(coins):
            return self, {own: own for own in range(len(self.domains))}
        if (key := tuple(chosen)) not in self._parts:
            shape, positions = self._index.restricted([coins[number] for number in key])
            self._parts[key] = mechanism_of(shape), positions
        return self._parts[key]

    @cached_property
    def _space(self) -> Space:
        return (ListedSettings if self.is_listed else DiagramSettings)(self.domains)

    def _cases(self, weigh: Weigh) -> Cases:
        if weigh not in self._known:
            self._known[weigh] = None  # A failure is remembered too.
            try:
                self._known[weigh] = MechanismEvaluation(self._index, self._space, weigh).cases()
            except MemoryError:
                raise OverBudget(TOO_MANY) from None
        if (cases := self._known[weigh]) is None:
            raise OverBudget(TOO_MANY)
        return cases


def _differ_plainly(first: Distribution[float], second: Distribution[float]) -> bool:
    return first is not second and (
        first.keys() != second.keys()
        or not all(isclose(p, second[state], abs_tol=1e-9) for state, p in first.items())
    )
