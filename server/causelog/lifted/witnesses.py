"""The two faults, and databases on which the ordinary grounder has found them."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from causelog.causal.cycles import LoopKind, find_loops, shortest_witness
from causelog.causal.triangles import find_triangles
from causelog.causal.verification import Verification
from causelog.grounding.bindings import Bindings
from causelog.grounding.grounder import ground
from causelog.limits import Budget
from causelog.model.atoms import atom_of
from causelog.model.causal_model import CausalModel, Link, Node
from causelog.program.databases import Database
from causelog.program.program import Program
from causelog.values import GroundAtom

type Facts = list[GroundAtom]


class Fault(Enum):
    """A shape that some database may give the graph."""

    CYCLE = "cycle"
    TRIANGLE = "triangle"


class WitnessDatabase(NamedTuple):
    """Facts that give a fault, and where it shows."""

    facts: Facts
    model: CausalModel
    nodes: list[Node]
    """The corners of the triangle, or the atoms of the cycle in causal order."""
    links: list[Link]
    is_smallest: bool = True


def replay(
    fault: Fault, facts: Facts, program: Program, bindings: Bindings, budget: Budget
) -> WitnessDatabase | None:
    """The fault as the grounder finds it, if these facts alone are legal and give it."""
    database = Database(None, {}, {})
    for predicate, row in facts:
        if predicate in program.observed:
            database.observations.setdefault(predicate, {})[row] = True
        else:
            database.facts.setdefault(predicate, []).append(row)
    budget.size = 0
    grounding = ground(program, bindings, database, budget)
    budget.check()
    if grounding.violations or grounding.conditions.failures.gaps:
        return None
    model, loops = grounding.model, find_loops(grounding.model)
    if fault is Fault.CYCLE:
        if not (faulty := [loop for loop in loops if loop.kind is not LoopKind.DEFINITIONS]):
            return None
        links = shortest_witness(model, faulty).links
        return WitnessDatabase(facts, model, [atom_of(link.instance.head) for link in links], links)
    for edges in find_triangles(model, loops, lambda _: True, budget):
        corners = list({node: None for edge in edges for node in edge})
        return WitnessDatabase(facts, model, corners, model.links_along(edges))
    return None


def is_witness(verification: Verification, fault: Fault) -> bool:
    """Whether one of the file's own databases is legal, and has the fault for certain."""
    blocks, predicates = verification.blocks, verification.model.atoms.predicates
    return not blocks.everything and any(
        all(predicates[node] not in blocks.predicates for node in nodes)
        for nodes in _faulty_nodes(verification, fault)
    )


def _faulty_nodes(verification: Verification, fault: Fault) -> Iterator[list[Node]]:
    if fault is Fault.CYCLE:
        return (
            loop.vertices for loop in verification.loops if loop.kind is not LoopKind.DEFINITIONS
        )
    return ([node for edge in edges for node in edge] for edges in verification.triangles or ())
