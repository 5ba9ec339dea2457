"""Finds the parts of a graph that the data only shows in part, though verdicts assume all of it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from causelog.causal.blocks import Block
from causelog.model.causal_model import CausalModel, Node
from causelog.program.lfi import Interpretation
from causelog.prose import code, listed


def unobserved(
    model: CausalModel, interpretations: Sequence[Interpretation]
) -> Iterator[tuple[Node, Block]]:
    """A hidden node of each connected part that no interpretation shows in full."""
    if not interpretations:
        return
    parts = {part[0]: part for part in model.components.around(model.parents)}
    part_of = {node: leader for leader, part in parts.items() for node in part}
    fullest: dict[Node, tuple[int, set[Node]]] = dict.fromkeys(parts, (0, set()))
    for interpretation in interpretations:
        shown = part_of.keys() & _nodes_shown(model, interpretation)
        for leader, count in Counter(map(part_of.__getitem__, shown)).items():
            if count > fullest[leader][0]:
                fullest[leader] = count, shown
    for leader, (_, shown) in fullest.items():
        if hidden := [node for node in parts[leader] if node not in shown]:
            names = listed((code(model.show(node)) for node in hidden), most=3)
            reason = f"no example observes all of this part of the graph: the fullest lacks {names}"
            yield hidden[0], Block(reason, model.clauses_of(hidden[0])[0].span)


def _nodes_shown(model: CausalModel, interpretation: Interpretation) -> Iterator[Node]:
    """One true head shows the value of a disjunction, and so do all of its heads together."""
    numbers = model.atoms.numbers
    values = {numbers.get(p, {}).get(row, -1): value for (p, row), value in interpretation.items()}
    for atom, is_true in values.items():
        node = model.node_of(atom)
        if is_true or all(head in values for head in model.atoms_of(node)):
            yield node
