"""Random runs of a program under evidence and interventions."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from causelog.analysis.asking import Groundings
from causelog.diagnostics import LIMIT_EXCEEDED
from causelog.grounding.failures import over_budget
from causelog.inference.circuits import Problem
from causelog.inference.errors import INVALID_QUERY, UNANSWERABLE, QueryError
from causelog.inference.scenarios import TYPED, Goal, Scenario, requested, shown
from causelog.inference.simplification import folded
from causelog.inference.subjects import Subject
from causelog.limits import OverBudget
from causelog.memory import collector_paused
from causelog.program.clauses import Literal, is_auxiliary
from causelog.program.patterns import Var

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Samples(NamedTuple):
    columns: list[str]
    blocks: "Iterator[NDArray[np.bool_]]"
    """Each has some of the rows, so that a long run needs little memory."""


def samples(
    groundings: Groundings, typed: Scenario, count: int, seed: int | None, everything: bool = False
) -> Samples:
    """The columns are the typed queries, or else the file's, or else every random atom."""
    program = groundings.snapshot.program
    own = requested(program)
    scenario = typed.under(own)._replace(
        queries=typed.queries or (() if everything else own.queries)
    )
    for span in () if typed.queries or everything else program.unread_requests:
        raise QueryError(UNANSWERABLE.at(span, "this was not read, and could change the samples"))
    try:
        with collector_paused():
            experiment, _ = groundings.experiment(scenario, judged=False)
            subject, budget = experiment.subject, groundings.budget()
            goals = scenario.queries or _everything(subject)
            columns = {
                shown(found): found for goal in goals for found in subject.expand(goal, budget)
            }
            problem, faults = experiment.problem(list(columns.values()))
            experiment.require_possible(problem)
    except OverBudget as error:
        raise QueryError(over_budget(error, TYPED, "sampling")) from None
    for fault in faults.values():
        raise QueryError(fault)
    if not columns:
        raise QueryError(INVALID_QUERY.at(TYPED, "there is no atom to sample"))
    return Samples(list(columns), _blocks(groundings, folded(problem), count, seed))


def _everything(subject: Subject) -> list[Goal]:
    return [
        Goal((Literal(p, tuple(Var(f"X{n}") for n in range(p.arity)), TYPED),), (), TYPED)
        for p in subject.program.clauses_of
        if p in subject.ground.atoms.numbers and not is_auxiliary(p)
    ]


def _blocks(
    groundings: Groundings, problem: Problem, count: int, seed: int | None
) -> "Iterator[NDArray[np.bool_]]":
    from causelog.inference.sampling import draw

    done = 0
    try:
        for block in draw(problem, count, seed, groundings.budget()):
            done += len(block)
            groundings.snapshot.watcher.progress(f"Sampling: {done:,} of {count:,}")
            yield block
    except OverBudget as error:
        reason = "next to no run fits the evidence" if problem.required else error.reason
        raise QueryError(LIMIT_EXCEEDED.at(TYPED, f"sampling stopped: {reason}")) from None
