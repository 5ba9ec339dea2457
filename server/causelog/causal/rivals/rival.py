"""Builds a rival program, and grounds its text again to see that it says what was meant."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from itertools import chain
from string import digits
from typing import NamedTuple

from causelog.causal.rivals.call_order import may_loop_in_problog
from causelog.causal.rivals.drafts import Draft, Drafts
from causelog.causal.rivals.ground_clauses import GroundClause, clauses_without
from causelog.causal.rivals.lifting import family_of
from causelog.causal.rivals.prediction import Prediction, differing_prediction
from causelog.causal.rivals.reversal import NoRival, is_covered, reverse_edge
from causelog.causal.verification import Verification
from causelog.effort import Effort
from causelog.grounding.bindings import Bindings
from causelog.grounding.grounder import ground
from causelog.limits import Budget
from causelog.model.atoms import GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel, Edge
from causelog.program.clauses import is_auxiliary
from causelog.program.program import Program
from causelog.prose import code, plain
from causelog.source import Source

_STEPS = 2_000_000


class Rival(NamedTuple):
    text: str
    """The main file with a few clauses rewritten, or else a whole ground program."""
    cause: str
    effect: str
    """Of the user's edge. In the rival it points the other way."""
    prediction: Prediction
    is_whole: bool
    """If not, it needs the same data files as the user's program."""


def rival_of(
    verification: Verification,
    clause: int,
    source: Source,
    read: Callable[[Draft], Program],
    budget: Budget,
) -> Rival:
    """Raises `NoRival` or `OverBudget`."""
    model, effort = verification.model, Effort(_STEPS, budget)
    edges = open_edges(verification, clause)
    if not edges:
        raise NoRival("this clause has no edge that can be reversed on this database")
    reversal = reverse_edge(verification, easiest(verification, edges), effort)
    prediction = differing_prediction(verification, reversal, effort)
    cause, effect = map(model.show, reversal.edge)
    turned = f"A rival with the same distribution, in which {code(effect)} causes {code(cause)}."
    comment = plain(f"% {turned}\n% {prediction.describe()}")
    drafts = Drafts(verification, source, clause, reversal, comment)
    family = family_of(verification, clause, reversal, edges)
    is_general = family and len(family.members) >= min(len(edges), 2)
    general = drafts.with_variables(family) if family and is_general else ()
    for draft in chain(general, drafts.ground(), drafts.whole()):
        budget.check()
        if _is_as_meant(model, draft, read(draft), drafts.helper, budget):
            return Rival(draft.text, cause, effect, prediction, draft.is_whole)
    budget.check()
    raise NoRival("no way of writing it passed the recheck")


def open_edges(verification: Verification, clause: int) -> list[Edge]:
    parents = verification.model.parents
    found = verification.orientation.open_edges() if verification.orientation else ()
    return [(c, e) for c, e in found if clause in parents[e][c] and not verification.blocks.of(e)]


def easiest(verification: Verification, edges: list[Edge]) -> Edge:
    return next((edge for edge in edges if is_covered(verification, edge)), edges[0])


def _is_as_meant(
    model: CausalModel, draft: Draft, program: Program, helper: str, budget: Budget
) -> bool:
    if may_loop_in_problog(program, {model.atoms.predicates[atom] for atom in draft.replaced}):
        return False
    budget.size = 0
    again = ground(program, Bindings(program), program.databases[0], budget)
    if program.gaps or again.violations or again.conditions.failures.gaps:
        return False
    meant = chain(clauses_without(model, draft.replaced), draft.added)
    found = clauses_without(again.model, set())
    return _by_name(model, meant, helper) == _by_name(again.model, found, helper)


def _by_name(model: CausalModel, clauses: Iterable[GroundClause], helper: str) -> Counter[Hashable]:
    """Auxiliary predicates are numbered anew by each reading, so their names do not count."""
    predicates, arguments = model.atoms.predicates, model.atoms.arguments
    unnamed = {p for p in model.atoms.ranges if is_auxiliary(p) or p.name.rstrip(digits) == helper}

    def named(literal: GroundLiteral) -> Hashable:
        atom = atom_of(literal)
        return literal < 0, predicates[atom] not in unnamed and predicates[atom], arguments[atom]

    return Counter(
        (
            frozenset((named(head), p and f"{float(p):.12g}") for head, p in heads),
            frozenset(map(named, body)),
        )
        for heads, body in clauses
        if predicates[atom_of(heads[0][0])] not in unnamed
    )
