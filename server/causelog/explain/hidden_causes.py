"""What hidden variables mean for the clauses that name them, and for the program."""

from collections.abc import Iterable, Iterator
from itertools import chain

from causelog.causal.blocks import Block
from causelog.causal.verification import Verification
from causelog.explain.report import Explanation
from causelog.graphs import reachable, reverse
from causelog.prose import Prose, code

ONLY_DIRECTIONS = (
    "With a hidden common cause, a forced edge shows a cause, but perhaps an indirect one. Rivals "
    "may disagree on what an intervention does, unless it is on a randomized variable."
)
_SHARED_COIN = Explanation(
    "These heads can be true together, so the coin that they share is a hidden common cause.",
    ("A rival may have other hidden variables, or none.",),
)


def hidden_claims(verification: Verification) -> Iterator[tuple[int, Explanation | Block]]:
    """The clauses with a claim that no edge between observed variables stands for."""
    model = verification.model
    for node in chain.from_iterable(model.variables.shared_coins):
        claim = verification.blocks.of(node) or _SHARED_COIN
        yield from ((own.clause, claim) for own in model.instances_of(node) if own.coin is not None)
    if not (hidden := model.hidden):
        return
    parents = model.reduction.parents
    upper = {node: parents[node] for node in hidden if node in parents}
    entered = [node for node, causes in upper.items() if not hidden.issuperset(causes)]
    on_edges = reachable(reverse(upper), entered)
    seen: set[tuple[int, bool]] = set()
    for effect, causes in parents.items():
        block = verification.blocks.of(effect)
        for cause in (
            causes if effect in hidden else hidden.intersection(causes).difference(on_edges)
        ):
            for clause in causes[cause]:
                if (clause, bool(block)) not in seen:
                    seen.add((clause, bool(block)))
                    unseen = model.show(effect if effect in hidden else cause)
                    yield clause, block or _unobservable(code(unseen), effect in hidden)


def hidden_claims_of(verifications: Iterable[Verification]) -> dict[int, Explanation | Block]:
    """By clause index. A block comes before an explanation."""
    claims: dict[int, Explanation | Block] = {}
    for clause, claim in chain.from_iterable(map(hidden_claims, verifications)):
        if isinstance(claim, Block) or clause not in claims:
            claims[clause] = claim
    return claims


def why_unobserved(verifications: Iterable[Verification]) -> Prose | None:
    """A sentence on a variable that only a missing column hides, as after a misspelling."""
    for verification in verifications:
        model = verification.model
        if nodes := model.undeclared_hidden:
            return f"The observations lack {code(model.show(min(nodes)))}."
    return None


def unordered_effects(verifications: Iterable[Verification]) -> Prose | None:
    """For a program whose edges are all forced, why it is undetermined none the less."""
    for verification in verifications:
        model, confounding = verification.model, verification.confounding
        if found := confounding.unordered_pair(model):
            cause = confounding.name(model, found[0])
            first, second = (code(model.show(node)) for node in found[1:])
            return (
                f"{first} and {second} both depend on {cause}, and no forced edge orders "
                "them. One of them could be a cause of the other."
            )
    return None


def _unobservable(name: Prose, is_head: bool) -> Explanation:
    claim = "what causes it" if is_head else "what it causes"
    return Explanation(
        f"Nobody observes {name}, so no distribution shows {claim}.",
        ("A rival may have other hidden variables, or none.",),
    )
