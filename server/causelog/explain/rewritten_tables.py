"""Quick fixes that give a variable other parents, and a table fitted to the observations."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import floor, prod

from causelog.diagnostics import Edit, Fix
from causelog.explain.edge_reasons import arrow
from causelog.fitting.evidence.findings import MissingCause, ModelEvidence
from causelog.graphs import reachable
from causelog.model.causal_model import CausalModel, Edge, Node
from causelog.program.clauses import Literal
from causelog.prose import Prose, code
from causelog.source import Sources, Span

_MOST_ROWS = 64
_UNITS = 10_000
_REST_OF_LINE = re.compile(r"[ \t]*(?:\r\n?|\n|\Z)")


def reversal_fix(world: ModelEvidence, edge: Edge, sources: Sources) -> Fix | None:
    cause, effect = edge
    parents = world.model.parents
    changed = {
        effect: [parent for parent in parents[effect] if parent != cause],
        cause: [*parents.get(cause, ()), effect],
    }
    title = f"Reverse {arrow(world.model, edge)}, with weights from the observations"
    return _fix(title, world, changed, sources)


def missing_cause_fix(world: ModelEvidence, missing: MissingCause, sources: Sources) -> Fix | None:
    if missing.cause is None:
        return None
    changed = {missing.effect: [*world.model.parents.get(missing.effect, ()), missing.cause]}
    title = f"Add the cause {code(missing.cause_name)}, with weights from the observations"
    return _fix(title, world, changed, sources)


def _fix(
    title: Prose, world: ModelEvidence, changed: Mapping[Node, list[Node]], sources: Sources
) -> Fix | None:
    model, edits = world.model, list[Edit]()
    graph = {**model.parents, **changed}
    for node, parents in changed.items():
        spans = _own_clauses(model, node)
        size = prod(len(model.states(parent)) for parent in parents)
        is_observed = world.observations.positions.keys() >= set(parents)
        if not spans or not is_observed or size > _MOST_ROWS or node in reachable(graph, parents):
            return None
        source = sources[spans[0].path]
        rows = _table(world, node, parents)
        edits.append(Edit(spans[0], source.line_break.join(rows)))
        edits += (Edit(_with_its_line(span, sources), "") for span in spans[1:])
    return Fix(title, tuple(edits))


def _own_clauses(model: CausalModel, node: Node) -> list[Span]:
    """None, unless they are ground and hold nothing but this variable and its parents."""
    clauses = {c.span: c for atom in model.atoms_of(node) for c in model.clauses_of(atom)}
    program, parents = model.program, model.parents.get(node, {})

    def variables(literals: Sequence[Literal]) -> set[Node | None]:
        atoms = map(model.atoms.find, literals)
        return {None if atom is None else model.node_of(atom) for atom in atoms}

    is_plain = all(
        not clause.variables()
        and variables(clause.heads) == {node}
        and variables(clause.body) <= parents.keys()
        and clause.span not in program.observed.values()
        for clause in clauses.values()
    )
    is_listed = program.is_learned or program.finite_positions
    return sorted(clauses) if is_plain and not is_listed else []


def _table(world: ModelEvidence, node: Node, parents: Sequence[Node]) -> Iterator[str]:
    """Half a run is added to each count, so that chance makes no value impossible."""
    model, states = world.model, world.model.states(node)
    runs = world.observations.tally(node, parents)
    for setting in product(*(reversed(model.states(parent)) for parent in parents)):
        given = dict(zip(parents, setting, strict=True))
        counts = [runs[*setting, state] + 0.5 for state in states]
        units = [max(1, floor(_UNITS * count / sum(counts))) for count in counts]
        units[units.index(max(units))] += _UNITS - sum(units)
        heads = "; ".join(
            f"{share / _UNITS:g}::{model.atoms.show(max(model.literals(node, state)))}"
            for state, share in zip(states, units, strict=True)
            if state
        )
        body = [model.atoms.show(own) for pair in given.items() for own in model.literals(*pair)]
        yield f"{heads} :- {', '.join(body)}." if body else f"{heads}."


def _with_its_line(span: Span, sources: Sources) -> Span:
    source = sources[span.path]
    rest = _REST_OF_LINE.match(source.text, span.end)
    is_alone = rest and source.position(span.start).column == 0
    return span._replace(end=rest.end()) if rest and is_alone else span
