"""The names of many-valued variables and of their values."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from causelog.model.atoms import Atom, Atoms
from causelog.model.wiring import Node
from causelog.values import Predicate, show, show_atom, without


class VariableName(NamedTuple):
    """`sky` with `blue` and `grey`, or else `a;b` with `a` and `b`."""

    name: str
    values: list[str]


def names_of(members: Mapping[Node, list[Atom]], atoms: Atoms) -> dict[Node, VariableName]:
    """A short name is used only if no other variable or atom has it."""
    short = {node: name for node, own in members.items() if (name := _short_name(own, atoms))}
    uses = Counter(name for name, _ in short.values())
    names = {}
    for node, own in members.items():
        if node in short and uses[short[node].name] == 1:
            names[node] = short[node]
        else:
            values = list(map(atoms.show, own))
            names[node] = VariableName(";".join(values), values)
    return names


def _short_name(own: list[Atom], atoms: Atoms) -> VariableName | None:
    predicate, rows = atoms.predicates[own[0]], [atoms.arguments[atom] for atom in own]
    if any(atoms.predicates[atom] != predicate for atom in own):
        return None
    position, *others = (
        n for n, column in enumerate(zip(*rows, strict=True)) if len({*column}) > 1
    )
    key, shorter = without(rows[0], position), Predicate(predicate.name, predicate.arity - 1)
    if others or (shorter in atoms.ranges and key in atoms.numbers[shorter]):
        return None
    return VariableName(show_atom(predicate.name, key), [show(row[position]) for row in rows])
