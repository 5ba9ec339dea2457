"""What rival programs predict for an intervention.

A rival has the same distribution, so its prediction follows from which parents it gives the
intervened node: adjust for those. This is the idea of IDA (Maathuis, Kalisch and Bühlmann, 2009).
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain, combinations, product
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
    queries: Sequence[Conjunction],
    verification: Verification,
    doubts: Doubts,
    budget: Budget,
) -> list[tuple[float, ...]]:
    """For each query, one for each way to direct the open edges at the one intervened variable.

    It gives none unless those are few, and all the answers can be exact.
    """
    model, nothing = verification.model, [tuple[float, ...]()] * len(queries)
    if not queries or len(conditioned.interventions) != 1 or len(doubts.targets) != 1:
        return nothing
    ((node, state),) = doubts.targets.items()
    odd = model.definitions, model.noise, model.hidden, verification.continuous.affected
    if state is None or any(node in own for own in odd):
        return nothing
    open_ends = [a if b == node else b for a, b in doubts.open_edges(node)]
    is_opaque = verification.blocks.of(node) or verification.is_confounded(node)
    if is_opaque or not 0 < len(open_ends) <= _MOST_OPEN_EDGES:
        return nothing
    settled = [parent for parent in model.parents.get(node, ()) if parent not in open_ends]
    parent_sets = list(_parent_sets(model, settled, open_ends))
    if sum(count_strata(model, parents) for parents in parent_sets) > _MOST_STRATA:
        return nothing
    action = literals_of(model, node, state)
    found = [_adjusted(conditioned, queries, action, strata(model, p), budget) for p in parent_sets]
    return [() if None in own else own for own in zip(*found, strict=True)]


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


def _adjusted(
    conditioned: ConditionedModel,
    queries: Sequence[Conjunction],
    action: Conjunction,
    cases: list[Conjunction],
    budget: Budget,
) -> list[float | None]:
    """The mean over z of P(query | given, action, z), weighted by P(given | action, z) P(z)."""
    compiled, given = conditioned.compiled, tuple(conditioned.given)
    events = [event for z in cases for event in (z, z + action, z + action + given)]
    logs = ConditionedModel(compiled, budget).exact_logs(events)
    weights, columns = [], []
    for z, of_z, with_action, with_given in zip(cases, *[iter(logs)] * 3, strict=True):
        budget.check()
        # A rival may do anything in a case that no run shows.
        if of_z is None or with_action is None or with_given is None or of_z > with_action == NEVER:
            return [None] * len(queries)
        if with_given > NEVER:
            weights.append(of_z - with_action + with_given)
            columns.append(
                ConditionedModel(compiled, budget, z + action + given).exact_logs(queries)
            )
    total = reduce(log_sum, weights, NEVER)

    def mean(values: Sequence[float | None]) -> float | None:
        terms = [w + value for w, value in zip(weights, values, strict=True) if value is not None]
        is_whole = terms and len(terms) == len(weights)
        return Estimate(reduce(log_sum, terms) - total).probability if is_whole else None

    return [mean([column[number] for column in columns]) for number in range(len(queries))]
