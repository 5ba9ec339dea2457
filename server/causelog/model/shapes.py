"""A variable's instances with their atoms renumbered, so that like mechanisms compare equal."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from causelog.model.atoms import Atom, GroundLiteral, atom_of
from causelog.model.instances import Instance, by_coin

type State = int
"""The value of a variable: one bit for each of its atoms."""
type Slot = int
"""A renumbered atom, or `~slot` for its negation: the variable's own, its parents', the rest."""

BOOLEAN: tuple[State, ...] = (0, 1)


class Domain(NamedTuple):
    """The values that a variable can take."""

    width: int
    """The number of its atoms."""
    states: tuple[State, ...]


BOOLEAN_DOMAIN = Domain(1, BOOLEAN)


class Coin(NamedTuple):
    """A choice among heads, which is made when all the causes hold."""

    causes: tuple[Slot, ...]
    outcomes: tuple[tuple[Slot, float], ...]

    @property
    def is_random(self) -> bool:
        return len(self.outcomes) > 1 or self.outcomes[0][1] != 1


class Shape(NamedTuple):
    """All that decides a mechanism."""

    width: int
    parents: tuple[Domain, ...]
    coins: tuple[Coin, ...]
    inner: tuple[Coin, ...]
    """Those of the definitions, noise and other atoms between the parents and the variable."""


def shape_of(
    own: Sequence[Atom],
    parents: Iterable[tuple[Sequence[Atom], tuple[State, ...]]],
    instances_of: Callable[[Atom], list[Instance]],
    fixed: Callable[[Atom], bool | None],
    siblings: Callable[[Atom], Sequence[Atom]],
    are_inner: bool = False,
) -> Shape:
    """`parents` has the atoms and states of each. `fixed` says which atoms to read as constants.

    With `are_inner`, the own atoms may cause each other, and so each gets an inner slot as well.
    """
    slots = {-1 - atom if are_inner else atom: slot for slot, atom in enumerate(own)}
    domains = []
    for atoms, states in parents:
        domains.append(Domain(len(atoms), states))
        slots.update(zip(atoms, range(len(slots), len(slots) + len(atoms)), strict=True))
    between: list[Sequence[Atom]] = []

    def slot_of(literal: GroundLiteral) -> Slot:
        if (atom := atom_of(literal)) not in slots:
            between.append(group := siblings(atom) if fixed(atom) is None else (atom,))
            slots.update(zip(group, range(len(slots), len(slots) + len(group)), strict=True))
        return slots[atom] if literal >= 0 else ~slots[atom]

    def coins(heads: Sequence[Atom]) -> list[Coin]:
        if heads is not own and (is_true := fixed(heads[0])) is not None:
            return [Coin((), ((slots[heads[0]], 1.0),))] if is_true else []
        return [
            Coin(
                tuple(map(slot_of, tosses[0].causes)),
                tuple(zip([slot_of(i.head) for i in tosses], weights_of(tosses), strict=True)),
            )
            for tosses in by_coin(i for atom in heads for i in instances_of(atom))
        ]

    copies = (Coin((slot_of(atom),), ((slot, 1.0),)) for slot, atom in enumerate(own))
    own_coins = tuple(copies if are_inner else coins(own))
    inner = tuple([coin for heads in between for coin in coins(heads)])  # It grows as it is read.
    return Shape(len(own), tuple(domains), own_coins, inner)


def weights_of(tosses: list[Instance]) -> list[float]:
    """Of one coin. An unknown one gets an arbitrary value, which only structure can cancel out."""
    known = [i.probability for i in tosses if i.probability is not None]
    if len(known) == len(tosses):
        return known
    room = max(1 - sum(known), 0) / (len(tosses) - len(known))
    return [
        i.probability or room * (0.2 + pow(7, 1000 + 97 * i.clause + rank, 2**31 - 1) / 2**32)
        for rank, i in enumerate(tosses)
    ]
