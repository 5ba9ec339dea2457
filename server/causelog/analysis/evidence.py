"""Weighs a snapshot's models against its observations, within the limits."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from causelog.causal.examination import Examination
from causelog.causal.objections import Objections
from causelog.diagnostics import Diagnostic
from causelog.explain.checks.observations import observation_diagnostics
from causelog.explain.evidence import with_evidence, without_evidence
from causelog.explain.objections import objections_from, unchecked
from causelog.explain.poor_fit import poor_fit_diagnostics
from causelog.explain.report import Explanation, Report, Verdict
from causelog.fitting.evidence.findings import Evidence, ModelEvidence
from causelog.fitting.evidence.memory import ContestMemory
from causelog.limits import Budget, Limits, OverBudget, Watcher
from causelog.model.causal_model import CausalModel, Edge
from causelog.prose import Prose, code
from causelog.source import Sources

if TYPE_CHECKING:
    from causelog.fitting.matching import Matched

STILL_WEIGHING = "they are still being weighed"
_UNUSABLE = "the table has an error"

# A large table is no runaway, so each so many cells, and pairs of columns, earn one more second.
_CELLS_PER_SECOND = 500_000
_PAIRS_PER_SECOND = 500
_MOST_PAIRS = 250_000


class Weighing(NamedTuple):
    """The outcome of the check against observations. Without any, it is empty."""

    worlds: Sequence[ModelEvidence]
    """One for each examined model, unless there is an obstacle."""
    obstacle: Prose | None = None
    rejected: Mapping[int, Sequence[float]] = {}
    """The fitted weights of each clause that fits poorly."""

    def evidence(self, model: CausalModel, edge: Edge) -> Evidence:
        """For an edge of an examined model."""
        if world := self.world_of(model):
            return world.of(edge).evidence
        return Evidence.INCONCLUSIVE if self.obstacle else Evidence.NONE

    def world_of(self, model: CausalModel) -> ModelEvidence | None:
        return next((world for world in self.worlds if world.model is model), None)

    def objections(self, model: CausalModel) -> Objections:
        """For an examined model, or one that a question grounded anew."""
        if not self.worlds:
            return unchecked(self.obstacle) if self.obstacle else Objections()
        if world := self.world_of(model) or (self.worlds[0] if len(self.worlds) == 1 else None):
            return objections_from(world, model)
        return unchecked("the question adds atoms to a mega-example")

    def completed(
        self,
        report: Report,
        sources: Sources,
        present: Callable[[Iterable[Diagnostic]], tuple[Diagnostic, ...]],
    ) -> Report:
        if self.obstacle == _UNUSABLE:  # The table also says which variables there are.
            headline = f"There is no verdict for the program, because {_UNUSABLE}."
            report = report._replace(verdict=Verdict.BLOCKED, explanation=Explanation(headline))
        if not self.worlds:
            return without_evidence(report, self.obstacle) if self.obstacle else report
        misfits = poor_fit_diagnostics(self.worlds[0].model.program, sources, self.rejected)
        found = present([*observation_diagnostics(self.worlds, sources), *misfits])
        report = with_evidence(report, self.worlds, sources)
        return report._replace(diagnostics=report.diagnostics + found)


def weigh_observations(
    examination: Examination,
    matched: Sequence[Matched],
    memory: ContestMemory,
    limits: Limits,
    watcher: Watcher,
) -> Weighing:
    from causelog.analysis.weight_check import with_weights_checked
    from causelog.fitting.evidence.weighing import weigh
    from causelog.fitting.evidence.worlds import ObservedWorld

    worlds = []
    for (verification, _), (observations, _) in zip(examination.examined, matched, strict=True):
        if observations is None:
            return Weighing((), _UNUSABLE)
        if verification.blocks.everything:
            return Weighing((), "the whole program is blocked")
        worlds.append(ObservedWorld(verification, observations))
    cells = sum(world.observations.codes.size for world in worlds)
    widest = max(min(len(w.observations.positions), 10 * len(w.observations)) for w in worlds)
    extra = cells // _CELLS_PER_SECOND + min(widest**2, _MOST_PAIRS) // _PAIRS_PER_SECOND
    watcher.progress("Checking against the observations")
    try:
        budget = Budget(limits._replace(seconds=limits.seconds + extra), watcher)
        found = weigh(worlds, memory, budget)
        is_whole = all(world.verification.is_whole for world in worlds)
        found, rejected = with_weights_checked(found, is_whole, budget.renewed())
        return Weighing(found, rejected=rejected)
    except OverBudget as error:
        advice = f"; raise {code(f'limits.{error.setting}')}" if error.setting else ""
        return Weighing((), f"the search was cut short, because {error.reason}{advice}")
