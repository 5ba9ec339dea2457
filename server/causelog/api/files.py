"""Opens programs and networks, and does what needs no program."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from causelog.analysis import Snapshot, manual, read_file
from causelog.analysis.disk import overlaid, read_network_file
from causelog.api.model import Model
from causelog.limits import Limits, Watcher
from causelog.program.tables import DataTable
from causelog.prose import did_you_mean, plain
from causelog.source import Source

type Path = str | os.PathLike[str]
type Observed = Path | Any
"""A file, a pandas or Polars data frame, a mapping from names to columns, or a list of these."""

_DEFAULT_LIMITS, _UNWATCHED = Limits(), Watcher()
_UNNAMED = "<text>"


def load(
    path: Path,
    *,
    data: Iterable[Path] = (),
    observations: Observed = None,
    random: Iterable[str] = (),
    example: str | None = None,
    limits: Limits = _DEFAULT_LIMITS,
    watcher: Watcher = _UNWATCHED,
) -> Model:
    """Reads a program, with further files of facts. Raises `OSError` if one cannot be read."""
    main, *others = names = [os.fspath(name) for name in (path, *data)]
    texts = {name: read_file(name) for name in names}
    if pragmas := "".join(f"% causelog: random {name}\n" for name in random):
        texts["<random>"] = pragmas
        others.append("<random>")
    return Model(_snapshot(main, texts, others, observations, limits, watcher), example)


def loads(
    text: str,
    *,
    observations: Observed = None,
    example: str | None = None,
    limits: Limits = _DEFAULT_LIMITS,
    watcher: Watcher = _UNWATCHED,
) -> Model:
    """Reads a program from a string, as if it were a file in the current folder."""
    return Model(_snapshot(_UNNAMED, {_UNNAMED: text}, (), observations, limits, watcher), example)


def import_network(path: Path) -> str:
    """A BIF or DAGitty file as a program for `loads`. Raises `OSError` or `ValueError`."""
    from causelog.analysis.importing import imported_program
    from causelog.formats.network import InvalidNetwork

    source = Source(os.fspath(path), read_network_file(os.fspath(path)))
    try:
        return imported_program(source)
    except InvalidNetwork as error:
        line = source.position(error.diagnostic.span.start).line + 1
        raise ValueError(plain(f"{source.path}:{line}: {error}")) from None


def formatted(text: str) -> str:
    """The program as `causelog format` lays it out. Raises `ValueError` at a syntax error."""
    from causelog.syntax import layout, parse

    parsed = parse(source := Source(_UNNAMED, text))
    for error in parsed.diagnostics:
        raise ValueError(
            plain(f"line {source.position(error.span.start).line + 1}: {error.message}")
        )
    return layout.formatted(parsed)


def manual_page(code: str) -> str:
    """The manual page of a diagnostic or status, in Markdown. Raises `ValueError` for no page."""
    if page := manual.page(code):
        return page
    raise ValueError(plain(f"no manual page is called {code}{did_you_mean(code, manual.codes())}"))


def _snapshot(
    main: str,
    texts: dict[str, str],
    data: Sequence[str],
    observations: Observed,
    limits: Limits,
    watcher: Watcher,
) -> Snapshot:
    given = observations if isinstance(observations, list | tuple) else [observations]
    tables = [_table(own) for own in given if own is not None]
    read = overlaid(texts | {name: read_file(name) for name in tables if isinstance(name, str)})
    return Snapshot(main, read, data=data, observations=tables, limits=limits, watcher=watcher)


def _table(observed: Observed) -> str | DataTable:
    if isinstance(observed, str | os.PathLike):
        return str(os.fspath(observed))
    from causelog.formats.spreadsheets import TableError, table_of_frame

    try:
        return table_of_frame(observed)
    except TableError as error:
        raise ValueError(plain(f"cannot read the data frame: {error}")) from None
