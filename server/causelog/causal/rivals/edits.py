"""Edits that take the instances of some atoms out of a program, and leave the rest as typed."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from causelog.diagnostics import Edit, with_edits
from causelog.model.atoms import Atom, atom_of
from causelog.model.causal_model import CausalModel
from causelog.program.clauses import Clause, Literal, Role, is_auxiliary
from causelog.program.engines import Engine
from causelog.program.heads import split_clause
from causelog.program.loading import consulted_files
from causelog.program.patterns import variables_in
from causelog.program.program import Program
from causelog.program.sections import Written
from causelog.source import LINE_BREAK, Sources, Span, text_at
from causelog.syntax import parse_term
from causelog.syntax.terms import Compound

_CUT = "\0"
"""Marks where text was taken out. No program holds it."""
_CUTS = r"(?<![ \t\0])[ \t]*+\0[ \t\0]*+"
_EMPTIED_LINE = re.compile(rf"^{_CUTS}(?:%(?!.*causelog:).*)?\n", re.MULTILINE)
_CUT_AT_AN_END = re.compile(rf"^{_CUTS}|{_CUTS}$", re.MULTILINE)
_CUT_INSIDE = re.compile(_CUTS)
_BLANK_LINES = re.compile(r"\n(?:[ \t]*+\n)++")


class Guard(NamedTuple):
    """A goal that fails for the replaced atoms, once the head's variables have values."""

    goal: str
    before_binding: str | None = None
    """A weaker one that is safe at any time."""


type Guards = Callable[[Literal], Iterable[Guard]]


def edited_texts(
    model: CausalModel,
    sources: Sources,
    target: int,
    replaced: Collection[Atom],
    guards: Guards,
    block: str,
) -> Iterator[str]:
    """All the program's files as one, with the block after the target clause.

    A clause with nothing left to do is first removed, and then kept for the sorts that it links.
    """
    program = model.program
    touched = {i.clause for atom in replaced for i in model.instances_of(atom)}
    needed = {i.clause for i in model.instances if atom_of(i.head) not in replaced}
    spans = (program.clauses[index].span for index in touched)
    is_in_reach = all(text_at(sources, span).endswith(".") for span in spans)
    if not is_in_reach or program.databases[0].name is not None or program.engine is Engine.CPLINT:
        return
    place = program.clauses[target].span
    for kept in (needed, touched) if touched - needed else (needed,):
        edits, removed = [Edit(place._replace(start=place.end), f"{_CUT}\n{block}\n{_CUT}")], set()
        for index in touched:
            clause = program.clauses[index]
            own = list(dict.fromkeys(guard for head in clause.heads for guard in guards(head)))
            if own and index in kept:
                edits += _guarded(program, clause, own, sources[clause.span.path].text)
            else:
                removed.add(clause.span)
        removed.update(_unused_coins(program, removed), _file_references(program))
        edits += (Edit(span, _CUT) for span in removed)
        texts = (
            with_edits(source.text, (edit for edit in edits if edit.span.path == path))
            for path, source in sources.items()
        )
        yield _tidied("\n\n".join(texts))


def _unused_coins(program: Program, removed: set[Span]) -> Iterator[Span]:
    """The facts of default noise that only the removed clauses name."""
    left = (clause for clause in program.clauses + program.calls if clause.span not in removed)
    unused = program.default_noise.keys() - {g.predicate for clause in left for g in clause.body}
    for clause in program.own_clauses(*unused):
        if all(head.predicate in unused for head in clause.heads):
            yield clause.span


def _file_references(program: Program) -> Iterator[Span]:
    yield from (p.span for p in program.pragmas if p.name in ("data", "observations"))
    for written in program.written:
        match written.term:
            case Compound(":-" | "?-", (goal,)) if consulted_files(goal):
                yield written.span


def _tidied(text: str) -> str:
    """Without the lines that a cut left empty, or any run of blank lines."""
    text = _EMPTIED_LINE.sub("", LINE_BREAK.sub("\n", text) + "\n")
    text = _CUT_AT_AN_END.sub("", text)
    return _BLANK_LINES.sub("\n\n", _CUT_INSIDE.sub(" ", text)).strip() + "\n"


def _guarded(program: Program, clause: Clause, guards: list[Guard], text: str) -> Iterator[Edit]:
    """A guard comes before the causes, or ProbLog would follow the old edge and see a cycle.

    Where none can, the clause is left alone, and the recheck rejects the text.
    """

    def insert(offset: int, text: str) -> Edit:
        return Edit(clause.span._replace(start=offset, end=offset), text)

    goals, full_stop = ", ".join(guard.goal for guard in guards), clause.span.end - 1
    written = next((own for own in program.written if own.span == clause.span), None)
    if not written:  # A plain ground clause is read without the grammar.
        term = parse_term(text[clause.span.start : full_stop])
        written = Written(term, clause.span, clause.span.start)
    if (body := split_clause(written.term)[1]) is None:
        yield insert(full_stop, f" :- {goals}")
        return
    early = ""
    if causes := [lit for lit in clause.body if program.can_vary(lit.predicate)]:
        earlier = clause.body[: clause.body.index(causes[0])]
        bound = variables_in(a for lit in earlier if not lit.negated for a in lit.arguments)
        if variables_in(a for head in clause.heads for a in head.arguments).keys() <= bound.keys():
            yield insert(causes[0].span.start, goals + ", ")
            return
        if moved := _conditions_first(program, clause, text):
            conditions, calls = moved
            start = written.place(body).start
            reordered = ", ".join([*conditions, goals, *calls])
            yield Edit(clause.span._replace(start=start, end=full_stop), reordered)
            return
        if not all(guard.before_binding for guard in guards):
            return
        early = "".join(f"{guard.before_binding}, " for guard in guards)
    needs_brackets = isinstance(body, Compound) and body.name in (";", "->")
    yield insert(written.place(body).start, early + "(" * needs_brackets)
    yield insert(full_stop, ")" * needs_brackets + f", {goals}")


def _conditions_first(
    program: Program, clause: Clause, text: str
) -> tuple[list[str], list[str]] | None:
    """The conditions and the causes as typed, if the conditions alone bind every variable."""
    kinds = [program.roles[literal.predicate] for literal in clause.body]
    pairs = zip(clause.body, kinds, strict=True)
    tables = [lit for lit, role in pairs if role is Role.EXTERNAL and not lit.negated]
    bound = variables_in(argument for literal in tables for argument in literal.arguments)
    is_plain = not any(is_auxiliary(literal.predicate) for literal in clause.body)
    if not is_plain or not bound.keys() >= set(clause.variables()):
        return None
    ordered = sorted(clause.body, key=lambda literal: literal not in tables)
    typed = [
        (program.can_vary(lit.predicate), text[lit.span.start : lit.span.end]) for lit in ordered
    ]
    return [goal for varies, goal in typed if not varies], [
        goal for varies, goal in typed if varies
    ]
