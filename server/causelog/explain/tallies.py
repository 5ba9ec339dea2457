"""Counts each clause's edges over all databases, and keeps an example of each outcome."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from causelog.causal.blocks import Block
from causelog.causal.examination import Examined
from causelog.causal.verification import Verification
from causelog.model.causal_model import Edge


class Example(NamedTuple):
    """One edge that stands for others in an explanation."""

    verification: Verification
    edge: Edge
    database: str | None


class Tally:
    """The edges of a clause, counted by outcome."""

    def __init__(self) -> None:
        self.edges = self.forced = 0
        self.exercised_in = self.verified_in = 0
        self.first_forced: Example | None = None
        self.first_open: Example | None = None
        self.first_assumed: Example | None = None
        """An edge that only an untested independence would force."""
        self.block: Block | None = None

    def add(self, other: Tally, times: int = 1) -> None:
        self.edges += other.edges * times
        self.forced += other.forced * times
        self.first_forced = self.first_forced or other.first_forced
        self.first_open = self.first_open or other.first_open
        self.first_assumed = self.first_assumed or other.first_assumed
        self.block = self.block or other.block


WHOLE_PROGRAM = -1


def tallies_of(examined: Iterable[Examined]) -> dict[int, Tally]:
    """By clause index, and under `WHOLE_PROGRAM` for all edges together."""
    tallies = {WHOLE_PROGRAM: Tally()}
    for verification, databases in examined:
        for index, own in _tallies_on(verification, databases[0].name).items():
            total = tallies.setdefault(index, Tally())
            total.add(own, len(databases))
            total.exercised_in += len(databases)
            total.verified_in += len(databases) * (own.forced == own.edges)
    return tallies


def _tallies_on(verification: Verification, name: str | None) -> dict[int, Tally]:
    """Edges that the same clauses give are counted together first, since there are few kinds."""
    parents, blocks = verification.model.parents, verification.blocks
    kinds: dict[tuple[int, ...], Tally] = {}
    for clauses, count in Counter(chain.from_iterable(map(dict.values, parents.values()))).items():
        kinds[clauses] = Tally()
        kinds[clauses].edges = kinds[clauses].forced = count
    for effect in parents if blocks.everything or blocks.nodes else ():
        for clauses in parents[effect].values() if (block := blocks.of(effect)) else ():
            kinds[clauses].forced -= 1
            kinds[clauses].block = kinds[clauses].block or block
    for (cause, effect), block in () if blocks.everything else blocks.edges.items():
        if effect not in blocks.nodes:
            tally = kinds[parents[effect][cause]]
            tally.forced -= 1
            tally.block = tally.block or block
    reversible = verification.orientation.open_into if verification.orientation else {}
    for effect, causes in () if blocks.everything else reversible.items():
        for cause in () if effect in blocks.nodes else causes:
            if blocks.edges and (cause, effect) in blocks.edges:
                continue
            tally = kinds[parents[effect][cause]]
            tally.forced -= 1
            if verification.if_independent and verification.if_independent.is_forced(
                (cause, effect)
            ):
                assumed = Example(verification, (cause, effect), name)
                tally.first_assumed = tally.first_assumed or assumed
            elif not tally.first_open:
                tally.first_open = Example(verification, (cause, effect), name)
    wanted = {clauses for clauses, tally in kinds.items() if tally.forced}
    for effect, given in parents.items():
        if not wanted.isdisjoint(given.values()):
            for cause, clauses in given.items():
                if clauses in wanted and verification.is_forced((cause, effect)):
                    wanted.remove(clauses)
                    kinds[clauses].first_forced = Example(verification, (cause, effect), name)
    tallies: dict[int, Tally] = {}
    for clauses, kind in kinds.items():
        for index in (*clauses, WHOLE_PROGRAM):
            tallies.setdefault(index, Tally()).add(kind)
    return tallies
