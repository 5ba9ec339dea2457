"""Finds the columns of attached tables that are named after a predicate."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from causelog.analysis import read_file
from causelog.ide.language.navigation import SourceLocation
from causelog.ide.language.project import Project
from causelog.paths import is_in_project
from causelog.source import Source, Span

# A title may stand above the header, which is the first line with two filled cells.
_HEADER = re.compile(r"^[^\w\r\n]*+\w[^,;\t\r\n]*+[,;\t][^\w\r\n]*+\w[^\r\n]*", re.MULTILINE)
_OPENING_CHARACTERS = 1 << 20


def columns_named(project: Project, name: str) -> Iterator[SourceLocation]:
    """Just the name, in a header cell such as `rain` or `"inf(p1,3)"`."""
    cell = re.compile(rf'(?:^|(?<=[,;\t]))[ "]*+({re.escape(name)})(?=\(|[ "]*+(?:[,;\t]|$))', re.I)
    for path in dict.fromkeys(_tables(project)):
        with suppress(OSError, ValueError):
            source = Source(path, read_file(path)[:_OPENING_CHARACTERS])
            if header := _HEADER.search(source.text):
                spans = (found.span(1) for found in cell.finditer(header[0]))
                origin = header.start()
                yield from (
                    SourceLocation(source, Span(path, origin + a, origin + b)) for a, b in spans
                )


def _tables(project: Project) -> Iterator[str]:
    for file in project.files:
        for name in file.named_tables():
            path = os.path.normpath(os.path.join(os.path.dirname(file.source.path), name))
            if is_in_project(path, file.source.path):
                yield path
