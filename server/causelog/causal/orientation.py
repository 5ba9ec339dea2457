"""Which edges every rival program shares: colliders, symmetry and Meek's four rules."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from enum import Enum
from itertools import chain, combinations
from typing import NamedTuple

from causelog.causal.blocks import Blocks
from causelog.causal.cycle_effects import OutOfCycle
from causelog.causal.skeleton import Skeleton
from causelog.causal.symmetry import Exchanges, Symmetries, Symmetry
from causelog.limits import Budget
from causelog.model.causal_model import NO_PARENTS, CausalModel, Edge, Node
from causelog.prose import Prose
from causelog.source import Span
from causelog.values import Predicate

_MOST_SEARCHES = 100


class Collider(NamedTuple):
    """The reason that an edge meets another from a cause that is not adjacent."""

    other_cause: Node


class MeekRule(Enum):
    """The four rules of Meek (1995)."""

    NO_NEW_COLLIDER = 1
    NO_CYCLE = 2
    BETWEEN_COLLIDER = 3
    ALONG_CHAIN = 4


class Propagation(NamedTuple):
    """The reason that an edge follows from others."""

    rule: MeekRule
    premises: tuple[Edge, ...]
    """The forced edges that it follows from."""


class Known(NamedTuple):
    """A pragma forbids the reversed edge."""

    pragma: Span


class BackwardPath(NamedTuple):
    """The reversed edge would make a directed path that a pragma forbids."""

    pragma: Span
    source: Node
    target: Node


class Parallel(NamedTuple):
    """By `same-direction`: like a forced edge, or else its kind cannot all be reversed."""

    forced: Edge | None


class Experimented(NamedTuple):
    """An experiment set this end of the edge, and not the other."""

    node: Node


class Robust(NamedTuple):
    """Beside a hidden common cause, the edge is directed in the partial ancestral graph."""


type Reason = (
    Collider
    | Symmetry
    | Propagation
    | OutOfCycle
    | Known
    | BackwardPath
    | Parallel
    | Experimented
    | Robust
)


class Orientation(NamedTuple):
    """Which edges are forced, and why. It says nothing of those that are blocked."""

    open_into: dict[Node, Collection[Node]]
    """For each effect with an edge that is not forced, the causes of those edges."""
    withheld: Mapping[Node, Prose]
    """Why no edge into some variables is forced, though no rival is promised."""
    reasons: dict[Edge, Reason | Exchanges]
    """Of the forced edges that are in no collider."""
    skeleton: Skeleton

    def is_forced(self, edge: Edge) -> bool:
        return edge[0] not in self.open_into.get(edge[1], ())

    def open_edges(self) -> Iterator[Edge]:
        return ((cause, effect) for effect, causes in self.open_into.items() for cause in causes)

    def reason(self, edge: Edge) -> Reason:
        """Why a forced edge is forced."""
        if (reason := self.reasons.get(edge)) is not None:
            return reason.symmetry_of(edge[1]) if isinstance(reason, Exchanges) else reason
        (cause, effect), skeleton = edge, self.skeleton
        return Collider(next(o for o in skeleton.parents[effect] if skeleton.are_apart(cause, o)))


def orient(
    model: CausalModel,
    symmetries: Symmetries | None,
    budget: Budget,
    maybe_dependent: Collection[tuple[Predicate, Predicate]] = (),
    blocks: Blocks | None = None,
    withheld: Mapping[Node, Prose] | None = None,
    given: Mapping[Edge, Reason] | None = None,
    confounded: Collection[Node] = (),
) -> Orientation:
    """`given` are edges that are known to be forced. All into `confounded` nodes stay open."""
    withheld = withheld or {}
    skeleton = Skeleton(model, maybe_dependent, blocks.edges if blocks else (), withheld)
    blocked = blocks.components if blocks else {}
    closure = Closure(skeleton, budget)
    closure.start({*blocked, *confounded} if confounded else blocked)
    closure.force_all(given or {})
    if symmetries:
        closure.apply(symmetries)
    unforced = {n: model.parents[n] for n in (*withheld, *confounded) if n in model.parents}
    closure.open_into.update(unforced)
    return Orientation(closure.open_into, withheld, closure.reasons, skeleton)


class Closure:
    """Forces one edge after another, each with all that follows from it by Meek's rules."""

    def __init__(self, skeleton: Skeleton, budget: Budget) -> None:
        self._skeleton, self._parents, self._budget = skeleton, skeleton.parents, budget
        self._are_apart = skeleton.are_apart
        self.reasons: dict[Edge, Reason | Exchanges] = {}
        self.open_into: dict[Node, Collection[Node]] = {}
        self._downstream: dict[Node, list[Node]] = {}

    def start(self, skipped: Container[Node]) -> None:
        """From the colliders."""
        self._open_colliders(skipped)
        self._downstream = self._effects_left_open()
        self._propagate(chain.from_iterable(self._downstream.values()))

    def resume(self, open_into: dict[Node, Collection[Node]]) -> None:
        """From where another closure ended."""
        self.open_into = open_into
        self._downstream = self._effects_left_open()

    def force_all(self, edges: Mapping[Edge, Reason]) -> None:
        fresh = [edge for edge in self._budget.checked(edges) if not self.is_forced(edge)]
        self.reasons.update((edge, edges[edge]) for edge in fresh)
        causes: dict[Node, set[Node]] = {}
        for cause, effect in fresh:
            causes.setdefault(effect, set()).add(cause)
        self._propagate([v for effect, own in causes.items() for v in self._close(effect, own)])

    def is_forced(self, edge: Edge) -> bool:
        return edge[0] not in self.open_into.get(edge[1], ())

    def _open_colliders(self, blocked: Container[Node]) -> None:
        """Leave open each edge that is in no unshielded collider."""
        parents, work = self._parents, 0
        for effect, causes in parents.items():
            if effect in blocked:
                continue
            if len(causes) == 1:
                self.open_into[effect] = causes
                continue
            if (work := work + len(causes)) > 1000:
                work = 0
                self._budget.check()
            if not (self._skeleton.has_doubtful_pairs or self._has_adjacent_pair(causes)):
                continue
            if self._extends_clique(causes):
                self.open_into[effect] = causes
            elif alone := {cause: None for cause in causes if self._partner(cause, effect) is None}:
                self.open_into[effect] = alone

    def _effects_left_open(self) -> dict[Node, list[Node]]:
        """By cause. A root with one such effect is left out, since it can force nothing."""
        parents = self._parents
        uses = Counter(chain.from_iterable(map(parents.__getitem__, self.open_into)))
        downstream: dict[Node, list[Node]] = {}
        for effect in self.open_into:
            causes = parents[effect]
            for cause in causes:
                if cause in parents or uses[cause] > 1 or len(causes) > 1:
                    downstream.setdefault(cause, []).append(effect)
        return downstream

    def _partner(self, cause: Node, effect: Node) -> Node | None:
        """Another cause that forms a collider with this one."""
        self._budget.check()
        return next((o for o in self._parents[effect] if self._are_apart(cause, o)), None)

    def _has_adjacent_pair(self, causes: dict[Node, tuple[int, ...]]) -> bool:
        parents, among = self._parents, causes.keys()
        grandparents = map(dict.keys, filter(None, map(parents.get, causes)))
        return not all(map(among.isdisjoint, grandparents))

    def _extends_clique(self, causes: dict[Node, tuple[int, ...]]) -> bool:
        """One cause has the others as parents, and no collider. That spares trying each pair."""
        parents = self._parents
        last = max(causes, key=lambda cause: len(parents.get(cause, ())))
        earlier = parents.get(last, NO_PARENTS)
        return not self._has_forced_cause(last) and causes.keys() - earlier.keys() == {last}

    def _force(self, edge: Edge, reason: Reason | Exchanges) -> list[Node]:
        """Return the effects whose open edges this may help to force."""
        self.reasons[edge] = reason
        return self._close(edge[1], edge[:1])

    def _close(self, effect: Node, causes: Container[Node]) -> list[Node]:
        if remaining := {other: None for other in self.open_into[effect] if other not in causes}:
            self.open_into[effect] = remaining
        else:
            del self.open_into[effect]
        return [effect, *self._downstream.get(effect, ())]

    def _propagate(self, effects: Iterable[Node]) -> None:
        pending = dict.fromkeys(effects)
        work = 0
        while pending:
            effect = pending.popitem()[0]
            if (work := work + 1) % 256 == 0:
                self._budget.check()
            has_premise = self._has_forced_cause(effect)
            for cause in self.open_into.get(effect, ()):
                can_follow = has_premise or self._has_forced_cause(cause)
                if can_follow and (reason := next(self._meek(cause, effect), None)):
                    pending |= dict.fromkeys(self._force((cause, effect), reason))

    def _meek(self, cause: Node, effect: Node) -> Iterator[Propagation]:
        """The program's own graph is one of the rivals, so only its direction can be forced."""
        for earlier in self._forced_causes(cause):
            if self._are_apart(earlier, effect):
                yield Propagation(MeekRule.NO_NEW_COLLIDER, ((earlier, cause),))
        others = [o for o in self._forced_causes(effect) if self._skeleton.are_adjacent(o, cause)]
        for other in others:
            for earlier in self._forced_causes(other):
                premises = (earlier, other), (other, effect)
                if earlier == cause:
                    yield Propagation(MeekRule.NO_CYCLE, premises)
                elif self._skeleton.are_adjacent(earlier, cause) and self._are_apart(
                    earlier, effect
                ):
                    yield Propagation(MeekRule.ALONG_CHAIN, premises)
        into_cause = self._parents.get(cause, NO_PARENTS)
        for first, second in combinations(others, 2):
            if self._are_apart(first, second) and not (
                first in into_cause and second in into_cause
            ):
                yield Propagation(MeekRule.BETWEEN_COLLIDER, ((first, effect), (second, effect)))

    def _forced_causes(self, effect: Node) -> list[Node]:
        causes, reversible = self._parents.get(effect, NO_PARENTS), self.open_into.get(effect, ())
        return [cause for cause in causes if cause not in reversible]

    def _has_forced_cause(self, effect: Node) -> bool:
        return len(self._parents.get(effect, ())) > len(self.open_into.get(effect, ()))

    def apply(self, symmetries: Symmetries) -> None:
        """A symmetry maps an open edge to another open edge from the same cause."""
        forks = [
            (cause, open_effects)
            for cause, effects in self._downstream.items()
            if len(effects) > 1
            and len(open_effects := [e for e in effects if not self.is_forced((cause, e))]) > 1
        ]
        for cause, effects in forks:
            if len(effects) > _MOST_SEARCHES:
                self._exchange(cause, symmetries.exchanges(cause, effects))
            if left := [effect for effect in effects if not self.is_forced((cause, effect))]:
                find_twin = symmetries.finder(cause, effects)
                for effect in self._budget.checked(left):
                    if not self.is_forced((cause, effect)) and (found := find_twin(effect)):
                        self._propagate(self._force((cause, effect), found))

    def _exchange(self, cause: Node, exchanges: Exchanges) -> None:
        affected: list[Node] = []
        for effect in self._budget.checked(exchanges.effects):
            if not self.is_forced(edge := (cause, effect)):
                affected += filter(self.open_into.__contains__, self._force(edge, exchanges))
        self._propagate(affected)
