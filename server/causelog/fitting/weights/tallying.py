"""Sorts observations into counts of cells, and into small networks where something is unknown."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from causelog.fitting.observations import MISSING, Observations
from causelog.fitting.weights.families import FamilyBuilder, Omission, VertexFamily
from causelog.fitting.weights.outcomes import Outcomes
from causelog.fitting.weights.polynomials import CERTAIN, IMPOSSIBLE, Cell, CellNumbering, Vector
from causelog.graphs import Partition
from causelog.inference.elimination import EliminationPlan, plan_elimination
from causelog.limits import Budget
from causelog.model.causal_model import CausalModel, Node
from causelog.prose import code

_FEW_ROWS = 32
_MOST_CELLS_OF_A_ROW = 1 << 22
_MOST_CELLS = 1 << 29


class ObservedModel(NamedTuple):
    """The model of one database, with the runs that were observed on it."""

    model: CausalModel
    observations: Observations


class NetworkShape(NamedTuple):
    """Of the unknown variables that must be summed out together."""

    sizes: tuple[int, ...]
    scopes: tuple[tuple[int, ...], ...]


class IncompleteRows(NamedTuple):
    """The rows in which some variable of one network is unknown."""

    tables: Vector
    """Indexed by factor and row: a table's number. Each variable's evidence follows the factors."""
    counts: Vector
    rows: Vector
    source: ObservedModel
    vertex: Node


class Unexplained(NamedTuple):
    """Rows in which no weights could give a variable the value that it has."""

    source: ObservedModel
    vertex: Node
    rows: Vector


class Tallies:
    """What the likelihood needs to know of the observations, over all databases."""

    def __init__(self, outcomes: Outcomes, budget: Budget) -> None:
        self.outcomes, self.budget = outcomes, budget
        self.cells = CellNumbering(budget)
        self.counts: defaultdict[Cell, float] = defaultdict(float)
        self.tables: dict[tuple[Cell, ...], int] = {}
        self.plans: dict[NetworkShape, EliminationPlan | None] = {}
        self.incomplete: dict[NetworkShape, list[IncompleteRows]] = {}
        self.omissions: list[tuple[CausalModel, Omission]] = []
        self.has_hidden = False
        self.unexplained: list[Unexplained] = []

    def add(self, observed: ObservedModel) -> None:
        _Tallier(self, observed).tally()


class _ActiveCoins:
    """Finds a family's distribution for one setting of its parents."""

    def __init__(self, family: VertexFamily, cells: CellNumbering) -> None:
        self._family, self._cells = family, cells
        self._readers: dict[Node, list[tuple[int, int, bool]]] = {}
        for number, toss in enumerate(family.tosses):
            for vertex, state, is_positive in toss.requirements:
                self._readers.setdefault(vertex, []).append((number, state, is_positive))
        self.parents = list(self._readers)
        self._blocked: dict[tuple[Node, int], int] = {}

    def distribution(self, parents: Sequence[Node], states: Sequence[int]) -> dict[int, Cell]:
        tosses, blocked = self._family.tosses, 0
        for key in zip(parents, states, strict=False):
            if (own := self._blocked.get(key)) is None:
                readers = self._readers[key[0]]
                unmet = {n for n, state, positive in readers if (state == key[1]) != positive}
                own = self._blocked[key] = sum([1 << number for number in unmet])
            blocked |= own
        active, left = [], ~blocked & ~(-1 << len(tosses))
        while left:
            active.append(tosses[number := left.bit_length() - 1].faces)
            left ^= 1 << number
        return self._cells.distribution(self._family.width, active)


