"""Assembles a program from its files. Each step gives a more complete one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from operator import attrgetter

from causelog.diagnostics import UNSUPPORTED, Check, Severity
from causelog.limits import OverBudget
from causelog.program.clause_reader import ClauseReader
from causelog.program.clauses import Clause, Literal, Role
from causelog.program.continuous.formulas import Quantity
from causelog.program.continuous.rewriting import rewrite_continuous
from causelog.program.databases import NEGATIVE, databases_of
from causelog.program.default_noise import with_default_noise
from causelog.program.engine_predicates import why_unsupported
from causelog.program.engines import Engine
from causelog.program.lfi import ExampleReader, Interpretation
from causelog.program.loading import Files, Form
from causelog.program.pragmas import INVALID_PRAGMA, why_not_random
from causelog.program.program import Gap, Program, SubqueryAnswerer
from causelog.program.questions import bare_questions_in
from causelog.program.random_lists import without_random_lists
from causelog.program.roles import roles_of, why_not_noise
from causelog.program.sections import Section, Sections, as_clauses
from causelog.program.statements import changed_predicates
from causelog.program.tables import NO_TABLES, Tables, with_keys
from causelog.prose import Prose, code
from causelog.source import Span
from causelog.values import Predicate

RANDOM_CONSTRAINT = Check("random-constraint", Severity.WARNING)
_ONLY_EVIDENCE = "an example can only hold evidence without variables"


def read_program(
    files: Files, tables: Tables = NO_TABLES, answer_subquery: SubqueryAnswerer | None = None
) -> Program:
    try:
        program = _Reader(files, tables).read()
    except OverBudget as error:
        program = _Reader(files.unread(error), NO_TABLES).read()
    return replace(program, answer_subquery=answer_subquery)


class _Reader:
    def __init__(self, files: Files, tables: Tables) -> None:
        self._files, self._tables = files, tables
        budget = files.budget.renewed()
        prolog = (file for file in files.loaded if file.form is not Form.LFI_EXAMPLES)
        self._sections = Sections(prolog, budget)
        self._clauses = ClauseReader(files, self._sections, budget)
        self._statements = self._clauses.statements

    def read(self) -> Program:
        program = rewrite_continuous(self._clauses.read(), self._sections, self._statements)
        program = self._with_roles(program)
        program = self._with_bare_questions(program)
        program = self._without_invalid_noise(program)
        program = self._without_random_constraints(program)
        program = self._without_caused_decisions(program)
        program = self._with_tables(program)
        program = self._with_databases(program)
        program = self._without_unknown_predicates(with_default_noise(program))
        if rewritten := without_random_lists(program):
            program = self._with_roles(replace(program, clauses=self._in_order(rewritten)))
        program = self._with_unsupported_calls_marked(program)
        return replace(
            program, gaps=self._statements.gaps, diagnostics=self._statements.diagnostics
        )

    def _in_order(self, clauses: list[Clause]) -> list[Clause]:
        if len(self._files.sources) == 1:
            return sorted(clauses, key=attrgetter("span.start"))
        return sorted(clauses, key=lambda clause: self._files.order(clause.span))

    def _with_roles(self, program: Program) -> Program:
        with_facts = self._sections.with_facts()
        mentioned = [literal.predicate for literal in _goals_outside_clauses(program)]
        declared = program.noise.keys() - program.default_noise.keys()
        roles = roles_of(program.clauses, with_facts, mentioned, declared)
        roles |= {use.head: Role.RANDOM for use in program.default_noise.values()}
        if program.value_positions:
            asked = (lit.predicate for request in program.requests for lit in request.call.body)
            roles |= {p: Role.RANDOM for p in asked if p in program.value_positions}
        return replace(program, roles=roles, with_facts=set(with_facts))

    def _with_bare_questions(self, program: Program) -> Program:
        if program.requests or program.questions or program.engine is not Engine.CPLINT:
            return program
        asked = (q for source in self._files.sources.values() for q in bare_questions_in(source))
        random = {predicate for predicate, role in program.roles.items() if role.can_vary}
        return replace(program, questions=[q for q in asked if q.goals[0].predicate in random])

    def _refuse_pragma(self, span: Span, message: Prose) -> None:
        if not self._files.diagnostics:  # Otherwise what it names may be what was not read.
            self._statements.give_up(INVALID_PRAGMA.at(span, message), span, None)

    def _without_invalid_noise(self, program: Program) -> Program:
        while invalid := {p: why for p in program.noise if (why := why_not_noise(program, p))}:
            for predicate, reason in invalid.items():
                message = f"{code(predicate)} {reason}, so it cannot be noise"
                self._refuse_pragma(program.noise[predicate], message)
            noise = {p: span for p, span in program.noise.items() if p not in invalid}
            program = self._with_roles(replace(program, noise=noise))
        return program

    def _without_unknown_predicates(self, program: Program) -> Program:
        nodes = (p for p, role in program.roles.items() if role is Role.RANDOM)
        random = {p: None for p in (*nodes, *program.value_positions) if type(p) is not Quantity}

        defined = [p for p, role in program.roles.items() if role is Role.DEFINITION]

        def known(named: dict[Predicate, Span]) -> dict[Predicate, Span]:
            for predicate, span in named.items():
                if predicate not in random and predicate not in defined:
                    self._refuse_pragma(span, why_not_random(predicate, random))
            return {predicate: span for predicate, span in named.items() if predicate in random}

        observed, hidden = known(program.declared_observed), known(program.hidden)
        return replace(program, declared_observed=observed, hidden=hidden)

    def _without_random_constraints(self, program: Program) -> Program:
        kept = []
        for constraint in program.constraints:
            if random := [lit for lit in constraint.body if program.can_vary(lit.predicate)]:
                message = "this constraint names a random atom, so it constrains nothing"
                note = (
                    "A constraint says which databases are legal. To rule worlds out, define an "
                    f"atom for them and give it as {code('evidence(..., false)')}."
                )
                self._statements.diagnostics.append(
                    RANDOM_CONSTRAINT.at(random[0].span, message, notes=[note])
                )
            else:
                kept.append(constraint)
        return replace(program, constraints=kept)

    def _without_caused_decisions(self, program: Program) -> Program:
        """One with a random body is a policy: a mechanism whose weight is unknown."""
        own = program.own_clauses(*program.decisions) if program.decisions else ()
        policies = (c for c in own if any(program.can_vary(g.predicate) for g in c.body))
        caused = {head.predicate for clause in policies for head in clause.heads}
        kept = {p: span for p, span in program.decisions.items() if p not in caused}
        return replace(program, decisions=kept)

    def _with_tables(self, program: Program) -> Program:
        roles, signatures, database = program.roles, program.signatures, self._sections.program
        for diagnostic in self._tables.diagnostics:
            self._statements.give_up(diagnostic, diagnostic.span, None)
        tables = [with_keys(table, roles, signatures, database) for table in self._tables.attached]
        program = replace(program, tables=tables)
        return self._with_roles(program) if any(table.keys for table in tables) else program

    def _with_unsupported_calls_marked(self, program: Program) -> Program:
        statements, clauses = self._statements, list(program.clauses)
        undefined = {p for p, r in program.roles.items() if r is Role.EXTERNAL} - program.with_facts
        for index, clause in enumerate(clauses):
            for literal in clause.body:
                if reason := _why_unreadable(program, clause, literal, undefined):
                    clauses[index] = clause._replace(is_understood=False)
                    heads = [head.predicate for head in clause.heads]
                    statements.give_up(UNSUPPORTED.at(literal.span, reason), clause.span, heads)
        if span := self._clauses.opaque_directive:
            reason = "a directive that Causelog does not run may define a predicate"
            statements.gaps.append(Gap(reason, span, tuple(sorted(undefined))))
        unread = {clause.span for clause in clauses if not clause.is_understood}
        for written in program.written if unread else ():
            if written.span in unread and (changed := changed_predicates(written.term)) != []:
                reason = "a clause changes the program while it runs"
                statements.gaps.append(Gap(reason, written.span, tuple(changed or ()) or None))
        return replace(program, clauses=clauses)

    def _with_databases(self, program: Program) -> Program:
        """A fact is a clause of probability 1, an observation, or part of the database."""
        sections, clauses = self._sections, list(program.clauses)
        random = {predicate for predicate, role in program.roles.items() if role.can_vary}
        goals = chain((g for c in program.clauses for g in c.body), _goals_outside_clauses(program))
        kinds = {(literal.predicate, literal.collects): literal for literal in goals}.values()
        collects = any(literal.collects or program.is_procedural(literal) for literal in kinds)
        shared = Section()
        for section in sections.program, sections.host:
            for predicate, table in section.facts.items():
                role = program.roles.get(predicate, Role.EXTERNAL)
                # findall and the cut see the order of facts among rules, which only clauses keep.
                is_clause = role.can_vary or (collects and role is Role.INTERNAL)
                is_observation = predicate in program.observed or (
                    section is sections.host and role.can_vary
                )
                if is_clause and not is_observation:
                    clauses += as_clauses(predicate, table)
                else:
                    shared.take(predicate, table)
        for section in (shared, *sections.examples.values()) if collects else ():
            for table in section.facts.values():
                table.sort(self._files.order)
        has_examples = sections.has_learner_data or program.observed
        is_called = any(lit.predicate == NEGATIVE for c in clauses for lit in c.body)
        observed = random | ({NEGATIVE} if has_examples and not is_called else set())
        databases = databases_of(shared, sections.examples, observed, self._interpretations())
        return replace(program, clauses=self._in_order(clauses), databases=databases)

    def _interpretations(self) -> list[Interpretation]:
        reader = ExampleReader()
        for parsed, _, form in self._files.loaded:
            if form is Form.LFI_EXAMPLES:
                reader.read(self._files.sources[parsed.source.path], parsed)
        for span in reader.unread:
            self._statements.give_up(UNSUPPORTED.at(span, _ONLY_EVIDENCE), span, None)
        return reader.interpretations


def _goals_outside_clauses(program: Program) -> Iterator[Literal]:
    """Those of the constraints and the calls, which are too costly to build at each step."""
    goals = chain(
        (literal for constraint in program.constraints for literal in constraint.body),
        (literal for request in program.requests for literal in request.body),
        (request.literal for request in program.requests),
        (literal for q in program.questions for literal in q.goals + q.given + q.interventions),
    )
    return map(program.without_value, goals) if program.value_positions else goals


def _why_unreadable(
    program: Program, clause: Clause, literal: Literal, undefined: set[Predicate]
) -> Prose | None:
    if literal.collects and program.can_vary(literal.predicate):
        return "Causelog cannot list every solution that this random goal might have"
    if program.is_procedural(literal) and program.can_vary(clause.heads[0].predicate):
        return "this depends on the order of proofs, which differs between runs of random goals"
    return why_unsupported(literal.predicate) if literal.predicate in undefined else None
