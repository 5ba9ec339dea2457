"""The effect of one atom on another: in the program, in its rivals, and in the observations."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from causelog.analysis.questions.answering import outcomes_of
from causelog.analysis.questions.answers import Answer, figure
from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.identifying import (
    Contrast,
    Identifiability,
    identify,
    not_identified,
)
from causelog.causal.identification import Criterion
from causelog.causal.trust import Doubt, Trust
from causelog.causal.verification import Verification
from causelog.inference.errors import QueryError, misuse
from causelog.inference.estimates import Method, Strategy
from causelog.inference.scenarios import ANY_OF, shown, typed
from causelog.limits import OverBudget
from causelog.program.clauses import Literal, RequestKind
from causelog.program.patterns import are_ground
from causelog.prose import Prose, code, counted, placed_sentence
from causelog.source import Sources

if TYPE_CHECKING:
    from causelog.fitting.effects import EffectEstimate

type Range = tuple[float, float]


class Effect(NamedTuple):
    """What setting a cause does to the probability of an effect."""

    treated: Answer
    untreated: Answer
    trust: Trust
    doubts: tuple[Doubt, ...]
    """Why it is unverified."""
    identification: Identifiability
    estimate: EffectEstimate | None
    """From the observations alone, without the program's weights."""
    notes: tuple[Prose, ...]

    @property
    def difference(self) -> float:
        """Rounded, so that two equal risks differ by nothing."""
        return round(self.treated.probability - self.untreated.probability, 14) + 0.0

    @property
    def ratio(self) -> float | None:
        """`None` if the effect never occurs without the cause."""
        risk = self.untreated.probability
        return self.treated.probability / risk if risk else None

    @property
    def rival_range(self) -> Range | None:
        """Bounds on the risk difference in rival programs, if they are known."""
        if self.trust is Trust.VERIFIED:
            return self.difference, self.difference
        treated, untreated = self.treated.rival_predictions, self.untreated.rival_predictions
        if not treated or len(treated) != len(untreated):
            return None
        differences = [round(a - b, 14) + 0.0 for a, b in zip(treated, untreated, strict=True)]
        return min(differences), max(differences)

    def headline(self) -> Prose:
        ratio = "undefined" if self.ratio is None else f"{self.ratio:.4g}"
        return (
            f"The effect of {code(self.treated.do[0])} on {code(self.treated.atom)}: "
            f"risk difference {self.difference:.4g}, risk ratio {ratio}"
        )

    def warning(self) -> tuple[Prose, ...]:
        """What to say before any number."""
        is_identified = self.identification.criterion is not Criterion.NONE
        return () if is_identified else self.identification.explanation

    def details(self, sources: Sources) -> Iterator[Prose]:
        risks = (f"{code(own.question)} = {figure(own)}" for own in (self.treated, self.untreated))
        yield f"In the program, {' and '.join(risks)}."
        if self.estimate:
            yield from _described(self.estimate)
        if not self.warning():
            yield from self.identification.explanation
        if self.trust is Trust.VERIFIED:
            yield "Every rival program with the same distribution predicts this too."
        elif bounds := self.rival_range:
            least, most = (f"{end:.4g}" for end in bounds)
            span = f"of {least}" if least == most else f"between {least} and {most}"
            yield f"Rival programs predict a difference {span}."
        yield from (placed_sentence(*doubt, sources) for doubt in self.doubts)
        yield from self.notes


def effect(groundings: Groundings, cause: str, outcome: str, versus: str | None = None) -> Effect:
    """Of `cause` against `versus`, which by default is its negation. Raises `QueryError`."""
    action, result = _literal(cause), _literal(outcome)
    other = _literal(versus) if versus else action._replace(negated=not action.negated)
    treated, untreated = (_risk(groundings, result, own) for own in (action, other))
    scenario = typed([outcome], do=[cause])
    compiled, verification = groundings.compiled(scenario, judged=True)
    assert verification
    contrast = _contrast(groundings, verification, (action, other), result)
    notes = list(dict.fromkeys((*treated.notes, *untreated.notes)))
    doubts = tuple(dict.fromkeys((*treated.doubts, *untreated.doubts)))
    is_exact = treated.method is untreated.method is Method.EXACT
    risks = (treated.probability, untreated.probability) if is_exact else None
    try:
        found = (
            identify(compiled, verification.model, contrast, risks, groundings.budget())
            if contrast
            else not_identified("the cause or the effect cannot vary, so no run shows it")
        )
    except OverBudget as error:
        found = not_identified(f"the search for a formula stopped, since {error.reason}")
    estimate = contrast and _estimate(groundings, verification, contrast, found)
    if isinstance(estimate, str):
        notes.append(f"There is no estimate from the data, because {estimate}.")
    if contrast and not contrast.states and contrast.cause in verification.model.members:
        notes.append(f"Name a value to compare with, as {code('versus')}.")
    if any(own.kind is not RequestKind.QUERY for own in groundings.snapshot.program.requests):
        notes.append(f"The file's own {code('evidence')} and {code('do')} play no part in this.")
    is_verified = treated.trust is untreated.trust is Trust.VERIFIED
    return Effect(
        treated,
        untreated,
        Trust.VERIFIED if is_verified and found.estimand else Trust.UNVERIFIED,
        doubts,
        found,
        None if isinstance(estimate, str) else estimate,
        tuple(notes),
    )


