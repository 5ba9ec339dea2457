"""Sets of settings of a variable's parents: bit vectors for few, decision diagrams for many."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

from causelog.limits import OverBudget
from causelog.model.shapes import State

type Setting = tuple[State, ...]
"""A state for each parent."""
type SettingSet = Any
"""A set of them, with `&`, `|`, `^` and `==`."""

_MOST_DIAGRAM_LEVELS = 3000
_MOST_DIAGRAM_NODES = 1 << 21
TOO_MANY = "there are too many combinations to try"


class ListedSettings:
    """A set is an integer with a bit for each row of the table. The last parent varies fastest."""

    def __init__(self, domains: Sequence[Sequence[State]]) -> None:
        self.count = run = prod(map(len, domains))
        self.everywhere: SettingSet = (1 << self.count) - 1
        self.nowhere: SettingSet = 0
        self.of_state: list[list[SettingSet]] = []
        """For each parent and each of its states, the settings that have it."""
        for states in domains:
            period, run = run, run // len(states)
            first = self.everywhere // ((1 << period) - 1) * ((1 << run) - 1)
            self.of_state.append([first << rank * run for rank in range(len(states))])

    @staticmethod
    def rows(settings: SettingSet) -> Iterator[int]:
        if not settings & (settings - 1):
            yield from range(max(settings.bit_length() - 1, 0), settings.bit_length())
            return
        bits, row = f"{settings:b}"[::-1], -1
        while (row := bits.find("1", row + 1)) >= 0:
            yield row


class DiagramSettings:
    """A set is a binary decision diagram. A parent has the first state whose level is true."""

    def __init__(self, domains: Sequence[Sequence[State]]) -> None:
        from oxidd.bdd import BDDManager

        if sum(len(states) - 1 for states in domains) > _MOST_DIAGRAM_LEVELS:
            raise OverBudget(TOO_MANY)
        self._manager = manager = BDDManager(_MOST_DIAGRAM_NODES, 1 << 16, 1)
        self.everywhere: SettingSet = manager.true()
        self.nowhere: SettingSet = manager.false()
        # The last parent is on top, so that a set grows from the bottom as parents are read.
        self._levels = [manager.add_vars(len(states) - 1) for states in reversed(domains)][::-1]
        self.of_state: list[list[SettingSet]] = []
        for levels in self._levels:
            rest, own = self.everywhere, []
            for level in levels:
                own.append(rest & manager.var(level))
                rest &= manager.not_var(level)
            self.of_state.append([*own, rest])

    def given(self, settings: SettingSet, position: int, rank: int) -> SettingSet:
        """The settings that would be in the set if one parent had the state of that rank."""
        levels = self.everywhere
        for level in self._levels[position]:
            levels &= self._manager.var(level)
        return (settings & self.of_state[position][rank]).exists(levels)

    def members(self, settings: SettingSet) -> Iterator[list[int]]:
        """Each as the rank of each parent's state."""
        while (cube := settings.pick_cube()) is not None:
            ranks = [
                next((rank for rank, level in enumerate(levels) if cube[level]), len(levels))
                for levels in self._levels
            ]
            yield ranks
            member = self.everywhere
            for own, rank in zip(self.of_state, ranks, strict=True):
                member &= own[rank]
            settings &= ~member


type Space = ListedSettings | DiagramSettings
