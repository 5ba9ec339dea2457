"""The pool of a table whose rows are runs: one column for each observed variable."""

from collections.abc import Iterator

from causelog.causal.knowledge.restrictions import Restrictions
from causelog.causal.symmetry import Symmetry
from causelog.causal.verification import Verification
from causelog.fitting.evidence.pool import Pool
from causelog.fitting.observations import Observations
from causelog.fitting.structure.masks import mask_of
from causelog.fitting.structure.space import GraphSpace
from causelog.model.causal_model import CausalModel, Edge, Node


def scored_variables(model: CausalModel, observations: Observations) -> list[Node]:
    """A certain variable would stand in for its parents, and so hide their edges."""
    skipped = model.hidden | model.passed_through | model.continuous
    return [node for node in model.nodes if node in observations.positions and node not in skipped]


def pool_of_runs(verification: Verification, observations: Observations) -> Pool:
    model, restrictions = verification.model, verification.restrictions
    nodes = sorted(scored_variables(model, observations), key=model.show)  # Edits keep this order.
    columns = {node: column for column, node in enumerate(nodes)}
    space = GraphSpace(
        _forbidden(restrictions, nodes),
        _earlier(restrictions, nodes),
        tuple(dict.fromkeys(_permutations(verification, columns))),
    )
    return Pool(
        model,
        nodes,
        [model.show(node) for node in nodes],
        observations.codes[[observations.positions[node] for node in nodes]],
        observations.counts,
        {columns[n]: observations.left_alone(n) for n in nodes if n in observations.interventions},
        tuple(mask_of(columns[p] for p in model.parents.get(n, ()) if p in columns) for n in nodes),
        space,
        is_closed=True,
    )


def symmetry_behind(verification: Verification, edge: Edge) -> Symmetry | None:
    if verification.orientation and verification.is_forced(edge):
        reason = verification.orientation.reason(edge)
        return reason if isinstance(reason, Symmetry) else None
    return None


def _forbidden(restrictions: Restrictions, nodes: list[Node]) -> tuple[int, ...]:
    causes = list(enumerate(nodes)) if restrictions else []
    return tuple(
        mask_of(column for column, cause in causes if restrictions.forbids_edge(cause, effect))
        for effect in nodes
    )


def _earlier(restrictions: Restrictions, nodes: list[Node]) -> tuple[int, ...]:
    """Only the longest ranking limits the order. No one order need keep two that a graph keeps."""
    ranking = max(restrictions.rankings, key=lambda own: len(own.ranks), default=None)
    return tuple(
        mask_of(column for column, other in enumerate(nodes) if ranking.is_before(other, node))
        if ranking
        else 0
        for node in nodes
    )


def _permutations(
    verification: Verification, columns: dict[Node, int]
) -> Iterator[tuple[int, ...]]:
    """The symmetries that force edges. Leaving out others only admits more rivals."""
    symmetries = verification.symmetries
    for edge in verification.model.edges():
        if symmetries and (symmetry := symmetry_behind(verification, edge)):
            images = [symmetries.image(node, symmetry.permutation) for node in columns]
            if all(image in columns for image in images):
                yield tuple(columns[image] for image in images)
