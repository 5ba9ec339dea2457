"""cplint's way to write a query: `?- prob(Goal, Evidence, P).`, usually inside a comment."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from causelog.limits import OverBudget
from causelog.program.bodies import Lowering, NotUnderstood
from causelog.program.clauses import Clause, Literal
from causelog.program.patterns import are_ground
from causelog.program.sections import Written
from causelog.source import Source, Span
from causelog.syntax import TermError, parse_term
from causelog.syntax.terms import Compound, Constant, Term, operands

_CONDITIONAL = [f"mc_{way}_sample" for way in ("mh", "rejection", "lw", "particle", "gibbs")]
_FOR_PROBABILITY = ["prob", "prob_bar", "mc_prob", "mc_sample", *_CONDITIONAL]
_ASKERS = [*_FOR_PROBABILITY, "kbest", "viterbi", "map", "mpe", "abd_prob"]
_PROMPT = re.compile(rf"\?-[ \t]*((?:{'|'.join(_ASKERS)})\([^%?]{{0,2000}}?\))[ \t]*\.(?!\S)")
_BARE_PROMPT = re.compile(r"^\?-[ \t]*([a-z]\w*+(?:\([^%?\n]{0,2000}?\))?)[ \t]*\.(?!\S)", re.M)


class Question(NamedTuple):
    """Unlike a file's `evidence` and `do`, those of a question hold for it alone."""

    goals: tuple[Literal, ...]
    given: tuple[Literal, ...]
    interventions: tuple[Literal, ...]
    span: Span
    asks_for_probability: bool = True
    """If not, it asks for explanations, and only says which atoms are of interest."""

    @property
    def premises(self) -> Iterator[Clause]:
        """A headless clause for each atom that is given or set."""
        for literal in self.given + self.interventions:
            yield Clause((), (literal._replace(negated=False),), self.span)


def questions_in(source: Source) -> Iterator[Question]:
    """Those that consist of plain literals. The rest are only examples, so they pass in silence."""
    for match in _PROMPT.finditer(source.text):
        try:
            call, *_drawing = operands(parse_term(match[1]), ",")
            span = Span(source.path, match.start(1), match.start(1) + call.end)
            yield _question(Written(call, span, span.start))
        except TermError, NotUnderstood, OverBudget:
            continue


def bare_questions_in(source: Source) -> Iterator[Question]:
    """Older cplint files ask for the probability of a ground atom by naming it: `?- heads(c).`"""
    for match in _BARE_PROMPT.finditer(source.text) if "<examples>" in source.text else ():
        span = Span(source.path, *match.span(1))
        with suppress(TermError, NotUnderstood, OverBudget):
            written = Written(parse_term(match[1]), span, span.start)
            if are_ground((atom := Lowering(written, iter(())).literal(written.term)).arguments):
                yield Question((atom,), (), (), span)


def _question(written: Written) -> Question:
    if not (isinstance(written.term, Compound) and written.term.name in _ASKERS):
        raise NotUnderstood(written.term, "this is not a question")
    lowering = Lowering(written, iter(()))
    goal, *rest = written.term.arguments
    has_evidence = written.term.name in ("prob", "prob_bar") and len(rest) == 2
    if written.term.name in _CONDITIONAL and rest:  # Without evidence, a count comes first.
        has_evidence = not (isinstance(rest[0], Constant) and type(rest[0].value) is int)
    given: list[Term] = []
    interventions: list[Term] = []
    for part in operands(rest[0], ",") if has_evidence else ():
        if isinstance(part, Compound) and part.name == "do":
            interventions += part.arguments
        else:
            given.append(part)
    groups = operands(goal, ","), given, interventions
    goals, evidence, actions = (tuple(map(lowering.literal, group)) for group in groups)
    return Question(goals, evidence, actions, written.span, written.term.name in _FOR_PROBABILITY)
