"""Verifies the causal model of one database."""

from collections.abc import Collection
from typing import NamedTuple

from causelog.causal.assumptions.checked import Assumptions, check_assumptions
from causelog.causal.blocks import Block, Blocks, find_blocks
from causelog.causal.continuous import ContinuousPart, continuous_part
from causelog.causal.cycle_effects import forced_out_of_cycles
from causelog.causal.cycles import Loop, find_loops
from causelog.causal.determinism import withheld_by_determinism
from causelog.causal.observation import unobserved
from causelog.causal.orientation import Orientation, orient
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
    orientation: Orientation | None = None
    if_independent: Orientation | None = None
    """The orientation if observed atoms were independent, where that is in doubt."""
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


def verify(
    grounding: Grounding, maybe_dependent: Collection[tuple[Predicate, Predicate]], budget: Budget
) -> Verification:
    """Atoms of a `maybe_dependent` pair, listed both ways, never count as non-adjacent."""
    grounding = with_graph(grounding)
    continuous = continuous_part(grounding.model, budget)
    grounding = grounding._replace(model=continuous.model)
    model, loops = grounding.model, find_loops(grounding.model)
    partly_observed = unobserved(model, grounding.conditions.database.interpretations)
    blocks = find_blocks(grounding, loops).adding(model, [*continuous.obstacles, *partly_observed])
    assumptions, blocks = check_assumptions(model, blocks, continuous.affected, budget)
    symmetries = None if blocks.gaps else Symmetries(grounding, budget)
    found = Verification(
        grounding, continuous, loops, blocks, assumptions, symmetries, maybe_dependent
    )
    try:
        return _oriented(found, budget.leftover())
    except OverBudget as error:
        clause = model.program.clauses[model.instances.clauses[-1] if model.instances else 0]
        refusal = over_budget(error, clause.span, "verification")
        everything = blocks.everything or Block(refusal.message)
        return found._replace(blocks=blocks._replace(everything=everything), refusal=refusal)


def _oriented(found: Verification, budget: Budget) -> Verification:
    model, blocks, support = found.model, found.blocks, found.assumptions.support
    withheld = withheld_by_determinism(support, blocks, budget)
    given = forced_out_of_cycles(support, blocks, found.continuous.affected, budget)
    orientation, *if_independent = (
        orient(model, found.symmetries, budget, doubted, blocks, withheld, given)
        for doubted in ([found.maybe_dependent, ()] if found.maybe_dependent else [()])
    )
    unshown = {
        (cause, effect): Block(
            f"{code(model.show(cause))} is on a cycle, and nothing shows which way its edge to "
            f"{code(model.show(effect))} points"
        )
        for cause in support.cycle_of
        for effect in model.children.get(cause, ())
        if not orientation.is_forced((cause, effect))
    }
    found = found._replace(
        blocks=blocks.adding(model, (), unshown),
        orientation=orientation,
        if_independent=next(iter(if_independent), None),
    )
    return found._replace(
        triangles=list(find_triangles(model, found.loops, found.is_forced, budget))
    )
