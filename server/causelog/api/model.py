"""A program that has been read, and all that can be asked of it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Literal

from causelog.analysis import Snapshot
from causelog.analysis.questions.answering import outcomes
from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.marginals import all_marginals
from causelog.analysis.questions.samples import samples
from causelog.analysis.questions.structure import adjustment, independence
from causelog.api.results import (
    Adjustment,
    Answers,
    Comparison,
    Edge,
    Effect,
    Fit,
    Graph,
    Independence,
    Marginals,
    Report,
    Rival,
    Samples,
    Weight,
)
from causelog.api.text import unmarked, with_plain_errors
from causelog.diagnostics import with_edits
from causelog.inference.errors import QueryError, misuse
from causelog.inference.estimates import Method, Strategy
from causelog.inference.scenarios import Scenario, typed
from causelog.prose import code, counted, plain
from causelog.source import Span
from causelog.values import Value, is_number, show

type Literals = str | Iterable[str] | Mapping[str, bool]
"""Such as `"a"`, `["a", "\\\\+b"]` or `{"a": True, "b": False}`."""


class Model:
    """A program that has been read. Its questions share their work, and raise `QueryError`."""

    @with_plain_errors
    def __init__(self, snapshot: Snapshot, example: str | None = None) -> None:
        self._snapshot, self._groundings = snapshot, Groundings(snapshot, example)
        self._example = example

    def check(self) -> Report:
        """The verdict, the status of each clause, and the diagnostics."""
        return self._report

    @cached_property
    def _report(self) -> Report:
        return Report(*unmarked(self._snapshot.report))

    def graph(self) -> Graph:
        """The ground causal graph. What could not be read is missing, and `check` says so."""
        from causelog.analysis.exporting import judged_graph

        details = judged_graph(self._snapshot, self._groundings.verification)
        graph = Graph(details.nodes, [Edge(e.cause, e.effect, e.forced) for e in details.edges])
        graph.details = details
        return graph

    def rival(self, line: int) -> Rival:
        """For the undetermined clause on that line. Raises `ValueError` if it has none."""
        from causelog.analysis.refusal import Refusal

        snapshot = self._snapshot
        source = snapshot.sources[snapshot.path]
        if not 1 <= line <= len(source.line_starts):
            raise ValueError(f"the program has no line {line}")
        start = source.line_starts[line - 1]
        span = Span(source.path, start, start + len(source.line(line - 1)))
        database = self._groundings.verification if self._example else None
        if isinstance(found := snapshot.rival(span, database), Refusal):
            raise ValueError(plain(found.reason))
        words = unmarked((found.prediction.describe(), snapshot.advice(span, database)))
        return Rival(found.text, found.cause, found.effect, *words)

    def export(self, format: Literal["bif", "dagitty", "dot", "json", "text"]) -> str:
        """What `causelog graph` prints. Raises `ValueError` if the format cannot hold it."""
        from causelog.analysis.exporting import exported

        return exported(self._snapshot, self._groundings.verification, format)

    @with_plain_errors
    def query(
        self,
        *atoms: str,
        given: Literals = (),
        do: Literals = (),
        observed: Literals = (),
        method: Literal["exact", "sampled"] | None = None,
        samples: int = Strategy().samples,
        seed: int = 0,
    ) -> Answers:
        """An answer for each ground atom that `atoms` stand for, or else the file's queries."""
        if samples < 1:
            raise ValueError("samples must be at least 1")
        strategy = Strategy(Method(method) if method else None, samples, seed)
        found = outcomes(self._groundings, _scenario(atoms, given, do, observed), strategy)
        for error in (error for outcome in found for error in outcome.errors):
            raise QueryError(error)
        answers = (answer for outcome in found for answer in outcome.answers)
        return Answers(unmarked(own) if own.doubts or own.notes else own for own in answers)

    @with_plain_errors
    def probability(
        self, atom: str, *, given: Literals = (), do: Literals = (), observed: Literals = ()
    ) -> float:
        """The exact probability of one ground atom, or of a conjunction."""
        answers = self.query(atom, given=given, do=do, observed=observed, method="exact")
        if len(answers) != 1:
            message = f"{code(atom)} stands for {counted(len(answers), 'atom')}, and not for one"
            raise misuse(message)
        return answers[0].probability

    @with_plain_errors
    def marginals(self, *, given: Literals = ()) -> Marginals:
        """For each variable, the exact probability of each of its values."""
        return Marginals(all_marginals(self._groundings, _texts(given)))

    @with_plain_errors
    def sample(
        self,
        n: int,
        *atoms: str,
        given: Literals = (),
        do: Literals = (),
        observed: Literals = (),
        seed: int | None = None,
    ) -> Samples:
        """A column of `n` runs for each atom: these, or the file's queries, or all random ones.

        A continuous variable gets floats and a finite one objects, with NaN or `None` for no value.
        """
        import numpy as np

        if n < 0:
            raise ValueError("n must be at least 0")
        found = samples(self._groundings, _scenario(atoms, given, do, observed), n, seed)
        columns = {
            name: np.array([*map(_native, levels), None], object)[array.astype(int)]
            if levels
            else array
            for (name, _, _, levels), array in zip(found.columns, found.arrays(), strict=True)
        }
        return Samples(columns)

    @with_plain_errors
    def independence(self, first: str, second: str, *, given: Literals = ()) -> Independence:
        """Whether the graph d-separates two atoms, and a connecting path if it does not."""
        return Independence(*independence(self._groundings, first, second, _texts(given)))

    @with_plain_errors
    def adjustment(self, cause: str, effect: str) -> Adjustment:
        """What to adjust for, to estimate the effect of a cause from observations."""
        return Adjustment(*unmarked(adjustment(self._groundings, cause, effect)))

    @with_plain_errors
    def effect(self, cause: str, effect: str, *, versus: str | None = None) -> Effect:
        """Of setting `cause`, against `versus` or else against its negation."""
        from causelog.analysis.questions import effects

        found = effects.effect(self._groundings, cause, effect, versus)
        words = *found.warning(), *found.details(self._snapshot.sources)
        figures = found.difference, found.ratio, found.trust, found.identification.criterion
        return Effect(*figures, found.rival_range, found.estimate, unmarked(words))

    def fit(self, *, every_weight: bool = False) -> Fit:
        """Changes no file. `every_weight` fits the numbers of a program with `t(_)` weights too.

        Raises `ValueError` if nothing can be fitted.
        """
        from causelog.analysis.refitting import fit_program
        from causelog.fitting.weights.results import FitError

        snapshot = self._snapshot
        try:
            found = fit_program(snapshot, every_weight)
        except FitError as error:
            raise ValueError(plain(f"nothing was fitted, because {error}")) from None
        edits = (edit for edit in found.edits if edit.span.path == snapshot.path)
        weights = (
            Weight(snapshot.sources[own.span.path].position(own.span.start).line + 1, *own[1:6])
            for own in found.weights
        )
        text = with_edits(snapshot.sources[snapshot.path].text, edits)
        return Fit(text, tuple(weights), found.log_likelihood, unmarked(tuple(found.summary())))

    @with_plain_errors
    def compare(
        self,
        *atoms: str,
        do: Literals,
        samples: int | None = None,
        seed: int = 0,
        regressor: Literal["trend", "forest"] = "trend",
    ) -> Comparison:
        """The program against a graph that is learned from its samples of these atoms."""
        from causelog.analysis.questions.comparing import SAMPLES, compare
        from causelog.fitting.comparison.results import Regressor

        found = compare(
            self._groundings,
            _texts(do),
            atoms,
            samples or SAMPLES,
            seed,
            True,
            Regressor(regressor),
        )
        words = unmarked((found.conclusion(), found.notes))
        return Comparison(found.graphs, found.before, found.after, *words)


def _native(value: Value) -> object:
    return value + 0 if is_number(value) else value if type(value) is str else show(value)


def _scenario(atoms: Iterable[str], *conditions: Literals) -> Scenario:
    return typed(atoms, *map(_texts, conditions))


def _texts(literals: Literals) -> list[str]:
    if isinstance(literals, Mapping):
        return [atom if holds else f"\\+({atom})" for atom, holds in literals.items()]
    return [literals] if isinstance(literals, str) else list(literals)
