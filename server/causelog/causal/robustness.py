"""Which edges hold in every faithful rival, even one with hidden variables.

They are the directed edges of the partial ancestral graph. Zhang's rules (2008) find them: an
arrowhead says "no ancestor of the other end" and a tail says "an ancestor". Without selection bias,
rules 5 to 7 never apply. The program's own graph is a rival, so only its marks can be shown.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import combinations, islice

from causelog.causal.ancestral_graphs import AncestralGraph
from causelog.causal.knowledge.restrictions import Restrictions
from causelog.graphs import strongly_connected
from causelog.limits import Budget
from causelog.model.causal_model import Node

type Twins = Callable[[Node, list[Node]], Iterable[tuple[Node, Node]]]
"""From a cause and some of its effects, each that a symmetry moves while it fixes the cause, with
its image."""
type PairTest = Callable[[Node, Node], bool]

_NOTHING: frozenset[Node] = frozenset()
_MOST_STEPS_FROM_A_CAUSE = 5_000


def robust_parents(
    graph: AncestralGraph,
    restrictions: Restrictions,
    budget: Budget,
    twins: Twins | None = None,
    may_depend: PairTest | None = None,
) -> Mapping[Node, Collection[Node]]:
    """A pair that `may_depend` never counts as non-adjacent."""
    marks = _Marks(graph, budget, may_depend)
    marks.mark_colliders()
    marks.mark_knowledge(restrictions)
    marks.close(graph.into)
    if twins and (changed := marks.mark_symmetries(twins)):
        marks.close(changed)
    return marks.tails


class _Marks:
    def __init__(self, graph: AncestralGraph, budget: Budget, may_depend: PairTest | None) -> None:
        self._graph, self._budget, self._may_depend = graph, budget, may_depend
        self.heads: dict[Node, Collection[Node]] = {}
        """For each node, the far ends of the edges that are shown to have an arrowhead at it."""
        self.tails: dict[Node, set[Node]] = {}
        """For each node, the parents that are shown to be its ancestors."""
        self._shielded: set[Node] = set()
        """Those with two edges into them whose far ends may be adjacent."""

    def mark_colliders(self) -> None:
        into = self._graph.into
        for node, ends in self._budget.checked(into.items()):
            if len(ends) > 1 and not (self._may_depend or self._has_adjacent_pair(ends)):
                self.heads[node] = ends
            elif len(ends) > 1 or self._may_depend:
                self._budget.check()
                self._shielded.add(node)
                self._add_heads(node, [a for a in ends if any(self._apart(a, b) for b in ends)])

    def mark_knowledge(self, restrictions: Restrictions) -> None:
        if not (restrictions.rankings or restrictions.randomized):
            return
        for node, ends in self._budget.checked(self._graph.into.items()):
            self._add_heads(node, [end for end in ends if restrictions.forbids_path(node, end)])
            self._add_tails(node, [end for end in ends if end in restrictions.randomized])

    def mark_symmetries(self, twins: Twins) -> list[Node]:
        """If the cause is no ancestor of the effect, nor is it of the twin: a collider."""
        changed = []
        for cause, effects in self._unshown_effects().items():
            for effect, twin in twins(cause, effects) if effects[1:] else ():
                if self._apart(effect, twin):
                    changed += self._add_tails(effect, [cause])
        return self._and_below(changed)

    def close(self, nodes: Iterable[Node]) -> None:
        while nodes:
            pending = dict.fromkeys(reversed(list(nodes)))
            steps = 0
            while pending:
                if (steps := steps + 1) % 1024 == 0:
                    self._budget.check()
                if changed := self._apply_rules(pending.popitem()[0]):
                    pending |= dict.fromkeys(self._and_below(changed))
            nodes = self._and_below(list(self._follow_paths()))

    def _apply_rules(self, node: Node) -> list[Node]:
        """Mark edges into the node. Return the nodes whose marks may let others follow."""
        heads = self.heads
        parents = self._graph.parents.get(node, ())
        if node not in self._shielded:  # Only rule 1 applies, and any arrowhead will do for it.
            if shown := set(filter(heads.__contains__, parents)):
                shown.update(self.tails.get(node, ()))
                is_new = shown != self.tails.get(node)
                self.tails[node] = shown
                if node not in heads:
                    heads[node] = shown
                    return [node]
                return [node] if is_new and self._shielded else []
            return []
        self._budget.check()
        tails = self.tails
        arriving, robust = heads.get(node, _NOTHING), tails.get(node, _NOTHING)
        ancestors = {cause for middle in robust for cause in tails.get(middle, ())}  # Rule 8.
        new_tails = [
            cause
            for cause in parents
            if cause not in robust
            if cause in ancestors or any(self._apart(w, node) for w in heads.get(cause, ()))
        ]
        no_descendants = {end for middle in robust for end in heads.get(middle, ())}  # Rule 2.
        no_descendants.update(*(tails.get(middle, ()) for middle in arriving))
        new_heads = [
            end
            for end in self._graph.into[node]
            if end not in arriving and (end in no_descendants or self._is_between(end, arriving))
        ]
        changed = self._add_heads(node, new_heads) + self._add_tails(node, new_tails)
        for collider, end in list(self._discriminated(node)):
            if end in parents:
                changed += self._add_tails(node, [end])
            else:
                changed += self._add_heads(node, [end]) + self._add_heads(end, [collider, node])
        return changed

    def _is_between(self, middle: Node, ends: Collection[Node]) -> bool:
        """Rule 3: it is no collider between two of them, so it is an ancestor of one."""
        into = self._graph.into.get(middle, ())
        near = [end for end in ends if self._graph.are_adjacent(end, middle)]
        return any(
            self._apart(a, b) and not (a in into and b in into) for a, b in combinations(near, 2)
        )

    def _discriminated(self, node: Node) -> Iterator[tuple[Node, Node]]:
        """Rule 4: the two nodes before this one on each discriminating path that ends here."""
        heads, robust = self.heads, self.tails.get(node, _NOTHING)
        colliders = [c for c in robust if any(self._apart(w, node) for w in heads.get(c, ()))]
        seen = set(colliders)
        for collider in colliders:
            for end in heads[collider]:
                if end not in robust:
                    if end in self._graph.into[node]:
                        yield collider, end
                elif end not in seen and collider in heads.get(end, ()):
                    seen.add(end)
                    colliders.append(end)

    def _follow_paths(self) -> Iterator[Node]:
        """Rules 9 and 10, which look along whole paths. Yield each node that gets a mark."""
        into = self._graph.into
        for cause, effects in self._budget.checked(self._unshown_effects().items()):
            if len(into.get(cause, ())) + len(self._graph.out_of[cause]) > 1 and (
                targets := {effect for effect in effects if len(into[effect]) > 1}
            ):
                for effect in list(self._descendants_either_way(cause, targets)):
                    yield from self._add_tails(effect, [cause])

    def _descendants_either_way(self, cause: Node, targets: set[Node]) -> Iterator[Node]:
        """The cause is no collider between two neighbours that are not adjacent, so it is an
        ancestor of one. If each of the two would then lead to a target, that is a descendant.
        """
        graph, heads, depths = self._graph, self.heads, self._depths
        deepest = max(map(depths.__getitem__, targets))
        ways = {target: [target] for target in targets}

        def onward(node: Node) -> list[Node]:
            """A path that has once followed an arrow goes on so, and never comes back up."""
            below = [v for v in graph.out_of.get(node, ()) if depths[v] <= deepest]
            arriving = heads.get(node, ())
            is_entered = len(arriving) == len(ends := graph.into.get(node, ()))
            return [v for v in (below if is_entered else (*ends, *below)) if v not in arriving]

        queue = [(first, cause, first) for first in onward(cause)]
        seen = set(queue)
        for first, previous, node in islice(queue, len(queue) + _MOST_STEPS_FROM_A_CAUSE):
            if node in ways and first not in ways[node]:
                if any(self._apart(first, other) for other in ways[node]):
                    yield node
                    del ways[node]
                    if not ways:
                        return
                else:
                    ways[node].append(first)
            for following in onward(node):
                if (step := (first, node, following)) not in seen and (
                    node in self.tails.get(following, ()) or self._apart(previous, following)
                ):
                    seen.add(step)
                    queue.append(step)

    @cached_property
    def _depths(self) -> dict[Node, int]:
        """The length of the longest directed path into each node."""
        parents = self._graph.parents
        depths = dict.fromkeys(self._graph.out_of, 0)
        for (node,) in strongly_connected(parents):
            depths[node] = 1 + max(map(depths.__getitem__, parents[node]), default=-1)
        return depths

    def _unshown_effects(self) -> dict[Node, list[Node]]:
        effects: dict[Node, list[Node]] = {}
        for effect, causes in self._graph.parents.items():
            if len(robust := self.tails.get(effect, _NOTHING)) < len(causes):
                for cause in causes:
                    if cause not in robust:
                        effects.setdefault(cause, []).append(effect)
        return effects

    def _add_heads(self, node: Node, ends: list[Node]) -> list[Node]:
        known = self.heads.get(node, ())
        if all(end in known for end in ends):
            return []
        self.heads[node] = {*known, *ends}
        return [node]

    def _add_tails(self, node: Node, causes: list[Node]) -> list[Node]:
        if self.tails.get(node, _NOTHING).issuperset(causes):
            return []
        self.tails.setdefault(node, set()).update(causes)
        self._add_heads(node, causes)
        return [node]

    def _and_below(self, nodes: list[Node]) -> list[Node]:
        out_of = self._graph.out_of
        return [other for node in dict.fromkeys(nodes) for other in (*out_of.get(node, ()), node)]

    def _has_adjacent_pair(self, nodes: Collection[Node]) -> bool:
        among = set(nodes)
        return not all(map(among.isdisjoint, filter(None, map(self._graph.into.get, nodes))))

    def _apart(self, first: Node, second: Node) -> bool:
        if first == second or self._graph.are_adjacent(first, second):
            return False
        return not (self._may_depend and self._may_depend(first, second))
