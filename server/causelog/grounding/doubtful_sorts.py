"""What was not read or computed may also have named individuals that some variable ranges over."""

from causelog.grounding.bindings import Safety
from causelog.grounding.conditions import Conditions
from causelog.program.patterns import are_ground
from causelog.program.program import Gap
from causelog.prose import code


def spread_gaps_over_sorts(conditions: Conditions) -> None:
    program, failures, bindings = conditions.program, conditions.failures, conditions.bindings
    gaps = [*program.gaps, *failures.gaps]
    unknown = program.reach_of(gaps) if gaps and conditions.ranging else {}
    for sort, ranging in conditions.ranging.items():
        sources = [p for p, _ in sort.slots if not program.can_vary(p)] + sort.listing_predicates
        if source := next((predicate for predicate in sources if predicate in unknown), None):
            reason, span, _ = unknown[source]
            reason += f", and {code(source)} supplies individuals to this part of the program"
            failures.unasked.append(Gap(reason, span, tuple(ranging)))
            # A ground query only feels this through a variable that its values leave unbound.
            callers = program.dependants(ranging)
            felt = [p for p in callers if bindings.safety_at_best(p) > Safety.BOUND]
            # Evidence or an intervention with a variable speaks of every member.
            felt += (
                literal.predicate
                for call in program.premises
                for literal in call.body
                if literal.predicate in callers and not are_ground(literal.arguments)
            )
            failures.gaps.append(Gap(reason, span, tuple(felt)))
