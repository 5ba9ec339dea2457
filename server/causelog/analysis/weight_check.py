"""Adds the test of the written weights to the evidence on each model."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from causelog.fitting.evidence.findings import ModelEvidence
from causelog.fitting.weights.rejection import check_weights
from causelog.fitting.weights.tallying import ObservedModel
from causelog.limits import Budget, OverBudget


def with_weights_checked(
    worlds: Sequence[ModelEvidence], is_whole: bool, budget: Budget
) -> tuple[list[ModelEvidence], Mapping[int, Sequence[float]]]:
    """With the fitted weights of each rejected clause. Unread text could explain any misfit."""
    with suppress(OverBudget):
        if is_whole:
            test = check_weights([ObservedModel(w.model, w.observations) for w in worlds], budget)
            checked = [
                replace(
                    world,
                    poorly_fitted=test.poorly_fitted(world.model),
                    untested=test.untested_nodes(world.model),
                )
                for world in worlds
            ]
            return checked, test.rejected
    return [replace(world, untested=range(len(world.model.atoms))) for world in worlds], {}
