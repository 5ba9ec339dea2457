"""Whether the observed variables determine an effect, if the graph is right, and by what formula.

The general case is Shpitser and Pearl's ID algorithm (2006), in Tian's form, which works on the
districts of the graph. It is complete: where it fails, two models with this graph agree on every
observation and differ on the effect.
"""

from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from causelog.causal.diagrams import CausalDiagram
from causelog.causal.estimands import Conditional, Estimand, joint, product, summed
from causelog.causal.separation import adjustment_sets, connecting_path, on_a_cycle
from causelog.graphs import reachable, reverse
from causelog.limits import Budget
from causelog.model.causal_model import Node


class Criterion(StrEnum):
    """The way in which an effect is identified."""

    ADJUSTMENT = "adjustment"
    FRONT_DOOR = "front-door"
    FORMULA = "formula"
    NONE = "none"


class Identification(NamedTuple):
    """How an effect is identified, and its formula."""

    criterion: Criterion
    estimand: Estimand
    """P(effect | do(cause)). No other variable is free in it."""
    variables: tuple[Node, ...] = ()
    """The adjustment set, or the mediators of the front door."""


class Instrument(NamedTuple):
    """A variable that moves the cause, and reaches the effect through it alone."""

    node: Node
    given: tuple[Node, ...]


def identifications(
    diagram: CausalDiagram, cause: Node, effect: Node, budget: Budget
) -> Iterator[Identification]:
    """The simplest first, and none if the effect is not identified. A cycle may hide some."""
    diagram = diagram.among(diagram.ancestors([cause, effect]))
    is_cyclic = on_a_cycle(diagram.parents) is not None
    causes = diagram.parents[cause]
    sets: list[list[Node]] = []
    if cause not in diagram.hidden_parents and (is_cyclic or not causes):
        # Adjusting for its parents needs no search, and holds beside cycles too.
        if effect not in causes and cause not in diagram.ancestors(causes):
            sets = [sorted(causes)]
    elif not is_cyclic:
        sets = adjustment_sets(diagram.with_hidden(), cause, effect, diagram.confounders)
    for covariates in sorted(sets, key=len):
        rate = Conditional(effect, frozenset([cause, *covariates]))
        estimand = summed(covariates, product([rate, joint(covariates)]))
        yield Identification(Criterion.ADJUSTMENT, estimand, tuple(covariates))
    if cause not in diagram.ancestors([effect]):
        yield Identification(Criterion.FORMULA, Conditional(effect))
        return
    if is_cyclic or not (general := _general_formula(diagram, cause, effect, budget)):
        return
    if mediators := _front_door(diagram, cause, effect, budget):
        rate = Conditional(effect, frozenset([cause, *mediators]))
        of_mediators = summed([cause], product([rate, Conditional(cause)]))
        estimand = summed(mediators, product([joint(mediators, [cause]), of_mediators]))
        yield Identification(Criterion.FRONT_DOOR, estimand, tuple(mediators))
    yield Identification(Criterion.FORMULA, general)


def instruments(
    diagram: CausalDiagram, cause: Node, effect: Node, budget: Budget
) -> Iterator[Instrument]:
    """Ancestors of the cause that bear on the effect through it alone, the nearest first."""
    diagram = diagram.among(diagram.ancestors([cause, effect]))
    parents = diagram.with_hidden()
    side_doors = _without_edges_from(parents, [cause])
    affected = reachable(reverse(parents), [cause])
    covariates = [node for node in diagram.parents if node not in affected]

    def is_instrument(node: Node, given: Collection[Node]) -> bool:
        budget.check()
        is_excluded = not connecting_path(side_doors, node, effect, given)
        return is_excluded and bool(connecting_path(parents, node, cause, given))

    conditional = []
    for node in list(diagram.ancestors([cause]))[1:]:
        if is_instrument(node, ()):
            yield Instrument(node, ())
        else:
            conditional.append(node)
    for node in conditional:
        relevant = reachable(side_doors, [node, effect])
        given = [other for other in covariates if other in relevant and other != node]
        if is_instrument(node, given):
            for other in list(given):
                if is_instrument(node, fewer := [v for v in given if v != other]):
                    given = fewer
            yield Instrument(node, tuple(given))


