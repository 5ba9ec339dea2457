"""Reports where the program breaks its own pragmas, once for each pragma."""

from collections.abc import Iterator

from causelog.causal.knowledge.pragmas import KNOWLEDGE_VIOLATED
from causelog.causal.verification import Verification
from causelog.diagnostics import Diagnostic, Label
from causelog.explain.checks.witnesses import link_labels
from causelog.prose import code
from causelog.source import Span


def knowledge_diagnostics(verification: Verification) -> Iterator[Diagnostic]:
    model, reported = verification.model, set[Span]()
    for pragma, claim, edges, nodes in verification.breaches:
        if pragma not in reported:
            reported.add(pragma)
            labels = link_labels(model, model.links_along(edges))
            if not edges:
                shared = (clause for clause in model.clauses_of(nodes[0]) if clause.heads[1:])
                coin = f"{code(model.show(nodes[0]))} shares this coin with another variable"
                labels = [Label(next(shared).span, coin)]
            message = f"this says that {claim}, but the program says otherwise"
            notes = ["This part of the graph gets no verdict until one of the two is corrected."]
            yield KNOWLEDGE_VIOLATED.at(pragma, message, labels=labels, notes=notes)
