"""Verifies the causal model of one database."""

from collections.abc import Collection
from typing import NamedTuple

from causelog.causal.assumptions.checked import Assumptions, check_assumptions
from causelog.causal.blocks import Block, Blocks, find_blocks
from causelog.causal.confounding import Confounding, find_confounding
from causelog.causal.continuous import ContinuousPart, continuous_part
from causelog.causal.cycle_effects import forced_out_of_cycles
from causelog.causal.cycles import Loop, find_loops
from causelog.causal.determinism import withheld_by_determinism
from causelog.causal.knowledge.breaches import Breach, blocked_by, find_breaches
from causelog.causal.knowledge.deductions import Experiments, with_knowledge
from causelog.causal.knowledge.pragmas import read_knowledge
from causelog.causal.knowledge.restrictions import Restrictions, restrictions_of
from causelog.causal.orientation import Orientation, orient
from causelog.causal.robust_edges import RobustEdges
from causelog.causal.symmetry import Symmetries
from causelog.causal.triangles import Triangle, find_triangles
from causelog.diagnostics import Diagnostic
from causelog.grounding.grounder import Grounding, with_graph
from causelog.limits import Budget, OverBudget, over_budget
from causelog.model.causal_model import CausalModel, Edge, Node
from causelog.prose import code
from causelog.values import Predicate


class Verification(NamedTuple):
    """The results for one database."""

    grounding: Grounding
    continuous: ContinuousPart
    loops: list[Loop]
    blocks: Blocks
    assumptions: Assumptions
    symmetries: Symmetries | None
    """None are sought if something was not read, since that could tell two individuals apart."""
    maybe_dependent: Collection[tuple[Predicate, Predicate]]
    restrictions: Restrictions
    breaches: list[Breach]
    confounding: Confounding
    experiments: Experiments = ()
    without_knowledge: tuple[Orientation, ...] = ()
    """`orientation` and then any `if_independent`, before pragmas and experiments are used."""
    orientation: Orientation | None = None
    if_independent: Orientation | None = None
    """The orientation if observed atoms were independent, where that is in doubt."""
    robust_edges: RobustEdges | None = None
    triangles: list[Triangle] | None = None
    refusal: Diagnostic | None = None
    """That the verification ran into a limit."""

    @property
    def model(self) -> CausalModel:
        return self.grounding.model

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [*self.grounding.conditions.failures.diagnostics, *filter(None, [self.refusal])]

    @property
    def has_timed_out(self) -> bool:
        return bool(self.refusal or self.grounding.conditions.failures.time_out)

    @property
    def is_whole(self) -> bool:
        """Whether the graph is all there is, so that finding no fault shows there is none."""
        program = self.model.program
        doubtful = (predicate for predicate in self.blocks.predicates if predicate in program.roles)
        is_unread = any(gap.predicates is None for gap in self.blocks.gaps)
        return not is_unread and not any(map(program.can_vary, doubtful))

    def is_positive(self, node: Node) -> bool:
        """Whether it is proved that every combination of the node's parents can occur."""
        return self.assumptions.positivity.holds_at(node)

    def is_forced(self, edge: Edge) -> bool:
        orientation = self.orientation
        return bool(orientation and orientation.is_forced(edge) and not self.blocks.of_edge(edge))

    def is_robust(self, edge: Edge) -> bool | None:
        """Whether the cause is an ancestor of the effect even if any variable may be hidden.

        `None` if that ran into a limit. The first call works it out for all edges.
        """
        if not self.robust_edges or not self.is_forced(edge):
            return False
        return self.is_confounded(edge[1]) or self.robust_edges.has(edge)

    def is_confounded(self, node: Node) -> bool:
        """Whether its connected component has a hidden common cause."""
        return node in self.confounding.nodes

    def orientation_under(
        self, restrictions: Restrictions, budget: Budget, experiments: Experiments | None = None
    ) -> Orientation:
        """What would be forced if the user knew this instead. The program must keep to it."""
        experiments = self.experiments if experiments is None else experiments
        return _informed(self, self.without_knowledge[0], restrictions, experiments, budget)


