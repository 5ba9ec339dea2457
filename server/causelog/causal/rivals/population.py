"""Small changes to the population that would force an open edge."""

from collections.abc import Iterator
from itertools import chain, count, islice
from typing import NamedTuple

from causelog.causal.orientation import orient
from causelog.causal.rivals.equivalent_graphs import open_edges
from causelog.causal.symmetry import Symmetries
from causelog.causal.verification import Verification, verify
from causelog.effort import Effort
from causelog.graphs import reachable
from causelog.grounding.grounder import ground
from causelog.limits import Budget
from causelog.model.causal_model import CausalModel, Edge
from causelog.program.databases import Database
from causelog.values import GroundAtom, Value, show

_MOST_SINGLE_FACTS = 8
_ROWS_VARIED = 2
_STEPS_PER_CLAUSE = 30
"""What planning one rule costs a replay, in facts."""


class Change(NamedTuple):
    """Facts to add to a database."""

    facts: tuple[GroundAtom, ...]
    twin_of: Value | None = None
    """The individual that the facts describe a second one of."""


class Suggestion(NamedTuple):
    """A change that forces the edge."""

    change: Change
    still_open: int
    """Edges of the clause."""


def suggestions(
    verification: Verification, clause: int, edge: Edge, effort: Effort, budget: Budget
) -> Iterator[Suggestion]:
    """The smallest first, each replayed through the whole analysis. Raises `OverBudget`."""
    grounding, model = verification.grounding, verification.model
    individuals = {
        value: None
        for node in edge
        for value in model.atoms.arguments[node]
        if type(value) is not tuple
    }
    if not individuals:
        return
    tables = grounding.conditions.relations.values()
    cost = len(grounding.unpruned.instances) + sum(len(table.rows) for table in tables)
    cost += _STEPS_PER_CLAUSE * sum(bool(own.body) for own in model.program.clauses)
    effort.spend(cost)
    database = grounding.conditions.database
    singles = islice(_single_facts(model, database, clause, individuals), _MOST_SINGLE_FACTS)
    changes = {c.facts: c for c in chain(singles, _twins(model, database, individuals)) if c.facts}
    has_single = False
    for change in sorted(changes.values(), key=lambda change: len(change.facts)):
        if has_single and change.twin_of is None:
            continue
        effort.spend(cost)
        if replayed := _replay(verification, change, edge, budget):
            has_single |= change.twin_of is None
            yield Suggestion(change, len(open_edges(replayed, clause)))


def _twins(
    model: CausalModel, database: Database, individuals: dict[Value, None]
) -> Iterator[Change]:
    tables = (*database.facts.items(), *database.observations.items())
    known = {value for _, rows in tables for row in rows for value in row}
    known |= model.program.named_constants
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
    model: CausalModel, database: Database, clause: int, individuals: dict[Value, None]
) -> Iterator[Change]:
    """A fact about the edge's individuals, with one argument exchanged for another of its sort."""
    program = model.program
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


def _replay(
    verification: Verification, change: Change, edge: Edge, budget: Budget
) -> Verification | None:
    """The verification of the changed database, if it is legal and has the edge, forced."""
    conditions, atoms = verification.grounding.conditions, verification.model.atoms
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
    model = grounding.model
    cause, effect = (
        model.node_of(model.atoms.numbers[atoms.predicates[n]].get(atoms.arguments[n], -1))
        for n in edge
    )
    if grounding.violations or cause not in model.parents.get(effect, ()):
        return None
    # Most changes fail here, before the costlier checks of the assumptions.
    if not orient(model, Symmetries(grounding, budget), budget).is_forced((cause, effect)):
        return None
    replayed = verify(grounding, verification.maybe_dependent, budget)
    is_newly_blocked = bool(replayed.blocks.nodes) > bool(verification.blocks.nodes)
    return replayed if replayed.is_forced((cause, effect)) and not is_newly_blocked else None
