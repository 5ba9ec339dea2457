"""Whether the program's own distribution has only the independences that its graph shows."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from causelog.causal.assumptions.joint import hidden_independence, separable_pairs
from causelog.causal.assumptions.local_faults import Flaw, LocalFaults, Unfaithfulness
from causelog.causal.assumptions.networks import cyclic_network_of, network_of
from causelog.causal.assumptions.support import Support
from causelog.causal.blocks import Block, Blocks
from causelog.causal.shared_coins import tied_together, variables_by_coin
from causelog.effort import Effort
from causelog.graphs import Adjacency, Components, reachable, restrict, reverse
from causelog.limits import Budget, OverBudget
from causelog.model.causal_model import CausalModel, Edge, Node
from causelog.prose import Prose, code, listed
from causelog.source import Span

MOST_NODES = 10
CONTINUOUS = "its part of the graph has continuous variables"
_MOST_SHARED_COINS = 6
_NETWORKS_BEFORE_SCREENING = 20
_CYCLIC = "its part of the graph has a cycle"
_STEPS_PER_NODE = 3_000_000


class Faithfulness(NamedTuple):
    """The outcome of the checks. Which of them a component gets depends on that component alone."""

    faults: list[Unfaithfulness]
    """One for each unfaithful component."""
    assumed: list[tuple[list[Node], Prose]]
    """The components that passed the local checks only, each with the reason."""

    @property
    def doubt(self) -> Prose | None:
        doubts = [doubt for _, doubt in self.assumed]
        return CONTINUOUS if CONTINUOUS in doubts else next(iter(doubts), None)

    def doubts_by_clause(self, model: CausalModel) -> dict[int, Prose]:
        """For each clause with an edge where faithfulness is only assumed, the reason."""
        doubts: dict[int, Prose] = {}
        for component, doubt in self.assumed:
            incoming = filter(None, map(model.parents.get, component))
            kinds = set(chain.from_iterable(map(dict.values, incoming)))
            doubts |= dict.fromkeys(chain.from_iterable(kinds), doubt)
        return doubts


def check_faithfulness(
    support: Support, blocks: Blocks, continuous: set[Node], unknown: set[Node], budget: Budget
) -> tuple[Faithfulness, Blocks]:
    """The new blocks have each component that is unfaithful, or whose check did not finish.

    `continuous` holds the components with a continuous variable, and `unknown` the variables with
    a weight that is still to be learned.
    """
    check = _Check(support, blocks, budget)
    if not blocks.everything:
        check.variables()
        check.components(continuous, unknown)
    return check.result, blocks.adding(support.model, check.blocked, check.blocked_edges)


class _Check:
    def __init__(self, support: Support, blocks: Blocks, budget: Budget) -> None:
        self.result = Faithfulness([], [])
        self.blocked: list[tuple[Node, Block]] = []
        self.blocked_edges: dict[Edge, Block] = {}
        self._support, self._model, self._budget = support, support.model, budget
        self._settled = set(blocks.components)
        self._networks = 0
        """How many of the largest that get an exact test have been met."""
        coins = variables_by_coin(self._model)
        self._coins = [coin for coin in coins if self._settled.isdisjoint(coin)]
        self._coins_of = reverse(dict(enumerate(self._coins)))

    def variables(self) -> None:
        model, support = self._model, self._support
        local = LocalFaults(support)
        below_continuous = reachable(support.children, model.continuous) if model.continuous else ()
        for node, reason in model.reduction.undecided.items():
            self._give_up(node, reason)
        for node in local.suspects():
            if node not in self._settled and node not in below_continuous:
                try:
                    self._budget.check()
                    self._record(local.at(node, Effort(_STEPS_PER_NODE, self._budget)))
                except OverBudget as error:
                    self._give_up(node, error.reason)
                if node in support.restricted and node not in model.members:
                    self._block(node, f"{code(model.show(node))} has one value in every run")

    def components(self, continuous: set[Node], unknown: set[Node]) -> None:
        model, parents = self._model, tied_together(self._support.parents, self._coins)
        is_whole = parents is model.reduction.parents
        components = model.components if is_whole else Components(parents, len(model.atoms))
        for component in components.around(parents):
            if not self._settled.isdisjoint(component):
                continue
            try:
                doubt = CONTINUOUS if component[0] in continuous else self._exactly(component)
            except OverBudget as error:
                node = next(node for node in sorted(component) if node in parents)
                self._block(node, f"its faithfulness could not be decided, since {error.reason}")
                continue
            if not doubt and not unknown.isdisjoint(component):
                doubt = "some probabilities are unknown"
            if doubt and component[0] not in self._settled:
                self.result.assumed.append((component, doubt))

    def _exactly(self, component: list[Node]) -> Prose | None:
        """Return why faithfulness stays an assumption. The local checks decide a single edge."""
        support = self._support
        if support.cycle_of and not support.cycle_of.keys().isdisjoint(component):
            self._beside_cycles(component)
            return _CYCLIC
        if len(component) > MOST_NODES:
            return f"its part of the graph has more than {MOST_NODES} nodes"
        numbers = sorted({number for node in component for number in self._coins_of.get(node, ())})
        if len(numbers) > _MOST_SHARED_COINS:
            raise OverBudget(f"it has more than {_MOST_SHARED_COINS} kinds of shared coin")
        if (coins := [self._coins[number] for number in numbers]) or len(component) > 2:
            self._budget.check()
            network, nodes = network_of(support, component, coins)
            hidden = self._model.hidden
            observed = sum(1 << place for place, node in enumerate(nodes) if node not in hidden)
            graph = _with_coins(support.parents, nodes, coins) if coins else ()
            self._networks += len(nodes) >= MOST_NODES - 1
            found = hidden_independence(
                network, observed, graph, self._networks > _NETWORKS_BEFORE_SCREENING
            )
            self._record(_named(nodes, filter(None, [found])))
        return None

    def _beside_cycles(self, component: list[Node]) -> None:
        """What lies above the cycles is checked in full, and then that each other edge is real."""
        support, parents = self._support, self._support.parents
        below = reachable(support.children, filter(support.cycle_of.__contains__, component))
        above = restrict(parents, (node for node in component if node not in below))
        numbers = {node: number for number, node in enumerate(above)}
        numbered = {numbers[node]: [numbers[cause] for cause in above[node]] for node in above}
        names = list(above)
        for part in Components(numbered, len(above)).around(numbered):
            self._exactly([names[number] for number in part])
        has_edges = any(node in parents and node not in support.cycle_of for node in component)
        if len(component) <= MOST_NODES and has_edges and component[0] not in self._settled:
            self._budget.check()
            if found := cyclic_network_of(support, component):
                network, nodes = found
                effects = (node for node in nodes if node not in support.cycle_of)
                pairs = (
                    (nodes.index(c), nodes.index(e)) for e in effects for c in parents.get(e, ())
                )
                self._record(_named(nodes, separable_pairs(network, frozenset(pairs))))

    def _record(self, faults: Iterable[Unfaithfulness]) -> None:
        """An edge out of a cycle only loses its own verdict."""
        model = self._model
        for fault in faults:
            edge, reason = (fault.first, fault.second), describe(model, fault)
            if fault.flaw is not Flaw.FIXED_CAUSE and fault.first in self._support.cycle_of:
                self.blocked_edges[edge] = Block(
                    f"{reason}, so this effect of a cycle is not shown"
                )
            elif fault.first not in self._settled:
                self.result.faults.append(fault)
                reason += ", so the graph is unfaithful to the distribution"
                self._block(fault.first, reason, place(model, fault))
                return

    def _give_up(self, node: Node, reason: Prose) -> None:
        name = code(self._model.show(node))
        self._block(node, f"it is unknown whether every cause of {name} counts, since {reason}")

    def _block(self, node: Node, reason: Prose, span: Span | None = None) -> None:
        if node not in self._settled:
            self._settled.update(self._model.components.of(node))
            self.blocked.append((node, Block(reason, span or _first_clause(self._model, node))))


def _with_coins(
    parents: Adjacency[Node], nodes: list[Node], coins: list[tuple[Node, ...]]
) -> tuple[tuple[int, ...], ...]:
    """The positions of each node's parents. The coins come after the nodes."""
    tossed = reverse(dict(enumerate(coins, len(nodes))))
    own = ((*map(nodes.index, parents.get(node, ())), *tossed.get(node, ())) for node in nodes)
    return *own, *[()] * len(coins)