def verify(
    grounding: Grounding, maybe_dependent: Collection[tuple[Predicate, Predicate]], budget: Budget
) -> Verification:
    """Atoms of a `maybe_dependent` pair, listed both ways, never count as non-adjacent."""
    grounding = with_graph(grounding)
    continuous = continuous_part(grounding.model, budget)
    grounding = grounding._replace(model=continuous.model)
    model, loops = grounding.model, find_loops(grounding.model)
    blocks = find_blocks(grounding, loops).adding(model, continuous.obstacles)
    knowledge = read_knowledge(model.program)
    restrictions = restrictions_of(model, knowledge)
    breaches = list(find_breaches(model, restrictions))
    blocks = blocks.adding(model, blocked_by(model, knowledge, breaches))
    assumptions, blocks = check_assumptions(model, blocks, continuous.affected, budget)
    symmetries = None if blocks.gaps else Symmetries(grounding, budget)
    confounding, blocks = find_confounding(model, blocks, symmetries, budget)
    found = Verification(
        grounding,
        continuous,
        loops,
        blocks,
        assumptions,
        symmetries,
        maybe_dependent,
        restrictions,
        breaches,
        confounding,
    )
    try:
        budget = budget.leftover()
        return _concluded(found._replace(without_knowledge=_oriented(found, budget)), budget)
    except OverBudget as error:
        return _refused(found, error)


def with_experiments(found: Verification, experiments: Experiments, budget: Budget) -> Verification:
    """With the edges that these experiments decide."""
    if not (experiments and found.orientation):
        return found
    try:
        return _concluded(found._replace(experiments=experiments), budget)
    except OverBudget as error:
        return _refused(found, error)


def _oriented(found: Verification, budget: Budget) -> tuple[Orientation, ...]:
    model, blocks, support = found.model, found.blocks, found.assumptions.support
    withheld = withheld_by_determinism(support, blocks, budget)
    given = forced_out_of_cycles(support, blocks, found.continuous.affected, budget)
    confounded = found.confounding.nodes
    return tuple(
        orient(model, found.symmetries, budget, doubted, blocks, withheld, given, confounded)
        for doubted in ([found.maybe_dependent, ()] if found.maybe_dependent else [()])
    )


def _informed(
    found: Verification,
    orientation: Orientation,
    restrictions: Restrictions,
    experiments: Experiments,
    budget: Budget,
) -> Orientation:
    if restrictions or experiments:
        skipped = {*found.blocks.components, *found.confounding.nodes}
        orientation = with_knowledge(orientation, restrictions, experiments, skipped, budget)
    return found.confounding.with_robust_edges(orientation, restrictions, budget)


def _concluded(found: Verification, budget: Budget) -> Verification:
    model, blocks = found.model, found.blocks
    orientation, *if_independent = (
        _informed(found, own, found.restrictions, found.experiments, budget)
        for own in found.without_knowledge
    )
    unshown = {
        (cause, effect): Block(
            f"{code(model.show(cause))} is on a cycle, and nothing shows which way its edge to "
            f"{code(model.show(effect))} points"
        )
        for cause in found.assumptions.support.cycle_of
        for effect in model.children.get(cause, ())
        if not orientation.is_forced((cause, effect))
    }
    blocks = blocks.adding(model, (), unshown)
    robust_edges = RobustEdges(
        model, orientation, blocks, found.confounding, found.restrictions, found.symmetries, budget
    )
    found = found._replace(
        blocks=blocks,
        orientation=orientation,
        if_independent=next(iter(if_independent), None),
        robust_edges=robust_edges,
    )
    return found._replace(
        triangles=list(find_triangles(model, found.loops, found.is_forced, budget))
    )


def _refused(found: Verification, error: OverBudget) -> Verification:
    model, blocks = found.model, found.blocks
    clause = model.program.clauses[model.instances.clauses[-1] if model.instances else 0]
    refusal = over_budget(error, clause.span, "verification")
    everything = blocks.everything or Block(refusal.message)
    return found._replace(blocks=blocks._replace(everything=everything), refusal=refusal)
