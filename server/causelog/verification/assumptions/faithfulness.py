"""Whether the program's own distribution has only the independences that its graph shows."""

from functools import cached_property
from itertools import chain, repeat
from operator import is_

from causelog.graphs import reachable, restrict, strongly_connected
from causelog.grounding.graph import GroundGraph, Node
from causelog.limits import Budget, OverBudget
from causelog.program.continuous.formulas import Quantity
from causelog.prose import Prose, code, listed
from causelog.source import Span
from causelog.verification.assumptions.joint import hidden_independence
from causelog.verification.assumptions.local_faults import Fault, Flaw, LocalFaults
from causelog.verification.assumptions.support import Support
from causelog.verification.blocks import Block, Blocks
from causelog.verification.effort import Effort

MOST_NODES = 10
CONTINUOUS = "its part of the graph has continuous variables"
_STEPS_PER_NODE = 3_000_000


class Faithfulness:
    """Blocks each component that is unfaithful, or in which an edge could not be confirmed."""

    def __init__(
        self,
        support: Support,
        blocks: Blocks,
        continuous: set[Node],
        budget: Budget,
        patience: Budget,
    ) -> None:
        """When `patience` runs out, the remaining small components are only checked locally."""
        self._support, self._graph, self._blocks = support, support.graph, blocks
        self._continuous = continuous
        """The components with a continuous variable. Only what lies above those is checked."""
        self.faults: list[Fault] = []
        """One for each unfaithful component."""
        self._assumed: list[tuple[list[Node], Prose]] = []
        if blocks.everything:
            return
        self._check_nodes(budget)
        for component in self._graph.components.around(self._graph.parents):
            is_open = component[0] not in blocks.nodes
            if is_open and (doubt := self._check_component(component, patience)):
                self._assumed.append((component, doubt))

    @cached_property
    def doubts(self) -> dict[int, Prose]:
        """For each clause with an edge where faithfulness is only assumed, the reason."""
        doubts: dict[int, Prose] = {}
        for component, doubt in self._assumed:
            incoming = filter(None, map(self._graph.parents.get, component))
            kinds = set(chain.from_iterable(map(dict.values, incoming)))
            doubts |= dict.fromkeys(chain.from_iterable(kinds), doubt)
        return doubts

    @property
    def doubt(self) -> Prose | None:
        doubts = [doubt for _, doubt in self._assumed]
        return CONTINUOUS if CONTINUOUS in doubts else next(iter(doubts), None)

    @cached_property
    def unknown(self) -> set[Node]:
        """The nodes with a probability that is still to be learned, their noise included."""
        graph = self._graph
        found = graph.effects(map(is_, graph.instances.probabilities, repeat(None)))
        return found.union(self._continuous, *(graph.fed_by_noise.get(node, ()) for node in found))

    def _check_nodes(self, budget: Budget) -> None:
        local = LocalFaults(self._support)
        kinds = self._graph.atoms.predicates
        variables = (node for node in self._continuous if type(kinds[node]) is Quantity)
        below_continuous = reachable(self._graph.children, variables) if self._continuous else ()
        for node in local.suspects():
            if node in self._blocks.nodes or node in below_continuous:
                continue
            try:
                if fault := local.at(node, Effort(_STEPS_PER_NODE, budget)):
                    self._record(fault)
            except OverBudget as error:
                reason = (
                    f"it is unknown whether every cause of {code(self._graph.show(node))} makes a "
                    f"difference to it, since {error.reason}"
                )
                self._blocks.spread([node], Block(reason, _first_clause(self._graph, node)))

    def _check_component(self, component: list[Node], patience: Budget) -> Prose | None:
        """Return why faithfulness stays an assumption. The local checks decide a single edge."""
        if component[0] in self._continuous:
            return CONTINUOUS
        if len(component) > MOST_NODES:
            return f"its part of the graph has more than {MOST_NODES} nodes"
        if len(component) > 2:
            parents, mechanisms = self._graph.parents, self._support.mechanisms
            nodes = [node for (node,) in strongly_connected(restrict(parents, sorted(component)))]
            try:
                patience.check()
                found = hidden_independence(
                    tuple(
                        (mechanisms.of(n).shape, tuple(map(nodes.index, parents.get(n, ()))))
                        for n in nodes
                    )
                )
            except OverBudget as error:
                return error.reason
            if found:
                given = tuple(nodes[position] for position in found[2])
                self._record(Fault(Flaw.INDEPENDENCE, nodes[found[0]], nodes[found[1]], given))
                return None
        return None if self.unknown.isdisjoint(component) else "some probabilities are unknown"

    def _record(self, fault: Fault) -> None:
        self.faults.append(fault)
        reason = f"{describe(self._graph, fault)}, so the graph is unfaithful to the distribution"
        self._blocks.spread([fault.first], Block(reason, place(self._graph, fault)))


def describe(graph: GroundGraph, fault: Fault) -> Prose:
    first, second = code(graph.show(fault.first)), code(graph.show(fault.second))
    given = listed((code(graph.show(node)) for node in fault.given), most=3)
    once_known = f" once {given} {'are' if fault.given[1:] else 'is'} known" if given else ""
    match fault.flaw:
        case Flaw.IDLE_CAUSE:
            return f"{first} makes no difference to {second}"
        case Flaw.MASKED_CAUSE:
            return f"{first} makes no difference to {second}{once_known}"
        case Flaw.FIXED_CAUSE:
            return f"{first} is fixed by {given}, and then says nothing more about {second}"
    return f"{first} and {second} are independent{once_known}"


def place(graph: GroundGraph, fault: Fault) -> Span:
    """The cause or the clause to look at."""
    first, second = fault.first, fault.second
    if fault.flaw is Flaw.FIXED_CAUSE:
        is_own_doing = fault.given[0] in graph.parents.get(first, ())
        return _first_clause(graph, first if is_own_doing else fault.given[0])
    if first in graph.parents.get(second, ()):
        return next(graph.links(*graph.route(first, second)[-2:])).literal.span
    return _first_clause(
        graph, next(n for n in (second, first, *fault.given) if n in graph.parents)
    )


def _first_clause(graph: GroundGraph, node: Node) -> Span:
    return graph.program.clauses[min(map(min, graph.parents[node].values()))].span