def _named(
    nodes: list[Node], found: Iterable[tuple[int, int, tuple[int, ...]]]
) -> Iterator[Unfaithfulness]:
    for first, second, given in found:
        known = tuple(nodes[position] for position in given)
        yield Unfaithfulness(Flaw.INDEPENDENCE, nodes[first], nodes[second], known)


def describe(model: CausalModel, fault: Unfaithfulness) -> Prose:
    first, second = code(model.show(fault.first)), code(model.show(fault.second))
    given = listed((code(model.show(node)) for node in fault.given), most=3)
    once_known = f" once {given} {'are' if fault.given[1:] else 'is'} known" if given else ""
    match fault.flaw:
        case Flaw.MASKED_CAUSE:
            return f"{first} makes no difference to {second}{once_known}"
        case Flaw.FIXED_CAUSE:
            return f"{first} is fixed by {given}, and then says nothing more about {second}"
    return f"{first} and {second} are independent{once_known}"


def place(model: CausalModel, fault: Unfaithfulness) -> Span:
    """The cause or the clause to look at."""
    first, second, parents = fault.first, fault.second, model.reduction.parents
    if fault.flaw is Flaw.FIXED_CAUSE:
        is_own_doing = fault.given[0] in parents.get(first, ())
        return _first_clause(model, first if is_own_doing else fault.given[0])
    if first in parents.get(second, ()):
        return next(model.links(*model.route(first, second)[-2:])).literal.span
    caused = (node for node in (second, first, *fault.given) if node in parents)
    return _first_clause(model, next(caused, second))


def _first_clause(model: CausalModel, node: Node) -> Span:
    """The first that gives it an edge, or else its first."""
    if causes := model.reduction.parents.get(node):
        return model.program.clauses[min(map(min, causes.values()))].span
    return model.clauses_of(node)[0].span
