"""Turns one statement at a time into clauses, facts and requests, or into a gap."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import count

from causelog.diagnostics import LIMIT_EXCEEDED, UNSUPPORTED, Check, Diagnostic, Severity
from causelog.limits import OverBudget
from causelog.program.bodies import Lowering, NotUnderstood, predicate_of, variables_of
from causelog.program.clauses import Clause, Literal, Request
from causelog.program.continuous.distributions import FINITE, WrittenDistribution
from causelog.program.declarations import Signature, requests_of, signatures_of
from causelog.program.engines import Engine, as_problog_reads, loaded_library
from causelog.program.head_aggregates import without_head_aggregate
from causelog.program.heads import (
    InvalidProbability,
    alternatives,
    distribution_of,
    head_literal,
    is_decision,
    is_empty_head,
    split_clause,
    weighted_heads,
)
from causelog.program.library import LIBRARY_NAMES, Library, library
from causelog.program.program import Gap
from causelog.program.sections import Section, Sections, Written
from causelog.prose import code
from causelog.source import Span
from causelog.syntax.terms import Compound, Constant, Term, subterms
from causelog.values import Predicate

INVALID_PROBABILITY = Check("invalid-probability", Severity.ERROR)
TRUNCATED_LIST = Check("truncated-list", Severity.ERROR)

_EMPTY_BRACKETS = "empty brackets mean one unbound argument to ProbLog, and none to SWI-Prolog"
_DATABASE_CHANGERS = {"assert", "asserta", "assertz", "retract", "retractall"}


class StatementReader:
    """Collects what the statements say. Later steps of reading report their gaps here too."""

    def __init__(
        self,
        sections: Sections,
        engine: Engine,
        without_clauses: Collection[Predicate],
        implicitly_weighted: set[str],
    ) -> None:
        self.clauses: list[Clause] = []
        self.written: list[Written] = []
        self.requests: list[Request] = []
        self.unread_requests: list[Span] = []
        self.signatures: list[Signature] = []
        self.distributions: dict[Span, WrittenDistribution] = {}
        self.decisions: dict[Predicate, Span] = {}
        self.gaps: list[Gap] = []
        self.diagnostics: list[Diagnostic] = []
        self.has_learned_form = False
        self._sections, self._engine = sections, engine
        self._without_clauses, self._implicitly_weighted = without_clauses, implicitly_weighted
        self._names = count()
        self._reported: set[Span] = set()

    def clause(self, written: Written, facts: Section) -> None:
        """A ground fact goes to `facts`."""
        match _unfinished_part(written.term):
            case Constant():
                self._report_truncation(written)
                return
            case Compound() as empty:
                diagnostic = UNSUPPORTED.at(written.place(empty), _EMPTY_BRACKETS)
                self.give_up(diagnostic, written.span, None)
                return
        lowering, clause = self.lowering(written), None
        with self._within_limits(written):
            clause = self._lowered(written._replace(term=self._as_read(written.term)), lowering)
        if lowering.problems:
            self.give_up_on(written, lowering.problems[0], clause and clause.heads)
        if clause is None:
            return
        if clause.is_ground_fact and not (clause.probabilities or lowering.problems):
            (head,) = clause.heads
            if not head.negated:
                facts.table(head.predicate).add(head.arguments, written.span)
                return
        self.written.append(written)
        self.clauses += lowering.auxiliaries
        self.clauses.append(clause._replace(is_understood=not lowering.problems))

    def declaration(self, written: Written) -> None:
        self.signatures += signatures_of(written.term)
        lowering, requests = self.lowering(written), []
        try:
            if isinstance(empty := _unfinished_part(written.term), Compound):
                raise NotUnderstood(empty, _EMPTY_BRACKETS)
            with self._within_limits(written):
                requests = requests_of(lowering, self._as_read(written.term))
            if lowering.problems:
                raise lowering.problems[0]
        except NotUnderstood as problem:
            diagnostic = UNSUPPORTED.at(written.place(problem.term), problem.reason)
            self.diagnostics.append(diagnostic)
            self.unread_requests.append(written.span)
            return
        if requests:
            self.written.append(written)
            self.clauses += lowering.auxiliaries
            self.requests += requests

    def constraint(self, written: Written, goal: Term) -> tuple[Clause, list[Clause]] | None:
        """The directive as a constraint and its auxiliary clauses, if it has that form."""
        lowering, clause = self.lowering(written), Clause((), (), written.span)
        with self._within_limits(written):
            clause = clause._replace(body=lowering.body(self._as_read(goal), {}))
        is_readable = clause.body and not (
            lowering.problems or lowering.prints or written.is_conditional
        )
        return (clause, lowering.auxiliaries) if is_readable else None

    def give_up(
        self, diagnostic: Diagnostic, clause: Span, predicates: Iterable[Predicate] | None
    ) -> None:
        """Record the gap. Each clause is reported once, however many reasons it gives."""
        if clause not in self._reported:
            self._reported.add(clause)
            self.diagnostics.append(diagnostic)
        affected = None if predicates is None else tuple(predicates)
        self.gaps.append(Gap(diagnostic.message, diagnostic.span, affected))

    def _as_read(self, term: Term) -> Term:
        return as_problog_reads(term) if self._engine is Engine.PROBLOG else term

    def lowering(self, written: Written) -> Lowering:
        return Lowering(written, self._names, self.defines, self._libraries)

    def defines(self, predicate: Predicate) -> bool:
        return predicate in self._defined

    def library(self) -> Library:
        return library(self._libraries & LIBRARY_NAMES)

    @cached_property
    def _libraries(self) -> frozenset[str]:
        statements = (written for section in self._sections for written in section.others)
        return frozenset(filter(None, (loaded_library(written.term) for written in statements)))

    @cached_property
    def _defined(self) -> set[Predicate]:
        """The predicates with a fact or clause, as far as that shows before clauses are read."""
        found = set(self._without_clauses)
        for section in self._sections:
            found.update(section.facts, (h.predicate for c in section.weighted for h in c.heads))
            for written in section.others:
                heads = alternatives(split_clause(written.term)[0])
                found.update(filter(None, (predicate_of(atom) for atom, _ in heads)))
        return found

    @contextmanager
    def _within_limits(self, written: Written) -> Iterator[None]:
        try:
            yield
        except OverBudget as error:
            message = f"this clause cannot be read, because {error.reason}"
            self.give_up(LIMIT_EXCEEDED.at(written.span, message), written.span, None)

    def _lowered(self, written: Written, lowering: Lowering) -> Clause | None:
        """The clause, as far as it can be read. It is `None` if not even its heads can."""
        head_term, body_term = split_clause(written.term)
        try:
            if body_term:
                head_term, body_term = without_head_aggregate(head_term, body_term)
        except NotUnderstood as problem:
            lowering.problems.append(problem)
        options = alternatives(head_term)
        try:
            parts = [(head_literal(lowering, a), a, p) for a, p in options if not is_empty_head(a)]
            if not parts:
                raise NotUnderstood(head_term, "this clause has no head")
        except NotUnderstood as problem:
            lowering.problems.append(problem)
            return None
        try:
            unused = [p for atom, p in options if p and is_empty_head(atom)]
            head, _, annotation = parts[0]
            stated = None
            if annotation and not options[1:]:
                stated = distribution_of(head, annotation, written.place(annotation))
            if stated:
                self.distributions[written.span] = stated
            is_drawn = stated and stated.family != FINITE
            heads, probabilities = ((head,), (1.0,)) if is_drawn else weighted_heads(parts, unused)
        except NotUnderstood as problem:
            lowering.problems.append(problem)
            heads, probabilities = tuple(head for head, _, _ in parts), (None,) * len(parts)
        if any(is_decision(atom, annotation) for _, atom, annotation in parts):
            self.decisions = {head.predicate: written.span for head in heads} | self.decisions
        if written.span.path in self._implicitly_weighted:
            probabilities = probabilities or (1.0,)
        if written.span.path in self._implicitly_weighted or len(parts) < len(options):
            self.has_learned_form = True
        if written.is_conditional:
            reason = f"Causelog cannot decide the {code(':- if')} around this clause"
            lowering.problems.append(NotUnderstood(head_term, reason))
        outer, has_coin = variables_of(head_term), bool(probabilities)
        body = () if body_term is None else lowering.body(body_term, outer, has_coin=has_coin)
        return Clause(heads, body, written.span, probabilities)

    def give_up_on(
        self, written: Written, problem: NotUnderstood, heads: Iterable[Literal] | None
    ) -> None:
        check = INVALID_PROBABILITY if isinstance(problem, InvalidProbability) else UNSUPPORTED
        affected = None if heads is None else [head.predicate for head in heads]
        self.give_up(check.at(written.place(problem.term), problem.reason), written.span, affected)

    def _report_truncation(self, written: Written) -> None:
        message = f"the Prolog toplevel cut this list short with {code('...')}, so clauses are lost"
        note = f"Print the whole program with {code('maplist(portray_clause, P)')}."
        whole_list = written.span._replace(start=written.origin, end=written.origin)
        self.give_up(TRUNCATED_LIST.at(written.span, message, notes=[note]), whole_list, None)


def _unfinished_part(term: Term) -> Term | None:
    """The toplevel's `...`, or a name with empty brackets."""
    for part in subterms(term):
        if isinstance(part, Constant) and part.value == "...":
            return part
        if isinstance(part, Compound) and not part.arguments:
            return part
    return None


def changed_predicates(term: Term) -> list[Predicate] | None:
    """The predicates that a statement asserts or retracts, or `None` if they could be any."""
    changed = []
    for part in subterms(term):
        if isinstance(part, Compound) and part.name in _DATABASE_CHANGERS and part.arguments:
            for atom, _ in alternatives(split_clause(part.arguments[0])[0]):
                if (predicate := predicate_of(atom)) is None:
                    return None
                changed.append(predicate)
    return changed
