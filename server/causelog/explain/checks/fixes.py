"""Text edits that several lints offer."""

from causelog.diagnostics import Edit, Fix
from causelog.prose import code
from causelog.source import Sources, Span


def insertion(span: Span, offset: int, text: str) -> Edit:
    return Edit(Span(span.path, offset, offset), text)


def adding_pragma(sources: Sources, pragma: str) -> Fix:
    main = next(iter(sources.values()))
    start = 1 if main.text.startswith("\ufeff") else 0
    line = f"% causelog: {pragma}"
    return Fix(f"Add {code(line)}", (Edit(Span(main.path, start, start), line + main.line_break),))
