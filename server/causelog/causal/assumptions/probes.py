"""Chooses the settings of a node's parents that a search tries, the promising ones first."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain, islice, product

from causelog.causal.assumptions.mechanisms import Mechanism, Rule, Setting
from causelog.causal.assumptions.shapes import Slot
from causelog.model.atoms import atom_of

MOST_LISTED = 1 << 14
_FEW = 8


class Probes:
    """A search that reaches the end has seen every setting. With too many there is no end."""

    def __init__(self, mechanism: Mechanism) -> None:
        self._mechanism = mechanism
        self._readers: dict[Slot, list[Rule]] = {}
        self._derivation: dict[Slot, Rule] = {}
        for rule in mechanism.rules + mechanism.definitions:
            self._derivation.setdefault(rule.outcomes[0][0], rule)
            for slot in rule.needs | rule.denies:
                self._readers.setdefault(slot, []).append(rule)

    def settings(self, parent: int | None = None) -> Iterator[Setting]:
        """With a parent's position, those come first in which a rule that reads it applies."""
        mechanism = self._mechanism
        if mechanism.setting_count > _FEW:
            rules: Iterable[Rule] = mechanism.rules
            if parent is not None:
                slots = range(*mechanism.first_slots[parent : parent + 2])
                rules = chain.from_iterable(self._readers.get(slot, ()) for slot in slots)
            for rule in islice(rules, _FEW):
                wanted = self._wanted(rule)
                yield from (self._setting(wanted, default) for default in (0, -1))
        yield from product(*mechanism.domains) if self.is_exhaustive else self._drawn()

    @property
    def is_exhaustive(self) -> bool:
        return self._mechanism.setting_count <= MOST_LISTED

    def _wanted(self, rule: Rule) -> dict[Slot, bool]:
        """The bodies on one way from this rule to the node, and of the definitions they need."""
        rules, passed = [rule], set()
        while (head := atom_of(rules[-1].outcomes[0][0])) >= self._mechanism.shape.width:
            passed.add(head)
            onward = [r for r in self._readers.get(head, ()) if r.outcomes[0][0] not in passed]
            if not onward or len(rules) > len(passed):
                break
            rules.append(onward[0])
        wanted: dict[Slot, bool] = {}
        for needs, denies, _ in rules:
            rules += [self._derivation[s] for s in needs - passed if s in self._derivation]
            passed |= needs
            wanted |= dict.fromkeys(needs, True) | dict.fromkeys(denies, False)
        return wanted

    def _setting(self, wanted: dict[Slot, bool], default: int) -> Setting:
        firsts = self._mechanism.first_slots
        domains = list(self._mechanism.domains)
        for slot, is_true in wanted.items():
            if slot < firsts[-1]:
                position = bisect_right(firsts, slot) - 1
                bit, states = slot - firsts[position], domains[position]
                domains[position] = tuple(s for s in states if s >> bit & 1 == is_true) or states
        return tuple([states[default] for states in domains])

    def _drawn(self) -> Iterator[Setting]:
        from random import Random

        draw = Random(0)
        while True:
            density = draw.random()
            yield tuple(
                draw.choice(states[1:] or states) if draw.random() < density else states[0]
                for states in self._mechanism.domains
            )
