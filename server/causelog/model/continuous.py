"""Reads the laws and values of continuous variables out of a model's instances."""

from causelog.model.atoms import Atom, Atoms
from causelog.model.instances import Instance
from causelog.program.continuous.formulas import token_parts
from causelog.program.continuous.measures import LAW
from causelog.values import Value


def atom_named(atoms: Atoms, token: Value) -> Atom | None:
    quantity, key = token_parts(token) or (None, ())
    return atoms.numbers[quantity].get(key) if quantity else None


def law_in(atoms: Atoms, instance: Instance) -> Value:
    """Of an instance for a continuous variable."""
    laws = (c for c in instance.causes if c >= 0 and atoms.predicates[c].name.startswith(LAW))
    return atoms.arguments[next(laws)][0]
