"""The edges that certain mechanisms keep from being forced."""

from itertools import combinations

from causelog.causal.assumptions.support import Support
from causelog.causal.blocks import Blocks
from causelog.effort import Effort
from causelog.limits import Budget, OverBudget
from causelog.model.causal_model import Node
from causelog.model.wiring import effects_of
from causelog.prose import Prose, code, listed

_STEPS_PER_PARENT = 1_000_000


def withheld_by_determinism(support: Support, blocks: Blocks, budget: Budget) -> dict[Node, Prose]:
    """For each variable into which no edge is forced, the reason."""
    model = support.model
    certain, parents = model.reduction.certain, model.reduction.parents
    withheld = {
        node: f"{code(model.show(node))} is a function of its causes, so its children are judged "
        "on those, and nothing shows which way its own edges point"
        for node in model.passed_through
    }
    for component in model.components.around(sorted(certain & parents.keys())):
        if not blocks.everything and component[0] not in blocks.components:
            own = {node: parents[node] for node in component if node in certain and node in parents}
            if reason := _why_interchangeable(support, own, budget):
                withheld = dict.fromkeys(component, reason) | withheld
    return withheld


def _why_interchangeable(
    support: Support, certain: dict[Node, dict[Node, tuple[int, ...]]], budget: Budget
) -> Prose | None:
    """Whether the certain variables and their other parents determine one of their parents."""
    model = support.model
    readers = effects_of(certain, set[Node]().union(*certain.values()))
    tied = support.tied(readers)
    for parent, own in sorted(readers.items()):
        near = [other for node in own for other in (node, *certain[node])]
        far = () if set(tied).isdisjoint(near) else tied
        agreeing = [node for node in dict.fromkeys([*near, *far]) if node != parent]
        literals = [model.literals(parent, state) for state in model.states(parent)]
        names = listed(code(model.show(node)) for node in own)
        claim = f"{code(model.show(parent))} can be told from {names}"
        try:
            budget.check()
            effort, pairs = Effort(_STEPS_PER_PARENT, budget), combinations(literals, 2)
            if not any(support.runs.can_differ(*pair, agreeing, effort) for pair in pairs):
                return f"{claim}, so they could change places"
        except OverBudget as error:
            return f"it is unknown whether {claim}, since {error.reason}"
    return None
