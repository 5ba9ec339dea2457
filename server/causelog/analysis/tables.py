"""Finds and reads the tables that a program is checked against."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence

from causelog.limits import Cancelled, Watcher
from causelog.paths import identity
from causelog.program.lfi import holds_examples
from causelog.program.loading import MISSING_FILE, Files
from causelog.program.tables import (
    INVALID_OBSERVATIONS,
    AttachedTable,
    DataTable,
    Fingerprint,
    Tables,
)
from causelog.prose import code
from causelog.source import Span


def read_tables(
    files: Files,
    given: Sequence[str | DataTable],
    read: Callable[[str], str],
    watcher: Watcher,
    earlier: Mapping[Fingerprint, DataTable],
) -> Tables:
    """The `given` tables take the place of those that pragmas name."""
    tables = Tables([], [], [], {})
    named = [(source, Span(files.tried[0], 0, 0)) for source in given] or _named_by_pragmas(files)
    for source, span in named:
        if isinstance(source, DataTable):
            tables.attached.append(AttachedTable(source, span))
        elif not given and (refusal := files.refusal_of(source, span)):
            tables.diagnostics.append(refusal)
        elif identity(source) not in map(identity, tables.tried):
            tables.tried.append(source)
            try:
                text = read(source)
            except (OSError, ValueError) as error:
                reason = code(getattr(error, "strerror", None) or error)
                message = f"cannot read {code(source)}: {reason}"
                tables.diagnostics.append(MISSING_FILE.at(span, message))
            else:
                _add(tables, source, text, span, watcher, earlier)
    return tables


def _add(
    tables: Tables,
    path: str,
    text: str,
    span: Span,
    watcher: Watcher,
    earlier: Mapping[Fingerprint, DataTable],
) -> None:
    from causelog.formats.spreadsheets import TableError, read_table

    def check() -> None:
        if watcher.is_cancelled():
            raise Cancelled

    fingerprint = path, len(text), hash(text)
    if (table := earlier.get(fingerprint)) is None:
        watcher.progress("Reading observations")
        try:
            table = read_table(os.path.basename(path), text, check)
        except TableError as error:
            message = f"cannot read {code(path)}: {error}"
            tables.diagnostics.append(INVALID_OBSERVATIONS.at(span, message))
            return
    tables.by_fingerprint[fingerprint] = table
    tables.attached.append(AttachedTable(table, span))


def _named_by_pragmas(files: Files) -> Iterator[tuple[str, Span]]:
    for file in files.loaded:
        folder = os.path.dirname(file.parsed.source.path)
        for name, argument, span in file.parsed.pragmas:
            if name == "observations" and not holds_examples(argument):
                yield os.path.normpath(os.path.join(folder, argument.strip("'\""))), span
