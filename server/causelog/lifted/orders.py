"""Order certificates: an argument that no edge moves back, and that some edges move forward."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from causelog.lifted.columns import ArgumentChoice, Pairs, columns, equal_positions
from causelog.lifted.lifted_graph import Arrow
from causelog.lifted.refutation import Refuter
from causelog.lifted.theory import Goals, LiftedGoal, comparison
from causelog.program.builtins import UNIFY
from causelog.program.clauses import Role, is_auxiliary
from causelog.program.patterns import Pattern
from causelog.program.unification import fresh_variable, proper_parts
from causelog.prose import Prose, code
from causelog.values import Predicate


class StrictOrder(NamedTuple):
    """A relation along which an argument can advance."""

    precedes: Callable[[Goals, Pattern, Pattern], bool]
    """Whether the first value is before the second whenever the goals hold."""
    forwards: Prose
    backwards: Prose


class Certificate(NamedTuple):
    """An order that rules some edges out of every cycle."""

    sentence: Prose
    remaining: list[Arrow]
    """Those that keep the argument. A cycle can use no others."""


def orders_of(refuter: Refuter) -> list[StrictOrder]:
    """The strict orders that the rules give any hold on."""
    theory = refuter.theory
    roles = theory.program.roles
    builtins = [p.name for p, role in roles.items() if role is Role.BUILTIN and p != UNIFY]
    orders = [StrictOrder(_is_inside, "grows as a term", "shrinks as a term")]
    if builtins:
        orders.append(StrictOrder(partial(_is_less, refuter, ">="), "increases", "decreases"))
    if any(name.startswith("@") for name in builtins):
        moves = (f"moves {way} in the standard order of terms" for way in ("up", "down"))
        orders.append(StrictOrder(partial(_is_less, refuter, "@>="), *moves))
    for relation in sorted(theory.recursive) if theory.denials else ():
        is_logical = not roles.get(relation, Role.INTERNAL).can_vary
        loop = LiftedGoal(relation, (fresh_variable(),) * 2)
        if relation.arity == 2 and is_logical and refuter.refutes([loop]):
            moves_along = f"moves along {code(relation)}, which a constraint keeps free of loops"
            for extends_left in (True, False):
                precedes = partial(_is_step, refuter, relation, extends_left)
                orders.append(StrictOrder(precedes, moves_along, moves_along))
    return orders


def find_certificate(
    arrows: list[Arrow], orders: list[StrictOrder], position_of: Callable[[Predicate, int], int]
) -> Certificate | None:
    """`position_of` turns a vertex's argument into the position that the user wrote."""
    for order, is_forwards in product(orders, (True, False)):
        for column in columns(_allowed(arrows, order, is_forwards)):
            remaining = [arrow for arrow in arrows if _keeps(arrow, column)]
            if len(remaining) < len(arrows):
                named = min(column, key=is_auxiliary)
                argument = f"argument {position_of(named, column[named]) + 1} of {code(named)}"
                motion = order.forwards if is_forwards else order.backwards
                return Certificate(f"from cause to effect, {argument} {motion}", remaining)
    return None


def _allowed(
    arrows: list[Arrow], order: StrictOrder, is_forwards: bool
) -> Iterator[tuple[Predicate, Predicate, Pairs]]:
    for arrow in arrows:
        pairs = equal_positions(arrow.cause, arrow.effect)
        for (i, cause), (j, effect) in product(enumerate(arrow.cause), enumerate(arrow.effect)):
            ends = (cause, effect) if is_forwards else (effect, cause)
            is_usable = cause != effect and (arrow.source != arrow.target or i == j)
            if is_usable and order.precedes(arrow.condition, *ends):
                pairs.add((i, j))
        yield arrow.source, arrow.target, pairs


def _keeps(arrow: Arrow, column: ArgumentChoice) -> bool:
    return bool(arrow.cause[column[arrow.source]] == arrow.effect[column[arrow.target]])


def _is_inside(_: Goals, part: Pattern, whole: Pattern) -> bool:
    return part in proper_parts(whole)


def _is_less(refuter: Refuter, not_less: str, goals: Goals, low: Pattern, high: Pattern) -> bool:
    return refuter.refutes([*goals, comparison(not_less, low, high)])


def _is_step(
    refuter: Refuter,
    relation: Predicate,
    extends_left: bool,
    goals: Goals,
    start: Pattern,
    end: Pattern,
) -> bool:
    """The step is in the relation and lengthens any pair of it, so a cycle would give a loop."""
    far = fresh_variable()
    given, longer = ((end, far), (start, far)) if extends_left else ((far, start), (far, end))
    return refuter.refutes([*goals, LiftedGoal(relation, (start, end), negated=True)]) and (
        refuter.refutes(
            [*goals, LiftedGoal(relation, given), LiftedGoal(relation, longer, negated=True)]
        )
    )
