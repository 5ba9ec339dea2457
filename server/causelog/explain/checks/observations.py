"""Warnings about what the observations show and the program lacks or rules out."""

from collections.abc import Iterator, Sequence

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.explain.rewritten_tables import missing_cause_fix
from causelog.fitting.evidence.findings import ImpossibleRows, MissingCause, ModelEvidence
from causelog.model.causal_model import CausalModel, Node
from causelog.prose import code, counted
from causelog.source import Sources, Span

MISSING_CAUSE = Check("missing-cause", Severity.WARNING)
IMPOSSIBLE_ROW = Check("impossible-row", Severity.WARNING)


def observation_diagnostics(
    worlds: Sequence[ModelEvidence], sources: Sources
) -> Iterator[Diagnostic]:
    """A fault that many instances of a clause share is shown for the first."""
    shown: set[object] = set()
    for world in worlds:
        model = world.model
        for missing in world.missing_causes:
            span = _head_of(model, missing.effect)
            if (key := (span, missing.cause_name.partition("(")[0])) not in shown:
                shown.add(key)
                yield _missing_cause(world, missing, span, sources)
        for rows in world.impossible:
            if rows.node is not None:
                span = _head_of(model, rows.node)
            else:
                tables = model.program.tables
                span = tables[0].span if tables else Span(next(iter(sources)), 0, 0)
            if span not in shown:
                shown.add(span)
                yield _impossible(rows, span, any(t.table.is_private for t in model.program.tables))


def _missing_cause(
    world: ModelEvidence, missing: MissingCause, span: Span, sources: Sources
) -> Diagnostic:
    cause, effect = code(missing.cause_name), code(world.model.show(missing.effect))
    fix = missing_cause_fix(world, missing, sources)
    return MISSING_CAUSE.at(
        span,
        f"the observations show that {effect} depends on {cause}, which is none of its causes",
        notes=[
            f"On {counted(missing.rows, 'row')}, the best graph links the two, and beats every "
            f"graph that does not by {missing.margin:,.1f}.",
            "The link may also run the other way, or through a common cause that has no column.",
        ],
        fixes=[fix] if fix else [],
    )


def _impossible(rows: ImpossibleRows, span: Span, is_private: bool) -> Diagnostic:
    others = rows.count_of_rows - 1
    notes = [f"The same kind of fault is in {counted(others, 'more row')}."] if others else []
    reason = "" if is_private else f": {rows.reason}"
    return IMPOSSIBLE_ROW.at(span, f"{rows.first} cannot happen{reason}", notes=notes)


def _head_of(model: CausalModel, node: Node) -> Span:
    clause, predicate = model.clauses_of(node)[0], model.atoms.predicates[node]
    return next((head.span for head in clause.heads if head.predicate == predicate), clause.span)
