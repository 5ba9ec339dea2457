"""Definitions, references and highlights, of predicates and of variables."""

from typing import NamedTuple

from causelog.ide.language.index import FileIndex
from causelog.ide.language.mentions import UNKNOWN_GOAL, Use
from causelog.ide.language.project import Occurrence, Project
from causelog.ide.language.workspace_index import WorkspaceIndex
from causelog.source import Source, Span
from causelog.syntax import Variable, subterms

MOST_DEFINITIONS = 100
MOST_REFERENCES = 1000
_HIGHLIGHTED_CHARACTERS = 10_000
_DEFINING = [use for use in Use if use.defines]


class SourceLocation(NamedTuple):
    """A span, with the text that it counts in."""

    source: Source
    span: Span
    defines: bool = False


class VariableUses(NamedTuple):
    """All occurrences of a variable in its clause."""

    name: str
    here: Span
    spans: list[Span]
    neighbours: set[str]
    """The names of all variables in the clause."""


def variable_at(file: FileIndex, offset: int) -> VariableUses | None:
    for passage in file.passages(offset, offset):
        variables = [
            part for part in subterms(passage.statement.term) if isinstance(part, Variable)
        ]
        for variable in variables:
            if variable.start <= offset - passage.start <= variable.end:
                name = variable.name
                same = [variable] if name == "_" else [v for v in variables if v.name == name]
                spans = [file.span(passage, each) for each in same]
                names = {each.name for each in variables}
                return VariableUses(name, file.span(passage, variable), spans, names)
    return None


def predicate_at(project: Project, offset: int) -> Occurrence | None:
    found = project.occurrence_at(offset)
    return found if found and found.predicate != UNKNOWN_GOAL else None


def definitions(workspace: WorkspaceIndex, project: Project, offset: int) -> list[SourceLocation]:
    """The heads of a predicate, the first use of a variable, or the start of a named file."""
    file = project.files[0]
    if variable := variable_at(file, offset):
        return [SourceLocation(file.source, variable.spans[0])]
    found = predicate_at(project, offset)
    if found and project.is_own(found.predicate):
        heads = list(project.occurrences(found.predicate, _DEFINING, MOST_DEFINITIONS))
        declared = project.occurrences(found.predicate, [Use.INDICATOR], MOST_DEFINITIONS)
        if places := _places(project, heads or list(declared)):
            return places
    named = (workspace.named_by(file, name) for name in file.named_files(offset))
    return [SourceLocation(other.source, Span(other.source.path, 0, 0)) for other in named if other]


def references(workspace: WorkspaceIndex, project: Project, offset: int) -> list[SourceLocation]:
    if places := _variable_places(project.files[0], offset):
        return places
    if not (found := predicate_at(project, offset)):
        return []
    project = workspace.widened(project, found.predicate.name)
    return _places(project, list(project.occurrences(found.predicate, most=MOST_REFERENCES)))


def highlights(project: Project, offset: int) -> list[SourceLocation]:
    """Those near enough to be on the screen."""
    file = project.files[0]
    if places := _variable_places(file, offset):
        return places
    if not (found := predicate_at(project, offset)):
        return []
    near = file.passages(offset - _HIGHLIGHTED_CHARACTERS, offset + _HIGHLIGHTED_CHARACTERS)
    same = [
        each for each in project.occurrences_in(file, near) if each.predicate == found.predicate
    ]
    return _places(project, same)


def _variable_places(file: FileIndex, offset: int) -> list[SourceLocation]:
    variable = variable_at(file, offset)
    return [SourceLocation(file.source, span) for span in variable.spans] if variable else []


def _places(project: Project, occurrences: list[Occurrence]) -> list[SourceLocation]:
    sources = {file.source.path: file.source for file in project.files}
    return [
        SourceLocation(sources[span.path], span, mention.use.defines)
        for _, mention, span in occurrences
    ]
