"""Which edges hold in every faithful rival, even one with hidden variables.

They are the directed edges of the partial ancestral graph. Zhang's rules (2008) find them: an
arrowhead says "no ancestor of the other end" and a tail says "an ancestor". Without selection bias,
rules 5 to 7 never apply. The program's own graph is a rival, so only its marks can be shown.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, combinations, islice

from causelog.causal.ancestral_graphs import AncestralGraph
from causelog.causal.knowledge.restrictions import Restrictions
from causelog.graphs import strongly_connected
from causelog.limits import Budget
from causelog.model.causal_model import Edge, Node

type PairTest = Callable[[Node, Node], bool]
type Forks = Callable[[Mapping[Node, Collection[Node]]], Iterable[Edge]]
"""Given some causes of each effect, the edges that a symmetry maps to another from the same cause,
whose effect is not adjacent to their own."""

_NOTHING: frozenset[Node] = frozenset()
_MOST_STEPS_FROM_A_CAUSE = 5_000


def robust_parents(
    graph: AncestralGraph,
    restrictions: Restrictions,
    budget: Budget,
    forks: Forks | None = None,
    may_depend: PairTest | None = None,
) -> Mapping[Node, Collection[Node]]:
    """A pair that `may_depend` never counts as non-adjacent."""
    marks = _Marks(graph, budget, may_depend)
    marks.mark_colliders()
    marks.mark_knowledge(restrictions)
    marks.close()
    if forks and marks.mark_symmetries(forks):
        marks.close()
    return marks.tails


class _Marks:
    def __init__(self, graph: AncestralGraph, budget: Budget, may_depend: PairTest | None) -> None:
        self._graph, self._budget, self._may_depend = graph, budget, may_depend
        self.heads: dict[Node, Collection[Node]] = {}
        """For each node, the far ends of the edges that are shown to have an arrowhead at it."""
        self.tails: dict[Node, set[Node]] = {}
        """For each node, the parents that are shown to be its ancestors."""
        least = 1 if may_depend else 2
        self._junctions = {node: ends for node, ends in graph.into.items() if len(ends) >= least}
        """Rule 1 is all that applies to the other nodes."""
        self._cliques: set[frozenset[Node]] = set()
        self._shielded: set[Node] = set()
        """The junctions with two edges into them whose far ends may be adjacent."""

    def mark_colliders(self) -> None:
        for node, ends in self._budget.checked(self._junctions.items()):
            if self._may_depend or self._has_adjacent_pair(ends):
                self._budget.check()
                self._shielded.add(node)
                self._add_heads(node, self._collider_ends(node, ends))
            else:
                self.heads[node] = ends

    def _collider_ends(self, node: Node, ends: Collection[Node]) -> list[Node]:
        """Those that are apart from another. A hidden cause makes a clique, which is tried once."""
        if (family := frozenset([node, *ends])) in self._cliques:
            return []
        found, partner = [], node
        for end in ends:
            # An end that is apart from one is likely to be apart from the next.
            for other in chain([partner], ends):
                if other != node and self._apart(end, other):
                    found.append(end)
                    partner = other
                    break
        if not (found or self._may_depend):
            self._cliques.add(family)
        return found

    def mark_knowledge(self, restrictions: Restrictions) -> None:
        if not (restrictions.rankings or restrictions.randomized):
            return
        for node, ends in self._budget.checked(self._graph.into.items()):
            self._add_heads(node, [end for end in ends if restrictions.forbids_path(node, end)])
            self._add_tails(node, [end for end in ends if end in restrictions.randomized])

    def mark_symmetries(self, forks: Forks) -> bool:
        """If the cause is no ancestor of the effect, nor is it of the twin: a collider."""
        tails, parents = self.tails, self._graph.parents
        unshown = {**parents, **{v: set(parents[v]) - own for v, own in tails.items()}}
        shown: dict[Node, list[Node]] = {}
        for cause, effect in forks(unshown):
            shown.setdefault(effect, []).append(cause)
        for effect, causes in shown.items():
            self._add_tails(effect, causes)
        return bool(shown)

    def close(self) -> None:
        """Apply the rules until nothing follows. Each starts from a mark."""
        marked, shielded = set(self.heads), self._shielded
        into = self._graph.into.items() if marked else ()
        nodes = [node for node, ends in into if node in shielded or not marked.isdisjoint(ends)]
        while True:
            pending = dict.fromkeys(reversed(nodes))
            steps = 0
            while pending:
                if (steps := steps + 1) % 1024 == 0:
                    self._budget.check()
                if changed := self._apply_rules(pending.popitem()[0]):
                    pending |= dict.fromkeys(self._and_below(changed))
            if not (nodes := self._and_below(list(self._follow_paths()))):
                return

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
        for cause, targets in self._budget.checked(self._path_ends().items()):
            for effect in list(self._descendants_either_way(cause, targets)):
                yield from self._add_tails(effect, [cause])

    def _path_ends(self) -> dict[Node, list[Node]]:
        """For each cause, the effects that a second path could reach. It ends in a robust edge,
        or else it both starts and ends at an unmarked one.
        """
        into, heads = self._graph.into, self.heads
        if not (junctions := self._junctions):
            return {}
        uses = Counter(chain.from_iterable(into.values()))
        inner = {node for node, count in uses.items() if count > 1 or into.get(node)}
        unmarked: set[Node] = set()
        for node, ends in into.items():
            if inner.isdisjoint(ends) or not (node in uses or node in junctions):
                continue
            if len(arriving := heads.get(node, ())) < len(ends):
                unmarked.update(inner.intersection(ends).difference(arriving), [node])
        targets: dict[Node, list[Node]] = {}
        for node in junctions:
            robust, parents = self.tails.get(node), self._graph.parents.get(node, ())
            causes = (
                inner.intersection(parents) - robust if robust else unmarked.intersection(parents)
            )
            for cause in causes if robust or len(causes) > 1 else ():
                targets.setdefault(cause, []).append(node)
        return targets

    def _descendants_either_way(self, cause: Node, targets: list[Node]) -> Iterator[Node]:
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
        graph = self._graph
        return [v for node in dict.fromkeys(nodes) for v in (*graph.out_of.get(node, ()), node)]

    def _has_adjacent_pair(self, nodes: Collection[Node]) -> bool:
        above = list(filter(None, map(self._graph.into.get, nodes)))
        return bool(above) and not all(map(set(nodes).isdisjoint, above))

    def _apart(self, first: Node, second: Node) -> bool:
        if first == second or self._graph.are_adjacent(first, second):
            return False
        return not (self._may_depend and self._may_depend(first, second))
