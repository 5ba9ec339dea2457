"""Identifies an effect in a program's own graph, where definitions, noise and zeros matter too."""

from collections.abc import Sequence
from contextlib import suppress
from math import exp, isclose
from typing import NamedTuple

from causelog.analysis.questions.structure import has_overlap
from causelog.causal import separation
from causelog.causal.diagrams import CausalDiagram
from causelog.causal.estimands import Estimand, JointTable, evaluate, show_estimand, variables_of
from causelog.causal.identification import Criterion, Identification, identifications, instruments
from causelog.causal.rival_ranges import count_strata, strata
from causelog.graphs import reachable, restrict, reverse
from causelog.inference.compiled_model import CompiledModel
from causelog.inference.conditioned_model import ConditionedModel
from causelog.inference.errors import QueryError
from causelog.limits import Budget, OverBudget
from causelog.model.causal_model import CausalModel, Node
from causelog.model.shapes import State
from causelog.model.wiring import bypass, effects_of, without_causes
from causelog.prose import Prose, code, listed

_MOST_CASES = 4096
_MOST_VARIABLES_SHOWN = 12
_RESTS_ON_WEIGHTS = "The numbers rest on weights that no observation can fix."


class Contrast(NamedTuple):
    """Two states of a cause, and the states of an effect that count as its occurring."""

    cause: Node
    states: tuple[State, ...]
    """With the cause and without it, unless one of them is no state of the variable."""
    effect: Node
    occurrences: tuple[State, ...]

    def variables(self, estimand: Estimand) -> list[Node]:
        return sorted({*variables_of(estimand), self.cause})

    def risks(
        self, model: CausalModel, estimand: Estimand, joints: JointTable
    ) -> tuple[JointTable, JointTable]:
        """In each of the joint distributions of `variables`, for each of the two states."""
        import numpy as np

        variables = self.variables(estimand)
        values = np.broadcast_to(evaluate(estimand, joints, variables), joints.shape)
        outcomes = list(map(model.states(self.effect).index, self.occurrences))

        def risk(state: State) -> JointTable:
            rank = model.states(self.cause).index(state)
            chosen = values.take([rank], 1 + variables.index(self.cause))
            chosen = chosen.take(outcomes, 1 + variables.index(self.effect))
            # The other variables are summed out, and their axes only repeat the value.
            means: JointTable = chosen.reshape(len(chosen), -1).mean(axis=1)
            return means * len(outcomes)

        return risk(self.states[0]), risk(self.states[1])


class Identifiability(NamedTuple):
    """How the observed variables determine an effect if the graph is right, or why they do not."""

    criterion: Criterion
    explanation: tuple[Prose, ...]
    variables: tuple[str, ...] = ()
    """The adjustment set, or the mediators of the front door."""
    formula: str | None = None
    instrument: str | None = None
    estimand: Estimand | None = None


def not_identified(reason: Prose, *advice: Prose, instrument: str | None = None) -> Identifiability:
    return Identifiability(
        Criterion.NONE, (f"Not identified: {reason}.", *advice), instrument=instrument
    )


def identify(
    compiled: CompiledModel,
    model: CausalModel,
    contrast: Contrast,
    risks: Sequence[float] | None,
    budget: Budget,
) -> Identifiability:
    """`risks` are the program's own, if they are exact. A formula must give them."""
    cause, effect = contrast.cause, contrast.effect
    parents = separation.ancestry(model, [cause, effect])
    sources = [v for v in parents if v < 0 or v in model.hidden or v in model.noise]
    definitions = {v: own for v, own in parents.items() if v in model.definitions}
    unseen = reachable(reverse(definitions), sources)
    if hidden := [code(model.show(end)) for end in (cause, effect) if end in unseen]:
        return not_identified(f"nobody observes {listed(hidden)}", _RESTS_ON_WEIGHTS)
    inner = {*sources, *definitions} - {cause, effect}
    diagram = _projected(parents, inner, sources, len(model.atoms), budget)
    found = None
    for found in identifications(diagram, cause, effect, budget):
        is_sound = _is_sound(compiled, model, contrast, found, risks, budget)
        if is_sound is not False:
            return _described(model, contrast, found, is_checked=bool(is_sound))
    if found:
        reason = "each formula needs a combination of values that never occurs"
        return not_identified(reason, _RESTS_ON_WEIGHTS)
    if (cyclic := separation.on_a_cycle(diagram.parents)) is not None:
        return not_identified(f"{code(model.show(cyclic))} is on a cycle, where no criterion holds")
    return _confounded(model, diagram, contrast, budget)


