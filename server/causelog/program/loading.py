"""Finds the files of a program: the main one, those it consults, and its data."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from enum import Enum, auto
from math import inf
from typing import NamedTuple

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.limits import Budget, Limits, OverBudget, over_budget
from causelog.paths import identity, is_in_project
from causelog.program.lfi import holds_examples, without_separators
from causelog.program.probfoil import theory_lines
from causelog.prose import code
from causelog.source import Source, Span
from causelog.syntax import ParsedFile, parse
from causelog.syntax.size import check_size
from causelog.syntax.terms import Compound, Constant, ListTerm, Term
from causelog.values import STRING

MISSING_FILE = Check("missing-file", Severity.ERROR)

type ClauseOrder = tuple[float, ...]

_LOADERS = {"consult", "ensure_loaded", "include", "use_module"}
_DIRECTIVE = re.compile(r"[:?]-")


class Form(Enum):
    """The kind of text that a file holds."""

    PROLOG = auto()
    PROBFOIL_LOG = auto()
    """A clause without a probability has the weight 1."""
    LFI_EXAMPLES = auto()


class LoadedFile(NamedTuple):
    """One parsed file of a program."""

    parsed: ParsedFile
    is_data: bool
    """Given as data, so a learner's starting theory in it is not part of the program."""
    form: Form


class _Reference(NamedTuple):
    candidates: list[str]
    named_at: Span
    is_data: bool
    is_included: bool = False


class Files:
    """Reads each file once, however often it is named. Only the main file's errors are raised."""

    def __init__(
        self,
        path: str,
        read: Callable[[str], str],
        data: Sequence[str],
        budget: Budget,
        previous: Mapping[str, ParsedFile],
    ) -> None:
        self.loaded: list[LoadedFile] = []
        self.sources: dict[str, Source] = {}
        self.tried: list[str] = [path]
        self.diagnostics: list[Diagnostic] = []
        self.budget = budget
        self._read, self._previous = read, previous
        self._chosen = [path, *data]
        self._seen = {identity(path)}
        self._entered_at: dict[str, ClauseOrder] = {path: ()}
        self._add(Source(path, read(path)), is_data=False)
        for name in data:
            self._load(_Reference([name], Span(path, 0, 0), is_data=True))
        pending = _references(self.loaded)[::-1]
        while pending:  # Depth first, as ProbLog consults.
            known = len(self.loaded)
            self._load(pending.pop())
            pending += _references(self.loaded[known:])[::-1]

    def order(self, span: Span) -> ClauseOrder:
        """When an engine would read it: file after file, but an included one in its place."""
        return *self._entered_at[span.path], span.start

    def unread(self, error: OverBudget) -> Files:
        """These files as if none could be read, for this reason."""
        refusal = over_budget(error, Span(self.tried[0], 0, 0), "reading")
        other = copy(self)
        other.loaded, other.diagnostics = [], [refusal]
        return other

    def refusal_of(self, path: str, named_at: Span) -> Diagnostic | None:
        """The error for a file that the program may not name, whether or not it exists."""
        if path in self._chosen or any(is_in_project(path, own) for own in self._chosen):
            return None
        message = f"{code(path)} is hidden or outside the project, so it is not read"
        remedy = f"To make them one project, put an empty {code('causelog.toml')} above both files."
        return MISSING_FILE.at(named_at, message, notes=[remedy])

    def _load(self, reference: _Reference) -> None:
        candidates, named_at, is_data, is_included = reference
        errors = []
        for path in candidates:
            # A link may be pointed elsewhere later, so even a second name is watched.
            self.tried.append(path)
            if identity(path) in self._seen:
                return
            if refusal := self.refusal_of(path, named_at):
                self.diagnostics.append(refusal)
                return
            try:
                text = self._read(path)
            except (OSError, ValueError) as error:
                errors.append(getattr(error, "strerror", None) or str(error))
            else:
                self._seen.add(identity(path))
                place = self.order(named_at) if is_included else (inf,)
                self._entered_at[path] = *place, len(self.sources)
                self._add(Source(path, text), is_data)
                return
        message = f"cannot read {code(candidates[0])}: {code(errors[0])}"
        self.diagnostics.append(MISSING_FILE.at(named_at, message))

    def _add(self, source: Source, is_data: bool) -> None:
        try:
            earlier = sum(len(file.parsed.table) for file in self.loaded)
            text, form = program_text(source, self.budget.limits, earlier)
            parsed = parse(text, self._previous.get(source.path), self.budget)
        except OverBudget as error:
            self.sources[source.path] = Source(source.path, "")
            self.diagnostics.append(over_budget(error, Span(source.path, 0, 0), "reading"))
            return
        self.sources[source.path] = source
        self.loaded.append(LoadedFile(parsed, is_data, form))
        self.diagnostics += parsed.diagnostics


def program_text(
    source: Source, limits: Limits | None, earlier_clauses: int = 0
) -> tuple[Source, Form]:
    """What to parse: the file itself, or the Prolog in a learner's file. Raises `OverBudget`."""
    program, form = source, Form.PROLOG
    if theory := theory_lines(source):
        program, form = theory, Form.PROBFOIL_LOG
    elif examples := without_separators(source):
        program, form = examples, Form.LFI_EXAMPLES
    if limits:
        check_size(program.text, limits, earlier_clauses)
    return program, form


def consulted_files(goal: Term) -> list[str] | None:
    """The Prolog files that a directive loads, or `None` if it is no such directive."""
    match goal:
        case Compound(name, (target,)) if name in _LOADERS:
            goal = target
        case Constant():
            return None
    names = []
    for item in goal.items if isinstance(goal, ListTerm) else [goal]:
        name_or_none = _file_name(item)
        if name_or_none is None or name_or_none.endswith(".py"):
            return None
        names.append(name_or_none)
    return names


def _file_name(term: Term) -> str | None:
    match term:
        case Constant(str(name)):
            return name
        case Constant((kind, str(name))) if kind is STRING:
            return name
        case Compound("/", (folder, Constant(str(name)))) if start := _file_name(folder):
            return f"{start}/{name}"
    return None


def _references(files: list[LoadedFile]) -> list[_Reference]:
    found = []
    for file in files:
        folder = os.path.dirname(file.parsed.source.path)
        for name, span, way in _named_files(file.parsed):
            target = os.path.normpath(os.path.join(folder, name))
            is_data = file.is_data or way == "data"
            found.append(_Reference([target, target + ".pl"], span, is_data, way == "include"))
    return found


def _named_files(parsed: ParsedFile) -> Iterator[tuple[str, Span, str]]:
    """Each file that this one names, where, and with which directive or pragma."""
    for start, statement in parsed.table.besides_facts():
        if _DIRECTIVE.match(statement.text):
            match statement.term:
                case Compound(":-" | "?-", (goal,)):
                    span = Span(parsed.source.path, start, start + len(statement.text))
                    way = goal.name if isinstance(goal, Compound) else "consult"
                    yield from ((name, span, way) for name in consulted_files(goal) or ())
    for pragma in parsed.pragmas:
        if pragma.name == "data" or (
            pragma.name == "observations" and holds_examples(pragma.argument)
        ):
            yield pragma.argument.strip("'\""), pragma.span, "data"
