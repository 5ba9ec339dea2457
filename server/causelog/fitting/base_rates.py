"""The base rates of the predicates that a `random` pragma names, from their observations."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from causelog.model.causal_model import CausalModel
from causelog.values import Predicate

if TYPE_CHECKING:
    from causelog.fitting.observations import Observations


class BaseRate(NamedTuple):
    """How often the atoms of a predicate were true."""

    true: int
    observed: int
    """The atoms that were observed and not set, over all runs."""

    @property
    def probability(self) -> float:
        return self.true / self.observed


def base_rates(data: Iterable[tuple[CausalModel, Observations]]) -> dict[Predicate, BaseRate]:
    """A predicate with further clauses has none: its frequency is not its base rate."""
    rates: dict[Predicate, BaseRate] = {}
    for model, observations in data:
        program, positions = model.program, observations.positions
        for predicate in program.observed:
            atoms = [atom for atom in model.atoms.ranges.get(predicate, ()) if atom in positions]
            cells = observations.codes[[positions[atom] for atom in atoms]]
            for line, atom in enumerate(atoms):
                if atom in observations.interventions:
                    cells[line, observations.interventions[atom]] = -1
            true, observed = (
                round(float(own.sum(axis=0) @ observations.counts))
                for own in (cells > 0, cells >= 0)
            )
            if observed and len(program.clauses_of[predicate]) == 1:
                earlier = rates.get(predicate, BaseRate(0, 0))
                rates[predicate] = BaseRate(earlier.true + true, earlier.observed + observed)
    return rates
