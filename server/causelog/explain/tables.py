"""Finds the variable that each clause is about, and the clauses that are the rows of a table."""

from collections.abc import Iterable
from typing import NamedTuple

from causelog.model.causal_model import CausalModel
from causelog.program.clauses import Clause
from causelog.program.patterns import are_ground
from causelog.values import Predicate, show


class Heading(NamedTuple):
    """The variable of a clause, by name."""

    variable: str
    is_row: bool


def headings(model: CausalModel, indexes: Iterable[int]) -> dict[int, Heading]:
    """Several clauses for one variable are a table if they all read one same cause."""
    program = model.program
    groups: dict[str, list[int]] = {}
    for index in indexes:
        groups.setdefault(_variable_of(model, program.clauses[index]), []).append(index)

    def causes(index: int) -> set[Predicate]:
        read = {literal.predicate for literal in program.clauses[index].body}
        return set(filter(program.can_vary, read - program.noise.keys()))

    found: dict[int, Heading] = {}
    for variable, own in groups.items():
        bodies = list(filter(None, map(causes, own))) if own[1:] else []
        is_table = bool(bodies[1:]) and bool(set.intersection(*bodies))
        found |= dict.fromkeys(own, Heading(variable, is_table))
    return found


def _variable_of(model: CausalModel, clause: Clause) -> str:
    for head in clause.heads if clause.body else ():
        atom = model.atoms.find(head) if are_ground(head.arguments) else None
        if atom is not None and atom not in model.constants:
            return model.show(model.node_of(atom))
    return ";".join({show(head.predicate.name): None for head in clause.heads})
