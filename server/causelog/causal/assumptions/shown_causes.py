"""The local checks of faithfulness at and below continuous variables, where there is no table.

A cause counts only if two runs that can occur differ in it, agree on the effect's other causes, and
give the effect different distributions. The search for them is seeded, and bounded by steps.
"""

from collections.abc import Container, Hashable, Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from causelog.causal.assumptions.conditionals import Conditionals
from causelog.causal.assumptions.laws import (
    Mixture,
    allows,
    differ_in_moments,
    differ_in_states,
    is_certain,
)
from causelog.causal.assumptions.possible_runs import PossibleRuns
from causelog.causal.comparisons import landmarks_of
from causelog.effort import Effort
from causelog.graphs import reachable, restrict, reverse, strongly_connected
from causelog.limits import Budget, OverBudget
from causelog.model.atoms import Atom
from causelog.model.causal_model import CausalModel, Node
from causelog.program.arithmetic import EvaluationError
from causelog.prose import Prose, code
from causelog.values import Value

_VARIANTS_PER_EDGE = 300
_VARIANTS_PER_VALUE = 30
_MOVES_PER_VARIANT = 3
_STEPS = 200_000
_STEPS_PER_EDGE = 300
_DOUBT = "so the graph may be unfaithful to the distribution"


class _Concealment(Enum):
    """How two values of a cause must be shown to allow the same value of its effect.

    An effect that gives a cause away hides it from its other neighbours. A discrete effect that
    does so together with its other causes could change places with it, as an exclusive or can.
    """

    NOT_NEEDED = auto()
    IN_ANY_SETTINGS = auto()
    IN_ONE_SETTING = auto()


class _Demands(NamedTuple):
    """What must be shown of a variable, besides that each cause makes a difference."""

    chance: bool
    """That its causes leave its value open."""
    concealments: tuple[_Concealment, ...]


def unshown_causes(
    model: CausalModel,
    fixed: Mapping[Atom, Value],
    free: Container[Node],
    blocked: Container[Node],
    budget: Budget,
) -> Iterator[tuple[Node, Prose]]:
    """A variable and the reason, for each connected component in which a check fails."""
    written, reduction = model.reduction.written_parents, model.reduction
    children = reverse(
        {n: c for n, c in reduction.parents.items() if n not in model.passed_through}
    )
    on_cycles = {node for cycle in reduction.cycles for node in cycle}
    checked = (reachable(children, model.continuous).keys() & reduction.parents.keys()) - on_cycles
    conditionals, landmarks = Conditionals(model, fixed), landmarks_of(model)
    sharing = {atom for group in model.variables.shared_coins for atom in group}
    for component in model.components.around(sorted(checked)):
        if any(node in blocked for node in component):
            continue
        effects = sorted(checked.intersection(component))
        causes = reachable(written, (cause for node in effects for cause in written[node]))
        above = restrict(written, sorted({*effects, *causes}))
        effort = Effort(_STEPS + _STEPS_PER_EDGE * sum(map(len, above.values())), budget)
        runs = PossibleRuns(model, conditionals, free, landmarks, effort)
        passed: set[Hashable] = set()  # The steps of a chain need one search between them.
        for part in strongly_connected(above):
            node, reason = part[0], None
            try:
                if node in checked:
                    demands = _demands(model, node, children)
                    key = conditionals.pattern(node, free), demands
                    if key not in passed:
                        reason = next(_doubts(model, runs, node, demands), None)
                        passed.update([key] if key[0] else [])
                if not reason and node in causes:
                    is_known = node not in sharing and runs.extend(part, _VARIANTS_PER_VALUE)
                    reason = None if is_known else _unknown(model, node, "no run is known for it")
            except OverBudget as error:
                reason = _unknown(model, node, error.reason)
            if reason:
                yield node if node in checked else effects[0], reason
                break


def _demands(model: CausalModel, node: Node, children: Mapping[Node, list[Node]]) -> _Demands:
    parents, is_continuous = model.reduction.parents, node in model.continuous
    causes = parents[node]

    def concealment(cause: Node) -> _Concealment:
        is_alone = cause not in parents and len(children[cause]) == 1
        if is_alone and (is_continuous or len(causes) == 1):
            return _Concealment.NOT_NEEDED
        neighbours = chain(parents.get(cause, ()), children[cause])
        if is_continuous and all(other == node or other in causes for other in neighbours):
            return _Concealment.IN_ANY_SETTINGS
        return _Concealment.IN_ONE_SETTING

    return _Demands(node in children, tuple(map(concealment, causes)))


def _doubts(
    model: CausalModel, runs: PossibleRuns, node: Node, demands: _Demands
) -> Iterator[Prose]:
    differ = differ_in_moments if node in model.continuous else differ_in_states
    causes, has_chance = model.reduction.parents[node], not demands.chance
    for cause, concealment in zip(causes, demands.concealments, strict=True):
        is_concealed = concealment is _Concealment.NOT_NEEDED
        is_shown, earlier = False, dict[float | None, Mixture]()
        for run in runs.variants(node, _VARIANTS_PER_EDGE, cause):
            with suppress(EvaluationError):
                first = runs.mixture(node, run)
                has_chance = has_chance or not is_certain(first)
                alike = [own for value, own in earlier.items() if value != run[cause]][-3:]
                if concealment is _Concealment.IN_ANY_SETTINGS:
                    earlier[run[cause]] = first
                for changes in runs.moves(run, cause, _MOVES_PER_VARIANT):
                    if [own for own in changes if own in causes] == [cause]:
                        alike.append(second := runs.mixture(node, run.new_child(changes)))
                        has_chance = has_chance or not is_certain(second)
                        if is_shown := is_shown or differ(first, second):
                            break
                is_concealed = is_concealed or any(allows(o, runs.draw(first, node)) for o in alike)
            if is_shown and is_concealed and has_chance:
                break
        else:
            name, effect = code(model.show(cause)), code(model.show(node))
            if not is_shown:
                yield f"{name} is not shown to make a difference to {effect}, {_DOUBT}"
            elif not has_chance:
                yield f"{effect} has an effect and seems to be fixed by its causes, {_DOUBT}"
            else:
                yield f"{name} seems to be fixed once {effect} is known, {_DOUBT}"


def _unknown(model: CausalModel, node: Node, reason: Prose) -> Prose:
    return f"it is unknown whether every cause counts near {code(model.show(node))}, since {reason}"