def _front_door(diagram: CausalDiagram, cause: Node, effect: Node, budget: Budget) -> list[Node]:
    """A minimal set that meets Pearl's criterion, or an empty one if there is none."""
    parents = diagram.with_hidden()
    back_doors = _without_edges_from(parents, [cause])

    def is_open(graph: dict[int, list[int]], start: Node, end: Node, given: list[Node]) -> bool:
        budget.check()
        return bool(connecting_path(graph, start, end, given))

    def largest_within(nodes: list[Node]) -> list[Node]:
        """A node with an open back door to the effect has one in each smaller set too."""
        cut = _without_edges_from(parents, nodes)
        if cause in reachable(cut, [effect]):
            return []
        closed = [node for node in nodes if not is_open(cut, node, effect, [cause])]
        return nodes if closed == nodes else largest_within(closed)

    others = (node for node in diagram.causal_order() if node not in (cause, effect))
    mediators = largest_within([v for v in others if not is_open(back_doors, cause, v, [])])
    for node in reversed(mediators):
        if node in mediators:
            mediators = largest_within([other for other in mediators if other != node]) or mediators
    return mediators


def _without_edges_from(
    parents: dict[int, list[int]], nodes: Collection[Node]
) -> dict[int, list[int]]:
    sources = set(nodes)
    return {vertex: [p for p in own if p not in sources] for vertex, own in parents.items()}


def _general_formula(
    diagram: CausalDiagram, cause: Node, effect: Node, budget: Budget
) -> Estimand | None:
    order = diagram.causal_order()
    place = {node: index for index, node in enumerate(order)}
    needed = diagram.among(v for v in order if v != cause).ancestors([effect])
    factors: list[Estimand] = []
    done: set[Node] = set()
    for node in needed:
        if node not in done:
            done.update(target := diagram.district(node, needed))
            whole = sorted(diagram.district(node, place), key=place.__getitem__)
            known = product(_given_earlier(diagram, v, whole[:i]) for i, v in enumerate(whole))
            if not (factor := _narrowed(diagram, target, whole, known, budget)):
                return None
            factors.append(factor)
    formula = summed(done - {effect}, product(factors))
    # Its value does not depend on any other free variable. An average makes use of all the data.
    idle = sorted(formula.free - {cause, effect})
    return summed(idle, product([joint(idle), formula]))


def _given_earlier(diagram: CausalDiagram, node: Node, earlier: list[Node]) -> Conditional:
    """The node given all before it, of which only its district so far and their parents matter."""
    district = diagram.district(node, set(earlier))
    given = {parent for member in district for parent in diagram.parents[member]}
    return Conditional(node, frozenset(given.union(district) - {node}))


def _narrowed(
    diagram: CausalDiagram,
    target: list[Node],
    district: list[Node],
    factor: Estimand,
    budget: Budget,
) -> Estimand | None:
    """The distribution of `target` when all else is set, from that of a district around it."""
    while True:
        ancestors = diagram.among(district).ancestors(target)
        factor = summed((node for node in district if node not in ancestors), factor)
        if len(ancestors) == len(target):
            return factor
        if len(ancestors) == len(district):
            return None
        order = [node for node in district if node in ancestors]
        inner = set(diagram.district(target[0], ancestors))
        district = [node for node in order if node in inner]
        # Each is the margin of the nodes up to one place in the order.
        margins = [factor]
        for node in reversed(order):
            budget.check()
            margins.insert(0, summed([node], margins[0]))
        places = [index for index, node in enumerate(order) if node in inner]
        factor = product((margins[i + 1] for i in places), (margins[i] for i in places))
