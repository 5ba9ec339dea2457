"""What rival programs predict for an intervention.

A rival has the same distribution, so its prediction follows from which parents it gives the
intervened node: adjust for those. This is the idea of IDA (Maathuis, Kalisch and Bühlmann, 2009).
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import batched, chain, combinations, product
from math import prod
from typing import TYPE_CHECKING

from causelog.causal.trust import Doubts
from causelog.inference.compiled_model import Conjunction
from causelog.inference.conditioned_model import ConditionedModel
from causelog.inference.errors import TYPED
from causelog.inference.estimates import Estimate
from causelog.inference.log_probabilities import NEVER, log_sum
from causelog.limits import Budget
from causelog.model.atoms import atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.model.shapes import State

if TYPE_CHECKING:
    from causelog.causal.verification import Verification

_MOST_OPEN_EDGES = 6
_MOST_STRATA = 512


def rival_predictions(
    conditioned: ConditionedModel,
    answers: Mapping[Conjunction, float],
    verification: Verification,
    doubts: Doubts,
    budget: Budget,
) -> dict[Conjunction, tuple[float, ...]]:
    """For each query, one for each way to direct the open edges at the one intervened variable.

    `answers` are the program's own. There are none unless the edges are few and all is exact.
    """
    model, queries = verification.model, list(answers)
    if not queries or len(conditioned.interventions) != 1 or len(doubts.targets) != 1:
        return {}
    ((node, state),) = doubts.targets.items()
    odd = model.definitions, model.noise, model.hidden, verification.continuous.affected
    if state is None or any(node in own for own in odd):
        return {}
    open_ends = [a if b == node else b for a, b in doubts.open_edges(node)]
    is_opaque = verification.blocks.of(node) or verification.is_confounded(node)
    if is_opaque or not 0 < len(open_ends) <= _MOST_OPEN_EDGES:
        return {}
    settled = [parent for parent in model.parents.get(node, ()) if parent not in open_ends]
    parent_sets = list(_parent_sets(model, settled, open_ends))
    if sum(count_strata(model, parents) for parents in parent_sets) > _MOST_STRATA:
        return {}
    action = literals_of(model, node, state)
    found: list[Sequence[float | None]] = []
    for parents in parent_sets:
        if (weights := _weights(conditioned, action, strata(model, parents), budget)) is None:
            return {}
        is_own = set(parents) == set(model.parents.get(node, ()))
        found.append(
            [*answers.values()] if is_own else _mean(conditioned, queries, weights, budget)
        )
    return {
        q: own for q, own in zip(queries, zip(*found, strict=True), strict=True) if None not in own
    }


def count_strata(model: CausalModel, nodes: Sequence[Node]) -> int:
    return prod(len(model.states(node)) for node in nodes)


def strata(model: CausalModel, nodes: Sequence[Node]) -> list[Conjunction]:
    """Each combination of the variables' states."""
    states = ([literals_of(model, node, state) for state in model.states(node)] for node in nodes)
    return [tuple(chain(*combination)) for combination in product(*states)]


def literals_of(model: CausalModel, node: Node, state: State) -> Conjunction:
    return tuple(
        model.atoms.literal(atom_of(literal), TYPED)._replace(negated=literal < 0)
        for literal in model.literals(node, state)
    )


def _parent_sets(
    model: CausalModel, settled: list[Node], open_ends: list[Node]
) -> Iterator[list[Node]]:
    """Those that make no new collider."""
    for size in range(len(open_ends) + 1):
        for chosen in combinations(open_ends, size):
            pairs = (*combinations(chosen, 2), *product(chosen, settled))
            if all(model.are_adjacent(*pair) for pair in pairs):
                yield [*settled, *chosen]


def _weights(
    conditioned: ConditionedModel, action: Conjunction, cases: list[Conjunction], budget: Budget
) -> dict[Conjunction, float] | None:
    """For each case z with the action and evidence, the logarithm of P(given | action, z) P(z)."""
    given, weights = tuple(conditioned.given), {}
    events = [event for z in cases for event in (z, z + action, z + action + given)]
    logs = batched(
        ConditionedModel(conditioned.compiled, budget).exact_logs(events), 3, strict=True
    )
    for z, (of_z, with_action, with_given) in zip(cases, logs, strict=True):
        # A rival may do anything in a case that no run shows.
        if of_z is None or with_action is None or with_given is None or of_z > with_action == NEVER:
            return None
        if with_given > NEVER:
            weights[z + action + given] = of_z - with_action + with_given
    return weights or None


def _mean(
    conditioned: ConditionedModel,
    queries: Sequence[Conjunction],
    weights: Mapping[Conjunction, float],
    budget: Budget,
) -> list[float | None]:
    """The probability of each query, averaged over the weighted cases."""
    sums: list[float | None] = [NEVER] * len(queries)
    total = reduce(log_sum, weights.values())
    for case, weight in weights.items():
        budget.check()
        logs = ConditionedModel(conditioned.compiled, budget, case).exact_logs(queries)
        sums = [
            None if old is None or new is None else log_sum(old, new + weight - total)
            for old, new in zip(sums, logs, strict=True)
        ]
    return [None if own is None else Estimate(own).probability for own in sums]
