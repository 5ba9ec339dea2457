"""Compares a program with a graph learned from its samples. The results can be pickled."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.comparison_design import ComparisonDesign
from causelog.analysis.questions.samples import sampled
from causelog.analysis.refusal import Refusal
from causelog.analysis.snapshot import Snapshot
from causelog.explain.checks.branches import loop_at
from causelog.fitting.comparison.results import Comparison, Regressor
from causelog.inference.errors import QueryError, misuse
from causelog.inference.scenarios import Goal, Scenario, shown, typed
from causelog.program.clauses import Literal
from causelog.program.continuous.formulas import Quantity
from causelog.prose import code
from causelog.source import Span
from causelog.values import Real

SAMPLES = 5000
MOST_SAMPLES = 100_000
_LIBRARIES = "matplotlib", "pandas", "pgmpy", "scipy", "sklearn"
_TELLING_QUANTILE = 0.95
"""Far enough out to part the branches, and still among the values that the learner has seen."""


def comparison(snapshot: Snapshot, do: str, seed: int = 0) -> Comparison | Refusal:
    """For an editor. `do` is written `a`, `\\+a` or `a(5)`. Raises `Cancelled`."""
    branching = (
        databases[0].name
        for verification, databases in snapshot.examination.examined
        if any(loop.branches for loop in verification.loops)
    )
    try:
        return compare(Groundings(snapshot, next(branching, None)), [do], seed=seed)
    except QueryError as error:
        return Refusal(f"There is no comparison: {error.diagnostic.message}.")


def default_intervention(snapshot: Snapshot, diagnostic: Span) -> str | None:
    """One that shows the branching, given the span of a `branch-dependent-direction`."""
    for verification, (database, *_) in snapshot.examination.examined:
        model, loop = (
            verification.model,
            loop_at(verification.model, verification.loops, diagnostic),
        )
        nodes = [v for v in sorted(loop.vertices) if v not in model.definitions] if loop else []
        for node in sorted(nodes, key=model.members.__contains__):
            literal = model.atoms.literal(node, model.clauses_of(node)[0].span)
            if type(literal.predicate) is not Quantity:
                return shown([literal])
            with suppress(QueryError):
                if value := _telling_value(Groundings(snapshot, database.name), literal):
                    return shown([model.program.with_value(literal, *value)])
    return None


def compare(
    groundings: Groundings,
    do: Sequence[str],
    atoms: Sequence[str] = (),
    samples: int = SAMPLES,
    seed: int = 0,
    plots: bool = True,
    regressor: Regressor = Regressor.TREND,
) -> Comparison:
    """`atoms` name the variables that the learner sees. Raises `QueryError` and `Cancelled`."""
    if not all(map(find_spec, _LIBRARIES)):
        need, pip = "further libraries", "pip"
        if sys.version_info >= (3, 15):
            need, pip = "pgmpy, which has no release for Python 3.15", "python3.14 -m pip"
        command = code(f"{pip} install '.[compare]'")
        raise misuse(f"comparing needs {need}; run {command} in Causelog's source")
    if samples > MOST_SAMPLES:
        raise misuse(f"a comparison takes {MOST_SAMPLES:,} samples at most")
    design = ComparisonDesign(groundings, typed(atoms, do=do))
    tables = design.samples(samples, seed)
    from causelog.fitting.comparison.experiment import compare_with_learned_graphs

    found = compare_with_learned_graphs(tables, regressor, seed, groundings.snapshot.watcher, plots)
    return found._replace(notes=(*design.notes, *found.notes))


def _telling_value(groundings: Groundings, variable: Literal) -> list[Any]:
    """A round number, or nothing if the variable never has a value."""
    scenario = Scenario((Goal((variable,), (), variable.span),))
    (values,) = sampled(groundings, scenario, SAMPLES, 0).arrays()
    if not (drawn := sorted(value for value in values.tolist() if value == value)):
        return []
    high = drawn[int(_TELLING_QUANTILE * len(drawn))]
    roundings = (float(f"{high:.{digits}g}") for digits in range(2, 18))
    value = next(r for r in roundings if abs(r - high) <= (drawn[-1] - drawn[0]) / 50)
    return [int(value) if value % 1 == 0 else Real(value)]
