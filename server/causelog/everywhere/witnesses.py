"""The two faults, and databases on which the ordinary grounder has found them."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple, TypeAlias

from causelog.grounding.atoms import atom_of
from causelog.grounding.bindings import Bindings
from causelog.grounding.graph import GroundGraph, Link, Node
from causelog.grounding.grounder import ground
from causelog.limits import Budget
from causelog.program.databases import Database
from causelog.program.model import Program
from causelog.values import GroundAtom
from causelog.verification.cycles import LoopKind, find_loops, shortest_witness
from causelog.verification.findings import Findings
from causelog.verification.triangles import find_triangles

Facts: TypeAlias = list[GroundAtom]


class Fault(Enum):
    CYCLE = "cycle"
    TRIANGLE = "triangle"


class Witness(NamedTuple):
    facts: Facts
    graph: GroundGraph
    nodes: list[Node]
    """The corners of the triangle, or the atoms of the cycle in causal order."""
    links: list[Link]
    is_smallest: bool = True


def replay(
    fault: Fault, facts: Facts, program: Program, bindings: Bindings, budget: Budget
) -> Witness | None:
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
    graph, loops = grounding.graph, find_loops(grounding.graph)
    if fault is Fault.CYCLE:
        if not (faulty := [loop for loop in loops if loop.kind is not LoopKind.DEFINITIONS]):
            return None
        links = shortest_witness(graph, faulty).links
        return Witness(facts, graph, [atom_of(link.instance.head) for link in links], links)
    for edges in find_triangles(graph, loops, lambda _: True, budget):
        corners = list({node: None for edge in edges for node in edge})
        return Witness(facts, graph, corners, graph.links_along(edges))
    return None


def is_witness(findings: Findings, fault: Fault) -> bool:
    """Whether one of the file's own databases is legal, and has the fault for certain."""
    blocks, predicates = findings.blocks, findings.graph.atoms.predicates
    return not blocks.everything and any(
        all(predicates[node] not in blocks.predicates for node in nodes)
        for nodes in _faulty_nodes(findings, fault)
    )


def _faulty_nodes(findings: Findings, fault: Fault) -> Iterator[list[Node]]:
    if fault is Fault.CYCLE:
        return (loop.vertices for loop in findings.loops if loop.kind is not LoopKind.DEFINITIONS)
    return ([node for edge in edges for node in edge] for edges in findings.triangles or ())
