"""Whether every combination of each node's parents can occur."""

from functools import cached_property
from itertools import product
from typing import NamedTuple

from causelog.causal.assumptions.support import Combination, Support
from causelog.causal.blocks import Blocks
from causelog.effort import Effort
from causelog.graphs import reachable
from causelog.limits import Budget, OverBudget
from causelog.model.causal_model import Node
from causelog.prose import Prose, code, listed

_STEPS_PER_NODE = 300_000
_MOST_UNDECIDED = 3


class Shortfall(NamedTuple):
    """Why positivity is not proved."""

    is_failure: bool
    reason: Prose


class Positivity:
    def __init__(
        self, support: Support, blocks: Blocks, unknown: set[Node], continuous: set[Node]
    ) -> None:
        """`unknown` are the nodes with a probability that could turn out to be 0 or 1."""
        self._support, self._model, self._blocks = support, support.model, blocks
        self._unknown, self._continuous = unknown - continuous, continuous
        self._decided: dict[Node, Shortfall | None] = {}

    def shortfall(self, budget: Budget) -> Shortfall | None:
        """For all nodes that are not blocked. A failure comes before a doubt."""
        doubts = []
        for node in self._support.crowded:
            is_boolean = node not in self._continuous
            if (
                is_boolean
                and not self._blocks.of(node)
                and (found := self._among_parents(node, budget))
            ):
                if found.is_failure:
                    return found
                doubts.append(found)
                if len(doubts) == _MOST_UNDECIDED:
                    break
        if not doubts and self._below_unknown:
            source = code(self._model.show(next(iter(self._below_unknown.values()))))
            return Shortfall(False, f"a probability of {source} is unknown, and could be 0 or 1")
        for effect in sorted(self._continuous & self._model.parents.keys()):
            if not doubts and not self._blocks.of(effect):
                name = code(self._model.show(effect))
                return Shortfall(
                    False, f"it is not checked around continuous variables, as for {name}"
                )
        return doubts[0] if doubts else None

    def holds_at(self, node: Node) -> bool:
        if self._blocks.of(node) or node in self._below_unknown:
            return False
        if node in self._continuous:
            return node not in self._model.parents
        return node not in self._model.parents or not self._among_parents(node, None)

    @cached_property
    def _below_unknown(self) -> dict[Node, Node]:
        children = self._model.children
        direct = {effect: cause for cause in self._unknown for effect in children.get(cause, ())}
        return {node: direct[start] for node, start in reachable(children, direct).items()}

    def _among_parents(self, node: Node, budget: Budget | None) -> Shortfall | None:
        if node not in self._decided:
            try:
                missing = self._missing(node, Effort(_STEPS_PER_NODE, budget))
                self._decided[node] = self._failure(node, missing) if missing else None
            except OverBudget as error:
                effect = code(self._model.show(node))
                reason = f"the causes of {effect} have common ancestors, and {error.reason}"
                self._decided[node] = Shortfall(False, reason)
        return self._decided[node]

    def _missing(self, node: Node, effort: Effort) -> Combination | None:
        """A combination that never occurs, and that every part of is needed for that."""
        support = self._support
        tied = support.tied_parents(node)
        domains = [support.mechanisms.domain(cause).states for cause in tied]
        for states in product(*domains) if tied else ():
            combination = dict(zip(tied, states, strict=True))
            if not support.allows(combination, effort):
                for cause in tied:
                    smaller = {other: s for other, s in combination.items() if other != cause}
                    combination = combination if support.allows(smaller, effort) else smaller
                return combination
        return None

    def _failure(self, node: Node, missing: Combination) -> Shortfall:
        model, literals = self._model, self._support.mechanisms.literals
        names = [code(model.atoms.show(lit)) for pair in missing.items() for lit in literals(*pair)]
        effect = code(model.show(node))
        return Shortfall(
            True,
            f"{listed(names)} never hold together, so no observation shows what {effect} would do "
            "if an intervention made them",
        )
