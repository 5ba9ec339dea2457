"""The role of each predicate that a stretch of text names."""

from functools import cache
from typing import NamedTuple

from causelog.ide.language.mentions import UNKNOWN_GOAL
from causelog.ide.language.project import Project
from causelog.source import Span

MOST_CHARACTERS = 100_000


class Coloured(NamedTuple):
    """A predicate's name, with the role that gives it its colour."""

    span: Span
    role: str
    defines: bool


def coloured(project: Project, start: int, end: int) -> list[Coloured]:
    """In order. What the engine provides, or has no known role yet, is left to the grammar."""
    file, role_of = project.files[0], cache(project.role)
    if not file.is_verbatim:
        return []
    passages = file.passages(start, min(end, start + MOST_CHARACTERS))
    return sorted(
        Coloured(span, role, mention.use.defines)
        for predicate, mention, span in project.occurrences_in(file, passages)
        if span.start < end and start < span.end and span.start < span.end
        if predicate != UNKNOWN_GOAL and (role := role_of(predicate))
    )
