"""Reports a cause that the user wrote and that changes nothing."""

from collections.abc import Iterator

from causelog.causal.verification import Verification
from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.program.clauses import is_auxiliary
from causelog.prose import code

IDLE_CAUSE = Check("idle-cause", Severity.WARNING)

_WHY = "The clauses that use it cancel out, or their bodies can never hold, so it gives no edge."


def idle_cause_diagnostics(verification: Verification) -> Iterator[Diagnostic]:
    """One for each set of clauses. A cause that only came through a definition is left alone."""
    model, reported = verification.model, set[tuple[object, ...]]()
    predicates = model.atoms.predicates
    for effect, causes in model.reduction.idle.items():
        for cause, clauses in causes.items():
            key = predicates[cause], clauses
            if key in reported or predicates[effect] in verification.blocks.predicates:
                continue
            route = model.route(cause, effect)
            if all(is_auxiliary(predicates[vertex]) for vertex in route[1:-1]):
                reported.add(key)
                first, second = code(model.show(cause)), code(model.show(effect))
                span = next(model.links(*route[:2])).literal.span
                yield IDLE_CAUSE.at(span, f"{first} makes no difference to {second}", notes=[_WHY])
