"""The open edges that knowledge and experiments decide."""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, islice

from causelog.causal.knowledge.restrictions import Ranking, Restrictions
from causelog.causal.orientation import (
    BackwardPath,
    Closure,
    Experimented,
    Known,
    Orientation,
    Parallel,
    Reason,
)
from causelog.causal.skeleton import Skeleton
from causelog.graphs import is_cyclic, reverse, strongly_connected
from causelog.limits import Budget
from causelog.model.causal_model import Edge, Node

type Experiments = Collection[frozenset[Node]]
"""The variables that each experiment set."""

_MOST_STEPS_FROM_AN_EDGE = 200


def with_knowledge(
    orientation: Orientation,
    restrictions: Restrictions,
    experiments: Experiments,
    skipped: Container[Node],
    budget: Budget,
) -> Orientation:
    """`skipped` holds whole components. Their edges are left as they are, and decide no other."""
    skeleton, closure = orientation.skeleton, Closure(orientation.skeleton, budget)
    usable = {v: own for v, own in skeleton.parents.items() if v not in skipped}
    untouched = {v: own for v, own in orientation.open_into.items() if v not in usable}
    closure.resume({v: own for v, own in orientation.open_into.items() if v in usable})
    deductions = _Deductions(closure, skeleton, budget)
    closure.force_all(dict(deductions.direct(restrictions, experiments)))
    groups = [edges for edges in restrictions.parallel_edges(usable).values() if edges[1:]]
    count = None
    while closure.open_into and count != (count := len(closure.reasons)):
        for edges in groups:
            closure.force_all(deductions.parallel(edges))
        for ranking in restrictions.rankings:
            closure.force_all(dict(deductions.along_paths(ranking)))
    return orientation._replace(
        open_into=closure.open_into | untouched, reasons=orientation.reasons | closure.reasons
    )


class _Deductions:
    def __init__(self, closure: Closure, skeleton: Skeleton, budget: Budget) -> None:
        self._closure, self._skeleton, self._budget = closure, skeleton, budget

    def direct(
        self, restrictions: Restrictions, experiments: Experiments
    ) -> Iterator[tuple[Edge, Reason]]:
        setting = reverse(dict(enumerate(experiments)))
        for cause, effect in self._open_edges():
            if pragma := restrictions.forbids_edge(effect, cause):
                yield (cause, effect), Known(pragma)
            elif setting.get(cause) != setting.get(effect):
                is_cause_set = set(setting.get(cause, ())).difference(setting.get(effect, ()))
                yield (cause, effect), Experimented(cause if is_cause_set else effect)

    def parallel(self, edges: list[Edge]) -> dict[Edge, Reason]:
        self._budget.check()
        forced = next(filter(self._closure.is_forced, edges), None)
        is_decided = forced or self._cannot_be_reversed(edges)
        return dict.fromkeys(edges, Parallel(forced)) if is_decided else {}

    def along_paths(self, ranking: Ranking) -> Iterator[tuple[Edge, Reason]]:
        """Edges whose reversal would make a directed path that the ranking forbids."""
        latest, ranks = self._latest_ancestors(ranking), ranking.ranks
        earliest = min(ranks.values(), default=0)
        for edge in self._open_edges():
            if (source := latest.get(edge[1])) is not None and ranks[source] > earliest:
                self._budget.check()
                steps = islice(self._after_reversing([edge]), _MOST_STEPS_FROM_AN_EDGE)
                for target in islice((v for _, v in steps if ranking.is_before(v, source)), 1):
                    yield edge, BackwardPath(ranking.span, source, target)

    def _latest_ancestors(self, ranking: Ranking) -> Mapping[Node, Node]:
        """For each node, the one of greatest rank from which forced edges lead to it."""
        latest: dict[Node, Node] = {}
        for source in sorted(ranking.ranks, key=ranking.ranks.__getitem__, reverse=True):
            queue = [source]
            for node in queue:
                if node not in latest:
                    latest[node] = source
                    children = self._children.get(node, ())
                    queue += (child for child in children if self._closure.is_forced((node, child)))
        return latest

    def _cannot_be_reversed(self, edges: list[Edge]) -> bool:
        """A new collider shows as a cycle too: each of its edges would turn the other round."""
        effects: dict[Node, list[Node]] = {}
        for cause, effect in self._budget.checked(self._after_reversing(edges)):
            effects.setdefault(cause, []).append(effect)
        return any(is_cyclic(part, effects) for part in strongly_connected(effects))

    def _after_reversing(self, edges: list[Edge]) -> Iterator[Edge]:
        """The edges that any rival with these reversed has from there on, by Meek's first rule."""
        closure, are_apart = self._closure, self._skeleton.are_apart
        queue = [(effect, cause) for cause, effect in edges]
        yield from queue
        # For each node, the neighbours that no edge from it is yet known to lead to.
        untried: dict[Node, list[Node]] = {}
        for previous, node in queue:
            upward = closure.open_into.get(node, ())
            neighbours = untried.get(node, chain(upward, self._children.get(node, ())))
            untried[node] = []
            for following in neighbours:
                is_forced = following not in upward and closure.is_forced((node, following))
                if is_forced or are_apart(previous, following):
                    queue.append((node, following))
                    yield node, following
                else:
                    untried[node].append(following)

    def _open_edges(self) -> Iterable[Edge]:
        open_into = self._closure.open_into
        return self._budget.checked((c, effect) for effect in open_into for c in open_into[effect])

    @cached_property
    def _children(self) -> dict[Node, list[Node]]:
        return reverse(self._skeleton.parents)
