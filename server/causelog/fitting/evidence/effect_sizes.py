"""Holds the program's own weights against rows of observations."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from causelog.fitting.evidence.findings import ImpossibleRows
from causelog.fitting.evidence.pool import Pool
from causelog.fitting.observations import MISSING, Codes, Observations, code_of, state_of
from causelog.fitting.structure.scores import Floats, equal_rows
from causelog.limits import Budget, OverBudget
from causelog.model.causal_model import CausalModel, Node
from causelog.prose import Prose, code, listed

_SCALING_ROUNDS = 50
_FLOOR = 1e-9


def odds_against_effect(pool: Pool, cause: int, effect: int, given: Sequence[int]) -> float:
    """How much likelier the rows are with no effect of the cause than with the program's, as a log.

    Both sides get a free base rate in each stratum, so only the effect itself is judged.
    """
    node, columns = pool.nodes[effect], {node: column for column, node in enumerate(pool.nodes)}
    assert node is not None
    parents = pool.model.parents[node]
    if not columns.keys() >= parents.keys() or not _has_known_weights(pool.model, node):
        return 0
    codes, counts = pool.codes, pool.counts * pool.left_alone.get(effect, True)
    keys = [(codes[column], int(codes[column].max()) + 1) for column in (*given, cause)]
    rows, cells = equal_rows(keys)
    written = _distributions(pool.model, node, [codes[columns[p]][rows] for p in parents])
    if written is None:
        return 0
    values = written.shape[1]
    seen = np.bincount(cells * values + codes[effect], counts, written.size).reshape(-1, values)
    strata = np.broadcast_to(equal_rows((own[rows], n) for own, n in keys[:-1])[1], len(rows))

    def by_stratum(table: Floats) -> Floats:
        sums = np.zeros_like(table)
        np.add.at(sums, strata, table)
        return np.asarray(sums[strata])

    def likelihood(table: Floats) -> float:
        return float((seen * np.log(np.maximum(_normalised(table), _FLOOR))).sum())

    totals, scaled = by_stratum(seen.astype(np.float64)), np.maximum(written, _FLOOR)
    for _ in range(_SCALING_ROUNDS):  # Iterative proportional fitting.
        expected = by_stratum(_normalised(scaled) * seen.sum(axis=1, keepdims=True))
        scaled = _normalised(scaled * totals / np.maximum(expected, _FLOOR**2))
    return likelihood(totals) - max(likelihood(scaled), likelihood(written))


def impossible_rows(
    model: CausalModel, observations: Observations, nodes: Sequence[Node], budget: Budget
) -> Iterator[ImpossibleRows]:
    """Those that contradict a certain atom, and those in which a mechanism rules out a value."""
    if observations.impossible:
        row, reason = next(iter(observations.impossible.items()))
        count = len(observations.impossible)
        yield ImpossibleRows(None, observations.describe_row(row), reason, count)
    for node in budget.checked(nodes):
        parents = list(model.parents.get(node, ()))
        rows = _ruled_out(model, observations, node, parents)
        if len(rows):
            first = int(rows[0])
            value, *causes = (_cell(model, observations, own, first) for own in (node, *parents))
            reason = f"the program rules out {value}" + (
                f" with {listed(causes)}" if causes else ""
            )
            yield ImpossibleRows(node, observations.describe_row(first), reason, len(rows))


def _ruled_out(
    model: CausalModel, observations: Observations, node: Node, parents: list[Node]
) -> NDArray[np.intp]:
    """A row with a blank parent counts only if no setting at all allows its value."""
    mechanism, column = model.mechanism(node), observations.column(node)
    try:
        supports, possible = mechanism.supports, [code_of(s) for s in mechanism.states]
    except OverBudget:
        return np.empty(0, np.intp)
    is_judged = (column != MISSING) & observations.left_alone(node) & (observations.counts > 0)
    is_ruled_out = is_judged & ~np.isin(column, possible)
    if any(len(support) < len(possible) for support in supports):
        causes = [observations.column(parent) for parent in parents]
        for cause in causes:
            is_judged &= cause != MISSING
        rows = np.flatnonzero(is_judged)
        chances = _distributions(model, node, [cause[rows] for cause in causes], column[rows])
        if chances is not None:
            is_ruled_out[rows[chances == 0]] = True
    return np.flatnonzero(is_ruled_out)


def _distributions(
    model: CausalModel, node: Node, causes: Sequence[Codes], values: Codes | None = None
) -> Floats | None:
    """By row and code, or for each row's own value. Uniform where a cause is impossible."""
    mechanism, width = model.mechanism(node), len(model.atoms_of(node)) + 1
    try:
        distributions = mechanism.table()
    except OverBudget:
        return None
    table = np.zeros((len(distributions) + 1, width))
    table[-1] = 1 / width
    for setting, distribution in enumerate(distributions):
        for state, probability in distribution.items():
            table[setting, code_of(state)] += max(probability, _FLOOR**2)
    settings, is_possible = np.zeros(1, np.intp), np.ones(1, np.bool_)
    for cause, parent, states in zip(causes, model.parents[node], mechanism.domains, strict=True):
        ranks = np.full(len(model.atoms_of(parent)) + 1, -1)
        ranks[[code_of(state) for state in states]] = range(len(states))
        settings = settings * len(states) + ranks[cause]
        is_possible = is_possible & (ranks[cause] >= 0)
    settings = np.where(is_possible, settings, -1)
    return np.asarray(table[settings] if values is None else table[settings, values])


def _has_known_weights(model: CausalModel, node: Node) -> bool:
    """Those of the variable, and of all that lies between it and its parents."""
    vertices, parents = {node: None}, model.parents[node]
    queue = [node]
    for vertex in queue:
        fresh = [v for v in model.wiring.get(vertex, ()) if v not in parents and v not in vertices]
        vertices |= dict.fromkeys(fresh)
        queue += fresh
    atoms = (atom for vertex in vertices for atom in model.atoms_of(vertex))
    return all(i.probability is not None for atom in atoms for i in model.instances_of(atom))


def _normalised(table: Floats) -> Floats:
    return np.asarray(table / np.maximum(table.sum(axis=1, keepdims=True), _FLOOR**3))


def _cell(model: CausalModel, observations: Observations, node: Node, row: int) -> Prose:
    state_code = int(observations.column(node)[row])
    value = "?" if state_code == MISSING else model.show_state(node, state_of(state_code))
    return code(f"{model.show(node)} = {value}")