class _Tallier:
    def __init__(self, tallies: Tallies, observed: ObservedModel) -> None:
        self._tallies, self._observed = tallies, observed
        self._model, self._observations = observed
        self._has_gaps: list[bool] = (self._observations.codes == MISSING).any(axis=1).tolist()
        self._columns: dict[Node, Vector] = {}
        self._domains: dict[Node, list[int]] = {}
        """The codes of each vertex that some row leaves unknown."""

    def tally(self) -> None:
        tallies, domains = self._tallies, self._domains
        builder = FamilyBuilder(*self._observed, tallies.outcomes, self._unknown_states)
        linked: Partition[Node] = Partition()
        waiting = []
        for number, family in enumerate(builder):
            if not number % 64:
                tallies.budget.check()
            coins = _ActiveCoins(family, tallies.cells)
            self._add_column(family, coins)
            if scope := [v for v in (*coins.parents, family.vertex) if v in domains]:
                waiting.append((family, coins, scope))
                for vertex in scope:
                    linked.join(scope[0], vertex)
            else:
                self._count(family, coins, slice(None))
        tallies.omissions += [(self._model, omission) for omission in builder.omissions]
        networks: dict[Node, list[tuple[VertexFamily, _ActiveCoins, list[Node]]]] = {}
        for member in waiting:
            networks.setdefault(linked.find(member[2][0]), []).append(member)
        for members in networks.values():
            self._add_network(members)

    def _unknown_states(self, vertex: Node) -> int:
        return len(self._domains.get(vertex, "1"))

    def _add_column(self, family: VertexFamily, coins: _ActiveCoins) -> None:
        observations, vertex = self._observations, family.vertex
        column = self._columns[vertex] = observations.column(vertex)
        position = observations.positions.get(vertex)
        if position is not None and not self._has_gaps[position]:
            return
        is_set = None
        if family.original is not None and family.original in observations.interventions:
            is_set = observations.interventions[family.original]
            column = np.where(is_set, observations.column(family.original), column)
            self._columns[vertex] = column
        is_certain = all(len(toss.faces) == 1 for toss in family.tosses)
        if is_certain and position is None and self._domains.keys().isdisjoint(coins.parents):
            settings, groups = self._distinct([self._columns[v] for v in coins.parents])
            states = [min(coins.distribution(coins.parents, own), default=0) for own in settings]
            self._columns[vertex] = np.where(column == MISSING, np.take(states, groups), column)
            return
        self._tallies.has_hidden |= position is None
        is_variable = family.width > 1 and vertex == family.original and position is not None
        is_exhaustive = is_variable and 0 not in self._model.states(vertex) and column.all()
        self._domains[vertex] = list(range(1 if is_exhaustive else 0, family.width + 1))

    def _count(self, family: VertexFamily, coins: _ActiveCoins, rows: Vector) -> None:
        """Of rows in which the whole family is known."""
        if len(self._observations) == 1 and self._is_set(family) is None:  # One large world.
            states = [self._columns[vertex].item() for vertex in (*coins.parents, family.vertex)]
            if cell := coins.distribution(coins.parents, states).get(states[-1]):
                self._tallies.counts[cell] += self._observations.counts.item()
                return
        counts = self._observations.counts[rows]
        if (is_set := self._is_set(family)) is not None:
            counts = counts * ~is_set[rows]
        columns = [self._columns[vertex][rows] for vertex in (*coins.parents, family.vertex)]
        settings, groups = self._distinct(columns)
        totals, impossible = np.bincount(groups, counts).tolist(), []
        for number, (setting, total) in enumerate(zip(settings, totals, strict=True)):
            if not total:
                continue
            cell = coins.distribution(coins.parents, setting).get(setting[-1], IMPOSSIBLE)
            if cell == IMPOSSIBLE:
                impossible.append(number)
            else:
                self._tallies.counts[cell] += total
        if impossible:
            chosen = np.isin(groups, impossible) & (counts > 0)
            found = np.arange(len(self._observations))[rows][chosen]
            self._tallies.unexplained.append(Unexplained(self._observed, family.vertex, found))

    def _add_network(self, members: list[tuple[VertexFamily, _ActiveCoins, list[Node]]]) -> None:
        tallies = self._tallies
        tallies.budget.check()
        unknown = [family.vertex for family, _, _ in members if family.vertex in self._domains]
        numbers = {vertex: number for number, vertex in enumerate(unknown)}
        shape = NetworkShape(
            tuple([len(self._domains[vertex]) for vertex in unknown]),
            tuple([tuple([numbers[vertex] for vertex in scope]) for _, _, scope in members]),
        )
        if shape not in tallies.plans:
            sizes = dict(enumerate(shape.sizes))
            plan = plan_elimination(sizes, shape.scopes, _MOST_CELLS_OF_A_ROW, tallies.budget)
            tallies.plans[shape] = plan
        is_incomplete = np.any([self._columns[vertex] == MISSING for vertex in unknown], axis=0)
        rows, plan = np.flatnonzero(is_incomplete), tallies.plans[shape]
        last = next(f.vertex for f, _, _ in reversed(members) if f.vertex < len(self._model.atoms))
        tables = plan and np.array(
            [self._factor(*member, rows) for member in members]
            + [self._evidence(vertex, rows) for vertex in unknown]
        )
        if plan is None or plan.cells * len(distinct_columns(tables)[0]) > _MOST_CELLS:
            reason = f"too many unobserved values bear on {code(self._model.show(last))} at once"
            tallies.omissions.append((self._model, Omission(last, reason)))
            return
        counts = self._observations.counts[rows]
        incomplete = IncompleteRows(tables, counts, rows, self._observed, last)
        tallies.incomplete.setdefault(shape, []).append(incomplete)
        if not is_incomplete.all():
            for family, coins, _ in members:
                self._count(family, coins, ~is_incomplete)

    def _factor(
        self, family: VertexFamily, coins: _ActiveCoins, scope: list[Node], rows: Vector
    ) -> Vector:
        """The known states go into each row's table, so they make the network no wider."""
        vertex, domains = family.vertex, self._domains
        known = [parent for parent in coins.parents if parent not in domains]
        parents = known + [parent for parent in scope if parent != vertex]
        is_set = self._is_set(family)
        columns = [self._columns[parent][rows] for parent in known]
        columns.append(np.zeros_like(rows) if vertex in domains else self._columns[vertex][rows])
        columns.append(np.zeros_like(rows) if is_set is None else is_set[rows])

        def table(states: list[int], own: int, is_imposed: int) -> Iterator[Cell]:
            if is_imposed:
                yield from [CERTAIN] * prod(len(domains[member]) for member in scope)
                return
            self._tallies.budget.check()
            for others in product(*(domains[parent] for parent in parents[len(known) :])):
                cells = coins.distribution(parents, [*states, *others])
                yield from (cells.get(state, IMPOSSIBLE) for state in domains.get(vertex, [own]))

        settings, groups = self._distinct(columns)
        return self._numbered([table(s[:-2], *s[-2:]) for s in settings], groups)

    def _evidence(self, vertex: Node, rows: Vector) -> Vector:
        denials = self._observations.denials
        atoms = enumerate(self._model.atoms_of(vertex), 1)
        denied = {state: denials[atom][rows] for state, atom in atoms if atom in denials}

        def table(seen: int, *are_denied: int) -> Iterator[Cell]:
            excluded = {state for state, flag in zip(denied, are_denied, strict=True) if flag}
            for state in self._domains[vertex]:
                yield CERTAIN if seen in (state, MISSING) and state not in excluded else IMPOSSIBLE

        settings, groups = self._distinct([self._columns[vertex][rows], *denied.values()])
        return self._numbered([table(*setting) for setting in settings], groups)

    def _numbered(self, tables: list[Iterator[Cell]], groups: Vector) -> Vector:
        known = self._tallies.tables
        numbers = [known.setdefault(tuple(table), len(known)) for table in tables]
        return np.array(numbers, np.int32)[groups]

    def _is_set(self, family: VertexFamily) -> Vector | None:
        return (
            None
            if family.original is None
            else self._observations.interventions.get(family.original)
        )

    def _distinct(self, columns: list[Vector]) -> tuple[list[list[int]], Vector]:
        """The settings that occur, and for each row the number of its own."""
        if not columns:
            return [[]], np.zeros(len(self._observations), np.intp)
        stacked = np.array(columns)
        firsts, groups = distinct_columns(stacked)
        return stacked[:, firsts].T.tolist(), groups


def distinct_columns(matrix: Vector) -> tuple[Vector, Vector]:
    """One place of each distinct column of small integers, and for each column its kind."""
    if (size := matrix.shape[1]) <= _FEW_ROWS:
        kinds: dict[tuple[int, ...], int] = {}
        groups = [kinds.setdefault(tuple(column), len(kinds)) for column in matrix.T.tolist()]
        return [groups.index(kind) for kind in range(len(kinds))], np.array(groups)
    keys, span = np.zeros(size, np.int64), 1
    for line, low, high in zip(matrix, matrix.min(1).tolist(), matrix.max(1).tolist(), strict=True):
        if span * (radix := high - low + 1) >= 1 << 62:
            keys, span = np.unique(keys, return_inverse=True)[1], size
        keys *= radix
        keys += line
        keys -= low
        span *= radix
    if span > 4 * size:
        return np.unique(keys, return_index=True, return_inverse=True)[1:]
    places = np.full(span, -1)
    places[keys[::-1]] = np.arange(size)[::-1]
    return places[places >= 0], (np.cumsum(places >= 0) - 1)[keys]
