"""What reads what inside one shape."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from causelog.graphs import Partition, is_cyclic, reachable, strongly_connected
from causelog.limits import OverBudget
from causelog.model.atoms import atom_of
from causelog.model.rationals import is_exhaustive
from causelog.model.shapes import BOOLEAN_DOMAIN, Coin, Domain, Shape, Slot


class CoinGroup(NamedTuple):
    """Coins of a variable that depend on the same inner tosses, and on no other coin."""

    coins: list[int]
    strata: list[list[Slot]]
    """The inner slots that those tosses reach."""
    tosses: list[Coin]


class ShapeIndex:
    """The dependencies among a shape's coins and slots."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.first_slots = list(accumulate((d.width for d in shape.parents), initial=shape.width))
        """Of each parent, and last of the inner slots."""

    def coins_that_matter_for(self, position: int) -> Sequence[int]:
        """Those that read a parent, and those that could hide what it does."""
        if len(self._masking) == len(self.shape.coins):
            return self._masking
        slots = range(*self.first_slots[position : position + 2])
        reading = (~slot for slot in reachable(self.readers, slots) if slot < 0)
        return sorted({n for coin in reading for n in self.group_of[coin]}.union(self._masking))

    def restricted(self, coins: list[Coin]) -> tuple[Shape, dict[int, int]]:
        """The shape of these coins alone, and the new position of each parent that they read."""
        width, parents, firsts = self.shape.width, self.shape.parents, self.first_slots
        read = reachable(self.reads, (atom_of(cause) for coin in coins for cause in coin.causes))
        kept = sorted({bisect_right(firsts, slot) - 1 for slot in read if slot < firsts[-1]})
        inner = list({id(c): c for slot in read for c in self.coins_of.get(slot, ())}.values())
        slots = [*range(width), *(s for p in kept for s in range(firsts[p], firsts[p + 1]))]
        slots += [slot for slot in read if slot >= firsts[-1]]
        slots += [atom_of(head) for coin in inner for head, _ in coin.outcomes]
        new = {old: number for number, old in enumerate(dict.fromkeys(slots))}
        new |= {~old: ~number for old, number in new.items()}

        def renumbered(coin: Coin) -> Coin:
            outcomes = tuple([(new[head], p) for head, p in coin.outcomes])
            return Coin(tuple([new[cause] for cause in coin.causes]), outcomes)

        domains: tuple[Domain, ...] = tuple([parents[position] for position in kept])
        shape = Shape(width, domains, tuple(map(renumbered, coins)), tuple(map(renumbered, inner)))
        return shape, {old: number for number, old in enumerate(kept)}

    @cached_property
    def reads_each_slot_once(self) -> bool:
        """If so, nothing can mask a parent or cancel it out."""
        width, parents, coins, inner = self.shape
        uses = Counter(atom_of(cause) for coin in coins + inner for cause in coin.causes)
        return (
            width == 1
            and all(domain == BOOLEAN_DOMAIN for domain in parents)
            and all(len(c.outcomes) == 1 and c.outcomes[0][0] >= 0 for c in coins + inner)
            and all(coin.causes or coin.is_random for coin in coins + inner)
            and uses.keys() == {*range(1, len(parents) + 1), *(c.outcomes[0][0] for c in inner)}
            and max(uses.values(), default=1) == 1
        )

    @cached_property
    def coins_of(self) -> dict[Slot, list[Coin]]:
        """For each inner slot, the coins that cause or inhibit it."""
        coins_of: dict[Slot, list[Coin]] = {}
        for coin in self.shape.inner:
            for slot in {atom_of(head) for head, _ in coin.outcomes}:
                coins_of.setdefault(slot, []).append(coin)
        return coins_of

    @cached_property
    def reads(self) -> dict[Slot, list[Slot]]:
        own = self.coins_of.items()
        return {slot: [atom_of(c) for coin in coins for c in coin.causes] for slot, coins in own}

    @cached_property
    def readers(self) -> dict[Slot, list[Slot]]:
        """For each slot, the inner slots that read it, and `~number` for each coin that does."""
        readers: dict[Slot, list[Slot]] = {}
        own = ((~n, map(atom_of, coin.causes)) for n, coin in enumerate(self.shape.coins))
        for reader, slots in (*self.reads.items(), *own):
            for slot in slots:
                readers.setdefault(slot, []).append(reader)
        return readers

    @cached_property
    def strata(self) -> list[list[Slot]]:
        strata = strongly_connected(self.reads)
        for stratum in (set(s) for s in strata if is_cyclic(s, self.reads)):
            for coin in (coin for slot in stratum for coin in self.coins_of[slot]):
                negated = (c for c in coin.causes if c < 0 or any(h < 0 for h, _ in coin.outcomes))
                if not stratum.isdisjoint(map(atom_of, negated)):
                    raise OverBudget("its definitions recurse through a negation")
        return strata

    @cached_property
    def noisy(self) -> dict[Slot, Slot]:
        """The inner slots that depend on a toss, and `~number` for the coins that do."""
        random = (coin for coin in self.shape.inner if coin.is_random)
        return reachable(self.readers, (atom_of(h) for coin in random for h, _ in coin.outcomes))

    @cached_property
    def groups(self) -> list[CoinGroup]:
        linked: Partition[Slot] = Partition()
        for slot in self.noisy:
            for reader in self.readers.get(slot, ()):
                linked.join(slot, reader)
        tosses = [coin for coin in self.shape.inner if coin.is_random]
        for coin in tosses:
            for head, _ in coin.outcomes:
                linked.join(atom_of(coin.outcomes[0][0]), atom_of(head))
        groups: dict[Slot, CoinGroup] = {}
        for number in range(len(self.shape.coins)):
            groups.setdefault(linked.find(~number), CoinGroup([], [], [])).coins.append(number)
        for stratum in (stratum for stratum in self.strata if stratum[0] in self.noisy):
            if group := groups.get(linked.find(stratum[0])):
                group.strata.append(stratum)
        for coin in tosses:
            if group := groups.get(linked.find(atom_of(coin.outcomes[0][0]))):
                group.tosses.append(coin)
        return list(groups.values())

    @cached_property
    def group_of(self) -> dict[int, list[int]]:
        return {number: numbers for numbers, _, _ in self.groups for number in numbers}

    @cached_property
    def _masking(self) -> Sequence[int]:
        """An independent coin that may do nothing hides no difference, unless heads inhibit."""
        coins = self.shape.coins
        if any(head < 0 for coin in coins for head, _ in coin.outcomes):
            return range(len(coins))

        def may_fail(cause: Slot) -> bool:
            return len(own := self.coins_of.get(cause, [])) == 1 and own[0].is_random

        def may_be_sure(group: list[int]) -> bool:
            is_sure = any(is_exhaustive(p for _, p in coins[n].outcomes) for n in group)
            return is_sure and (len(group) > 1 or not any(map(may_fail, coins[group[0]].causes)))

        return [number for group, _, _ in self.groups if may_be_sure(group) for number in group]
