"""Random runs of a program under evidence and interventions."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.columns import Column, Layout, SampleRows
from causelog.diagnostics import LIMIT_EXCEEDED
from causelog.inference.circuits import Problem, Sampler
from causelog.inference.compiled_model import CompiledModel
from causelog.inference.errors import TYPED, UNANSWERABLE, QueryError, misuse
from causelog.inference.scenarios import Goal, Scenario, requested
from causelog.limits import OverBudget, over_budget
from causelog.memory import collector_paused
from causelog.program.clauses import Literal, Role, is_auxiliary
from causelog.program.continuous.formulas import is_symbolic
from causelog.program.patterns import Var


class SampleStream(NamedTuple):
    """The columns and rows of a sample."""

    columns: list[Column]
    blocks: Iterator[SampleRows]
    """Each has some of the rows, so that a long run needs little memory."""

    def arrays(self) -> list[Any]:
        """All the rows of each column, as `Block.of` gives them."""
        import numpy as np

        blocks = list(self.blocks)
        empty = {False: np.empty(0, np.bool_), True: np.empty(0)}
        return [
            np.concatenate([empty[column.is_continuous], *(block.of(column) for block in blocks)])
            for column in self.columns
        ]


def samples(
    groundings: Groundings, typed: Scenario, count: int, seed: int | None, everything: bool = False
) -> SampleStream:
    """The columns are the typed queries, or else the file's, or else every random atom."""
    program = groundings.snapshot.program
    own = requested(program)
    scenario = typed.under(own)._replace(
        queries=typed.queries or (() if everything else own.queries)
    )
    for span in () if typed.queries or everything else program.unread_requests:
        raise QueryError(UNANSWERABLE.at(span, "this was not read, and could change the samples"))
    return sampled(groundings, scenario, count, seed)


def sampled(
    groundings: Groundings, scenario: Scenario, count: int, seed: int | None
) -> SampleStream:
    """Whatever the file itself asks for."""
    try:
        with collector_paused():
            conditioned, _ = groundings.conditioned(scenario, judged=False)
            compiled, budget = conditioned.compiled, groundings.budget()
            goals = scenario.queries or _everything(compiled)
            layout = Layout(conditioned, goals, budget, not scenario.queries)
            runs = conditioned.runs(layout.queries, layout.values)
    except OverBudget as error:
        raise QueryError(over_budget(error, TYPED, "sampling")) from None
    if not layout.columns:
        raise misuse("there is no atom to sample")
    return SampleStream(layout.columns, _blocks(groundings, *runs, count, seed, len(layout.values)))


def _everything(compiled: CompiledModel) -> list[Goal]:
    """A definition that holds continuous values may have several at once, so it is left out."""
    program, atoms = compiled.program, compiled.model.atoms
    literals = []
    for predicate in (p for p in program.clauses_of if p in atoms.ranges and not is_auxiliary(p)):
        holds_values = predicate in program.valued or (
            bool(program.valued)
            and any(is_symbolic(v) for row in atoms.numbers[predicate] for v in row)
        )
        if not holds_values:
            literals.append((predicate, tuple(Var(f"X{n}") for n in range(predicate.arity))))
        elif program.roles[predicate] is Role.RANDOM:
            literals += ((predicate, row) for row in atoms.numbers[predicate])
    return [Goal((Literal(predicate, row, TYPED),), (), TYPED) for predicate, row in literals]


def _blocks(
    groundings: Groundings,
    problem: Problem,
    sampler: Sampler | None,
    count: int,
    seed: int | None,
    numeric: int,
) -> Iterator[SampleRows]:
    from causelog.inference.sampling import draw

    done = 0
    try:
        for truths, values in draw(problem, sampler, count, seed, groundings.budget(), numeric):
            done += len(truths)
            groundings.snapshot.watcher.progress(f"Sampling: {done:,} of {count:,}")
            yield SampleRows(truths, values)
    except OverBudget as error:
        reason = "next to no run fits the evidence" if problem.required else error.reason
        raise QueryError(LIMIT_EXCEEDED.at(TYPED, f"sampling stopped: {reason}")) from None
