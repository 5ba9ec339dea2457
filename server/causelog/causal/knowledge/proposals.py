"""The one pragma, or the one experiment, that would settle an open edge and the most others."""

from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import NamedTuple

from causelog.causal.knowledge.breaches import find_breaches
from causelog.causal.knowledge.pragmas import read_knowledge
from causelog.causal.knowledge.restrictions import restrictions_of
from causelog.causal.orientation import Orientation
from causelog.causal.verification import Verification
from causelog.effort import Effort
from causelog.graphs import restrict, strongly_connected
from causelog.limits import Budget
from causelog.model.causal_model import Edge, Node
from causelog.source import Span
from causelog.syntax import Pragma
from causelog.values import Predicate, is_number, show

_UNWRITTEN = Span("", 0, 0)
_STEPS_PER_TRIAL = 40
_MOST_NODES_IN_AN_ORDER = 6


class Proposal[Means](NamedTuple):
    """A way to settle an open edge."""

    means: Means
    settled: int
    """How many open edges it would force."""


class Proposals:
    """Tries candidates on one model. Each trial spends effort in proportion to the model."""

    def __init__(self, verification: Verification, effort: Effort, budget: Budget) -> None:
        assert verification.orientation
        self._verification, self._model = verification, verification.model
        self._open_into = verification.orientation.open_into
        self._effort, self._budget = effort, budget
        self._size = len(self._model.atoms) + sum(map(len, self._model.parents.values()))
        self._by_pragma: dict[str, set[Edge]] = {}
        self._by_experiment: dict[Node, set[Edge]] = {}

    def pragma(self, edge: Edge) -> Proposal[str] | None:
        """Its text. Of those that settle equally many edges, the one that claims least."""
        self._effort.spend(1)  # With nothing left, even listing the candidates is too much.
        trials = self._by_pragma
        for text in (texts := list(self._pragmas(edge))):
            if text not in trials:
                trials[text] = self._settled_by_pragma(text)
        return _best(edge, ((text, trials[text]) for text in texts))

    def experiment(self, edge: Edge) -> Proposal[Node] | None:
        """The variable to set."""
        verification, trials = self._verification, self._by_experiment
        for node in (nodes := [*edge, self._topmost(edge)[0]]):
            if node not in trials:
                self._effort.spend(_STEPS_PER_TRIAL + self._size)
                experiments = [*verification.experiments, frozenset([node])]
                known = verification.restrictions
                trials[node] = self._settled(
                    verification.orientation_under(known, self._budget, experiments)
                )
        return _best(edge, ((node, trials[node]) for node in nodes))

    def _pragmas(self, edge: Edge) -> Iterator[str]:
        model, edges = self._model, list(dict.fromkeys([edge, self._topmost(edge)]))
        for cause, effect in edges:
            yield f"order {self._predicates([cause])} < {self._predicates([effect])}"
        for cause, _ in edges:
            effects = [v for v in model.children[cause] if cause in self._open_into.get(v, ())]
            yield f"order {self._predicates([cause])} < {self._predicates(effects)}"
        if sequence := self._open_part(edge):
            yield f"order {' < '.join(sequence)}"
        earlier, later = (enumerate(model.atoms.arguments[node]) for node in edge)
        for (first, before), (second, after) in product(earlier, later):
            if is_number(before) and is_number(after) and before < after:
                timed = self._timed(edge[0], first), self._timed(edge[1], second)
                yield f"time {', '.join(dict.fromkeys(timed))}"
        yield "same-direction"
        for cause, _ in edges:
            yield f"randomized {self._predicates([cause])}"

    def _open_part(self, edge: Edge) -> list[str]:
        """The predicates that open edges connect to this one, causes first, if they are few."""
        model, open_into, nodes = self._model, self._open_into, list(edge)
        for node in nodes:
            effects = (v for v in model.children.get(node, ()) if node in open_into.get(v, ()))
            for other in chain(open_into.get(node, ()), effects):
                nodes += [other] * (other not in nodes)
                if len(nodes) > _MOST_NODES_IN_AN_ORDER:
                    return []
        parts = strongly_connected(restrict(model.parents, sorted(nodes)))
        return list(dict.fromkeys(map(self._predicates, parts)))

    def _topmost(self, edge: Edge) -> Edge:
        """Where a chain of open edges into this one starts. Its direction may carry down."""
        seen = set(edge)
        while (above := next(iter(self._open_into.get(edge[0], ())), edge[0])) not in seen:
            self._effort.spend(1)
            seen.add(above)
            edge = above, edge[0]
        return edge

    def _predicates(self, nodes: list[Node]) -> str:
        model = self._model
        found = {model.atoms.predicates[a]: None for node in nodes for a in model.atoms_of(node)}
        return ", ".join(map(str, found))

    def _timed(self, node: Node, position: int) -> str:
        name, arity = self._model.atoms.predicates[node]
        arguments = ["T" if place == position else "_" for place in range(arity)]
        if node in self._model.continuous:
            arguments.insert(self._model.program.value_positions[Predicate(name, arity + 1)], "_")
        return f"{show(name)}({','.join(arguments)})"

    def _settled_by_pragma(self, text: str) -> set[Edge]:
        """None, if it is at odds with the program or with the pragmas that are there."""
        self._effort.spend(_STEPS_PER_TRIAL + self._size)
        name, _, argument = text.partition(" ")
        knowledge = read_knowledge(self._model.program, Pragma(name, argument, _UNWRITTEN))
        restrictions = restrictions_of(self._model, knowledge)
        added = restrictions.only([_UNWRITTEN])
        if not added or knowledge.contradicted or any(find_breaches(self._model, added)):
            return set()
        return self._settled(self._verification.orientation_under(restrictions, self._budget))

    def _settled(self, orientation: Orientation) -> set[Edge]:
        edges = ((cause, effect) for effect, own in self._open_into.items() for cause in own)
        return set(filter(orientation.is_forced, edges))


def _best[Means](edge: Edge, trials: Iterable[tuple[Means, set[Edge]]]) -> Proposal[Means] | None:
    found = (Proposal(means, len(settled)) for means, settled in trials if edge in settled)
    return max(found, key=lambda proposal: proposal.settled, default=None)
