"""Says in plain words why one ground edge is forced or can be reversed."""

from causelog.causal.automorphisms import cycle_notation
from causelog.causal.cycle_effects import OutOfCycle
from causelog.causal.orientation import (
    BackwardPath,
    Collider,
    Experimented,
    Known,
    MeekRule,
    Parallel,
    Propagation,
    Robust,
)
from causelog.causal.symmetry import Symmetry
from causelog.causal.verification import Verification
from causelog.explain.checks.witnesses import chain
from causelog.model.causal_model import CausalModel, Edge
from causelog.program.clauses import is_auxiliary
from causelog.prose import Prose, code, listed
from causelog.source import Span
from causelog.values import show

_PAPER = "Rückschloß and Weitkämper's Lemma 2"
_WHAT_A_REVERSAL_MAKES = {
    MeekRule.NO_NEW_COLLIDER: "would make a collider that the distribution does not have",
    MeekRule.NO_CYCLE: "would close a cycle",
    MeekRule.BETWEEN_COLLIDER: "would make a cycle or a collider that the distribution lacks",
    MeekRule.ALONG_CHAIN: "would make a cycle or a collider that the distribution lacks",
}


def arrow(model: CausalModel, edge: Edge) -> Prose:
    return chain([model.show(node) for node in edge])


def why_forced(verification: Verification, edge: Edge, clause: int | None = None) -> Prose:
    """With the clause that gives the edge, it names the paper's assertion for a collider."""
    assert verification.orientation
    model = verification.model
    reason = verification.orientation.reason(edge)
    if isinstance(reason, Collider):
        return _collider(model, edge, reason.other_cause, clause)
    cause, effect = (code(model.show(node)) for node in edge)
    match reason:
        case Known(pragma):
            return f"{_stated(model, pragma)} rules out {arrow(model, edge[::-1])}."
        case BackwardPath(pragma, source, target):
            return (
                f"With {arrow(model, edge[::-1])}, a directed path would have to lead from "
                f"{code(model.show(source))} to {code(model.show(target))}, which "
                f"{_stated(model, pragma)} rules out."
            )
        case Parallel(None):
            return (
                f"By {code('same-direction')}, all edges like {arrow(model, edge)} turn together. "
                "That would make a cycle, or a collider that the distribution lacks."
            )
        case Parallel(forced):
            assert forced
            return (
                f"{arrow(model, forced)} is forced, and by {code('same-direction')} "
                f"{arrow(model, edge)} points the same way."
            )
        case Experimented(node):
            return (
                f"An experiment in the observations set {code(model.show(node))} and not the other "
                f"end of {arrow(model, edge)}, which shows its direction."
            )
        case Robust():
            return (
                f"{arrow(model, edge)} is robust: {cause} is a cause of {effect} in every rival, "
                "whatever is hidden, though perhaps an indirect one."
            )
        case Symmetry() as symmetry:
            return _symmetry(verification.model, edge, symmetry)
        case OutOfCycle(screened, other):
            first, second = code(model.show(screened)), code(model.show(other))
            return (
                f"{first} and {second} are independent until {cause} is known, so {cause} causes "
                f"neither. Yet it screens {first} off from {effect}, so it causes {effect}, "
                "whatever the order within its cycle (Claassen and Heskes, 2011)."
            )
        case Propagation(rule, premises):
            known = listed(arrow(model, premise) for premise in premises)
            return (
                f"{known} {'are' if premises[1:] else 'is'} forced, so reversing "
                f"{arrow(model, edge)} {_WHAT_A_REVERSAL_MAKES[rule]} (Meek's rule {rule.value})."
            )


def why_open(verification: Verification, edge: Edge) -> Prose:
    model = verification.model
    cause, effect = (code(model.show(node)) for node in edge)
    if verification.orientation and (reason := verification.orientation.withheld.get(edge[1])):
        return f"{arrow(model, edge)} is not shown to be forced: {reason}."
    if verification.is_confounded(edge[1]):
        hidden = verification.confounding.name(model, verification.confounding.nodes[edge[1]])
        return (
            f"{arrow(model, edge)} is not shown to be robust. Its part of the graph has {hidden}, "
            "so a rival may have hidden causes too, and one could stand in for this edge."
        )
    if len(model.parents[edge[1]]) == 1:
        lack = f"{effect} has no second cause that would show the direction"
    else:
        lack = f"every other cause of {effect} is linked to {cause}, which hides the direction"
    if verification.symmetries is None:
        doubt = "was not looked for, because part of the program is unread"
    elif verification.symmetries.was_cut_short:
        doubt = "was not found before the search was cut short"
    elif not verification.restrictions.are_local:
        return f"{arrow(model, edge)} is not shown to be forced, even with the pragmas: {lack}."
    else:
        return f"{arrow(model, edge[::-1])} gives the same distribution: {lack}."
    return f"{arrow(model, edge)} is not shown to be forced: {lack}. A symmetry {doubt}."


def through_definitions(model: CausalModel, edge: Edge) -> Prose | None:
    passed = model.route(*edge)[1:-1]
    named = [vertex for vertex in passed if not is_auxiliary(model.atoms.predicates[vertex])]
    if not named:
        return None
    way = f"{arrow(model, edge)} passes through {listed(code(model.show(v)) for v in named)}"
    if not model.passed_through.isdisjoint(named):
        return f"{way}. That is a function of its own causes, so the verdict is about those."
    if model.definitions.issuperset(named):
        return f"{way}, whose definition is taken as given."
    return f"{way}, which nobody observed."


def _stated(model: CausalModel, span: Span) -> Prose:
    texts = (f"{name} {argument}" for name, argument, own in model.program.pragmas if own == span)
    return next(map(code, texts), "Being a decision")


def _collider(model: CausalModel, edge: Edge, other: int, clause: int | None) -> Prose:
    cause, effect = edge
    shape = code(f"{model.show(cause)} → {model.show(effect)} ← {model.show(other)}")
    sentence = (
        f"{shape} is a collider: the two causes are not linked, yet they become dependent once the "
        "effect is known. No other direction leaves that trace."
    )
    if clause is None or any(parent not in model.wiring[effect] for parent in (cause, other)):
        return sentence
    own = [model.nodes_read(i) for i in model.instances_into(effect, clause)]
    if any(cause in read and other in read for read in own):
        assertion = "(i), two causes in one clause"
    elif any(other in read for read in own):
        assertion = "(iii), a cause with a variable that the effect lacks"
    else:
        assertion = "(ii), two clauses for one effect"
    return f"{sentence} This is {_PAPER} {assertion}."


def _symmetry(model: CausalModel, edge: Edge, symmetry: Symmetry) -> Prose:
    cycles = cycle_notation(symmetry.permutation)
    moves = [
        f"swapping {code(show(cycle[0]))} with {code(show(cycle[1]))}"
        if len(cycle) == 2
        else f"rotating {chain([show(constant) for constant in (*cycle, cycle[0])])}"
        for cycle in cycles
    ]
    cause, effect, twin = (code(model.show(node)) for node in (*edge, symmetry.twin))
    return (
        f"The database looks the same after {listed(moves, most=3)}, so any program must treat "
        f"{effect} and {twin} alike. If both caused {cause}, they would make a collider that the "
        f"distribution does not have. This is {_PAPER} (iv), symmetry."
    )
