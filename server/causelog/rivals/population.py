"""Looks for a small change to the observed population that would force an open edge."""

from collections.abc import Iterator
from itertools import chain, count, islice
from typing import NamedTuple

from causelog.graphs import reachable
from causelog.grounding.graph import Edge, GroundGraph
from causelog.grounding.grounder import ground
from causelog.limits import Budget
from causelog.program.databases import Database
from causelog.rivals.rival import open_edges
from causelog.values import GroundAtom, Value, show
from causelog.verification.effort import Effort
from causelog.verification.findings import Findings
from causelog.verification.orientation import Orientation
from causelog.verification.symmetry import Symmetries

_MOST_SINGLE_FACTS = 8
_ROWS_VARIED = 2
_STEPS_PER_CLAUSE = 30
"""What planning one rule costs a replay, in facts."""


class Change(NamedTuple):
    facts: tuple[GroundAtom, ...]
    twin_of: Value | None = None
    """The individual that the facts describe a second one of."""


class Suggestion(NamedTuple):
    change: Change
    still_open: int
    """Edges of the clause."""


def suggestions(
    findings: Findings, clause: int, edge: Edge, effort: Effort, budget: Budget
) -> Iterator[Suggestion]:
    """The smallest first, each replayed through the whole analysis. Raises `OverBudget`."""
    grounding, graph = findings.grounding, findings.graph
    individuals = {
        value: None
        for node in edge
        for value in graph.atoms.arguments[node]
        if type(value) is not tuple
    }
    if not individuals:
        return
    tables = grounding.conditions.relations.values()
    cost = len(grounding.unpruned.instances) + sum(len(table.rows) for table in tables)
    cost += _STEPS_PER_CLAUSE * sum(bool(own.body) for own in graph.program.clauses)
    effort.spend(cost)
    database = grounding.conditions.database
    singles = islice(_single_facts(graph, database, clause, individuals), _MOST_SINGLE_FACTS)
    changes = {c.facts: c for c in chain(singles, _twins(graph, database, individuals)) if c.facts}
    has_single = False
    for change in sorted(changes.values(), key=lambda change: len(change.facts)):
        if has_single and change.twin_of is None:
            continue
        effort.spend(cost)
        if replayed := _replay(findings, change, edge, budget):
            has_single |= change.twin_of is None
            yield Suggestion(change, len(open_edges(replayed, clause)))


def _twins(
    graph: GroundGraph, database: Database, individuals: dict[Value, None]
) -> Iterator[Change]:
    tables = (*database.facts.items(), *database.observations.items())
    known = {value for _, rows in tables for row in rows for value in row}
    known |= graph.program.named_constants
    for individual in individuals:
        stem = individual if type(individual) is str else show(individual)
        twin = next(name for n in count(1) if (name := "new_" * n + stem) not in known)
        facts = {
            (predicate, tuple(twin if value == individual else value for value in row)): None
            for predicate, rows in tables
            for row in rows
            if individual in row
        }
        yield Change(tuple(facts), individual)


def _single_facts(
    graph: GroundGraph, database: Database, clause: int, individuals: dict[Value, None]
) -> Iterator[Change]:
    """A fact about the edge's individuals, with one argument exchanged for another of its sort."""
    program = graph.program
    for predicate in reachable(program.dependencies, [program.clauses[clause].heads[0].predicate]):
        rows = dict.fromkeys(database.facts.get(predicate, ()))
        about = (row for row in rows if not individuals.keys().isdisjoint(row))
        for row in islice(about, _ROWS_VARIED):
            for position in range(predicate.arity):
                slots = program.sorts.of((predicate, position)).slots
                members = {own[i]: None for p, i in slots for own in database.facts.get(p, ())}
                strangers_first = sorted(members, key=individuals.__contains__)
                varied = ((*row[:position], m, *row[position + 1 :]) for m in strangers_first)
                for new in islice((new for new in varied if new not in rows), _ROWS_VARIED):
                    yield Change(((predicate, new),))


def _replay(findings: Findings, change: Change, edge: Edge, budget: Budget) -> Findings | None:
    """The findings on the changed database, if it is legal and has the edge, forced."""
    conditions, atoms = findings.grounding.conditions, findings.graph.atoms
    name, facts, observations, _ = conditions.database
    facts, observations = dict(facts), dict(observations)
    for predicate, row in change.facts:
        if predicate in observations:
            observations[predicate] = observations[predicate] | {row: True}
        else:
            facts[predicate] = [*facts[predicate], row]
    budget.size = 0
    database = Database(name, facts, observations)
    grounding = ground(conditions.program, conditions.bindings, database, budget)
    budget.check()
    graph = grounding.graph
    cause, effect = (
        graph.node_of(graph.atoms.numbers.get(atoms.predicates[n], {}).get(atoms.arguments[n], -1))
        for n in edge
    )
    if grounding.violations or cause not in graph.parents.get(effect, ()):
        return None
    # Most changes fail here, before the costlier checks of the assumptions.
    if not Orientation(graph, Symmetries(grounding, budget), budget).is_forced((cause, effect)):
        return None
    replayed = Findings(grounding, findings.maybe_dependent, budget)
    is_newly_blocked = bool(replayed.blocks.nodes) > bool(findings.blocks.nodes)
    return replayed if replayed.is_forced((cause, effect)) and not is_newly_blocked else None
