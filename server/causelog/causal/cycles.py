"""The directed cycles of a ground program, with a shortest witness for each."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from causelog.causal.branches import Branch, branches_of
from causelog.causal.satisfiability import Satisfiability
from causelog.effort import Effort
from causelog.graphs import restrict, shortest_cycle, strongly_connected
from causelog.limits import OverBudget
from causelog.model.atoms import Atom, atom_of
from causelog.model.causal_model import CausalModel, Link, Node

_EFFORT = 2_000_000
_EFFORT_PER_LOOP = 500_000


class LoopKind(Enum):
    """What a cycle of the wiring means."""

    POSITIVE = "a cycle"
    NEGATIVE = "a cycle through negation"
    BRANCHING = "a direction that depends on a random branch"
    DEFINITIONS = "a recursive definition"


class Loop(NamedTuple):
    """A strongly connected part of the wiring."""

    kind: LoopKind
    vertices: list[Node]
    clauses: frozenset[int]
    branches: tuple[Branch, ...] = ()
    """Those of a branching loop."""
    may_branch: bool = False
    """The search for branches ran over its budget."""


class Witness(NamedTuple):
    """One cycle, as the links that make it."""

    links: list[Link]
    """In causal order: each one's effect is the next one's cause."""
    is_shortest: bool


def find_loops(model: CausalModel) -> list[Loop]:
    loops = [_loop(model, part) for part in model.wiring_cycles]
    if not loops or not _has_exclusions(model):
        return loops
    runs = Satisfiability(model)
    return [_with_branches(model, runs, loop) for loop in loops]


def shortest_witness(model: CausalModel, loops: list[Loop]) -> Witness:
    effort = _EFFORT / len(loops)
    found = [witness for loop in loops for witness in _witnesses(model, loop, effort)]
    best = min(found, key=lambda witness: len(witness.links))
    return Witness(best.links, all(witness.is_shortest for witness in found))


def _loop(model: CausalModel, vertices: list[Node]) -> Loop:
    inside = set(vertices)
    clauses = frozenset(
        clause
        for vertex in vertices
        for cause, given_by in model.wiring[vertex].items()
        if cause in inside
        for clause in given_by
    )
    written = (model.program.clauses[index] for index in clauses)
    has_negation = any(lit.negated for clause in written for lit in clause.heads + clause.body)
    if has_negation and any(_negative_parts(model, vertices)):
        return Loop(LoopKind.NEGATIVE, vertices, clauses)
    kind = LoopKind.DEFINITIONS if inside <= model.definitions else LoopKind.POSITIVE
    return Loop(kind, vertices, clauses)


def _has_exclusions(model: CausalModel) -> bool:
    """Without a negation, a disjunction or a comparison, any causes can hold together."""
    program = model.program
    negated = (lit.predicate for clause in program.clauses for lit in clause.body if lit.negated)
    return bool(model.instances.has_shared_coins or program.value_positions) or any(
        map(program.can_vary, negated)
    )


def _with_branches(model: CausalModel, runs: Satisfiability, loop: Loop) -> Loop:
    if loop.kind is LoopKind.DEFINITIONS:
        return loop
    try:
        branches = branches_of(model, runs, loop.vertices, Effort(_EFFORT_PER_LOOP))
    except OverBudget:
        return loop._replace(may_branch=True)
    return loop._replace(kind=LoopKind.BRANCHING, branches=tuple(branches)) if branches else loop


def _negative_parts(
    model: CausalModel, vertices: list[Node]
) -> Iterator[tuple[dict[Atom, list[Atom]], dict[Atom, list[Atom]]]]:
    """Strongly connected sets of single atoms with a negation inside: all edges, and those."""
    needs: dict[Atom, list[Atom]] = {}
    denies: dict[Atom, list[Atom]] = {}
    for atom in (atom for vertex in vertices for atom in model.atoms_of(vertex)):
        pairs = [(i.head, cause) for i in model.instances_of(atom) for cause in i.causes]
        needs[atom] = [atom_of(cause) for _, cause in pairs]
        denies[atom] = [atom_of(cause) for head, cause in pairs if head < 0 or cause < 0]
    for part in strongly_connected(needs):
        if any((negative := restrict(denies, part)).values()):
            yield restrict(needs, part), negative


def _witnesses(model: CausalModel, loop: Loop, effort: float) -> Iterator[Witness]:
    if loop.kind is LoopKind.NEGATIVE:
        for needs, negative in _negative_parts(model, loop.vertices):
            atoms, is_shortest = shortest_cycle(needs, negative, effort)
            links = [_atom_link(model, cause, effect) for cause, effect in _steps(atoms)]
            yield Witness(links, is_shortest)
        return
    needs = restrict(model.wiring, sorted(loop.vertices))
    nodes = {vertex: causes for vertex, causes in needs.items() if vertex not in model.definitions}
    vertices, is_shortest = shortest_cycle(needs, nodes or needs, effort)
    yield Witness([next(model.links(*step)) for step in _steps(vertices)], is_shortest)


def _steps(effects_first: list[int]) -> list[tuple[int, int]]:
    """Turn a cycle that was found against the arrows into pairs of cause and effect."""
    order = [effects_first[0], *reversed(effects_first[1:])]
    return list(zip(order, order[1:] + order[:1], strict=True))


def _atom_link(model: CausalModel, cause: Atom, effect: Atom) -> Link:
    links = (
        link
        for link in model.links(model.node_of(cause), model.node_of(effect))
        if atom_of(link.cause) == cause and atom_of(link.instance.head) == effect
    )
    return min(links, key=lambda link: link.cause >= 0 and link.instance.head >= 0)
