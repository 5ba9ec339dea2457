"""The edges that may orient each other, and the pairs that no rival can have adjacent."""

from collections.abc import Collection, Container

from causelog.model.causal_model import CausalModel, Edge, Incoming, Node
from causelog.values import Predicate


class Skeleton:
    """The graph without the edges into cycles, and without those that a rival may lack."""

    def __init__(
        self,
        model: CausalModel,
        maybe_dependent: Collection[tuple[Predicate, Predicate]],
        unshown: Collection[Edge],
        withheld: Collection[Node],
    ) -> None:
        """Atoms of a `maybe_dependent` pair of predicates, listed both ways, are never apart."""
        self._model, self._maybe_dependent = model, maybe_dependent
        self._blankets: dict[Node, Container[Node]] = {}
        """For a variable on a cycle, its members and their parents. A rival may link any to it."""
        for cycle in model.reduction.cycles:
            blanket = set(cycle).union(*(model.parents.get(node, ()) for node in cycle))
            self._blankets |= dict.fromkeys(cycle, blanket)
        self.parents: Incoming = model.parents
        if self._blankets or withheld:
            kept = (
                (effect, {c: own for c, own in causes.items() if (c, effect) not in unshown})
                for effect, causes in model.parents.items()
                if effect not in self._blankets and effect not in withheld
            )
            self.parents = {effect: causes for effect, causes in kept if causes}
        self.has_doubtful_pairs = bool(maybe_dependent or self._blankets)
        """Whether some pair is neither adjacent nor apart."""

    def are_adjacent(self, first: Node, second: Node) -> bool:
        return first in self.parents.get(second, ()) or second in self.parents.get(first, ())

    def are_apart(self, first: Node, second: Node) -> bool:
        if first == second or self._model.are_adjacent(first, second):
            return False
        blankets, predicates = self._blankets, self._model.atoms.predicates
        if blankets and (first in blankets.get(second, ()) or second in blankets.get(first, ())):
            return False
        return (predicates[first], predicates[second]) not in self._maybe_dependent
