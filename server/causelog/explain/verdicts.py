"""Gives each clause its status and the program its verdict, each with an explanation."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import compress
from operator import attrgetter

from causelog.causal.assumptions.dead_clauses import never_applies
from causelog.causal.blocks import Block
from causelog.causal.examination import Examination
from causelog.causal.rivals.reversal import why_no_rival
from causelog.diagnostics import Label
from causelog.explain.assumptions import AssumptionNotes
from causelog.explain.branch_causes import branch_causes
from causelog.explain.edge_reasons import (
    arrow,
    through_definitions,
    why_forced,
    why_open,
)
from causelog.explain.hidden_causes import hidden_claims_of, unordered_effects, why_unobserved
from causelog.explain.no_claims import what_a_claim_takes
from causelog.explain.premises import Premises
from causelog.explain.remedies import Remedies, experiments
from causelog.explain.report import ClauseReport, Explanation, Status, Verdict
from causelog.explain.tables import Heading, headings
from causelog.explain.tallies import WHOLE_PROGRAM, Example, Tally, tallies_of
from causelog.limits import Budget
from causelog.model.causal_model import CausalModel, Edge
from causelog.program.clauses import Clause, Role, is_auxiliary
from causelog.program.continuous.measures import FIXED_LAW
from causelog.program.program import Program
from causelog.prose import Prose, code, counted, listed, placed_sentence
from causelog.source import Sources, Span
from causelog.values import show

_REPLAY_STEPS = 8_000
_BASE_RATE = Explanation("This clause has no random causes, so it makes no causal claim.")
_DEFINITION = Explanation(
    "This is a definition: it has no coin, and is taken as given.",
    ("Its atoms are not nodes. Edges pass through them, from causes to effects.",),
)
_UNEXERCISED = Explanation(
    "This clause gives no edge on this database, so there is nothing to verify.",
    (
        "Either its condition never holds, or in each instance the causes or the effect are "
        "impossible or certain.",
    ),
)
_NEVER_APPLIES = Explanation(
    "This clause's body can never hold, given the rest of the program, so it has no effect.",
    ("The edges that it seems to give are due to other clauses.",),
)
_BASE_RATE_FIELDS = ClauseReport(Span("", 0, 0), Status.BASE_RATE, False, 0, 0, _BASE_RATE)[1:]


class Verdicts:
    """The status of each clause and the verdict of the program, over all its databases."""

    def __init__(
        self,
        program: Program,
        examination: Examination,
        sources: Sources,
        budget: Budget,
    ) -> None:
        self._program, self._sources = program, sources
        self._verification = [examined.verification for examined in examination.examined]
        self._assumptions = AssumptionNotes(examination)
        self._remedies = Remedies(budget, _REPLAY_STEPS)
        self.tallies = tallies_of(examination.examined)
        self._everything = next(
            filter(None, (f.blocks.everything for f in self._verification)), None
        )
        self._unreliable = {
            p: b for f in self._verification for p, b in f.blocks.predicates.items()
        }
        self._headings: dict[int, Heading] = {}
        self._of_tables: dict[Hashable, Explanation] = {}
        self._hidden_claims = hidden_claims_of(self._verification)
        self._premises = Premises(self._verification, sources, budget)
        self._on_loops = {i: b for f in self._verification for i, b in f.blocks.definitions.items()}

    @cached_property
    def clauses(self) -> dict[int, ClauseReport]:
        """By clause index: the user's random clauses and definitions."""
        program = self._program
        pragmas = set(program.observed.values())
        shown = {p for p in program.clauses_of if program.can_vary(p) and not is_auxiliary(p)}
        is_own = [
            clause.heads[0].predicate in shown and not (pragmas and clause.span in pragmas)
            for clause in program.clauses
        ]
        rules = compress(enumerate(program.clauses), program.is_rule)
        with_body = (index for index, clause in rules if is_own[index] and clause.body)
        self._headings = headings(self._verification[0].model, with_body)
        own = compress(enumerate(program.clauses), is_own)
        reports = {index: self._clause(index, clause) for index, clause in own}
        for index, (variable, is_row) in self._headings.items():
            reports[index] = reports[index]._replace(variable=variable, is_row=is_row)
        return reports

    @cached_property
    def _unobserved(self) -> Prose | None:
        """Why a clause has no verdict, if no `hidden` pragma accepts that."""
        is_open = any(clause.status is Status.UNDETERMINED for clause in self.clauses.values())
        return why_unobserved(self._verification) if is_open else None

    @cached_property
    def verdict(self) -> Verdict:
        total = self.tallies[WHOLE_PROGRAM]
        if self._everything or Status.BLOCKED in map(attrgetter("status"), self.clauses.values()):
            return Verdict.BLOCKED
        if total.forced < total.edges or unordered_effects(self._verification):
            return Verdict.UNDETERMINED
        if not total.edges:
            return Verdict.NO_CAUSAL_CLAIMS
        if self._unobserved:
            return Verdict.UNDETERMINED
        is_positive = not any(
            verification.assumptions.shortfall or verification.confounding.nodes
            for verification in self._verification
        )
        return Verdict.VERIFIED if is_positive else Verdict.DIRECTIONS_VERIFIED

    def explanation(self, *, with_experiments: bool) -> Explanation:
        """Choosing the experiments takes a pass over the graph, which a verdict need not await."""
        total = self.tallies[WHOLE_PROGRAM]
        edges = counted(total.edges, "edge")
        assumed = self._assumptions.of(WHOLE_PROGRAM)
        match self.verdict:
            case Verdict.BLOCKED:
                blocked = (c for c in self.clauses.values() if c.status is Status.BLOCKED)
                reasons = dict.fromkeys(reason for c in blocked for reason in c.explanation.reasons)
                if self._everything:
                    reasons = {placed_sentence(*self._everything, self._sources): None}
                return Explanation(self._extent_of_blocks(), tuple(reasons)[:5])
            case Verdict.NO_CAUSAL_CLAIMS:
                headline = what_a_claim_takes(self.clauses.values(), self._sources)
                return Explanation(headline, tuple(self._scope()))
            case Verdict.UNDETERMINED if not total.first_open and self._unobserved:
                cure = f"Observe it, or declare it with {code('% causelog: hidden')}."
                return Explanation(self._unobserved, (cure,), assumed)
            case Verdict.UNDETERMINED if not total.first_open:
                why = filter(None, [unordered_effects(self._verification)])
                return Explanation("A hidden common cause leaves an order open.", (*why,), assumed)
            case Verdict.UNDETERMINED:
                assert total.first_open
                headline = (
                    f"{total.forced:,} of {edges} {'is' if total.forced == 1 else 'are'} forced."
                )
                example = _in_example(total.first_open, why_open(*total.first_open[:2]))
                advice = with_experiments and experiments(total.first_open.verification)
                settling = [_in_example(total.first_open, advice)] if advice else []
                return Explanation(headline, (example, *settling, *self._scope()), assumed)
        verb = "is" if total.edges == 1 else "are"
        headline = f"No other direction gives this distribution: {_all(total.edges)} {verb} forced."
        found = Explanation(headline, (self._assumptions.positivity(), *self._scope()), assumed)
        return self._premises.resting_on(self._premises.of(WHOLE_PROGRAM), found)

    def _extent_of_blocks(self) -> Prose:
        claims = [clause.status for clause in self.clauses.values() if clause.edges]
        if (judged := len(claims) - claims.count(Status.BLOCKED)) and not self._everything:
            return f"Only {judged:,} of the {len(claims):,} clauses with edges got a verdict."
        return "There is no verdict for the program."

    def _clause(self, index: int, clause: Clause) -> ClauseReport:
        program = self._program
        is_definition = program.roles[clause.heads[0].predicate] is Role.DEFINITION
        if not (clause.body or is_definition or self._unreliable or index in self._hidden_claims):
            return tuple.__new__(ClauseReport, (clause.span, *_BASE_RATE_FIELDS))
        has_causes = any(
            program.can_vary(literal.predicate)
            and literal.predicate not in program.noise
            and literal.predicate != FIXED_LAW
            for literal in clause.body
        )
        tally = self.tallies.get(index)
        block = self._block(index, clause, claims=has_causes and not is_definition)
        if block or (tally and tally.first_assumed):
            why = [placed_sentence(*block, self._sources)] if block else self._why_assumed(tally)
            reasons = [*why, *branch_causes(self._verification[0].model, index)]
            status = Status.BLOCKED
            explanation = Explanation("There is no verdict for this clause.", tuple(reasons))
        elif tally and self._never_applies(index, tally):
            return ClauseReport(clause.span, Status.UNEXERCISED, True, 0, 0, _NEVER_APPLIES)
        elif isinstance(claim := self._hidden_claims.get(index), Explanation) and not (
            tally and tally.first_open
        ):
            edges = tally.edges if tally else 0
            return ClauseReport(clause.span, Status.UNDETERMINED, True, edges, edges, claim)
        elif tally:
            return self._judged(index, clause, tally)
        elif is_definition:
            status, explanation = Status.DEFINITION, _DEFINITION
        elif has_causes:
            status, explanation = Status.UNEXERCISED, _UNEXERCISED
            explanation = explanation._replace(reasons=(*explanation.reasons, *self._scope()))
        else:
            status, explanation = Status.BASE_RATE, _BASE_RATE
        is_shown = has_causes or status is Status.BLOCKED
        return ClauseReport(
            clause.span, status, is_shown, tally.edges if tally else 0, 0, explanation
        )

    def _block(self, index: int, clause: Clause, claims: bool) -> Block | None:
        """Only a clause that claims something needs the whole program to be sound."""
        if claims and self._everything:
            return self._everything
        for literal in clause.heads + clause.body if self._unreliable else ():
            if block := self._unreliable.get(literal.predicate):
                return block
        tally = self.tallies.get(index)
        if isinstance(claim := self._hidden_claims.get(index), Block):
            return claim
        return tally.block if tally else self._on_loops.get(index)

    def _never_applies(self, index: int, tally: Tally) -> bool:
        example = tally.first_open or tally.first_forced
        assert example
        if _is_continuous(example):
            return False

        supports = (verification.assumptions.support for verification in self._verification)
        return all(never_applies(support, index) for support in supports)

    def _judged(self, index: int, clause: Clause, tally: Tally) -> ClauseReport:
        shown = tally.first_open or tally.first_forced
        assert shown
        pragmas = () if tally.first_open else self._premises.of(index)
        status = Status.VERIFIED
        summary = f"{_all(tally.edges)} forced{self._premises.given(pragmas)}"
        if tally.first_open:
            left = f"{tally.edges - tally.forced:,} of {counted(tally.edges, 'edge')}"
            status, summary = Status.UNDETERMINED, f"{left} left open"
        if self._headings[index].is_row and not self._program.has_variables:
            key = tuple(own and own.edge for own in (tally.first_open, tally.first_forced))
            if key not in self._of_tables:
                self._of_tables[key] = self._why_judged(index, tally, shown)
            explanation = self._of_tables[key]
        else:
            explanation = self._why_judged(index, tally, shown)
        focus = Label(_cause_span(shown, index, clause), summary)
        has_rival = bool(tally.first_open) and _is_reversible(shown)
        has_rival &= shown.verification.assumptions.unknown.isdisjoint(shown.edge)
        explanation = self._premises.resting_on(pragmas, explanation)
        report = ClauseReport(
            clause.span, status, True, tally.edges, tally.forced, explanation, focus, has_rival
        )
        beliefs = self._remedies.beliefs(shown, self._sources) if tally.first_open else ()
        return report._replace(beliefs=beliefs, given=pragmas) if beliefs or pragmas else report

    def _why_judged(self, index: int, tally: Tally, shown: Example) -> Explanation:
        reasons, model = [], shown.verification.model
        headline = "No other direction gives this distribution."
        if tally.first_open:
            cause, effect = _names(model, shown.edge)
            headline = f"Nothing shows that {cause} causes {effect}."
            reasons.append(_in_example(shown, why_open(shown.verification, shown.edge)))
            if _is_reversible(shown) and shown.verification.restrictions.are_local:
                headline = f"{effect} could just as well cause {cause}."
            if _is_reversible(shown) and not _is_continuous(shown):
                reasons += self._remedies.prediction(shown)
                reasons += (
                    self._remedies.advice(shown, index) if self._program.has_variables else ()
                )
            reasons += self._remedies.knowledge(shown)
        if forced := tally.first_forced:
            reasons.append(_in_example(forced, why_forced(forced.verification, forced.edge, index)))
        if passage := through_definitions(model, shown.edge):
            reasons.append(passage)
        reasons += (
            () if self._headings[index].is_row and model.members else branch_causes(model, index)
        )
        if self._program.databases[0].name is not None:
            exercising = counted(tally.exercised_in, "mega-example")
            reasons.append(
                f"It is verified in {tally.verified_in:,} of the {exercising} exercising it."
            )
        return Explanation(headline, (*reasons, *self._scope()), self._assumptions.of(index))

    def _why_assumed(self, tally: Tally | None) -> Iterator[Prose]:
        assert tally and tally.first_assumed
        verification, edge, _ = tally.first_assumed
        yield (
            f"{arrow(verification.model, edge)} is only forced if the observed atoms are "
            "independent of the other causes, which no learner checks."
        )
        yield "Give the program observations, and the data decides."

    def _scope(self) -> Iterator[Prose]:
        if on_demand := self._on_demand:
            yield (
                f"{listed(on_demand)} cannot be grounded in full, so this covers only the atoms "
                "that the file's queries and evidence need."
            )

    @cached_property
    def _on_demand(self) -> list[Prose]:
        predicates = self._verification[0].grounding.unpruned.on_demand
        return [code(predicate) for predicate in predicates if not is_auxiliary(predicate)]


