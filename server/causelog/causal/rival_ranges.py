"""Bounds on what rival programs predict for an intervention.

A rival has the same distribution, so its prediction follows from which parents it gives the
intervened node: adjust for those. This is the idea of IDA (Maathuis, Kalisch and Bühlmann, 2009).
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import exp

from causelog.causal.trust import Doubts
from causelog.causal.verification import Verification
from causelog.inference.compiled_model import Conjunction
from causelog.inference.conditioned_model import ConditionedModel
from causelog.inference.errors import TYPED
from causelog.inference.estimates import Estimate, Method, Strategy
from causelog.inference.log_probabilities import NEVER, log_sum
from causelog.limits import Budget
from causelog.model.causal_model import CausalModel, Node
from causelog.program.clauses import Literal

_MOST_OPEN_EDGES = 6
_MOST_TERMS = 2000


def rival_ranges(
    conditioned: ConditionedModel,
    queries: Sequence[Conjunction],
    verification: Verification,
    doubts: Doubts,
    budget: Budget,
) -> list[tuple[float, float]] | None:
    """For one intervention on a Boolean node with few open edges, if the answers can be exact."""
    model, (action, *others) = verification.model, conditioned.interventions
    node = model.atoms.find(action)
    if (
        others
        or node is None
        or model.node_of(node) in model.members
        or verification.blocks.of(node)
    ):
        return None
    if node in verification.continuous.affected:
        return None
    open_ends = [a if b == node else b for a, b in doubts.open_edges(node)]
    if not 0 < len(open_ends) <= _MOST_OPEN_EDGES or node in model.definitions | model.noise:
        return None
    settled = [parent for parent in model.parents.get(node, ()) if parent not in open_ends]
    predictions = []
    for parents in _parent_sets(model, settled, open_ends):
        atoms = [atom for parent in parents for atom in model.atoms_of(parent)]
        if (len(queries) + 3) << len(atoms) > _MOST_TERMS:
            return None
        literals = [model.atoms.literal(atom, TYPED) for atom in atoms]
        budget.check()
        if (prediction := _adjusted(conditioned, queries, literals, budget)) is None:
            return None
        predictions.append(prediction)
    return [(min(values), max(values)) for values in zip(*predictions, strict=True)]


def _parent_sets(
    model: CausalModel, settled: list[Node], open_ends: list[Node]
) -> Iterator[list[Node]]:
    """Those that make no new collider."""
    for size in range(len(open_ends) + 1):
        for chosen in combinations(open_ends, size):
            pairs = (*combinations(chosen, 2), *product(chosen, settled))
            if all(model.are_adjacent(*pair) for pair in pairs):
                yield [*settled, *chosen]


def _adjusted(
    conditioned: ConditionedModel,
    queries: Sequence[Conjunction],
    parents: list[Literal],
    budget: Budget,
) -> list[float] | None:
    """The sum over z of P(query, given | action, z) P(z), divided by the same without the query."""
    action, given = tuple(conditioned.interventions), tuple(conditioned.given)
    events: list[Conjunction] = []
    for signs in product((False, True), repeat=len(parents)):
        z = tuple(p._replace(negated=sign) for p, sign in zip(parents, signs, strict=True))
        events += z, z + action, z + action + given, *(z + action + given + q for q in queries)
    found = ConditionedModel(conditioned.compiled, budget).estimates(events, Strategy(Method.EXACT))
    logs = [estimate.log_probability for estimate in found if isinstance(estimate, Estimate)]
    if len(logs) < len(events):
        return None
    sums = [NEVER] * (len(queries) + 1)
    for start in range(0, len(logs), len(queries) + 3):
        of_parents, with_action, *joints = logs[start : start + len(queries) + 3]
        if with_action != NEVER:
            weight = of_parents - with_action
            sums = [log_sum(old, joint + weight) for old, joint in zip(sums, joints, strict=True)]
        elif of_parents != NEVER:
            return None  # The data never shows this case, so a rival may do anything in it.
    total, *parts = sums
    return None if total == NEVER else [float(f"{exp(part - total):.12g}") for part in parts]
