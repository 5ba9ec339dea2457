"""Splits a cyclic part of the graph into branches that are each acyclic, if it has such."""

from typing import NamedTuple

from causelog.causal.satisfiability import Satisfiability
from causelog.effort import Effort
from causelog.graphs import is_cyclic, restrict, shortest_cycle, strongly_connected
from causelog.model.atoms import GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.model.instances import Instance


class Branch(NamedTuple):
    """The order within a loop under one condition."""

    condition: tuple[GroundLiteral, ...]
    causes: dict[Node, list[Node]]
    """The wiring among some of the loop's vertices while the condition holds, causes first."""


class _Arc(NamedTuple):
    cause: Node
    effect: Node
    instance: Instance


def branches_of(
    model: CausalModel, runs: Satisfiability, vertices: list[Node], effort: Effort
) -> list[Branch]:
    """Empty if some run may have a cycle. Raises `OverBudget`."""
    inside = set(vertices)
    arcs = [
        _Arc(cause, effect, instance)
        for effect in vertices
        for atom in model.atoms_of(effect)
        for instance in model.instances_of(atom)
        for literal in instance.causes
        if (cause := model.node_of(atom_of(literal))) in inside
    ]
    branches = []
    pending: list[tuple[tuple[GroundLiteral, ...], list[Node], list[_Arc]]] = [((), vertices, arcs)]
    while pending:
        condition, shown, arcs = pending.pop()
        effort.spend(len(arcs))
        causes: dict[Node, list[Node]] = {vertex: [] for vertex in shown}
        for arc in arcs:
            causes[arc.effect].append(arc.cause)
        parts = strongly_connected(causes)
        knots = [p for p in parts if is_cyclic(p, causes) and not _is_harmless(model, p, arcs)]
        if not knots:
            branches.append(Branch(condition, {v: causes[v] for part in parts for v in part}))
        elif knots[1:]:  # Each is split by itself, since their branches would multiply.
            for knot in map(set, knots):
                effort.spend(len(arcs))
                own = [arc for arc in arcs if arc.cause in knot and arc.effect in knot]
                pending.append((condition, sorted(knot), own))
        else:
            guards = _guards_of_a_cycle(model, restrict(causes, knots[0]), arcs)
            knot = set(knots[0])
            # Only an atom outside the knot is sure to have a truth value.
            outside = (g for arc in arcs if arc.effect in knot for g in _guards(model, arc, knot))
            usable = {g: None for g in outside if g not in condition and ~g not in condition}
            clash = _contradiction(runs, condition, guards, effort)
            if not clash or not usable:
                return []
            switch = next((guard for guard in clash if guard in usable), next(iter(usable)))
            first = atom_of(switch)
            for narrower in (*condition, ~first), (*condition, first):
                if runs.can_hold(narrower, effort):
                    alive = _alive(model, runs, narrower, knot, arcs, effort)
                    pending.append((narrower, shown, alive))
    return branches


def _is_harmless(model: CausalModel, part: list[Node], arcs: list[_Arc]) -> bool:
    """Definitions may recurse, unless through a negation."""
    if not model.definitions.issuperset(part):
        return False
    inside = set(part)
    return not any(
        ~arc.cause in arc.instance.causes or arc.instance.head < 0
        for arc in arcs
        if arc.cause in inside and arc.effect in inside
    )


def _guards(model: CausalModel, arc: _Arc, knot: set[Node]) -> tuple[GroundLiteral, ...]:
    return tuple(c for c in arc.instance.causes if model.node_of(atom_of(c)) not in knot)


def _guards_of_a_cycle(
    model: CausalModel, knot: dict[Node, list[Node]], arcs: list[_Arc]
) -> list[GroundLiteral]:
    nodes = {vertex: causes for vertex, causes in knot.items() if vertex not in model.definitions}
    cycle, _ = shortest_cycle(knot, nodes or knot, effort=0)
    by_ends = {(arc.effect, arc.cause): arc for arc in arcs}
    steps, inside = zip(cycle, cycle[1:] + cycle[:1], strict=True), set(cycle)
    return list({guard: None for step in steps for guard in _guards(model, by_ends[step], inside)})


def _contradiction(
    runs: Satisfiability,
    condition: tuple[GroundLiteral, ...],
    guards: list[GroundLiteral],
    effort: Effort,
) -> list[GroundLiteral]:
    """Guards that cannot all hold, of which the first is needed for that. Empty if they can."""
    undecided = [guard for guard in guards if guard not in condition]
    if runs.can_hold((*condition, *undecided), effort):
        return []
    while undecided[1:] and not runs.can_hold((*condition, *undecided[1:]), effort):
        del undecided[0]
    return undecided


def _alive(
    model: CausalModel,
    runs: Satisfiability,
    condition: tuple[GroundLiteral, ...],
    knot: set[Node],
    arcs: list[_Arc],
    effort: Effort,
) -> list[_Arc]:
    guards = [_guards(model, arc, knot) for arc in arcs]
    dead = {g for g in set(guards) if g and not runs.can_hold(condition + g, effort)}
    return [arc for arc, own in zip(arcs, guards, strict=True) if own not in dead]
