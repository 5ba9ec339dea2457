"""Suggests what fits at the cursor: a predicate, a constant, a variable or part of a pragma."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from itertools import compress, islice, repeat
from typing import NamedTuple

from causelog.analysis import manual
from causelog.analysis.settings import LEVELS
from causelog.ide.language.cursor import TextCursor
from causelog.ide.language.mentions import Mention, Use
from causelog.ide.language.project import Project
from causelog.ide.language.signatures import documentation, variable_names
from causelog.ide.language.vocabulary import SUGGESTED_GOALS, SUGGESTED_HEADS
from causelog.program.pragmas import PRAGMA_NAMES, PRAGMAS_ABOUT_VARIABLES
from causelog.syntax.comments import PRAGMA_MARK
from causelog.values import Predicate, show

MOST_SUGGESTIONS = 200
_PRAGMA = re.compile(rf"%\s*{PRAGMA_MARK}\s*(?:([^\s%]+)\s+([^%]*[\s,<])?)?([^\s,<%]*)\Z")
_COMMENT_OPENING = re.compile(r"%+\s*(\w+)")
_DECIMAL_POINT = re.compile(r"\d\.")
_PRAGMA_EFFECTS = {
    "data": "Reads a further file of facts.",
    "random": "Makes a predicate random. Its facts become observations.",
    "noise": "Declares probabilistic facts to be unobserved coins.",
    "observations": "Checks the verdicts against a CSV or TSV table.",
    "observed": "Keeps a coin from being read as noise.",
    "hidden": "Declares variables that nobody observed.",
    "order": "States what comes before what, as in old/0 < quit/0.",
    "time": "Names the argument that holds the time, as in rain(T).",
    "randomized": "States that nothing causes these variables.",
    "same-direction": "States that all edges between two predicates point the same way.",
    "ignore": "Hides diagnostics, on this line if it follows code.",
    "level": "Gives a diagnostic another level.",
}


class CompletionKind(Enum):
    """What a completion inserts."""

    PREDICATE = auto()
    CONSTANT = auto()
    VARIABLE = auto()
    KEYWORD = auto()
    FILE = auto()


class CompletionEntry(NamedTuple):
    """One row of the completion list."""

    label: str
    kind: CompletionKind
    text: str
    parameters: tuple[str, ...] = ()
    """To be filled in, in brackets after the text."""
    detail: str | None = None
    documentation: str | None = None


class Completion(NamedTuple):
    """The completion list, and the stretch of text that a choice replaces."""

    start: int
    end: int
    suggestions: list[CompletionEntry]
    """The best first. All hold the letters that were typed, in order."""


def complete(project: Project, offset: int) -> Completion:
    if not project.files[0].is_verbatim:
        return Completion(offset, offset, [])
    cursor = TextCursor(project.files[0], offset)
    if cursor.comment is not None:
        typed, found = _in_comment(project, cursor.comment)
        start, end = offset - len(typed), cursor.end
    else:
        typed, found = cursor.prefix, _in_clause(project, cursor)
        start, end = cursor.start, cursor.end
    fitting = {each.label: each for each in islice(_fitting(typed, found), MOST_SUGGESTIONS)}
    return Completion(start, end, list(fitting.values()))


def _fitting(typed: str, suggestions: Iterable[CompletionEntry]) -> Iterator[CompletionEntry]:
    letters = matcher(typed)
    return (suggestion for suggestion in suggestions if letters.match(suggestion.label))


def matcher(typed: str) -> re.Pattern[str]:
    """Matches a name that starts as `typed` does, and holds its other letters in order."""
    first, *others = map(re.escape, typed.lstrip("'")) if typed.lstrip("'") else [""]
    return re.compile(f"'?{first}" + "".join(f"[^{c}]*+{c}" for c in others), re.IGNORECASE)


def _in_clause(project: Project, cursor: TextCursor) -> Iterator[CompletionEntry]:
    is_in_number = cursor.prefix[:1].isdigit() or _DECIMAL_POINT.fullmatch(cursor.preceding)
    if is_in_number or cursor.prefix.startswith(('"', "`")):
        return
    variables = [_plain(name, CompletionKind.VARIABLE) for name in cursor.variables]
    if cursor.prefix[:1].isupper() or cursor.prefix.startswith("_"):
        yield from variables
    elif mention := cursor.mention:
        yield from _predicates(project, cursor, mention)
    else:
        yield from variables
        if call := cursor.call:
            yield from _constants(project, cursor, *call)


def _predicates(
    project: Project, cursor: TextCursor, mention: Mention
) -> Iterator[CompletionEntry]:
    fitting = SUGGESTED_HEADS if mention.use.defines else SUGGESTED_GOALS
    provided = [predicate for predicate in fitting if predicate.name.startswith(cursor.prefix)]
    is_indicator = mention.use is Use.INDICATOR
    own = _known(project, cursor.prefix)
    for predicate in own if is_indicator else dict.fromkeys([*own, *provided]):
        suggestion = _indicator(project, predicate)
        if cursor.following in ("(", "/"):
            yield suggestion._replace(text=show(predicate.name))
        elif is_indicator:
            yield suggestion
        else:
            parameters = tuple(variable_names(project, predicate))
            yield suggestion._replace(text=show(predicate.name), parameters=parameters)


def _known(project: Project, typed: str) -> list[Predicate]:
    """The half-typed word is in the index too, and is no suggestion."""
    letters = matcher(typed)
    return sorted(
        predicate
        for predicate in project.predicates
        if letters.match(predicate.name)
        if predicate.name != typed or project.is_defined(predicate)
        if predicate.name[0].isalpha() or project.is_defined(predicate)
    )


def _indicator(project: Project, predicate: Predicate) -> CompletionEntry:
    detail = project.role(predicate) if project.is_own(predicate) else "built in"
    label = str(predicate)
    return CompletionEntry(
        label, CompletionKind.PREDICATE, label, (), detail, documentation(project, predicate)
    )


def _timed(project: Project, predicate: Predicate) -> CompletionEntry:
    """The time is most often the last argument."""
    arguments = ",".join([*"_" * (predicate.arity - 1), "T"])
    return _indicator(project, predicate)._replace(text=f"{show(predicate.name)}({arguments})")


def _constants(
    project: Project, cursor: TextCursor, call: Mention, position: int
) -> Iterator[CompletionEntry]:
    name, typed = call.predicate.name, cursor.prefix.lstrip("'")
    if name in ("evidence", "do") and position == 1:
        yield from (_plain(truth, CompletionKind.KEYWORD) for truth in ("true", "false"))
        return
    called = [p for p in project.namesakes(name) if p.arity > position]
    if project.is_defined(call.predicate) and len(call.arguments) > position + 1:
        called = [call.predicate]
    reports = filter(None, map(project.report, called))
    sorts = {report.sorts[position] for report in reports} - {"any"}
    slots = dict.fromkeys((predicate, position) for predicate in called)
    for report in project.reports:
        for predicate, described in report.predicates.items():
            slots |= {(predicate, n): None for n, s in enumerate(described.sorts) if s in sorts}
    seen: set[str] = set()
    for file in project.files:
        for slot in slots:
            column = file.constants[slot]
            for value in compress(column, map(str.startswith, column, repeat(typed))):
                if value not in seen and (value != typed or column[value] > cursor.is_indexed):
                    seen.add(value)
                    yield _plain(show(value), CompletionKind.CONSTANT, min(sorts, default=None))


def _in_comment(project: Project, comment: str) -> tuple[str, Iterable[CompletionEntry]]:
    if opening := _COMMENT_OPENING.fullmatch(comment):
        is_mark = PRAGMA_MARK.startswith(opening[1])
        return opening[1], _pragmas(PRAGMA_MARK + " ") if is_mark else ()
    if not (pragma := _PRAGMA.search(comment)):
        return "", ()
    name, earlier, typed = pragma.groups()
    match name:
        case None:
            return typed, _pragmas("")
        case "time":
            timed = (p for p in _known(project, typed) if p.arity)
            return typed, (_timed(project, predicate) for predicate in timed)
        case _ if name in PRAGMAS_ABOUT_VARIABLES:
            return typed, (_indicator(project, p) for p in _known(project, typed.split("/")[0]))
        case "level" if earlier:
            return typed, (_plain(level, CompletionKind.KEYWORD) for level in LEVELS)
        case "ignore" | "level":
            return typed, (
                _plain(c, CompletionKind.KEYWORD, manual.summary(c)) for c in manual.codes()
            )
        case "data" | "observations":
            folder, _, typed = typed.lstrip("'\"").rpartition("/")
            return typed, _files(project.files[0].source.path, folder)
    return "", ()


def _pragmas(mark: str) -> Iterator[CompletionEntry]:
    return (
        _plain(mark + name, CompletionKind.KEYWORD, _PRAGMA_EFFECTS.get(name))
        for name in PRAGMA_NAMES
    )


def _files(path: str, folder: str) -> Iterator[CompletionEntry]:
    with suppress(OSError, ValueError):
        entries = os.scandir(os.path.join(os.path.dirname(path), folder))
        for entry in sorted(entries, key=lambda entry: entry.name):
            if entry.path != path and not entry.name.startswith("."):
                yield _plain(entry.name + "/" * entry.is_dir(), CompletionKind.FILE)


def _plain(text: str, kind: CompletionKind, detail: str | None = None) -> CompletionEntry:
    return CompletionEntry(text, kind, text, detail=detail)
