"""Reports the triangles of the ground graph, once for each set of clauses that makes them."""

from collections.abc import Iterator

from causelog.checks.witnesses import chain, link_labels
from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.prose import code, listed
from causelog.verification.findings import Findings
from causelog.verification.triangles import Triangle

TRIANGLE = Check("triangle", Severity.WARNING)


def triangle_diagnostics(findings: Findings) -> Iterator[Diagnostic]:
    graph = findings.graph
    chosen: dict[frozenset[int], tuple[Triangle, bool]] = {}
    for triangle in findings.triangles or ():
        clauses = frozenset(graph.parents[effect][cause][0] for cause, effect in triangle)
        if clauses not in chosen or chosen[clauses][1]:
            is_settled = all(map(findings.is_forced, triangle))
            if clauses not in chosen or not is_settled:
                chosen[clauses] = triangle, is_settled
    for triangle, is_settled in chosen.values():
        corners = dict.fromkeys(node for edge in triangle for node in edge)
        names = listed(code(graph.show(node)) for node in corners)
        labels = link_labels(graph, graph.links_along(triangle))
        if is_settled:
            note = "The rest of the graph forces all three directions, so this does no harm here."
        else:
            edge = next(edge for edge in triangle if not findings.is_forced(edge))
            note = (
                "Two causes that are linked to each other leave no trace of which way the arrows "
                f"point, and nothing else settles {chain(list(map(graph.show, edge)))}."
            )
        yield TRIANGLE.at(
            labels[-1].span,
            f"{names} form a triangle: each is linked to the other two",
            labels=labels,
            notes=[note],
            severity=Severity.INFORMATION if is_settled else None,
        )
