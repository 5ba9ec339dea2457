"""Says in plain words why one ground edge is forced or can be reversed."""

from causelog.checks.witnesses import chain
from causelog.grounding.graph import Edge, GroundGraph
from causelog.program.clauses import is_auxiliary
from causelog.prose import Prose, code, listed
from causelog.values import show
from causelog.verification.automorphisms import cycle_notation
from causelog.verification.findings import Findings
from causelog.verification.orientation import Collider, MeekRule, Propagation
from causelog.verification.symmetry import Symmetry

_PAPER = "Rückschloß and Weitkämper's Lemma 2"
_WHAT_A_REVERSAL_MAKES = {
    MeekRule.NO_NEW_COLLIDER: "would make a collider that the distribution does not have",
    MeekRule.NO_CYCLE: "would close a cycle",
    MeekRule.BETWEEN_COLLIDER: "would make a cycle or a collider that the distribution lacks",
    MeekRule.ALONG_CHAIN: "would make a cycle or a collider that the distribution lacks",
}


def arrow(graph: GroundGraph, edge: Edge) -> Prose:
    return chain([graph.show(node) for node in edge])


def why_forced(findings: Findings, edge: Edge, clause: int | None = None) -> Prose:
    """With the clause that gives the edge, it names the paper's assertion for a collider."""
    assert findings.orientation
    match findings.orientation.reason(edge):
        case Collider(other):
            return _collider(findings.graph, edge, other, clause)
        case Symmetry() as symmetry:
            return _symmetry(findings.graph, edge, symmetry)
        case Propagation(rule, premises):
            graph = findings.graph
            known = listed(arrow(graph, premise) for premise in premises)
            return (
                f"{known} {'are' if premises[1:] else 'is'} forced, so reversing "
                f"{arrow(graph, edge)} {_WHAT_A_REVERSAL_MAKES[rule]} (Meek's rule {rule.value})."
            )


def why_open(findings: Findings, edge: Edge) -> Prose:
    graph = findings.graph
    cause, effect = (code(graph.show(node)) for node in edge)
    if len(graph.parents[edge[1]]) == 1:
        lack = f"{effect} has no second cause that would show the direction"
    else:
        lack = f"every other cause of {effect} is linked to {cause}, which hides the direction"
    if findings.symmetries is None:
        doubt = "was not looked for, because part of the program is unread"
    elif findings.symmetries.was_cut_short:
        doubt = "was not found before the search was cut short"
    else:
        return f"{arrow(graph, edge[::-1])} fits the same observations: {lack}."
    return f"{arrow(graph, edge)} is not shown to be forced: {lack}. A symmetry {doubt}."


def through_definitions(graph: GroundGraph, edge: Edge) -> Prose | None:
    passed = graph.route(*edge)[1:-1]
    named = [code(graph.show(d)) for d in passed if not is_auxiliary(graph.atoms.predicates[d])]
    if not named:
        return None
    return (
        f"{arrow(graph, edge)} passes through {listed(named)}, whose definition is taken as given."
    )


def _collider(graph: GroundGraph, edge: Edge, other: int, clause: int | None) -> Prose:
    cause, effect = edge
    shape = code(f"{graph.show(cause)} → {graph.show(effect)} ← {graph.show(other)}")
    sentence = (
        f"{shape} is a collider: the two causes are not linked, yet they become dependent once the "
        "effect is known. No other direction leaves that trace in the data."
    )
    if clause is None or any(parent not in graph.wiring[effect] for parent in (cause, other)):
        return sentence
    own = {link.instance for link in graph.links(cause, effect) if link.instance.clause == clause}
    theirs = {link.instance for link in graph.links(other, effect)}
    if own & theirs:
        assertion = "(i), two causes in one clause"
    elif any(instance.clause == clause for instance in theirs):
        assertion = "(iii), a cause with a variable that the effect lacks"
    else:
        assertion = "(ii), two clauses for one effect"
    return f"{sentence} This is {_PAPER} {assertion}."


def _symmetry(graph: GroundGraph, edge: Edge, symmetry: Symmetry) -> Prose:
    cycles = cycle_notation(symmetry.permutation)
    moves = [
        f"swapping {code(show(cycle[0]))} with {code(show(cycle[1]))}"
        if len(cycle) == 2
        else f"rotating {chain([show(constant) for constant in (*cycle, cycle[0])])}"
        for cycle in cycles
    ]
    cause, effect, twin = (code(graph.show(node)) for node in (*edge, symmetry.twin))
    return (
        f"The database looks the same after {listed(moves, most=3)}, so any program must treat "
        f"{effect} and {twin} alike. If both caused {cause}, they would make a collider that the "
        f"distribution does not have. This is {_PAPER} (iv), symmetry."
    )
