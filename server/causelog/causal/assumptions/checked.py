"""The checks of a verdict's assumptions, together."""

from itertools import repeat
from operator import is_
from typing import NamedTuple

from causelog.causal.assumptions.faithfulness import Faithfulness, check_faithfulness
from causelog.causal.assumptions.positivity import Positivity, Shortfall
from causelog.causal.assumptions.support import Support
from causelog.causal.blocks import Blocks
from causelog.limits import Budget
from causelog.model.causal_model import CausalModel, Node


class Assumptions(NamedTuple):
    """What was found of faithfulness and positivity on one database."""

    faithfulness: Faithfulness
    positivity: Positivity
    shortfall: Shortfall | None
    """Why positivity is not proved for all the variables that are not blocked."""
    unknown: set[Node]
    """The variables with a probability that is still to be learned, or beside a continuous one."""
    support: Support


def check_assumptions(
    model: CausalModel, blocks: Blocks, continuous: set[Node], budget: Budget
) -> tuple[Assumptions, Blocks]:
    """`continuous` holds the components with a continuous variable."""
    support, fed_by_noise = Support(model), model.reduction.fed_by_noise
    unknown = model.effects(map(is_, model.instances.probabilities, repeat(None), strict=False))
    unknown = unknown.union(continuous, *(fed_by_noise.get(node, ()) for node in unknown))
    faithfulness, blocks = check_faithfulness(support, blocks, continuous, unknown, budget)
    decisions = model.atoms.of(model.program.decisions)  # Each can be taken either way.
    positivity = Positivity(support, blocks, unknown - decisions, continuous)
    shortfall = None if blocks.everything else positivity.shortfall(budget.leftover())
    return Assumptions(faithfulness, positivity, shortfall, unknown, support), blocks
