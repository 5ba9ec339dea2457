"""Turns an open edge round with Bayes' rule, and with it the fewest others that must follow."""

from fractions import Fraction
from typing import NamedTuple

from causelog.causal.verification import Verification
from causelog.effort import Effort
from causelog.graphs import restrict, strongly_connected
from causelog.limits import OverBudget
from causelog.model.causal_model import NO_PARENTS, CausalModel, Edge, Node
from causelog.model.evaluation import Distribution, in_fractions
from causelog.model.settings import Setting
from causelog.model.shapes import State
from causelog.prose import Prose, code

MOST_NODES = 200
_STEPS_PER_CELL = 30


class NoRival(Exception):
    """Its text is `Prose` that completes "There is no rival to show: ..."."""


class Table(NamedTuple):
    parents: tuple[Node, ...]
    rows: dict[Setting, Distribution[Fraction]]

    def row(self, states: dict[Node, State]) -> Distribution[Fraction]:
        return self.rows[tuple(states[parent] for parent in self.parents)]


class Reversal(NamedTuple):
    edge: Edge
    tables: dict[Node, Table]
    """For the nodes whose parents change, causes first."""


def reverse_edge(verification: Verification, edge: Edge, effort: Effort) -> Reversal:
    if doubt := why_no_rival(verification):
        raise NoRival(doubt)
    if verification.orientation and (reason := verification.orientation.withheld.get(edge[1])):
        raise NoRival(reason)
    model, parents = verification.model, verification.model.parents
    effort.spend(1)  # With nothing left, even the search below is too much for each clause.
    upstream = _open_ancestors(verification, edge[1])
    effort.spend(len(upstream) ** 2 - 1)
    ranks = {node: rank for rank, node in enumerate(_new_order(verification, upstream, edge))}
    against = [(c, e) for e in upstream for c in parents.get(e, ()) if ranks.get(c, -1) > ranks[e]]
    tables = {}
    for node in dict.fromkeys(node for pair in against for node in pair):
        if node in verification.continuous.affected:
            raise NoRival("Causelog writes no rival where a variable is continuous")
        if node in verification.assumptions.unknown:
            raise NoRival(f"a probability of {code(verification.model.show(node))} is unknown")
        tables[node] = _table(verification, node, effort)
    if any(map(verification.is_forced, against)):
        raise NoRival("the reversal that was tried would turn a forced edge too")
    while against:
        effort.spend(len(against))
        # Chickering (1995): two equivalent graphs always differ in a covered edge.
        covered = ((c, e) for c, e in against if {*tables[e].parents} == {c, *tables[c].parents})
        if not (pair := next(covered, None)):
            raise NoRival("the reversal that was tried would make a new collider")
        against.remove(pair)
        tables |= _flipped(model, pair, tables, effort)
    return Reversal(edge, {node: tables[node] for node in ranks if node in tables})


def why_no_rival(verification: Verification) -> Prose | None:
    if verification.symmetries is None or verification.symmetries.was_cut_short:
        return "a symmetry that was not found may force the edge after all"
    return None


def is_covered(verification: Verification, edge: Edge) -> bool:
    """Whether the cause and the effect have the same other parents, so that it can turn alone."""
    parents = verification.model.parents
    theirs, own = parents.get(edge[0], NO_PARENTS), parents[edge[1]]
    return len(own) == len(theirs) + 1 and theirs.keys() <= own.keys()


def _open_ancestors(verification: Verification, effect: Node) -> list[Node]:
    """The effect, after all that reach it along open edges, causes first."""
    assert verification.orientation
    found = [effect]
    for node in found:
        found += [c for c in verification.orientation.open_into.get(node, ()) if c not in found]
        if len(found) > MOST_NODES:
            raise OverBudget(f"more than {MOST_NODES} edges would have to turn with it")
    return [node for (node,) in strongly_connected(restrict(verification.model.parents, found))]


def _new_order(verification: Verification, upstream: list[Node], edge: Edge) -> list[Node]:
    """A maximum cardinality search, which makes no collider, with the effect before its cause."""
    model, (cause, effect) = verification.model, edge
    earlier = upstream[: upstream.index(cause)]
    starts = [*(node for node in earlier if node in model.parents[effect]), effect]
    placed_neighbours = dict.fromkeys(upstream, 0)
    order: list[Node] = []
    while placed_neighbours:
        node = (
            starts.pop(0) if starts else max(placed_neighbours, key=placed_neighbours.__getitem__)
        )
        order.append(node)
        del placed_neighbours[node]
        for other in placed_neighbours:
            placed_neighbours[other] += model.are_adjacent(node, other)
    return order


def _flipped(
    model: CausalModel, edge: Edge, tables: dict[Node, Table], effort: Effort
) -> dict[Node, Table]:
    cause, effect = edge
    shared = tables[cause].parents
    new_effect, new_cause = Table(shared, {}), Table((*shared, effect), {})
    for setting, prior in tables[cause].rows.items():
        states = dict(zip(shared, setting, strict=True))
        effort.spend(_STEPS_PER_CELL * len(prior) * len(model.states(effect)))
        joint: dict[State, Distribution[Fraction]] = {}
        for state, chance in prior.items():
            for outcome, likelihood in tables[effect].row(states | {cause: state}).items():
                joint.setdefault(outcome, {})[state] = chance * likelihood
        margin = {outcome: sum(row.values(), Fraction()) for outcome, row in joint.items()}
        new_effect.rows[setting] = margin
        for outcome in model.states(effect):
            posterior = {s: p / margin[outcome] for s, p in joint.get(outcome, {}).items()}
            new_cause.rows[*setting, outcome] = posterior or prior  # Never observed: any will do.
    return {cause: new_cause, effect: new_effect}


def _table(verification: Verification, node: Node, effort: Effort) -> Table:
    """A row with a state that the node never takes is never reached, so any other will do."""
    rows = exact_rows(verification.model, node, effort)
    states = set(verification.model.states(node))
    usual = next(row for row in rows.values() if row.keys() <= states)
    reachable = {setting: row if row.keys() <= states else usual for setting, row in rows.items()}
    return Table(tuple(verification.model.parents.get(node, ())), reachable)


def exact_rows(
    model: CausalModel, node: Node, effort: Effort
) -> dict[Setting, Distribution[Fraction]]:
    mechanism = model.mechanism(node)
    effort.spend(mechanism.setting_count * (1 + len(mechanism.domains)))
    return dict(zip(mechanism.settings(), mechanism.table(in_fractions), strict=True))
