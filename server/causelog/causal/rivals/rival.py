"""A rival program, whose text is read and verified again before anyone sees it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from itertools import chain
from string import digits
from typing import NamedTuple

from causelog.causal.rivals.drafts import Draft, Drafts
from causelog.causal.rivals.equivalent_graphs import open_edges
from causelog.causal.rivals.ground_clauses import GroundClause, clauses_kept
from causelog.causal.rivals.prediction import Prediction, differing_prediction
from causelog.causal.rivals.problog_limits import may_loop_in_problog
from causelog.causal.rivals.reversal import NoRival, reverse_edge
from causelog.causal.verification import Verification, verify
from causelog.effort import Effort
from causelog.grounding.bindings import Bindings
from causelog.grounding.grounder import ground
from causelog.limits import Budget
from causelog.model.atoms import GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.program.clauses import Role, is_auxiliary
from causelog.program.program import Program
from causelog.prose import code, plain
from causelog.source import Sources

_STEPS = 2_000_000


class Rival(NamedTuple):
    """A faithful program with the same variables and distribution, and one edge reversed."""

    text: str
    """For ProbLog. It needs no other file."""
    cause: str
    effect: str
    """Of the user's edge. In the rival it points the other way."""
    prediction: Prediction


def build_rival(
    verification: Verification,
    clause: int,
    sources: Sources,
    read: Callable[[str], Program | None],
    budget: Budget,
) -> Rival:
    """`read` gives `None` for a text that ProbLog would not run. Raises `NoRival`, `OverBudget`."""
    model, effort = verification.model, Effort(_STEPS, budget)
    if not (edges := open_edges(verification, clause)):
        raise NoRival("this clause has no edge that can be reversed on this database")
    reversal = reverse_edge(verification, edges[0], effort)
    if model.continuous:
        raise NoRival("the program has a continuous variable, which ProbLog cannot run")
    prediction = differing_prediction(verification, reversal, effort)
    cause, effect = map(model.show, reversal.edge)
    turned = f"A rival with the same distribution, in which {code(effect)} causes {code(cause)}."
    comment = plain(f"% {turned}\n% {prediction.describe()}")
    drafts = Drafts(verification, sources, clause, comment)
    for draft in drafts.of(reversal, edges, effort):
        budget.check()
        text, program = draft.text, read(draft.text)
        while program and (pragmas := _missing_pragmas(model.program, program, text)):
            program = read(text := pragmas + text)
        if program and _is_as_meant(verification, draft, program, drafts.helper, budget):
            return Rival(text, cause, effect, prediction)
    budget.check()
    raise NoRival("no way of writing it passed the recheck")


def _missing_pragmas(own: Program, rival: Program, text: str) -> str:
    """Those that make the same predicates noise, observed and hidden as in the program."""
    random = {predicate for predicate, role in rival.roles.items() if role is Role.RANDOM}
    missing = {
        "noise": random & own.noise.keys() - rival.noise.keys(),
        "observed": rival.default_noise.keys() - own.noise.keys(),
        "hidden": random & own.hidden.keys() - rival.hidden.keys(),
    }
    lines = (f"% causelog: {name} {p}\n" for name in missing for p in sorted(missing[name]))
    return "".join(line for line in lines if line not in text)


def _is_as_meant(
    own: Verification, draft: Draft, program: Program, helper: str, budget: Budget
) -> bool:
    model = own.model
    if may_loop_in_problog(program, {model.atoms.predicates[atom] for atom in draft.replaced}):
        return False
    budget.size = 0
    grounding = ground(program, Bindings(program), program.databases[0], budget)
    if program.gaps or grounding.violations or grounding.conditions.failures.gaps:
        return False
    meant, found = (
        chain(clauses_kept(model, draft.replaced), draft.added),
        clauses_kept(grounding.model),
    )
    if _by_name(model, meant, helper) != _by_name(grounding.model, found, helper):
        return False
    rival = verify(grounding, (), budget)
    again, blocks = rival.model, rival.blocks
    return (
        not blocks.everything
        and _named(again, again.nodes) == _named(model, model.nodes)
        and _named(again, blocks.nodes) <= _named(model, own.blocks.nodes)
    )


def _named(model: CausalModel, nodes: Iterable[Node]) -> set[frozenset[Hashable]]:
    predicates, arguments = model.atoms.predicates, model.atoms.arguments
    variables = (model.atoms_of(n) for n in nodes if n not in model.definitions)
    return {frozenset((predicates[a], arguments[a]) for a in atoms) for atoms in variables}


def _by_name(model: CausalModel, clauses: Iterable[GroundClause], helper: str) -> Counter[Hashable]:
    """Auxiliary predicates are numbered anew by each reading, so their names do not count."""
    predicates, arguments = model.atoms.predicates, model.atoms.arguments
    unnamed = {p for p in model.atoms.ranges if is_auxiliary(p) or p.name.rstrip(digits) == helper}

    @cache
    def named(literal: GroundLiteral) -> Hashable:
        atom = atom_of(literal)
        return literal < 0, predicates[atom] not in unnamed and predicates[atom], arguments[atom]

    rounded = cache(lambda numerator, denominator: f"{numerator / denominator:.12g}")
    return Counter(
        (
            frozenset(
                (named(head), p and rounded(p.numerator, p.denominator)) for head, p in heads
            ),
            frozenset(map(named, body)),
        )
        for heads, body in clauses
    )
