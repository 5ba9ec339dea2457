"""What the observations say about a model. It needs no NumPy, so any report may import it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from causelog.model.causal_model import CausalModel, Edge, Node
from causelog.prose import Prose

if TYPE_CHECKING:
    from causelog.fitting.observations import Observations


class Evidence(StrEnum):
    """From the best to the worst, after `NONE`."""

    NONE = "none"
    SUPPORTED = "supported"
    INCONCLUSIVE = "inconclusive"
    CONTRADICTED = "contradicted"


type NamedEdge = tuple[str, str]


class BestRival(NamedTuple):
    """How the best graph without an edge differs, near that edge, from the best one with it."""

    reverses: bool
    """If not, it drops the edge."""
    added: tuple[NamedEdge, ...]
    dropped: tuple[NamedEdge, ...]


class EdgeEvidence(NamedTuple):
    """What the observations say about one edge."""

    evidence: Evidence
    obstacle: Prose | None = None
    """Why no rivals were compared. It completes "The data cannot decide this, because ..."."""
    margin: float = 0
    """Under the score that is less decisive."""
    rows: int = 0
    rival: BestRival | None = None
    rows_needed: int | None = None
    is_pooled: bool = False
    """The rows are neighbourhoods of instances of its clauses, and not runs."""


class MissingCause(NamedTuple):
    """A dependence that the observations show and the program lacks."""

    cause: Node | None
    """`None` for a fact of the database."""
    effect: Node
    cause_name: str
    margin: float
    rows: int
    is_pooled: bool = False
    """Whether it stands for all instances of the two predicates."""


class ImpossibleRows(NamedTuple):
    """Rows that one variable's mechanism rules out."""

    node: Node | None
    first: Prose
    """Names the row."""
    reason: Prose
    count_of_rows: int


class EdgeKind(NamedTuple):
    """Edges that the same clauses give and that share their evidence."""

    example: Edge
    size: int
    found: EdgeEvidence


@dataclass(frozen=True, eq=False)
class ModelEvidence:
    """What the observations say about one model."""

    model: CausalModel
    observations: Observations
    of: Callable[[Edge], EdgeEvidence]
    kinds: Collection[EdgeKind]
    missing_causes: Collection[MissingCause] = ()
    impossible: Collection[ImpossibleRows] = ()
    assumptions: tuple[Prose, ...] = ()
    poorly_fitted: Collection[Node] = ()
    untested: Collection[Node] = ()
    """The variables whose weights could not be held against the observations."""


def undecided(obstacle: Prose) -> EdgeEvidence:
    return EdgeEvidence(Evidence.INCONCLUSIVE, obstacle)
