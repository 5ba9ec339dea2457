"""Gathers the evidence for every edge of a program, on each of its databases."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from causelog.fitting.evidence.effect_sizes import impossible_rows
from causelog.fitting.evidence.findings import (
    EdgeEvidence,
    EdgeKind,
    Evidence,
    MissingCause,
    ModelEvidence,
    undecided,
)
from causelog.fitting.evidence.judging import Judge
from causelog.fitting.evidence.memory import ContestMemory
from causelog.fitting.evidence.neighbourhoods import CAUSE, EFFECT, pool_of_kind
from causelog.fitting.evidence.pool import Pool
from causelog.fitting.evidence.runs import pool_of_runs, scored_variables
from causelog.fitting.evidence.worlds import Kind, ObservedWorld
from causelog.fitting.observations import MISSING
from causelog.limits import Budget
from causelog.model.causal_model import Edge, Node
from causelog.prose import Prose, code

MAX_VARIABLES = 500
"""In one table of runs. The search takes time in proportion to their square."""

_NO_ROWS = undecided("no row observes all the variables that have a column")
_TOO_WIDE = undecided(f"the table has more than {MAX_VARIABLES} variables")
_CONFOUNDED = "this part of the graph has a hidden common cause"
_MISSING_AT_RANDOM = (
    "Cells are missing at random: whether a row has a blank depends at most on the columns that "
    "have none. Only complete rows are scored."
)
_KNOWLEDGE = "The pragmas are true: no margin counts a rival that breaks one."
_POOLED = "Pooled neighbourhoods are independent, given the variables and facts in them."


def weigh(
    worlds: Sequence[ObservedWorld], memory: ContestMemory, budget: Budget
) -> list[ModelEvidence]:
    """One result for each world. Raises `OverBudget`, and then nothing is known."""
    if len(worlds) == 1 and not _is_relational(worlds[0]):
        found = [_Runs(worlds[0], memory, budget).result()]
    else:
        found = _Pooled(worlds, memory, budget).results()
    memory.forget_unused()
    return found


def _is_relational(world: ObservedWorld) -> bool:
    """Whether it has more variables than runs, and its clauses have many instances to pool."""
    model, observations = world.model, world.observations
    if len(observations.positions) <= min(observations.runs, MAX_VARIABLES):
        return False
    clauses = list(chain.from_iterable(map(dict.values, model.parents.values())))
    return len(clauses) > 4 * len(set(clauses))


class _Runs:
    def __init__(self, world: ObservedWorld, memory: ContestMemory, budget: Budget) -> None:
        self._world, self._memory, self._budget = world, memory, budget
        self._doubts = _doubts(world)
        self._pool = pool_of_runs(world.verification, world.observations).complete()
        self._columns = {node: column for column, node in enumerate(self._pool.nodes)}

    def result(self) -> ModelEvidence:
        judge = self._judge(self._pool)
        found = {edge: self._weighed(edge, judge) for edge in self._world.model.edges()}
        if tied := self._tied_to_supported(found):
            narrower = self._judge(self._without_reversals(tied))
            found |= {edge: self._weighed(edge, narrower) for edge in tied}
        kinds = [EdgeKind(edge, 1, own) for edge, own in found.items()]
        missing = list(judge.missing_causes()) if judge else []
        return _result(self._world, found.__getitem__, kinds, missing, (), self._budget)

    def _judge(self, pool: Pool) -> Judge | None:
        if not len(pool.counts) or not 1 < len(pool.nodes) <= MAX_VARIABLES:
            return None
        excluded = {column for node, column in self._columns.items() if node in self._doubts}
        return Judge(pool, pool.contest(self._memory, self._budget.check), excluded)

    def _weighed(self, edge: Edge, judge: Judge | None) -> EdgeEvidence:
        if obstacle := _obstacle(self._world, edge):
            return undecided(obstacle)
        if judge is None:
            return _TOO_WIDE if len(self._columns) > MAX_VARIABLES else _NO_ROWS
        cause, effect = edge
        if effect not in self._doubts:
            return judge.edge(self._columns[cause], self._columns[effect])
        if cause in self._world.restrictions.randomized:
            return judge.dependence(self._columns[cause], self._columns[effect])
        return undecided(self._doubts[effect])

    def _tied_to_supported(self, found: dict[Edge, EdgeEvidence]) -> list[Edge]:
        """Under `same-direction`, a rival that reverses one of these reverses a supported edge."""
        groups = self._world.restrictions.parallel_edges(self._world.model.parents).values()
        return [
            edge
            for edges in groups
            if any(found[other].evidence is Evidence.SUPPORTED for other in edges)
            for edge in edges
            if found[edge].evidence is Evidence.INCONCLUSIVE and not found[edge].obstacle
        ]

    def _without_reversals(self, edges: list[Edge]) -> Pool:
        space, forbidden = self._pool.space, list(self._pool.space.forbidden)
        for cause, effect in edges:
            forbidden[self._columns[cause]] |= 1 << self._columns[effect]
        return replace(self._pool, space=replace(space, forbidden=tuple(forbidden)))


class _Pooled:
    def __init__(
        self, worlds: Sequence[ObservedWorld], memory: ContestMemory, budget: Budget
    ) -> None:
        self._worlds, self._memory, self._budget = worlds, memory, budget
        self._having: dict[Kind, list[ObservedWorld]] = {}
        for world in worlds:
            budget.check()
            for kind in world.causes_by_kind:
                self._having.setdefault(kind, []).append(world)
        self._doubts = {world: _doubts(world) for world in worlds}
        self._found: dict[Kind, EdgeEvidence] = {}
        self._missing: dict[Kind, tuple[Pool, list[MissingCause]]] = {}

    def results(self) -> list[ModelEvidence]:
        """A supported kind may settle those below it, which are then weighed again."""
        pending, settled = list(self._having), set[Kind]()
        while pending:
            self._found |= {kind: self._weighed(kind, settled) for kind in pending}
            fresh = {k for k in pending if self._found[k].evidence is Evidence.SUPPORTED}
            settled |= fresh
            below = {kind.effect for kind in fresh}
            pending = [k for k in self._having if k not in settled and k.cause in below]
        return list(map(self._result, self._worlds))

    def _weighed(self, kind: Kind, settled: Collection[Kind]) -> EdgeEvidence:
        self._budget.check()
        worlds = self._having[kind]
        edges = ((world, _example(world, kind)) for world in worlds)
        if (pool := pool_of_kind(kind, worlds, settled)) is None:
            return undecided(_obstacle(*next(edges)) or "nothing observes both its ends")
        if not len((pool := pool.complete()).counts):
            return _NO_ROWS
        judge = Judge(pool, pool.contest(self._memory, self._budget.check))
        if doubt := next(self._doubts_about(kind), None):
            world, (cause, _) = next(edges)
            if cause not in world.restrictions.randomized:
                return undecided(doubt)
            return judge.dependence(CAUSE, EFFECT)._replace(is_pooled=True)
        self._missing[kind] = pool, list(judge.missing_causes())
        return judge.edge(CAUSE, EFFECT)._replace(is_pooled=True)

    def _doubts_about(self, kind: Kind) -> Iterator[Prose]:
        for world in self._having[kind]:
            doubts = self._doubts[world]
            yield from (doubts[node] for node in world.causes_by_kind[kind] if node in doubts)

    def _result(self, world: ObservedWorld) -> ModelEvidence:
        kinds = [
            EdgeKind(_example(world, kind), sum(map(len, causes.values())), self._found[kind])
            for kind, causes in world.causes_by_kind.items()
        ]
        own = (found for pool, found in self._missing.values() if pool.model is world.model)
        missing = [found._replace(is_pooled=True) for found in chain.from_iterable(own)]

        def evidence_for(edge: Edge) -> EdgeEvidence:
            return self._found[world.kind_of(edge)]

        return _result(world, evidence_for, kinds, missing, (_POOLED,), self._budget)


def _example(world: ObservedWorld, kind: Kind) -> Edge:
    effect, causes = next(iter(world.causes_by_kind[kind].items()))
    return causes[0], effect


def _result(
    world: ObservedWorld,
    evidence_for: Callable[[Edge], EdgeEvidence],
    kinds: list[EdgeKind],
    missing: list[MissingCause],
    assumptions: tuple[Prose, ...],
    budget: Budget,
) -> ModelEvidence:
    model, observations = world.model, world.observations
    impossible = []
    if model.program.coverage:  # Learners leave out base rates, which `missing-base-rate` reports.
        cyclic = set(chain.from_iterable(model.reduction.cycles))
        nodes = [n for n in model.nodes if n in observations.positions and n not in cyclic]
        if not world.verification.blocks.gaps:
            impossible = list(impossible_rows(model, observations, nodes, budget))
    if world.restrictions:
        assumptions += (_KNOWLEDGE,)
    if MISSING in observations.codes:
        assumptions += (_MISSING_AT_RANDOM,)
    return ModelEvidence(model, observations, evidence_for, kinds, missing, impossible, assumptions)


def _obstacle(world: ObservedWorld, edge: Edge) -> Prose | None:
    for node in edge:
        name = code(world.model.show(node))
        if node in world.model.continuous:
            return f"{name} is continuous, and only finite variables are scored"
        if node in world.model.passed_through:
            return f"{name} is a function of its causes, which leaves no trace of a direction"
        if node not in world.observations.positions:
            return f"nothing observes {name}"
    return None


def _doubts(world: ObservedWorld) -> dict[Node, Prose]:
    """The variables whose true graph need not be acyclic on the columns, each with the reason."""
    model, blocks = world.model, world.verification.blocks
    scored = set(scored_variables(model, world.observations))
    sources: dict[Node, Prose] = {}
    for node in model.nodes:
        if node not in scored and model.children.get(node):
            sources[node] = f"{code(model.show(node))} is a cause that cannot be scored"
    for node, *_ in model.reduction.cycles:
        sources[node] = f"{code(model.show(node))} lies on a cycle in this part of the graph"
    doubts = dict.fromkeys(world.verification.confounding.nodes, _CONFOUNDED)
    for node, reason in sources.items():
        if node not in doubts:
            for part in model.components.around([node]):
                doubts |= dict.fromkeys(part, reason)
    for node in scored if blocks.everything or blocks.nodes else ():
        if blocks.of(node):
            doubts.setdefault(node, "this part of the graph is blocked")
    return doubts
