"""Finds clauses whose body never holds, although other clauses make their edges real."""

from causelog.causal.assumptions.mechanisms import Mechanism
from causelog.causal.assumptions.shapes import shape_of
from causelog.causal.assumptions.support import Support
from causelog.effort import Effort
from causelog.limits import OverBudget
from causelog.model.atoms import atom_of
from causelog.model.causal_model import Node
from causelog.model.instances import Instance


def never_applies(support: Support, clause: int, example: Node | None, effort: Effort) -> bool:
    """True only if proved. `example` is one of the clause's effects, of which none is blocked."""
    model = support.model
    try:
        if example is not None and _applies(support, clause, example, effort):
            return False
        heads = model.instances.heads[model.instances.of_clause(clause)]
        effort.spend(len(heads) // 20)
        effects = {model.node_of(atom_of(head)) for head in heads}
        return not any(_applies(support, clause, effect, effort) for effect in effects)
    except OverBudget:
        return False


def _applies(support: Support, clause: int, node: Node, effort: Effort) -> bool:
    model = support.model
    causes = list(model.parents.get(node, ()))
    tied = support.tied_parents(node) if causes else []
    if not tied and node not in support.indirect:
        return True
    everything = [i for atom in model.atoms_of(node) for i in model.instances_of(atom)]
    effort.spend(len(everything))
    own = [Instance(clause, node, i.causes, 1.0, None) for i in everything if i.clause == clause]
    domains = tuple(map(support.mechanisms.domain, causes))
    mechanism = Mechanism(shape_of(model, node, domains, own))
    for setting in support.probes(mechanism).settings():
        if any(mechanism.distribution(setting, effort)):
            states = dict(zip(causes, setting, strict=True))
            if support.allows({cause: states[cause] for cause in tied}, effort):
                return True
    return False
