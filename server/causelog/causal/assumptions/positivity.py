"""Whether every combination of each variable's parents can occur."""

from functools import cached_property
from itertools import product
from typing import NamedTuple

from causelog.causal.assumptions.support import Support
from causelog.causal.blocks import Blocks
from causelog.effort import Effort
from causelog.graphs import reachable
from causelog.limits import Budget, OverBudget
from causelog.model.causal_model import Node
from causelog.model.shapes import State
from causelog.prose import Prose, code, listed

_STEPS_PER_NODE = 300_000
_MOST_UNDECIDED = 3


class Shortfall(NamedTuple):
    """Why positivity is not proved."""

    is_failure: bool
    reason: Prose


class Positivity:
    """The positivity of each variable, decided when it is first asked for."""

    def __init__(
        self, support: Support, blocks: Blocks, unknown: set[Node], continuous: set[Node]
    ) -> None:
        """`unknown` are the variables with a probability that could turn out to be 0 or 1."""
        self._support, self._model, self._blocks = support, support.model, blocks
        self._unknown, self._continuous = unknown - continuous, continuous
        self._decided: dict[Node, Shortfall | None] = {}

    def shortfall(self, budget: Budget) -> Shortfall | None:
        """For all variables that are not blocked. A failure comes before a doubt."""
        model, doubts = self._model, list[Shortfall]()
        for node in self._support.crowded(model.parents):
            is_due = node not in self._continuous and node not in model.passed_through
            if is_due and not self._blocks.of(node) and (found := self._at(node, budget)):
                if found.is_failure:
                    return found
                doubts.append(found)
                if len(doubts) == _MOST_UNDECIDED:
                    break
        if not doubts and self._below_unknown:
            source = code(model.show(next(iter(self._below_unknown.values()))))
            return Shortfall(False, f"a probability of {source} is unknown, and could be 0 or 1")
        for effect in sorted(self._continuous & model.parents.keys()):
            if not doubts and not self._blocks.of(effect):
                name = code(model.show(effect))
                return Shortfall(
                    False, f"it is not checked around continuous variables, as for {name}"
                )
        return doubts[0] if doubts else None

    def holds_at(self, node: Node) -> bool:
        if self._blocks.of(node) or node in self._below_unknown:
            return False
        if node in self._continuous:
            return node not in self._model.parents
        return node not in self._model.parents or not self._at(node, None)

    @cached_property
    def _below_unknown(self) -> dict[Node, Node]:
        if not self._unknown:
            return {}
        children = self._support.children
        direct = {effect: cause for cause in self._unknown for effect in children.get(cause, ())}
        return {node: direct[start] for node, start in reachable(children, direct).items()}

    def _at(self, node: Node, budget: Budget | None) -> Shortfall | None:
        if node not in self._decided:
            try:
                missing = self._missing(node, Effort(_STEPS_PER_NODE, budget))
                self._decided[node] = self._failure(node, missing) if missing else None
            except OverBudget as error:
                effect = code(self._model.show(node))
                reason = f"the causes of {effect} have common ancestors, and {error.reason}"
                self._decided[node] = Shortfall(False, reason)
        return self._decided[node]

    def _missing(self, node: Node, effort: Effort) -> dict[Node, State] | None:
        """A combination that never occurs, and that every part of is needed for that."""
        support = self._support

        def occurs(combination: dict[Node, State]) -> bool:
            return support.runs.can_hold(support.literals(combination.items()), effort)

        tied = support.tied(self._model.parents[node])
        for states in product(*map(self._model.states, tied)) if tied else ():
            combination = dict(zip(tied, states, strict=True))
            if not occurs(combination):
                for cause in tied:
                    smaller = {other: s for other, s in combination.items() if other != cause}
                    combination = combination if occurs(smaller) else smaller
                return combination
        return None

    def _failure(self, node: Node, missing: dict[Node, State]) -> Shortfall:
        model = self._model
        names = [code(model.atoms.show(own)) for own in self._support.literals(missing.items())]
        never, them = ("never hold together", "them") if names[1:] else ("never holds", "it")
        return Shortfall(
            True,
            f"{listed(names)} {never}, so no observation shows what {code(model.show(node))} would "
            f"do if an intervention made {them}",
        )
