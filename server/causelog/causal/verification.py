"""Everything that is known about the graph of one database."""

from collections.abc import Collection
from functools import cached_property

from causelog.causal.assumptions.faithfulness import Faithfulness
from causelog.causal.assumptions.positivity import Positivity
from causelog.causal.assumptions.support import Support
from causelog.causal.blocks import Block, Blocks
from causelog.causal.cycles import find_loops
from causelog.causal.observation import unobserved
from causelog.causal.orientation import Orientation
from causelog.causal.quantities import Quantities
from causelog.causal.symmetry import Symmetries
from causelog.causal.triangles import Triangle, find_triangles
from causelog.grounding.grounder import Grounding
from causelog.limits import Budget, OverBudget, over_budget
from causelog.model.causal_model import Edge, Node
from causelog.values import Predicate


class Verification:
    def __init__(
        self,
        grounding: Grounding,
        maybe_dependent: Collection[tuple[Predicate, Predicate]],
        budget: Budget,
        patience: Budget | None = None,
    ) -> None:
        """`patience` is a shorter budget for the checks that a verdict can do without."""
        self.quantities = Quantities(grounding.model, budget)
        grounding = grounding._replace(model=self.quantities.model)
        self.grounding, self.model = grounding, grounding.model
        self.maybe_dependent = maybe_dependent
        self.diagnostics = list(grounding.conditions.failures.diagnostics)
        self.has_timed_out = grounding.conditions.failures.time_out is not None
        self.loops = find_loops(self.model)
        self.blocks = Blocks(grounding, self.loops)
        for node, (reason, span) in self.quantities.obstacles.items():
            self.blocks.spread([node], Block(reason, span))
        for node, block in unobserved(self.model, grounding.conditions.database.interpretations):
            self.blocks.spread([node], block)
        # What was not read could tell two individuals apart.
        self.symmetries = None if self.blocks.gaps else Symmetries(grounding, budget)
        self.orientation: Orientation | None = None
        self.triangles: list[Triangle] | None = None
        self.if_independent: Orientation | None = None
        """The orientation if observed atoms were independent, where that is in doubt."""
        try:
            self.orientation = Orientation(
                self.model, self.symmetries, budget, maybe_dependent, self.blocks.nodes
            )
            if maybe_dependent:
                self.if_independent = Orientation(
                    self.model, self.symmetries, budget, (), self.blocks.nodes
                )
            self.triangles = list(find_triangles(self.model, self.loops, self.is_forced, budget))
        except OverBudget as error:
            self.give_up(error, "verification")
        support, patience = Support(self.model), patience or budget
        self.support, self.mechanisms = support, support.mechanisms
        continuous = self.quantities.affected
        self.faithfulness = Faithfulness(support, self.blocks, continuous, budget, patience)
        self._positivity = Positivity(support, self.blocks, self.faithfulness.unknown, continuous)
        self.shortfall = self._positivity.shortfall(patience.renewed())
        """Why positivity is not proved for all the nodes that are not blocked."""

    def is_positive(self, node: Node) -> bool:
        """Whether it is proved that every combination of the node's parents can occur."""
        return self._positivity.holds_at(node)

    def is_forced(self, edge: Edge) -> bool:
        orientation = self.orientation
        return bool(orientation and orientation.is_forced(edge) and not self.blocks.of(edge[1]))

    def give_up(self, error: OverBudget, work: str) -> None:
        clauses = self.model.program.clauses
        clause = clauses[self.model.instances.clauses[-1] if self.model.instances else 0]
        diagnostic = over_budget(error, clause.span, work)
        self.diagnostics.append(diagnostic)
        self.has_timed_out = True
        self.blocks.everything = self.blocks.everything or Block(diagnostic.message)

    @cached_property
    def is_whole(self) -> bool:
        """Whether the graph is all there is, so that finding no fault shows there is none."""
        is_unread = any(gap.predicates is None for gap in self.blocks.gaps)
        return not is_unread and not any(map(self.model.program.can_vary, self._doubtful))

    @property
    def _doubtful(self) -> list[Predicate]:
        return [p for p in self.blocks.predicates if p in self.model.program.roles]
