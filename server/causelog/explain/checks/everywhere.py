"""Reports a fault that another database would have, with constraints that would rule it out."""

import re

from causelog.diagnostics import Check, Diagnostic, Edit, Fix, Severity
from causelog.explain.checks.witnesses import chain, link_labels
from causelog.lifted.remedies import Remedy, RemedyKind, Restriction
from causelog.lifted.witnesses import Fault, WitnessDatabase
from causelog.model.causal_model import Link
from causelog.program.clauses import is_auxiliary
from causelog.program.probfoil import theory_lines
from causelog.program.program import Program
from causelog.prose import Prose, code, listed
from causelog.source import Source, Sources, Span
from causelog.values import show_atom

POSSIBLE_CYCLE = Check("possible-cycle", Severity.WARNING)
POSSIBLE_TRIANGLE = Check("possible-triangle", Severity.WARNING)

_END_OF_SECTION = re.compile(r"(?:^|(?<=\.))[ \t]*:-\s*end_\w+\s*\.", re.MULTILINE)
_LEARNER = re.compile(r"^[ \t]*:-.*library\((?:slipcover|liftcover|lemur)\)", re.MULTILINE)


def has_database(program: Program) -> bool:
    return any(database.facts or database.observations for database in program.databases)


def possible_fault(
    fault: Fault,
    witness: WitnessDatabase,
    remedies: tuple[Remedy, ...],
    program: Program,
    sources: Sources,
) -> Diagnostic:
    model = witness.model
    names = [model.show(n) for n in witness.nodes if not is_auxiliary(model.atoms.predicates[n])]
    where = "another database" if has_database(program) else "some databases"
    if fault is Fault.CYCLE:
        check = POSSIBLE_CYCLE
        message = f"on {where} these rules make a cycle: {chain([names[-1], *names])}"
    else:
        check = POSSIBLE_TRIANGLE
        message = f"on {where} these rules make a triangle: {listed(map(code, names))}"
    links = [_as_written_now(link, model.program, program) for link in witness.links]
    labels = link_labels(model, links)
    span = min(label.span for label in labels)
    clause = next(program.clauses[k.instance.clause].span for k in links if k.literal.span == span)
    usable = [
        remedy
        for remedy in remedies
        if all(own.is_obeyed(database.facts) for own in remedy for database in program.databases)
    ]
    source = sources[span.path]
    is_log = theory_lines(source) is not None
    notes = [_facts_note(witness)]
    if usable:
        notes.append(f"A constraint would rule every {fault.value} out: {_claim(usable[0])}.")
    return check.at(
        span,
        message,
        labels=labels,
        notes=notes,
        fixes=() if is_log else [_fix(remedy, program, clause, source) for remedy in usable],
        severity=Severity.INFORMATION if has_database(program) else None,
    )


def _as_written_now(link: Link, earlier: Program, program: Program) -> Link:
    """A witness outlives edits that only move the rules."""
    position = earlier.clauses[link.instance.clause].body.index(link.literal)
    return link._replace(literal=program.clauses[link.instance.clause].body[position])


def _facts_note(witness: WitnessDatabase) -> Prose:
    if not witness.facts:
        return "It happens on the database without any facts."
    facts = " ".join(f"{show_atom(predicate.name, row)}." for predicate, row in witness.facts)
    return f"{'A smallest' if witness.is_smallest else 'One'} such database: {code(facts)}"


def _claim(remedy: Remedy) -> Prose:
    return " and ".join(map(_requirement, remedy))


def _requirement(restriction: Restriction) -> Prose:
    first, *others = restriction.relations
    if restriction.kind is RemedyKind.IRREFLEXIVE:
        return f"{code(first.atom('X', 'X'))} never holds"
    if restriction.kind is RemedyKind.UNIQUE:
        return f"each {code('X')} has at most one {code('Y')} with {code(first.atom('X', 'Y'))}"
    names = listed(code(relation.predicate) for relation in restriction.relations)
    return f"{names} {'together have' if others else 'has'} no cycle"


def _fix(remedy: Remedy, program: Program, clause: Span, source: Source) -> Fix:
    # ProbLog refuses a directive that calls a predicate without a clause.
    without_clause = {
        relation.atom("_", "_"): None
        for restriction in remedy
        for relation in restriction.relations
        if relation.predicate not in program.with_facts | program.clauses_of.keys()
    }
    lines = [f"{atom} :- fail." for atom in without_clause]
    lines += [line for restriction in remedy for line in restriction.lines(program)]
    # Prolog runs a directive at once, so it goes after the facts, but in the clause's own section.
    text = source.text
    closing = _END_OF_SECTION.search(text, clause.end)
    if not closing and _LEARNER.search(text):
        lines = [":- begin_bg.", *lines, ":- end_bg."]
    offset = closing.start() if closing else len(text)
    line_break = source.line_break
    opening = "" if text[offset - 1] in "\r\n" else line_break
    edit = Edit(Span(source.path, offset, offset), opening + line_break.join([*lines, ""]))
    return Fix(f"Require that {_claim(remedy)}", (edit,))
