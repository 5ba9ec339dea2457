"""A causal model as a Bayesian network or a causal diagram, under names that other tools use."""

from collections import Counter
from contextlib import suppress
from itertools import chain
from math import nextafter, prod

from causelog.formats.diagram import CONFOUNDER, NamedDiagram
from causelog.formats.names import name_for
from causelog.formats.network import MAX_CELLS, NamedNetwork, NamedTable
from causelog.graphs import reverse
from causelog.model.causal_model import CausalModel, Node
from causelog.prose import Prose, code, listed, plain
from causelog.values import show

_ALMOST_NEVER, _NEGLIGIBLE = 1e-300, 1e-280


class NotExportable(ValueError):
    """The format cannot say what the program does."""

    def __init__(self, reason: Prose) -> None:
        super().__init__(plain(reason))
        self.reason = reason


def network_of(model: CausalModel) -> NamedNetwork:
    """Each table is over the parents as they were written. Raises `NotExportable`, `OverBudget`."""
    if weights := _weights_that_keep_every_value(model):
        with suppress(NotExportable):
            return _network(model.with_weights(weights))
    return _network(model)


def diagram_of(model: CausalModel) -> NamedDiagram:
    """Hidden variables are latent, and a coin that two variables share is a two-headed edge."""
    reduction, names = model.reduction, _names(model)
    parents = {node: list(reduction.written_parents.get(node, ())) for node in names}
    for node, idle in reduction.idle.items():
        if reduction.passed_through.isdisjoint(parents[node]):
            parents[node] = [parent for parent in parents[node] if parent not in idle]
    children = reverse(parents)
    arcs = {
        node: children[node]
        for node in model.hidden & model.atoms.of([CONFOUNDER])
        if not parents[node] and len(children.get(node, ())) == 2
    }
    named = {
        names[node]: tuple(names[parent] for parent in own if parent not in arcs)
        for node, own in parents.items()
        if node not in arcs
    }
    latent = [name for node, name in names.items() if node in model.hidden and node not in arcs]
    confounded = []
    for group in *(arcs[node] for node in sorted(arcs)), *model.variables.shared_coins:
        ends = [names[node] for node in dict.fromkeys(map(model.node_of, group)) if node in names]
        if len(ends) == 2:
            confounded.append((ends[0], ends[1]))
        elif len(ends) > 2:
            coin = f"coin of {ends[0]}"
            while coin in named:
                coin += "'"
            latent.append(coin)
            named |= {coin: ()} | {end: (*named[end], coin) for end in ends}
    return NamedDiagram(named, tuple(confounded), {"latent": tuple(latent)})


def _weights_that_keep_every_value(model: CausalModel) -> dict[int, float]:
    """Pruning drops a value of weight 0 and the rows that read it, but a network lists them."""
    clauses, parameters = model.program.clauses, model.parameters
    with_zero = {p.clause for p in parameters if p.weight == 0 and clauses[p.clause].heads[1:]}
    return {
        number: nextafter(1, 0) if parameter.weight else _ALMOST_NEVER
        for number, parameter in enumerate(parameters)
        if parameter.clause in with_zero and parameter.weight in (0, 1)
    }


def _network(model: CausalModel) -> NamedNetwork:
    if reason := _why_no_network(model):
        raise NotExportable(reason)
    names, parents = _names(model), model.reduction.written_parents
    sizes = {
        node: prod(len(model.states(each)) for each in (node, *parents.get(node, ())))
        for node in names
    }
    if sum(sizes.values()) > MAX_CELLS:
        largest = code(names[max(sizes, key=sizes.__getitem__)])
        raise NotExportable(
            f"its tables have more than {MAX_CELLS:,} cells; that of {largest} is the largest"
        )
    return {
        name: NamedTable(
            _state_names(model, node),
            tuple(names[parent] for parent in parents.get(node, ())),
            _rows(model, node),
        )
        for node, name in names.items()
    }


def _why_no_network(model: CausalModel) -> Prose | None:
    def shown(atoms: list[Node]) -> Prose:
        return listed(code(model.show(atom)) for atom in atoms)

    if not model.nodes:
        return "it has no random variable"
    if model.continuous:
        return f"{shown([min(model.continuous)])} is continuous"
    for instance in model.instances:
        if instance.probability is None:
            return f"a weight of {code(model.atoms.show(instance.head))} is not known"
    for cycle in model.reduction.cycles:
        return f"a cycle runs through {shown(cycle)}"
    for group in model.variables.shared_coins:
        return f"{shown(group)} share a coin, but are no values of one variable"
    return None


def _rows(model: CausalModel, node: Node) -> tuple[tuple[float, ...], ...]:
    states = model.states(node)
    return tuple(
        tuple(p if (p := row.get(state, 0.0)) > _NEGLIGIBLE else 0.0 for state in states)
        for row in model.written_mechanism(node).table()
    )


def _names(model: CausalModel) -> dict[Node, str]:
    """Without Prolog's quotes, unless two variables would then have one name."""
    nodes = list(dict.fromkeys(chain(model.nodes, sorted(model.hidden))))
    bare = {
        node: name_for(model.atoms.predicates[node].name)
        if _is_plain(model, node)
        else model.show(node)
        for node in nodes
    }
    uses = Counter(bare.values())
    return {node: name if uses[name] == 1 else model.show(node) for node, name in bare.items()}


def _state_names(model: CausalModel, node: Node) -> tuple[str, ...]:
    states = model.states(node)
    shown = tuple(model.show_state(node, state) for state in states)
    if node not in model.members or not _is_plain(model, node):
        return shown
    values = (model.atoms.arguments[atom][0] for atom in model.atoms_of(node))
    bare = {show(value): value for value in values if type(value) is str}
    names = tuple(bare.get(text, text) for text in shown)
    return names if len(set(names)) == len(names) else shown


def _is_plain(model: CausalModel, node: Node) -> bool:
    """Whether the variable's name is just its predicate's."""
    return model.show(node) == show(model.atoms.predicates[node].name)
