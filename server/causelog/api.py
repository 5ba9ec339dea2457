"""Causelog for Python programs. `docs/api.md` is the manual."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from causelog.analysis import Snapshot, read_file
from causelog.analysis.disk import overlaid, read_network_file
from causelog.analysis.questions.answering import outcomes
from causelog.analysis.questions.answers import Answer
from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.marginals import all_marginals
from causelog.analysis.questions.samples import samples
from causelog.analysis.questions.structure import Adjustment, Independence, adjustment, independence
from causelog.explain.report import Report
from causelog.inference.errors import QueryError, misuse
from causelog.inference.estimates import Method, Strategy
from causelog.inference.scenarios import Scenario, typed
from causelog.limits import Cancelled, Limits, Watcher
from causelog.prose import code, counted, plain
from causelog.source import Source
from causelog.values import Value, is_number, show

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = [
    "Adjustment",
    "Answer",
    "Cancelled",
    "Edge",
    "Graph",
    "Independence",
    "Limits",
    "Model",
    "QueryError",
    "Report",
    "Watcher",
    "import_network",
    "load",
    "loads",
    "plain",
]

type Path = str | os.PathLike[str]
type Literals = str | Iterable[str] | Mapping[str, bool]
"""Such as `"a"`, `["a", "\\\\+b"]` or `{"a": True, "b": False}`."""

_DEFAULT_LIMITS, _UNWATCHED = Limits(), Watcher()
_UNNAMED = "<text>"


class Edge(NamedTuple):
    cause: str
    effect: str
    forced: bool


class Graph(NamedTuple):
    nodes: list[str]
    edges: list[Edge]


def load(
    path: Path,
    *,
    data: Iterable[Path] = (),
    example: str | None = None,
    limits: Limits = _DEFAULT_LIMITS,
    watcher: Watcher = _UNWATCHED,
) -> Model:
    """Reads a program, with further files of facts. Raises `OSError` if one cannot be read."""
    main, *others = names = [os.fspath(name) for name in (path, *data)]
    read = overlaid({name: read_file(name) for name in names})
    return Model(Snapshot(main, read, data=others, limits=limits, watcher=watcher), example)


def loads(
    text: str,
    *,
    example: str | None = None,
    limits: Limits = _DEFAULT_LIMITS,
    watcher: Watcher = _UNWATCHED,
) -> Model:
    """Reads a program from a string, as if it were a file in the current folder."""
    read = overlaid({_UNNAMED: text})
    return Model(Snapshot(_UNNAMED, read, limits=limits, watcher=watcher), example)


def import_network(path: Path) -> str:
    """A BIF or DAGitty file as a program for `loads`. Raises `OSError` or `ValueError`."""
    from causelog.analysis.importing import imported_program
    from causelog.formats.network import InvalidNetwork

    source = Source(os.fspath(path), read_network_file(os.fspath(path)))
    try:
        return imported_program(source)
    except InvalidNetwork as error:
        line = source.position(error.diagnostic.span.start).line + 1
        raise ValueError(f"{source.path}:{line}: {error}") from None


class Model:
    """A program that has been read. Its questions share their work, and raise `QueryError`."""

    def __init__(self, snapshot: Snapshot, example: str | None = None) -> None:
        self._snapshot, self._groundings = snapshot, Groundings(snapshot, example)

    def check(self) -> Report:
        """The verdict, the status of each clause, and the diagnostics."""
        return self._snapshot.report

    def graph(self) -> Graph:
        """The ground causal graph. What could not be read is missing, and `check` says so."""
        verification = self._groundings.verification
        names = {node: verification.model.show(node) for node in verification.model.nodes}
        edges = verification.model.edges()
        return Graph(
            list(names.values()),
            [Edge(names[u], names[v], verification.is_forced((u, v))) for u, v in edges],
        )

    def export(self, format: Literal["bif", "dagitty", "dot", "json", "text"]) -> str:
        """What `causelog graph` prints. Raises `ValueError` if the format cannot hold it."""
        from causelog.analysis.exporting import exported

        return exported(self._snapshot, self._groundings.verification, format)

    def query(
        self,
        *atoms: str,
        given: Literals = (),
        do: Literals = (),
        observed: Literals = (),
        method: Literal["exact", "sampled"] | None = None,
        samples: int = Strategy().samples,
        seed: int = 0,
    ) -> list[Answer]:
        """An answer for each ground atom that `atoms` stand for, or else the file's queries."""
        if samples < 1:
            raise ValueError("samples must be at least 1")
        strategy = Strategy(Method(method) if method else None, samples, seed)
        found = outcomes(self._groundings, _scenario(atoms, given, do, observed), strategy)
        for error in (error for outcome in found for error in outcome.errors):
            raise QueryError(error)
        return [answer for outcome in found for answer in outcome.answers]

    def probability(
        self, atom: str, *, given: Literals = (), do: Literals = (), observed: Literals = ()
    ) -> float:
        """The exact probability of one ground atom, or of a conjunction."""
        answers = self.query(atom, given=given, do=do, observed=observed, method="exact")
        if len(answers) != 1:
            message = f"{code(atom)} stands for {counted(len(answers), 'atom')}, and not for one"
            raise misuse(message)
        return answers[0].probability

    def marginals(self, *, given: Literals = ()) -> dict[str, dict[str, float]]:
        """For each variable, the exact probability of each of its values."""
        return all_marginals(self._groundings, _texts(given))

    def sample(
        self,
        n: int,
        *atoms: str,
        given: Literals = (),
        do: Literals = (),
        observed: Literals = (),
        seed: int | None = None,
    ) -> dict[str, NDArray[Any]]:
        """A column of `n` runs for each atom: these, or the file's queries, or all random ones.

        A continuous variable gets floats and a finite one objects, with NaN or `None` for no value.
        """
        import numpy as np

        if n < 0:
            raise ValueError("n must be at least 0")
        found = samples(self._groundings, _scenario(atoms, given, do, observed), n, seed)
        return {
            name: np.array([*map(_native, levels), None], object)[array.astype(int)]
            if levels
            else array
            for (name, _, _, levels), array in zip(found.columns, found.arrays(), strict=True)
        }

    def independence(self, first: str, second: str, *, given: Literals = ()) -> Independence:
        """Whether the graph d-separates two atoms, and a connecting path if it does not."""
        return independence(self._groundings, first, second, _texts(given))

    def adjustment(self, cause: str, effect: str) -> Adjustment:
        """What to adjust for, to estimate the effect of a cause from observations."""
        return adjustment(self._groundings, cause, effect)


def _native(value: Value) -> object:
    return value + 0 if is_number(value) else value if type(value) is str else show(value)


def _scenario(atoms: Iterable[str], *conditions: Literals) -> Scenario:
    return typed(atoms, *map(_texts, conditions))


def _texts(literals: Literals) -> list[str]:
    if isinstance(literals, Mapping):
        return [atom if holds else f"\\+({atom})" for atom, holds in literals.items()]
    return [literals] if isinstance(literals, str) else list(literals)
