"""The reversal of an open edge by Bayes' rule, with the others that must follow it.

Each step turns a covered edge, which keeps the distribution and the graph's independences. So the
result is faithful if the program is.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from causelog.causal.rivals.equivalent_graphs import edges_to_turn
from causelog.causal.verification import Verification
from causelog.effort import Effort
from causelog.model.causal_model import CausalModel, Edge, Node
from causelog.model.evaluation import Distribution, in_fractions
from causelog.model.settings import Setting
from causelog.model.shapes import State
from causelog.model.variables import linked
from causelog.prose import Prose, code

_STEPS_PER_CELL = 30


class NoRival(Exception):
    """The reason why there is no rival to show, as `Prose` that completes a sentence."""


class ExactTable(NamedTuple):
    """A variable's exact distribution in each setting of some parents."""

    parents: tuple[Node, ...]
    rows: Mapping[Setting, Distribution[Fraction]]

    def row(self, states: Mapping[Node, State]) -> Distribution[Fraction]:
        return self.rows[tuple(states[parent] for parent in self.parents)]


class Reversal(NamedTuple):
    """An edge of the program, and the mechanisms that a rival has in place of the program's."""

    edge: Edge
    tables: Mapping[Node, ExactTable]


def reverse_edge(verification: Verification, edge: Edge, effort: Effort) -> Reversal:
    """Raises `NoRival` or `OverBudget`."""
    if doubt := why_no_rival(verification):
        raise NoRival(doubt)
    if verification.orientation and (reason := verification.orientation.withheld.get(edge[1])):
        raise NoRival(reason)
    if verification.is_confounded(edge[1]):
        raise NoRival("its part of the graph has a hidden common cause")
    model = verification.model
    effort.spend(1)
    pending = edges_to_turn(verification, edge, effort)
    nodes = sorted({node for pair in pending for node in pair})
    tables = {node: table_of(verification, node, effort) for node in nodes}
    # Chickering (1995): two equivalent graphs always differ in a covered edge.
    while pair := next(
        ((c, e) for c, e in pending if {*tables[e].parents} == {c, *tables[c].parents}), None
    ):
        effort.spend(pending.index(pair))
        pending.remove(pair)
        tables |= _flipped(model, pair, tables, effort)
    if pending or not tables:
        raise NoRival("the reversal that was tried would change a collider or a forced edge")
    for fault in _faults(verification, tables, effort):
        raise NoRival(fault)
    # One with fewer parents was an earlier one in their clique, and reads better first.
    return Reversal(edge, dict(sorted(tables.items(), key=lambda item: len(item[1].parents))))


def why_no_rival(verification: Verification) -> Prose | None:
    if verification.symmetries is None or verification.symmetries.was_cut_short:
        return "a symmetry that was not found may force the edge after all"
    return None


def table_of(verification: Verification, node: Node, effort: Effort) -> ExactTable:
    """The program's own. Raises `NoRival` if the variable's clauses say more than a table can."""
    model, name = verification.model, code(verification.model.show(node))
    if node in verification.continuous.affected:
        raise NoRival("Causelog writes no rival where a variable is continuous")
    behind, seen = [node], {node, *model.parents.get(node, ())}
    for vertex in behind:
        effort.spend(1)
        if vertex in verification.assumptions.unknown:
            raise NoRival(f"a probability of {name} is unknown")
        if block := verification.blocks.of(vertex):
            raise NoRival(f"a clause for {name} would have to change, but {block.reason}")
        if vertex in model.passed_through:
            certain = code(model.show(vertex))
            raise NoRival(f"{certain} is a function of its causes, so a rival would be unfaithful")
        if vertex in model.hidden and vertex in model.members and vertex in model.wiring:
            hidden = code(model.show(vertex))
            raise NoRival(f"the hidden {hidden} may fix its cause, so a rival may be unfaithful")
        for cause in model.wiring.get(vertex, ()):
            inner = model.definitions, model.noise, model.hidden, model.passed_through
            if cause not in seen and any(cause in own for own in inner):
                seen.add(cause)
                behind.append(cause)
    mechanism, states = model.mechanism(node), set(model.states(node))
    effort.spend(mechanism.setting_count * (1 + len(mechanism.domains)))
    rows = mechanism.table(in_fractions)
    # A row with a state that the variable never takes is never reached, so any other will do.
    usual = next(row for row in rows if row.keys() <= states)
    rows = [row if row.keys() <= states else usual for row in rows]
    parents = tuple(model.parents.get(node, ()))
    return ExactTable(parents, dict(zip(mechanism.settings(), rows, strict=True)))


def _flipped(
    model: CausalModel, edge: Edge, tables: Mapping[Node, ExactTable], effort: Effort
) -> dict[Node, ExactTable]:
    cause, effect = edge
    shared, margins, posteriors = tables[cause].parents, {}, {}
    for setting, prior in tables[cause].rows.items():
        states = dict(zip(shared, setting, strict=True))
        effort.spend(_STEPS_PER_CELL * len(prior) * len(model.states(effect)))
        joint: dict[State, Distribution[Fraction]] = {}
        for state, chance in prior.items():
            for outcome, likelihood in tables[effect].row(states | {cause: state}).items():
                joint.setdefault(outcome, {})[state] = chance * likelihood
        margin = {outcome: sum(row.values(), Fraction()) for outcome, row in joint.items()}
        margins[setting] = margin
        for outcome in model.states(effect):
            given = outcome if outcome in joint else min(joint)  # It never occurs: any row will do.
            posteriors[*setting, outcome] = {s: p / margin[given] for s, p in joint[given].items()}
    return {cause: ExactTable((*shared, effect), posteriors), effect: ExactTable(shared, margins)}


def _faults(
    verification: Verification, tables: Mapping[Node, ExactTable], effort: Effort
) -> Iterator[Prose]:
    """The ways in which the same distribution in an equivalent graph is still no rival."""
    model, restrictions = verification.model, verification.restrictions
    read = {parent for table in tables.values() for parent in table.parents}
    for node, (_, rows) in tables.items():
        name, atoms = code(model.show(node)), model.atoms_of(node)
        has_child = node in read or any(c not in tables for c in model.children.get(node, ()))
        if has_child and all(len(row) == 1 for row in rows.values()):
            yield f"{name} would be a function of its causes, so the rival would be unfaithful"
        coins = [[state for state in row if state] for row in rows.values()]
        is_always_one = all(0 not in row for row in rows.values())
        is_one_predicate = len({model.atoms.predicates[atom] for atom in atoms}) == 1
        groups = [set().union(*coins)] if is_always_one and is_one_predicate else linked(coins)
        if atoms[1:] and list(map(len, groups)) != [len(atoms)]:
            yield f"the values of {name} would no longer be one variable"
    if restrictions:
        nodes = [node for component in model.components.around(tables) for node in component]
        effort.spend(len(nodes))
        parents = {n: tables[n].parents if n in tables else model.parents.get(n, ()) for n in nodes}
        if not restrictions.allows(parents):
            yield "the reversal that was tried would break what a pragma states"
