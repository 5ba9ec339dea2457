"""Syntax that Causelog reads as intended and the file's own engine does not."""

import math
import re
from collections.abc import Iterator

from causelog.diagnostics import Check, Diagnostic, Edit, Fix, Severity
from causelog.grounding.conditions import Conditions
from causelog.program.bodies import variables_of
from causelog.program.clauses import Clause, Literal, RequestKind
from causelog.program.engines import Engine
from causelog.program.heads import PROBLOG_TOLERANCE, alternatives, split_clause
from causelog.program.loading import Files
from causelog.program.patterns import are_ground, match_all
from causelog.program.program import Program
from causelog.program.sections import Written
from causelog.prose import code
from causelog.source import Sources, Span, text_at
from causelog.syntax import ParsedFile, TermError, parse_term
from causelog.syntax.terms import Compound, Constant, Term, subterms
from causelog.syntax.tokens import scan
from causelog.values import show

ENGINE_MISMATCH = Check("engine-mismatch", Severity.WARNING)

_PROLOG_CONTROL = re.compile(r"[!|]|->|once")
_WORD = re.compile(r"\w+")
_QUOTED_WORD = re.compile(r"'([a-z]\w*)'")


def dialect_diagnostics(program: Program, files: Files) -> Iterator[Diagnostic]:
    yield from _ignored_interventions(program)
    if program.engine is Engine.CPLINT:
        for written in program.written:
            yield from _misread_by_cplint(written)
        yield from map(_ignored_by_cplint, (h for c in program.rules for h in c.heads if h.negated))
        yield from _interventions_in_cplint(program)
        return
    if any(clause.probabilities for clause in program.clauses):
        for written in program.written:
            yield from _refused_by_problog(written, files.sources)
    yield from _sums_past_one(program)
    for clause in program.clauses:
        path, start, end = clause.span
        is_after = clause.probabilities and files.sources[path].text.find("::", start, end) < 0
        if is_after and clause.span not in program.observed.values():
            yield from _weights_after_heads(clause, files.sources)
    if any(clause.probabilities for clause in program.clauses):
        yield from _needless_quotes([file.parsed for file in files.loaded])


def _ignored_interventions(program: Program) -> Iterator[Diagnostic]:
    for request in [r for r in program.requests if r.kind is RequestKind.DO][:1]:
        yield ENGINE_MISMATCH.at(
            request.span,
            f"{program.engine} takes {code('do')} for a plain fact, and sets nothing",
            notes=["Causelog intervenes."],
        )


def _interventions_in_cplint(program: Program) -> Iterator[Diagnostic]:
    settings = [literal for question in program.questions for literal in question.interventions]
    actions = program.declared_by("action", "mcaction") if settings else set()
    for literal in settings:
        if literal.predicate not in actions:
            directive = code(f":- action {literal.predicate}.")
            yield ENGINE_MISMATCH.at(literal.span, f"cplint can only set this after {directive}")
        elif not literal.negated and _is_one_of_several_heads(program, literal):
            yield ENGINE_MISMATCH.at(
                literal.span,
                "cplint leaves the other heads of this atom's disjunction as they were",
                notes=["Causelog sets the whole variable, so its other values become false."],
            )


def _is_one_of_several_heads(program: Program, atom: Literal) -> bool:
    own = program.own_clauses(atom.predicate) if atom.predicate in program.clauses_of else ()
    heads = (head for clause in own if clause.heads[1:] for head in clause.heads)
    return any(
        head.predicate == atom.predicate
        and (not are_ground(atom.arguments) or match_all(head.arguments, atom.arguments, {}))
        for head in heads
    )


