"""The sets of variables that the experiments in a program's tables set."""

from causelog.model.causal_model import CausalModel, Node
from causelog.program.tables import folded


def experiments_in(model: CausalModel) -> set[frozenset[Node]]:
    """A name that matches no variable is left out here, and reported with its row later."""
    named = {names for attached in model.program.tables for names in attached.experiments}
    if not named:
        return set()
    nodes = {
        folded(name): node
        for node in model.nodes
        for name in (model.show(node), *map(model.atoms.show, model.atoms_of(node)))
    }
    return {frozenset(nodes[name] for name in names if name in nodes) for names in named}