def _literal(text: str) -> Literal:
    first, *others = typed([text]).queries[0].literals
    if others or first.predicate == ANY_OF or not are_ground(first.arguments):
        raise misuse(f"expected one atom without variables, and not {code(text)}")
    return first


def _risk(groundings: Groundings, result: Literal, action: Literal) -> Answer:
    scenario = typed([shown([result])], do=[shown([action])])
    (outcome,) = outcomes_of(groundings, scenario, Strategy())
    if outcome.errors:
        raise QueryError(outcome.errors[0])
    if len(outcome.answers) != 1:
        raise misuse(f"{code(shown([result]))} is not an atom that is true or false")
    return outcome.answers[0]


def _contrast(
    groundings: Groundings,
    verification: Verification,
    actions: tuple[Literal, ...],
    result: Literal,
) -> Contrast | None:
    """Unless one of the atoms cannot vary."""
    model = verification.model
    found = (model.atoms.find(literal) for literal in (*actions, result))
    atoms = [atom for atom in found if atom is not None and atom not in model.constants]
    if len(atoms) <= len(actions):
        return None
    cause, other, effect = map(model.node_of, atoms)
    if cause == effect:
        raise misuse(f"the cause and the effect are both {code(model.show(cause))}")
    if cause != other or shown(actions[:1]) == shown(actions[1:]):
        raise misuse(f"{code(shown(actions[1:]))} is no other value of {code(model.show(cause))}")
    settings = (groundings.doubts(verification, [own], ()).targets[cause] for own in actions)
    states = tuple(state for state in settings if state is not None)
    bit = model.atoms_of(effect).index(atoms[-1])
    occurrences = tuple(s for s in model.states(effect) if bool(s >> bit & 1) != result.negated)
    return Contrast(cause, states if states[1:] else (), effect, occurrences)


def _estimate(
    groundings: Groundings, verification: Verification, contrast: Contrast, found: Identifiability
) -> EffectEstimate | Prose | None:
    """Or why there is none. Without observations, there is nothing to say."""
    snapshot, model = groundings.snapshot, verification.model
    if not snapshot.matched or not found.estimand:
        return None
    from causelog.fitting.effects import estimate_effect

    pairs = zip(snapshot.examination.examined, snapshot.matched, strict=True)
    matched = next((own for (examined, _), own in pairs if examined is verification), None)
    if not matched:
        return "only this question brings one of its atoms into the graph"
    if matched.observations is None:
        return f"the observations cannot be used; {code('causelog check')} says why"
    nodes = contrast.variables(found.estimand)
    if not contrast.states or not model.continuous.isdisjoint(nodes):
        return "it would need a variable to be continuous, or to have no value"
    variables = {node: model.states(node) for node in nodes}
    risks = partial(contrast.risks, model, found.estimand)
    return estimate_effect(model, matched.observations, variables, risks)


def _described(estimate: EffectEstimate) -> Iterator[Prose]:
    def with_interval(value: float, interval: Range) -> Prose:
        return f"{value:.4g} ({interval[0]:.3g} to {interval[1]:.3g})"

    text = f"difference {with_interval(estimate.difference, estimate.difference_interval)}"
    if estimate.ratio is not None and estimate.ratio_interval:
        text += f", ratio {with_interval(estimate.ratio, estimate.ratio_interval)}"
    yield f"From {counted(estimate.rows, 'row')} of data, with 95% intervals: {text}."
    if left_out := estimate.rows_left_out:
        yield f"That leaves out {counted(left_out, 'row')} with an experiment or a missing cell."
