"""Syntax that Causelog reads as intended and the file's own engine does not."""

import re
from collections.abc import Iterator

from causelog.diagnostics import Check, Diagnostic, Edit, Fix, Severity
from causelog.program.clauses import Clause, Literal
from causelog.program.engines import Engine
from causelog.program.heads import alternatives, split_clause
from causelog.program.loading import Files
from causelog.program.program import Program
from causelog.program.sections import Written
from causelog.prose import code
from causelog.source import Sources, Span, text_at
from causelog.syntax import ParsedFile, TermError, parse_term
from causelog.syntax.terms import Compound, Term

ENGINE_MISMATCH = Check("engine-mismatch", Severity.WARNING)

_QUOTED_WORD = re.compile(r"'([a-z]\w*)'")
_ATOM_OR_OTHER_TEXT = re.compile(
    r"""'(?P<quoted>[a-z]\w*)'|'[^']*'|"[^"]*"|%.*|(?P<bare>\w+)\b(?!\()"""
)


def dialect_diagnostics(program: Program, files: Files) -> Iterator[Diagnostic]:
    if program.engine is Engine.CPLINT:
        for written in program.written:
            yield from _misread_by_cplint(written)
        yield from map(
            _ignored_by_cplint, (h for c in program.clauses for h in c.heads if h.negated)
        )
        return
    for clause in program.clauses:
        if clause.probabilities and clause.span not in program.observed.values():
            yield from _weights_after_heads(clause, files.sources)
    if any(clause.probabilities for clause in program.clauses):
        yield from _needless_quotes([file.parsed for file in files.loaded])


def _misread_by_cplint(written: Written) -> Iterator[Diagnostic]:
    match written.term:
        case Compound("<-", (head, body)):
            between = written.place(head)._replace(
                start=written.origin + head.end, end=written.origin + body.start
            )
            message = f"cplint has no {code('<-')} operator; it needs {code(':-')}"
            yield ENGINE_MISMATCH.at(between, message)


def _ignored_by_cplint(head: Literal) -> Diagnostic:
    message = "cplint ignores a clause with a negated head"
    note = "Causelog lets it inhibit the atom, as ProbLog does."
    return ENGINE_MISMATCH.at(head.span, message, notes=[note])


def _weights_after_heads(clause: Clause, sources: Sources) -> Iterator[Diagnostic]:
    text = text_at(sources, clause.span)
    if "::" in text:
        return
    try:
        term = parse_term(text.removesuffix("."))
    except TermError:  # It needs the file's own operators.
        return
    written = Written(term, clause.span, clause.span.start)
    edits = [
        _swapped(written, atom, weight, sources)
        for atom, weight in alternatives(split_clause(term)[0])
        if weight
    ]
    if edits:
        yield ENGINE_MISMATCH.at(
            edits[0].span,
            f"ProbLog reads {code(text_at(sources, edits[0].span))} as a scope, not a probability",
            notes=[
                "The rest of the file is written for ProbLog, which drops this clause in silence."
            ],
            fixes=[Fix(f"Write {code(edits[0].replacement)}", tuple(edits))],
        )


def _swapped(written: Written, atom: Term, weight: Term, sources: Sources) -> Edit:
    first, second = written.place(atom), written.place(weight)
    colon = sources[first.path].text.index(":", first.end)
    weight_text = text_at(sources, second._replace(start=colon + 1))
    closing = ")" * (weight_text.count("(") - weight_text.count(")"))
    whole = Span(first.path, first.start, second.end + len(closing))
    return Edit(whole, f"{weight_text.strip()}{closing}::{text_at(sources, first)}")


def _needless_quotes(files: list[ParsedFile]) -> Iterator[Diagnostic]:
    """Prolog reads `'a'` as `a`. ProbLog takes them for two atoms."""
    suspects = {name for file in files for name in _QUOTED_WORD.findall(file.source.text)}
    quoted: dict[str, list[Span]] = {}
    bare: set[str] = set()
    for file in files if suspects else ():
        for start, statement in zip(file.starts, file.statements, strict=True):
            for match in _ATOM_OR_OTHER_TEXT.finditer(statement.text):
                if match["quoted"]:
                    span = Span(file.source.path, start + match.start(), start + match.end())
                    quoted.setdefault(match["quoted"], []).append(span)
                elif match["bare"] in suspects:
                    bare.add(match["bare"])
    for name in sorted(bare & quoted.keys()):
        spelling = f"'{name}'"
        yield ENGINE_MISMATCH.at(
            quoted[name][0],
            f"ProbLog takes {code(spelling)} and {code(name)} for different atoms",
            notes=["Causelog takes them for the same one, as Prolog does."],
            fixes=[Fix("Remove the quotes", tuple(Edit(span, name) for span in quoted[name]))],
        )