def _projected(
    parents: dict[int, list[int]], inner: set[int], sources: list[int], size: int, budget: Budget
) -> CausalDiagram:
    """Each source of chance among the inner vertices gets a cause that shows where it ends up."""
    marks = {source: size + number for number, source in enumerate(sources)}
    graph = {
        vertex: dict.fromkeys([*own, marks[vertex]] if vertex in marks else own, tuple[int, ...]())
        for vertex, own in parents.items()
    }
    projected, marked = bypass(graph, inner, budget), set(marks.values())
    observed = (vertex for vertex in parents if vertex not in inner)
    return CausalDiagram(
        restrict(without_causes(projected, marked), observed),
        {mark: fed for mark, fed in effects_of(projected, marked).items() if fed[1:]},
    )


def _is_sound(
    compiled: CompiledModel,
    model: CausalModel,
    contrast: Contrast,
    found: Identification,
    risks: Sequence[float] | None,
    budget: Budget,
) -> bool | None:
    """Whether each combination of values that it needs occurs, if that can be decided."""
    if found.criterion is Criterion.ADJUSTMENT:
        return has_overlap(compiled, contrast.cause, found.variables, budget)
    variables = contrast.variables(found.estimand)
    is_discrete = model.continuous.isdisjoint(variables)
    if risks and contrast.states and is_discrete and count_strata(model, variables) <= _MOST_CASES:
        import numpy as np

        with suppress(OverBudget, QueryError):
            logs = ConditionedModel(compiled, budget).exact_logs(strata(model, variables))
            if len(chances := [exp(log) for log in logs if log is not None]) == len(logs):
                joint = np.reshape(chances, (1, *(len(model.states(v)) for v in variables)))
                pairs = zip(contrast.risks(model, found.estimand, joint), risks, strict=True)
                return all(isclose(ours[0], own, abs_tol=1e-9) for ours, own in pairs)
    return None


def _described(
    model: CausalModel, contrast: Contrast, found: Identification, is_checked: bool
) -> Identifiability:
    names = tuple(map(model.show, found.variables))
    listing = listed(map(code, names), most=len(names))
    formula = None
    if len(variables_of(found.estimand)) <= _MOST_VARIABLES_SHOWN:
        formula = show_estimand(found.estimand, model.show, (contrast.cause, contrast.effect))
    way = {
        Criterion.ADJUSTMENT: f"by adjusting for {listing}" if names else "with no adjustment",
        Criterion.FRONT_DOOR: f"through the front door, by way of {listing}",
        Criterion.FORMULA: "by a formula",
    }[found.criterion]
    lines = [f"Identified {way}: {code(formula)}." if formula else f"Identified {way}."]
    if not is_checked:
        lines.append("That assumes that each combination of values in it can occur.")
    return Identifiability(found.criterion, tuple(lines), names, formula, None, found.estimand)


def _confounded(
    model: CausalModel, diagram: CausalDiagram, contrast: Contrast, budget: Budget
) -> Identifiability:
    reason = f"a hidden cause confounds {code(model.show(contrast.cause))} with its effects"
    for node, given in instruments(diagram, contrast.cause, contrast.effect, budget):
        condition = f", given {listed(code(model.show(own)) for own in given)}" if given else ""
        advice = (
            f"{code(model.show(node))} is an instrument{condition}. It bounds the effect, and "
            "fixes it under further assumptions, such as that the effect is the same for all."
        )
        return not_identified(reason, _RESTS_ON_WEIGHTS, advice, instrument=model.show(node))
    return not_identified(reason, _RESTS_ON_WEIGHTS)
