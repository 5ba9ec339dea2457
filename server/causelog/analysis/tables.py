"""Finds and reads the tables that a program is checked against."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

from causelog.diagnostics import Diagnostic
from causelog.limits import Cancelled, OverBudget, Watcher, over_budget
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
            continue
        refusal = None if given else files.refusal_of(source, span)
        if refusal and not _is_plain_table(source, span.path):
            tables.diagnostics.append(refusal)
        elif identity(source) not in map(identity, tables.tried):
            tables.tried.append(source)
            try:
                text = read(source)
            except (OSError, ValueError) as error:
                reason = code(getattr(error, "strerror", None) or error)
                message = f"cannot read {code(source)}: {reason}"
                tables.diagnostics.append(MISSING_FILE.at(span, message))
                continue
            if max(map(text.count, "\r\n")) > (most := files.budget.limits.table_rows):
                excess = OverBudget(f"{code(source)} has more than {most:,} rows", "table_rows")
                tables.diagnostics.append(over_budget(excess, span, "reading"))
                continue
            fingerprint = source, len(text), hash(text)
            table = earlier.get(fingerprint) or _parsed(source, text, span, watcher)
            if isinstance(table, Diagnostic):
                tables.diagnostics.append(table)
            else:
                tables.by_fingerprint[fingerprint] = table
                tables.attached.append(
                    AttachedTable(replace(table, is_private=bool(refusal)), span)
                )
    return tables


def _is_plain_table(path: str, program: str) -> bool:
    """Data often lies beside a project. Hidden folders are no such place, whatever links there."""
    target, own = PurePath(identity(path)), PurePath(identity(program))
    beyond = (step for step in (target, *target.parents) if step not in own.parents)
    is_hidden = any(step.name.startswith(".") for step in beyond)
    return not is_hidden and target.suffix.lower() in (".csv", ".tsv")


def _parsed(path: str, text: str, span: Span, watcher: Watcher) -> DataTable | Diagnostic:
    from causelog.formats.spreadsheets import TableError, read_table

    def check() -> None:
        if watcher.is_cancelled():
            raise Cancelled

    watcher.progress("Reading observations")
    try:
        return read_table(os.path.basename(path), text, check)
    except TableError as error:
        return INVALID_OBSERVATIONS.at(span, f"cannot read {code(path)}: {error}")


def _named_by_pragmas(files: Files) -> Iterator[tuple[str, Span]]:
    for file in files.loaded:
        folder = os.path.dirname(file.parsed.source.path)
        for name, argument, span in file.parsed.pragmas:
            if name == "observations" and not holds_examples(argument):
                yield os.path.normpath(os.path.join(folder, argument.strip("'\""))), span
