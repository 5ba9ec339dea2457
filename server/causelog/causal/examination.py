"""Grounds and verifies a program on each of its databases."""

from collections.abc import Hashable
from itertools import product
from typing import NamedTuple

from causelog.causal.experiments import experiments_in
from causelog.causal.verification import Verification, verify, with_experiments
from causelog.grounding.bindings import Bindings
from causelog.grounding.grounder import Grounding, ground, with_graph
from causelog.grounding.reuse import carried_over, grounds_alike
from causelog.limits import Budget, Limits, Watcher
from causelog.program.databases import Database
from causelog.program.program import Program
from causelog.values import Predicate

# A large job is no runaway, so each so many distinct examples or instances earn one more second.
_EXAMPLES_PER_SECOND = 250
_INSTANCES_PER_SECOND = 500_000


class Examined(NamedTuple):
    """The verification of some databases that share one graph."""

    verification: Verification
    databases: list[Database]
    """Mega-examples that differ only in what was observed share one graph."""


class Examination(NamedTuple):
    """The verifications of all of a program's databases."""

    examined: list[Examined]

    def of_example(self, name: str | None) -> Verification | None:
        """Without a name, those of the first database."""
        named = (
            f for f, same in self.examined if name is None or any(d.name == name for d in same)
        )
        return next(named, None)

    @property
    def has_timed_out(self) -> bool:
        return any(verification.has_timed_out for verification, _ in self.examined)


def examine(
    program: Program,
    bindings: Bindings,
    limits: Limits,
    watcher: Watcher,
    earlier: list[Grounding] | None = None,
) -> Examination:
    """`earlier` holds the groundings of the last text examined, and is brought up to date."""
    earlier = [] if earlier is None else earlier
    alike = alike_databases(program)
    limits = limits._replace(seconds=limits.seconds + len(alike) // _EXAMPLES_PER_SECOND)
    budget = Budget(limits, watcher)
    if earlier and _can_reuse(earlier, program, limits):
        grounded = [
            (with_graph(carried_over(old, program, bindings, same[0], budget)), same)
            for old, same in zip(earlier, alike, strict=True)
        ]
    else:
        earlier.clear()
        watcher.progress("Grounding")
        grounded = [
            (with_graph(ground(program, bindings, same[0], budget)), same) for same in alike
        ]
    earlier[:] = [grounding for grounding, _ in grounded]

    watcher.progress("Checking directions")
    instances = sum(len(grounding.model.unpruned) for grounding, _ in grounded)
    budget = budget.leftover(instances / _INSTANCES_PER_SECOND)
    doubted = _maybe_dependent(program)
    examined = [Examined(_verified(g, doubted, budget), same) for g, same in grounded]
    return Examination(examined)


def alike_databases(program: Program) -> list[list[Database]]:
    """In groups that ground to one model."""
    alike: dict[Hashable, list[Database]] = {}
    for database in program.databases:
        alike.setdefault(_content(database) if program.databases[1:] else None, []).append(database)
    return list(alike.values())


def _verified(
    grounding: Grounding, doubted: set[tuple[Predicate, Predicate]], budget: Budget
) -> Verification:
    found = verify(grounding, doubted, budget)
    experiments = experiments_in(found.model) if found.orientation else ()
    return with_experiments(found, experiments, budget.leftover())


def _can_reuse(earlier: list[Grounding], program: Program, limits: Limits) -> bool:
    first = earlier[0].conditions
    failures = (grounding.conditions.failures for grounding in earlier)
    has_failed = any(own.gaps or own.unasked for own in failures)
    return (
        not has_failed and first.budget.limits == limits and grounds_alike(first.program, program)
    )


def has_observations(program: Program) -> bool:
    return bool(program.tables or program.observed_by_facts)


def _maybe_dependent(program: Program) -> set[tuple[Predicate, Predicate]]:
    """No learner checks that the atoms of a `random` pragma are independent of anything.

    With observations, the evidence for each edge takes the place of this doubt.
    """
    if not program.observed or has_observations(program):
        return set()
    pairs = product(program.dependants(program.observed), filter(program.can_vary, program.roles))
    return {way for pair in pairs for way in (pair, pair[::-1])}


def _content(database: Database) -> Hashable:
    """Observations count only for the individuals that they bring into the sorts."""
    return (
        frozenset((predicate, tuple(rows)) for predicate, rows in database.facts.items()),
        frozenset((p, row) for p, rows in database.observations.items() for row in rows if row),
    )