def _is_reversible(example: Example) -> bool:
    """Whether an open edge is known to fit the other way round."""
    orientation = example.verification.orientation
    is_withheld = not orientation or example.edge[1] in orientation.withheld
    is_confounded = example.verification.is_confounded(example.edge[1])
    return not (is_withheld or is_confounded or why_no_rival(example.verification))


def _names(model: CausalModel, edge: Edge) -> list[Prose]:
    """Predicates speak for all their atoms, unless that would leave the two ends alike."""
    names = [show(model.atoms.predicates[node].name) for node in edge]
    has_one_predicate = all(
        len({model.atoms.predicates[a] for a in model.atoms_of(n)}) == 1 for n in edge
    )
    return list(
        map(code, names if names[0] != names[1] and has_one_predicate else map(model.show, edge))
    )


def _is_continuous(example: Example) -> bool:
    return example.edge[1] in example.verification.continuous.affected


def _all(edges: int) -> Prose:
    return {1: "the one edge", 2: "both edges"}.get(edges) or f"all {edges:,} edges"


def _in_example(example: Example, text: Prose) -> Prose:
    name = example.database
    return text if name is None else f"Mega-example {code(name)}: {text}"


def _cause_span(example: Example, index: int, clause: Clause) -> Span:
    model = example.verification.model
    *_, cause, effect = model.route(*example.edge)
    links = model.links(cause, effect, index)
    return next((link.literal.span for link in links), clause.span)
