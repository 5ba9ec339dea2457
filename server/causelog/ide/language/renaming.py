"""Renames a predicate or a variable, or refuses where that could change the program's meaning."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from causelog.ide.language.index import LONGEST_SKETCH
from causelog.ide.language.mentions import UNKNOWN_GOAL
from causelog.ide.language.navigation import SourceLocation, VariableUses, predicate_at, variable_at
from causelog.ide.language.project import Occurrence, Project
from causelog.ide.language.table_columns import columns_named
from causelog.ide.language.vocabulary import is_hook, is_provided
from causelog.ide.language.workspace_index import WorkspaceIndex
from causelog.program.declarations import predicate_indicator
from causelog.source import Span
from causelog.syntax import Compound, Constant, Term, TermError, Variable, parse_term, subterms
from causelog.syntax.operators import STANDARD
from causelog.values import Predicate, show


class RenameRefused(Exception):
    """A rename that could change the program's meaning, with a plain message for the user."""


class Renaming(NamedTuple):
    """The places to change, and their new text."""

    places: list[SourceLocation]
    text: str


def name_at(project: Project, offset: int) -> Span:
    """What a rename at this offset would replace."""
    variable = variable_at(project.files[0], offset)
    return variable.here if variable else _own_predicate(project, offset).span


def rename(workspace: WorkspaceIndex, project: Project, offset: int, wanted: str) -> Renaming:
    if variable := variable_at(project.files[0], offset):
        _require_verbatim(Project(project.files[:1], []))
        places = [SourceLocation(project.files[0].source, span) for span in variable.spans]
        return Renaming(places, _variable_name(variable, wanted))
    old = _own_predicate(project, offset).predicate
    new = Predicate(_predicate_name(old, wanted), old.arity)
    if new == old:
        return Renaming([], show(new.name))
    project = workspace.widened(project, old.name)
    _require_verbatim(project)
    _require_free(project, new)
    occurrences = list(project.occurrences(old))
    for arity in {found.mention.predicate.arity for found in occurrences} - {new.arity}:
        _require_free(project, new._replace(arity=arity))
    for found in occurrences:
        if _is_operator(project, found):
            raise RenameRefused(
                f"{old} is written as an operator at {_where(project, found.span)}."
            )
    _require_no_hidden_call(project, old)
    sources = {file.source.path: file.source for file in project.files}
    places = [SourceLocation(sources[o.span.path], o.span) for o in occurrences]
    # A column that kept the old name would leave the variable unobserved.
    return Renaming([*places, *columns_named(project, old.name)], show(new.name))


def _own_predicate(project: Project, offset: int) -> Occurrence:
    if not (found := predicate_at(project, offset)):
        raise RenameRefused("Only predicates and variables can be renamed.")
    if not project.is_own(found.predicate):
        raise RenameRefused(f"{found.predicate} belongs to the engine, so it cannot be renamed.")
    if is_hook(found.predicate):
        raise RenameRefused(f"ProbLog's aggregates may call {found.predicate} by its name.")
    return found


def _variable_name(variable: VariableUses, wanted: str) -> str:
    term = _term(wanted)
    if not isinstance(term, Variable):
        raise RenameRefused(
            "A variable's name is one word that starts with a capital or an underscore."
        )
    if term.name == "_" and len(variable.spans) > 1:
        raise RenameRefused(
            f"{variable.name} is used more than once, and each _ is a new variable."
        )
    if term.name in variable.neighbours - {variable.name, "_"}:
        raise RenameRefused(f"This clause already has a variable {term.name}.")
    return term.name


def _predicate_name(old: Predicate, wanted: str) -> str:
    term = _term(wanted)
    if term and (indicated := predicate_indicator(term)):
        if indicated.arity != old.arity:
            raise RenameRefused(f"A rename cannot change the arity of {old}.")
        return indicated.name
    if isinstance(term, Constant) and isinstance(term.value, str) and term.value:
        return term.value
    raise RenameRefused(
        "A predicate's name is one word that starts in lower case, or is in 'quotes'."
    )


def _term(text: str) -> Term | None:
    try:
        return parse_term(text)
    except TermError:
        return None


def _require_verbatim(project: Project) -> None:
    for file in project.files:
        name = os.path.basename(file.source.path)
        if not file.is_verbatim:
            raise RenameRefused(f"{name} is a learner's log or too large, so it cannot be edited.")
        for span in file.parsed.skipped:
            if span.end - span.start > LONGEST_SKETCH:
                raise RenameRefused(
                    f"Too much is unreadable after the error at {_where(project, span)}."
                )


def _require_free(project: Project, new: Predicate) -> None:
    if taken := next(project.occurrences(new, most=1), None):
        raise RenameRefused(f"{new} is already used at {_where(project, taken.span)}.")
    if is_provided(new):
        raise RenameRefused(f"{new} belongs to the engine.")
    if new.name in STANDARD.names:
        raise RenameRefused(f"{show(new.name)} is an operator.")
    if "%" in new.name or "*/" in new.name:
        raise RenameRefused("A name with % or */ cannot stand in a pragma or a commented query.")


def _is_operator(project: Project, found: Occurrence) -> bool:
    text = next(f.source.text for f in project.files if f.source.path == found.span.path)
    term = found.mention.term
    is_functor = term and term.start == found.mention.start and text.startswith("(", found.span.end)
    return isinstance(term, Compound) and not is_functor


def _require_no_hidden_call(project: Project, old: Predicate) -> None:
    """Data that looks like the predicate may reach a goal that is a variable."""
    call = next(project.occurrences(UNKNOWN_GOAL), None)
    if call and (data := next(_lookalikes(project, old), None)):
        raise RenameRefused(
            f"The term {show(old.name)} at {_where(project, data)} may be data, or a goal that "
            f"the variable at {_where(project, call.span)} calls."
        )


def _lookalikes(project: Project, old: Predicate) -> Iterator[Span]:
    for file in project.files:
        for passage in file.passages(0, len(file.source.text)):
            if passage.statement.fact and old.name not in passage.statement.text:
                continue
            mentions = [found.mention for found in project.occurrences_in(file, [passage])]
            mentioned = {m.start for m in mentions if m.predicate.name == old.name}
            for term in subterms(passage.statement.term):
                match term:
                    case Constant(name) | Compound(name) if name == old.name:
                        arity = len(term.arguments) if isinstance(term, Compound) else 0
                        if term.start not in mentioned and arity <= old.arity:
                            yield file.span(passage, term)


def _where(project: Project, span: Span) -> str:
    source = next(file.source for file in project.files if file.source.path == span.path)
    return f"{os.path.basename(span.path)}:{source.position(span.start).line + 1}"