def _refused_by_problog(written: Written, sources: Sources) -> Iterator[Diagnostic]:
    text = text_at(sources, written.span)
    body = split_clause(written.term)[1] if _PROLOG_CONTROL.search(text) else None
    goals = [body] if body else []
    for goal in goals:
        match goal:
            case Constant("!"):
                message = "ProbLog has no cut"
            case Compound("->", (_, _)):
                message = "ProbLog has no if-then-else"
            case Compound(";", (left, right)) if "|" in text_at(
                sources, _between(written, left, right)
            ):
                message = f"ProbLog has no {code('|')} between goals; it needs {code(';')}"
            case Compound("once", (inner,)) if _has_new_variable(inner, written.term):
                message = f"ProbLog's {code('once')} does not keep the first solution"
                yield ENGINE_MISMATCH.at(written.place(goal), message, notes=["Causelog does."])
                continue
            case Compound("," | ";" | "\\+" | "not", parts):
                goals += parts
                continue
            case _:
                continue
        note = "It stops with an unknown clause when it gets here."
        yield ENGINE_MISMATCH.at(written.place(goal), message, notes=[note])
        return


def _has_new_variable(goal: Term, clause: Term) -> bool:
    _, body = split_clause(clause)
    earlier = [part for part in subterms(body or clause) if part.end <= goal.start]
    return not variables_of(goal).keys() <= variables_of(*earlier).keys()


def _sums_past_one(program: Program) -> Iterator[Diagnostic]:
    for clause in program.clauses:
        if clause.probabilities[1:] and clause.is_understood:
            total = math.fsum(p for p in clause.probabilities if type(p) is float)
            if total > 1 + PROBLOG_TOLERANCE:
                message = f"these probabilities add up to {total:.10g}, which ProbLog refuses"
                yield ENGINE_MISMATCH.at(clause.span, message, notes=["Causelog scales them to 1."])


def order_diagnostics(conditions: Conditions) -> Iterator[Diagnostic]:
    """ProbLog's standard order compares two different numbers as text."""
    for clause in conditions.program.clauses if conditions.misordered else ():
        for literal in clause.body:
            if numbers := conditions.misordered.get((literal.predicate, literal.arguments)):
                lesser, greater = (code(show(number)) for number in numbers)
                yield ENGINE_MISMATCH.at(
                    literal.span,
                    f"ProbLog orders numbers as text here, so it puts {greater} before {lesser}",
                    notes=[f"Causelog orders them by size, as Prolog and {code('<')} do."],
                )


def _between(written: Written, left: Term, right: Term) -> Span:
    return Span(written.span.path, written.origin + left.end, written.origin + right.start)


def _misread_by_cplint(written: Written) -> Iterator[Diagnostic]:
    match written.term:
        case Compound("<-", (head, body)):
            message = f"cplint has no {code('<-')} operator; it needs {code(':-')}"
            yield ENGINE_MISMATCH.at(_between(written, head, body), message)


def _ignored_by_cplint(head: Literal) -> Diagnostic:
    message = "cplint ignores a clause with a negated head"
    note = "Causelog lets it inhibit the atom, as ProbLog does."
    return ENGINE_MISMATCH.at(head.span, message, notes=[note])


def _weights_after_heads(clause: Clause, sources: Sources) -> Iterator[Diagnostic]:
    try:
        term = parse_term(text_at(sources, clause.span).removesuffix("."))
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
        for start, length in zip(file.starts, file.table.lengths, strict=True):
            text = file.source.text[start : start + length]
            for token in () if suspects.isdisjoint(_WORD.findall(text)) else scan(text, 0):
                if match := _QUOTED_WORD.fullmatch(token.text):
                    span = Span(file.source.path, start + token.start, start + token.end)
                    quoted.setdefault(match[1], []).append(span)
                elif token.text in suspects and not text.startswith("(", token.end):
                    bare.add(token.text)
    for name in sorted(bare & quoted.keys()):
        spelling = f"'{name}'"
        yield ENGINE_MISMATCH.at(
            quoted[name][0],
            f"ProbLog takes {code(spelling)} and {code(name)} for different atoms",
            notes=["Causelog takes them for the same one, as Prolog does."],
            fixes=[Fix("Remove the quotes", tuple(Edit(span, name) for span in quoted[name]))],
        )
