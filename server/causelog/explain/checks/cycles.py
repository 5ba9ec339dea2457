"""Reports the cycles of the ground graph, once for each set of clauses that makes them."""

from collections.abc import Iterator

from causelog.causal.cycles import Loop, LoopKind, shortest_witness
from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.explain.checks.branches import branch_diagnostic
from causelog.explain.checks.witnesses import chain, link_labels
from causelog.model.atoms import atom_of
from causelog.model.causal_model import CausalModel
from causelog.program.clauses import is_auxiliary
from causelog.prose import code, counted

CYCLE = Check("cycle", Severity.WARNING)
NEGATIVE_CYCLE = Check("negative-cycle", Severity.ERROR)
RECURSIVE_DEFINITION = Check("recursive-definition", Severity.INFORMATION)

_WORDING = {
    LoopKind.POSITIVE: (
        CYCLE,
        "these atoms cause each other",
        "ProbLog accepts this, but there is no causal order, so the clauses for these atoms get no "
        f"verdict. A time index would break the cycle, as in {code('a(T) :- S is T-1, b(S).')}",
    ),
    LoopKind.NEGATIVE: (
        NEGATIVE_CYCLE,
        "these atoms depend on each other through a negation",
        "Some runs give them no truth value, so the program has no distribution.",
    ),
    LoopKind.DEFINITIONS: (
        RECURSIVE_DEFINITION,
        "these atoms are defined by each other",
        "They take their least model, as in ProbLog. This blocks no verdict.",
    ),
}


def cycle_diagnostics(model: CausalModel, loops: list[Loop]) -> Iterator[Diagnostic]:
    groups: dict[tuple[LoopKind, frozenset[int]], list[Loop]] = {}
    for loop in loops:
        groups.setdefault((loop.kind, loop.clauses), []).append(loop)
    for (kind, _), group in groups.items():
        if kind is LoopKind.BRANCHING:
            yield branch_diagnostic(model, group)
            continue
        links, is_shortest = shortest_witness(model, group)
        check, claim, advice = _WORDING[kind]
        names = []
        for link, following in zip(links, links[1:] + links[:1], strict=True):
            effect = atom_of(link.instance.head)
            if not is_auxiliary(model.atoms.predicates[effect]):
                is_entered_as_left = effect == atom_of(following.cause)
                names.append(
                    model.atoms.show(following.cause)
                    if is_entered_as_left
                    else model.show(model.node_of(effect))
                )
        notes = [advice]
        if len(group) > 1:
            notes.append(f"The same clauses make {counted(len(group), 'separate loop')}.")
        if not is_shortest:
            notes.append("The search stopped early, so a shorter cycle may exist.")
        if any(loop.may_branch for loop in group):
            notes.append("The search for branches that keep each run acyclic stopped early.")
        labels = link_labels(model, links)
        message = f"{claim}: {chain([names[-1], *names])}"
        yield check.at(min(label.span for label in labels), message, labels=labels, notes=notes)
