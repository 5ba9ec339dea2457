"""The weights that a program states, by number. All instances of a clause share them."""

from array import array
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from causelog.program.clauses import Clause
from causelog.program.patterns import Pattern, is_ground


class Parameter(NamedTuple):
    """The annotation of one head. Its number is the same on every database."""

    clause: int
    position: int
    """Among the clause's heads."""
    weight: float | None
    """`None` if it is still to be learned, or is computed for each instance."""
    is_computed: bool


def first_parameters(clauses: Sequence[Clause]) -> Sequence[int]:
    """For each clause, the number of its first parameter."""
    return array("i", accumulate((len(clause.probabilities) for clause in clauses), initial=0))


def parameters_of(clauses: Sequence[Clause]) -> list[Parameter]:
    def parameter(index: int, position: int, annotation: Pattern | None) -> Parameter:
        is_written = is_ground(annotation)
        return Parameter(index, position, annotation if is_written else None, not is_written)

    return [
        parameter(index, position, annotation)
        for index, clause in enumerate(clauses)
        for position, annotation in enumerate(clause.probabilities)
    ]
