"""A node's clauses with its atoms renumbered, so that nodes which are built alike compare equal."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from causelog.model.atoms import Atom, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.model.instances import Instance

type State = int
"""The value of a node: one bit for each of its atoms."""
type Slot = int
"""A renumbered atom, or `~slot` for its negation. A node's own come first, then its parents'."""
type Coin = tuple[tuple[Slot, ...], tuple[tuple[Slot, float], ...]]
"""The causes, and each head with its probability."""

BOOLEAN: tuple[State, ...] = (0, 1)


class Domain(NamedTuple):
    width: int
    """The number of atoms."""
    states: tuple[State, ...]


class Shape(NamedTuple):
    width: int
    parents: tuple[Domain, ...]
    coins: tuple[Coin, ...]
    definitions: tuple[Coin, ...]
    noise: tuple[tuple[Slot, Shape], ...]
    """Each unobserved root that the node reads, with its first slot."""


def shape_of(
    model: CausalModel,
    node: Node,
    parents: tuple[Domain, ...],
    instances: list[Instance] | None = None,
) -> Shape:
    """`instances` stand in for the node's own."""
    own = model.atoms_of(node)
    atoms = own + [a for cause in model.parents.get(node, ()) for a in model.atoms_of(cause)]
    slots = {atom: slot for slot, atom in enumerate(atoms)}
    noise: list[tuple[Slot, Shape]] = []
    defined: list[Atom] = []

    def slot_of(literal: int) -> Slot:
        atom = atom_of(literal)
        if atom not in slots:
            vertex = model.node_of(atom)
            if vertex in model.noise:
                noise.append((len(slots), shape_of(model, vertex, ())))
            else:
                defined.append(atom)
            for member in model.atoms_of(vertex):
                slots[member] = len(slots)
        return slots[atom] if literal >= 0 else ~slots[atom]

    def instances_of(heads: Iterable[Atom]) -> Iterator[Instance]:
        return (instance for atom in heads for instance in model.instances_of(atom))

    def coins(among: Iterable[Instance]) -> Iterator[Coin]:
        for tosses in by_coin(among):
            outcomes = zip([slot_of(i.head) for i in tosses], _probabilities(tosses), strict=True)
            yield tuple(map(slot_of, tosses[0].causes)), tuple(outcomes)

    own_coins = tuple(coins(instances or instances_of(own)))
    definitions = tuple(coins(instances_of(defined)))  # The list grows as it is read.
    return Shape(len(own), parents, own_coins, definitions, tuple(noise))


def by_coin(instances: Iterable[Instance]) -> Iterator[list[Instance]]:
    shared: dict[int, list[Instance]] = {}
    for instance in instances:
        if instance.coin is None:
            yield [instance]
        else:
            shared.setdefault(instance.coin, []).append(instance)
    yield from shared.values()


def _probabilities(tosses: list[Instance]) -> list[float]:
    """An unknown one gets an arbitrary value, so that only the structure can cancel it out."""
    known = [i.probability for i in tosses if i.probability is not None]
    if len(known) == len(tosses):
        return known
    room = max(1 - sum(known), 0) / (len(tosses) - len(known))
    return [
        i.probability or room * (0.2 + pow(7, 1000 + 97 * i.clause + rank, 2**31 - 1) / 2**32)
        for rank, i in enumerate(tosses)
    ]
