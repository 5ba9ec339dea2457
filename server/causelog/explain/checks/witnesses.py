"""Draws ground witnesses: chains of atoms, and a label on each literal involved."""

from collections.abc import Iterable, Sequence

from causelog.diagnostics import Label
from causelog.model.atoms import atom_of
from causelog.model.causal_model import CausalModel, Link
from causelog.program.clauses import is_auxiliary
from causelog.prose import Prose, code
from causelog.source import Span

_LONGEST_CHAIN = 9


def chain(names: Sequence[str]) -> Prose:
    if len(names) > _LONGEST_CHAIN:
        names = [*names[:4], f"({len(names) - 7:,} more)", *names[-3:]]
    return code(" → ".join(names))


def link_labels(model: CausalModel, links: Iterable[Link]) -> list[Label]:
    """One for each literal, which names its first use in the witness."""
    labels: dict[Span, Label] = {}
    for instance, cause, literal in links:
        if literal.span not in labels and not is_auxiliary(literal.predicate):
            effect = atom_of(instance.head)
            is_named = not is_auxiliary(model.atoms.predicates[effect])
            target = code(model.atoms.show(effect)) if is_named else "this clause"
            verb = "inhibits" if instance.head < 0 else "feeds" if not is_named else "causes"
            if is_named and effect in model.definitions:
                verb = "defines"
            message = f"{code(model.atoms.show(cause))} {verb} {target}"
            labels[literal.span] = Label(literal.span, message)
    return list(labels.values())
