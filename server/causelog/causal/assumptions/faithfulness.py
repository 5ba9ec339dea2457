"""Whether the program's own distribution has only the independences that its graph shows."""

from functools import cached_property
from itertools import chain, repeat
from operator import is_

from causelog.causal.assumptions.joint import hidden_independence
from causelog.causal.assumptions.local_faults import Fault, Flaw, LocalFaults
from causelog.causal.assumptions.support import Support
from causelog.causal.blocks import Block, Blocks
from causelog.effort import Effort
from causelog.graphs import reachable, restrict, strongly_connected
from causelog.limits import Budget, OverBudget
from causelog.model.causal_model import CausalModel, Node
from causelog.program.continuous.formulas import Quantity
from causelog.prose import Prose, code, listed
from causelog.source import Span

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
        self._support, self._model, self._blocks = support, support.model, blocks
        self._continuous = continuous
        """The components with a continuous variable. Only what lies above those is checked."""
        self.faults: list[Fault] = []
        """One for each unfaithful component."""
        self._assumed: list[tuple[list[Node], Prose]] = []
        if blocks.everything:
            return
        self._check_nodes(budget)
        for component in self._model.components.around(self._model.parents):
            is_open = component[0] not in blocks.nodes
            if is_open and (doubt := self._check_component(component, patience)):
                self._assumed.append((component, doubt))

    @cached_property
    def doubts(self) -> dict[int, Prose]:
        """For each clause with an edge where faithfulness is only assumed, the reason."""
        doubts: dict[int, Prose] = {}
        for component, doubt in self._assumed:
            incoming = filter(None, map(self._model.parents.get, component))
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
        model = self._model
        found = model.effects(map(is_, model.instances.probabilities, repeat(None)))
        return found.union(self._continuous, *(model.fed_by_noise.get(node, ()) for node in found))

    def _check_nodes(self, budget: Budget) -> None:
        local = LocalFaults(self._support)
        kinds = self._model.atoms.predicates
        variables = (node for node in self._continuous if type(kinds[node]) is Quantity)
        below_continuous = reachable(self._model.children, variables) if self._continuous else ()
        for node in local.suspects():
            if node in self._blocks.nodes or node in below_continuous:
                continue
            try:
                if fault := local.at(node, Effort(_STEPS_PER_NODE, budget)):
                    self._record(fault)
            except OverBudget as error:
                reason = (
                    f"it is unknown whether every cause of {code(self._model.show(node))} makes a "
                    f"difference to it, since {error.reason}"
                )
                self._blocks.spread([node], Block(reason, _first_clause(self._model, node)))

    def _check_component(self, component: list[Node], patience: Budget) -> Prose | None:
        """Return why faithfulness stays an assumption. The local checks decide a single edge."""
        if component[0] in self._continuous:
            return CONTINUOUS
        if len(component) > MOST_NODES:
            return f"its part of the graph has more than {MOST_NODES} nodes"
        if len(component) > 2:
            parents, mechanisms = self._model.parents, self._support.mechanisms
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
        reason = f"{describe(self._model, fault)}, so the graph is unfaithful to the distribution"
        self._blocks.spread([fault.first], Block(reason, place(self._model, fault)))


def describe(model: CausalModel, fault: Fault) -> Prose:
    first, second = code(model.show(fault.first)), code(model.show(fault.second))
    given = listed((code(model.show(node)) for node in fault.given), most=3)
    once_known = f" once {given} {'are' if fault.given[1:] else 'is'} known" if given else ""
    match fault.flaw:
        case Flaw.IDLE_CAUSE:
            return f"{first} makes no difference to {second}"
        case Flaw.MASKED_CAUSE:
            return f"{first} makes no difference to {second}{once_known}"
        case Flaw.FIXED_CAUSE:
            return f"{first} is fixed by {given}, and then says nothing more about {second}"
    return f"{first} and {second} are independent{once_known}"


def place(model: CausalModel, fault: Fault) -> Span:
    """The cause or the clause to look at."""
    first, second = fault.first, fault.second
    if fault.flaw is Flaw.FIXED_CAUSE:
        is_own_doing = fault.given[0] in model.parents.get(first, ())
        return _first_clause(model, first if is_own_doing else fault.given[0])
    if first in model.parents.get(second, ()):
        return next(model.links(*model.route(first, second)[-2:])).literal.span
    return _first_clause(
        model, next(n for n in (second, first, *fault.given) if n in model.parents)
    )


def _first_clause(model: CausalModel, node: Node) -> Span:
    return model.program.clauses[min(map(min, model.parents[node].values()))].span
