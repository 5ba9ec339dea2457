"""Says what is at stake in an open edge, and what would settle it."""

from collections.abc import Callable, Iterator
from itertools import islice

from causelog.causal.knowledge.proposals import Proposal, Proposals
from causelog.causal.rivals.interventions import intervention_targets
from causelog.causal.rivals.population import Suggestion, suggestions
from causelog.causal.rivals.prediction import differing_prediction
from causelog.causal.rivals.reversal import NoRival, reverse_edge, why_no_rival
from causelog.causal.verification import Verification
from causelog.diagnostics import Fix
from causelog.effort import Effort
from causelog.explain.checks.fixes import adding_pragma
from causelog.explain.tallies import Example
from causelog.limits import Budget, OverBudget
from causelog.model.causal_model import Edge
from causelog.prose import Prose, code, counted, listed
from causelog.source import Sources
from causelog.values import show, show_atom

_PREDICTION_STEPS = 60_000
_PROPOSAL_STEPS = 8_000
_MOST_SUGGESTIONS = 2
_NO_EVIDENCE = (
    "That means collecting data on such a case. Typing the facts into the file is not evidence."
)


class Remedies:
    """The sentences for open edges. Clauses share allowances of steps, so a report stays quick."""

    def __init__(self, budget: Budget, replay_steps: int) -> None:
        self._budget = budget
        self._predicting: dict[tuple[int, int], Effort] = {}
        """One for each connected component, so that no clause elsewhere can use it up."""
        self._replaying = Effort(replay_steps, budget)
        self._proposing = Effort(_PROPOSAL_STEPS, budget)
        self._proposals: dict[int, Proposals] = {}

    def prediction(self, example: Example) -> Iterator[Prose]:
        verification = example.verification
        key = id(verification), verification.model.components.of(example.edge[1])[0]
        effort = self._predicting.setdefault(key, Effort(_PREDICTION_STEPS, self._budget))
        if why_no_rival(verification) or verification.is_confounded(example.edge[1]):
            return
        try:
            reversal = reverse_edge(verification, example.edge, effort)
            yield differing_prediction(verification, reversal, effort).describe()
        except NoRival as error:
            yield f"There is no rival to show: {error}."
        except OverBudget:
            yield f"Its rival is too much work to compute here; try {code('causelog rival')}."

    def knowledge(self, example: Example) -> Iterator[Prose]:
        """What the user might know, or try, that would settle the edge."""
        if pragma := self._proposed(example, Proposals.pragma):
            stated = code(f"% causelog: {pragma.means}")
            yield f"If you know it to be true, {stated} would settle {_edges(pragma.settled)}."
        if experiment := self._proposed(example, Proposals.experiment):
            name = code(example.verification.model.show(experiment.means))
            yield f"An experiment that sets {name} would settle {_edges(experiment.settled)}."

    def beliefs(self, example: Example, sources: Sources) -> tuple[Fix, ...]:
        if not (pragma := self._proposed(example, Proposals.pragma)):
            return ()
        edits = adding_pragma(sources, pragma.means).edits
        return (Fix(f"State that you know {code(pragma.means)}", edits),)

    def _proposed[Means](
        self, example: Example, search: Callable[[Proposals, Edge], Proposal[Means] | None]
    ) -> Proposal[Means] | None:
        if (key := id(example.verification)) not in self._proposals:
            self._proposals[key] = Proposals(example.verification, self._proposing, self._budget)
        try:
            return search(self._proposals[key], example.edge)
        except OverBudget:
            return None

    def advice(self, example: Example, clause: int) -> Iterator[Prose]:
        if example.verification.is_confounded(example.edge[1]):
            return
        found: list[Suggestion] = []
        search = suggestions(
            example.verification, clause, example.edge, self._replaying, self._budget
        )
        try:
            found.extend(islice(search, _MOST_SUGGESTIONS))
        except OverBudget:
            if not found:
                yield (
                    "The search for a population that would settle it ran over its budget, which "
                    f"is largest in {code('causelog rival')}."
                )
        found.sort(key=lambda suggestion: suggestion.still_open > 0)
        yield from map(_suggestion, found)
        if found:
            yield _NO_EVIDENCE


def experiments(verification: Verification) -> Prose | None:
    if verification.confounding.nodes or not (targets := intervention_targets(verification)):
        return None
    shown = [code(verification.model.show(node)) for node in targets[:4]]
    names = listed([*shown, f"{len(targets) - 4:,} more"] if targets[4:] else shown)
    manner = ", one at a time," if targets[1:] else ""
    return f"Intervening on {names}{manner} would settle every open edge."


def _edges(count: int) -> Prose:
    return "this edge" + (f" and {count - 1:,} more" if count > 1 else "")


def _suggestion(suggestion: Suggestion) -> Prose:
    (facts, twin_of), still_open = suggestion
    stated = listed((code(show_atom(predicate.name, row)) for predicate, row in facts), most=4)
    case = (
        f"A population in which {stated} also holds"
        if twin_of is None
        else f"A second individual like {code(show(twin_of))}, with {stated},"
    )
    if still_open:
        return f"{case} would settle this edge, and leave {counted(still_open, 'edge')} open."
    return f"{case} would settle this clause."
