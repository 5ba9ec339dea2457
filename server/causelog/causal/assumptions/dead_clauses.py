"""Finds clauses whose body never holds, although other clauses make their edges real."""

from causelog.causal.assumptions.support import Support
from causelog.effort import Effort
from causelog.limits import OverBudget
from causelog.model.atoms import atom_of
from causelog.model.instances import Instance

_STEPS = 100_000
_MOST_SEARCHED_ROWS = 8
"""A larger table lists every combination on purpose, so its rows are only read as they stand."""


def never_applies(support: Support, clause: int) -> bool:
    """True only if proved. None of the clause's effects is blocked."""
    instances, effort = support.model.instances, Effort(_STEPS)
    own = instances.of_clause(clause)
    try:
        return not any(_applies(support, instances[n], effort) for n in range(own.start, own.stop))
    except OverBudget:
        return False


def _applies(support: Support, instance: Instance, effort: Effort) -> bool:
    model = support.model
    node = model.node_of(atom_of(instance.head))
    if node in model.members and len(model.instances_of(node)) > _MOST_SEARCHED_ROWS:
        return True
    nodes = dict.fromkeys(model.nodes_read(instance))
    derived = model.definitions, model.reduction.certain
    is_direct = len(nodes) == len(instance.causes) and all(map(nodes.keys().isdisjoint, derived))
    return (is_direct and not support.tied(nodes)) or support.runs.can_hold(instance.causes, effort)
