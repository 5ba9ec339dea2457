"""Text edits that several lints offer."""

from collections.abc import Mapping
from typing import TypeAlias

from causelog.diagnostics import Edit, Fix
from causelog.prose import code
from causelog.source import Source, Span

Sources: TypeAlias = Mapping[str, Source]
"""The main file comes first."""


def text_at(sources: Sources, span: Span) -> str:
    return sources[span.path].text[span.start : span.end]


def insertion(span: Span, offset: int, text: str) -> Edit:
    return Edit(Span(span.path, offset, offset), text)


def adding_pragma(sources: Sources, pragma: str) -> Fix:
    main = next(iter(sources.values()))
    start = 1 if main.text.startswith("\ufeff") else 0
    line = f"% causelog: {pragma}"
    ending = "\r\n" if "\r\n" in main.text else "\n"
    return Fix(f"Add {code(line)}", (Edit(Span(main.path, start, start), line + ending),))
