"""Reports the triangles of the ground graph, once for each set of clauses that makes them."""

from collections.abc import Iterator

from causelog.causal.triangles import Triangle
from causelog.causal.verification import Verification
from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.explain.checks.witnesses import chain, link_labels
from causelog.prose import code, listed

TRIANGLE = Check("triangle", Severity.WARNING)


def triangle_diagnostics(verification: Verification) -> Iterator[Diagnostic]:
    model = verification.model
    chosen: dict[frozenset[int], tuple[Triangle, bool]] = {}
    for triangle in verification.triangles or ():
        clauses = frozenset(model.parents[effect][cause][0] for cause, effect in triangle)
        if clauses not in chosen or chosen[clauses][1]:
            is_settled = all(map(verification.is_forced, triangle))
            if clauses not in chosen or not is_settled:
                chosen[clauses] = triangle, is_settled
    for triangle, is_settled in chosen.values():
        corners = dict.fromkeys(node for edge in triangle for node in edge)
        names = listed(code(model.show(node)) for node in corners)
        labels = link_labels(model, model.links_along(triangle))
        if is_settled:
            note = "The rest of the graph forces all three directions, so this does no harm here."
        else:
            edge = next(edge for edge in triangle if not verification.is_forced(edge))
            note = (
                "Two causes that are linked to each other leave no trace of which way the arrows "
                f"point, and nothing else settles {chain(list(map(model.show, edge)))}."
            )
        yield TRIANGLE.at(
            labels[-1].span,
            f"{names} form a triangle: each is linked to the other two",
            labels=labels,
            notes=[note],
            severity=Severity.INFORMATION if is_settled else None,
        )
