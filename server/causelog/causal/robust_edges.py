"""The robust edges of a model's components that have no hidden common cause of their own."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping
from functools import cached_property, partial
from itertools import chain

from causelog.causal.ancestral_graphs import AncestralGraph
from causelog.causal.blocks import Blocks
from causelog.causal.confounding import Confounding
from causelog.causal.cycle_effects import OutOfCycle
from causelog.causal.knowledge.restrictions import Restrictions
from causelog.causal.orientation import Orientation
from causelog.causal.robustness import robust_parents
from causelog.causal.symmetry import Exchanges, Symmetries, Symmetry
from causelog.graphs import Adjacency, reverse
from causelog.limits import Budget, OverBudget
from causelog.model.causal_model import CausalModel, Edge, Node


class RobustEdges:
    """Found when they are first asked for, since no verdict needs them."""

    def __init__(
        self,
        model: CausalModel,
        orientation: Orientation,
        blocks: Blocks,
        confounding: Confounding,
        restrictions: Restrictions,
        symmetries: Symmetries | None,
        budget: Budget,
    ) -> None:
        self._model = model
        self._orientation, self._blocks, self._confounding = orientation, blocks, confounding
        self._restrictions, self._symmetries, self._budget = restrictions, symmetries, budget

    def has(self, edge: Edge) -> bool | None:
        """`None` if the search ran into a limit."""
        if (parents := self._parents) is None:
            return None
        # The rule for an edge out of a cycle allows for hidden variables.
        return (
            edge[0] in parents.get(edge[1], ())
            or type(self._orientation.reasons.get(edge)) is OutOfCycle
        )

    @cached_property
    def _parents(self) -> Mapping[Node, Collection[Node]] | None:
        skeleton, budget = self._orientation.skeleton, self._budget.renewed()

        def may_depend(first: Node, second: Node) -> bool:
            return not skeleton.are_apart(first, second)

        doubt = may_depend if skeleton.has_doubtful_pairs else None
        try:
            graph = AncestralGraph(self._unblocked(), {})
            return robust_parents(
                graph, self._restrictions, budget, partial(self._forks, budget), doubt
            )
        except OverBudget:
            return None

    def _forks(self, budget: Budget, parents: Adjacency[Node]) -> Iterator[Edge]:
        if not self._symmetries:
            return
        symmetries, skeleton = self._symmetries.renewed(budget), self._orientation.skeleton
        reasons = self._orientation.reasons
        for cause, effects in self._similar_effects(parents):
            budget.check()
            known = {e for e in effects if type(reasons.get((cause, e))) in (Symmetry, Exchanges)}
            if len(known) < len(effects) and not skeleton.has_doubtful_pairs:
                # A twin of an effect that no swap moves is not moved by one either.
                swapped = set(filter(symmetries.is_swappable(cause), effects))
                effects = [effect for effect in effects if effect not in swapped]
                known |= swapped
            if effects[1:] and (rest := [effect for effect in effects if effect not in known]):
                find_twin = symmetries.finder(cause, effects, skeleton.are_apart)
                known.update(filter(find_twin, budget.checked(rest)))
            yield from ((cause, effect) for effect in known)

    def _similar_effects(self, parents: Adjacency[Node]) -> Iterator[tuple[Node, list[Node]]]:
        """Twins have one predicate and equally many causes. Most graphs have few such pairs."""
        atoms, all_parents = self._model.atoms, self._model.parents
        kinds: dict[Hashable, list[Node]] = {}
        for effect, causes in parents.items():
            if causes:
                kind = atoms.predicates[effect], len(all_parents[effect])
                kinds.setdefault(kind, []).append(effect)
        for effects in kinds.values():
            uses = Counter(chain.from_iterable(map(parents.__getitem__, effects)))
            if shared := {cause for cause, count in uses.items() if count > 1}:
                yield from reverse({e: shared.intersection(parents[e]) for e in effects}).items()

    def _unblocked(self) -> Adjacency[Node]:
        parents, blocks = self._orientation.skeleton.parents, self._blocks
        skipped = {*blocks.nodes, *self._confounding.nodes}
        if not (skipped or blocks.edges):
            return parents
        return {
            effect: {cause for cause in causes if (cause, effect) not in blocks.edges}
            for effect, causes in parents.items()
            if effect not in skipped
        }
