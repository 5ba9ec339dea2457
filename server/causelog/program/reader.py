"""Assembles a program from its files, in the order that its parts depend on each other."""

from collections.abc import Iterable

from causelog.diagnostics import UNSUPPORTED, Check, Severity
from causelog.program.builtins import BUILTINS
from causelog.program.clauses import Clause, Literal, Role
from causelog.program.continuous.formulas import Quantity
from causelog.program.continuous.rewriting import rewrite_continuous
from causelog.program.databases import NEGATIVE, databases_of, split_by_key
from causelog.program.declarations import declared_name
from causelog.program.default_noise import default_noise
from causelog.program.directives import is_set_up, shares_coins
from causelog.program.engine_predicates import why_unsupported
from causelog.program.engines import Engine, engine_of
from causelog.program.heads import is_annotated
from causelog.program.host import HostRules, is_fact
from causelog.program.lfi import ExampleReader, Interpretation
from causelog.program.loading import Files, Form
from causelog.program.modules import declares_module, namesakes
from causelog.program.patterns import Var
from causelog.program.pragmas import INVALID_PRAGMA, read_pragmas, why_not_random
from causelog.program.program import Gap, Program
from causelog.program.questions import questions_in
from causelog.program.random_lists import without_random_lists
from causelog.program.roles import roles_of, why_not_noise, without_idle_weights
from causelog.program.sections import Section, Sections, Written
from causelog.program.statements import StatementReader, changed_predicates
from causelog.program.tables import NO_TABLES, Tables, with_keys
from causelog.prose import Prose, code
from causelog.source import Span, text_at
from causelog.syntax.terms import Compound, Term, operands
from causelog.values import Predicate

RANDOM_CONSTRAINT = Check("random-constraint", Severity.WARNING)
_ONLY_FACTS = "a mega-example can only hold plain facts"
_ONLY_EVIDENCE = "an example can only hold evidence without variables"


def read_program(files: Files, tables: Tables = NO_TABLES) -> Program:
    return _Reader(files, tables).read()


class _Reader:
    def __init__(self, files: Files, tables: Tables) -> None:
        self._files, self._tables = files, tables
        self._program = Program()
        self._sections = Sections(f for f in files.loaded if f.form is not Form.LFI_EXAMPLES)
        weighted = {f.parsed.source.path for f in files.loaded if f.form is Form.PROBFOIL_LOG}
        self._statements = StatementReader(self._program, self._sections, weighted)
        self._directives: list[tuple[Written, Term, bool]] = []
        self._host = HostRules((), are_keyed=False)
        self._opaque_directive: Span | None = None

    def read(self) -> Program:
        program, sections = self._program, self._sections
        self._read_pragmas()
        self._read_clauses()
        self._read_examples()
        self._read_directives()
        self._mark_namesakes()
        program.questions = [q for s in self._files.sources.values() for q in questions_in(s)]
        program.clauses = without_idle_weights(program.clauses, self._with_facts())
        rewrite_continuous(program, sections, self._statements)
        self._assign_roles()
        self._drop_invalid_noise()
        self._drop_unknown_predicates(program.declared_observed)
        self._drop_unknown_predicates(program.hidden)
        self._drop_random_constraints()
        self._attach_tables()
        self._place_facts()
        self._set_clauses(program.clauses)
        self._add_default_noise()
        if rewritten := without_random_lists(program):
            self._set_clauses(rewritten)
            self._assign_roles()
        self._mark_unsupported_calls()
        program.engine = self._engine()
        program.is_learned |= sections.has_learner_data or sections.has_clause_list
        return program

    def _engine(self) -> Engine:
        program, sources = self._program, self._files.sources
        weighted = (clause for clause in program.clauses if clause.probabilities)
        spans = (c.span for c in weighted if any(c.probabilities) or not c.is_understood)
        annotated = (text_at(sources, span) for span in spans)
        has_blocks = self._sections.has_blocks or self._sections.has_learner_data
        return engine_of(self._files.tried[0], program.written, annotated, has_blocks)

    def _set_clauses(self, clauses: list[Clause]) -> None:
        self._program.clauses = sorted(clauses, key=lambda c: self._files.order(c.span))
        vars(self._program).pop("clauses_of", None)

    def _read_pragmas(self) -> None:
        program = self._program
        program.pragmas = [p for file in self._files.loaded for p in file.parsed.pragmas]
        pragmas = read_pragmas(program.pragmas)
        program.declared_observed, program.hidden = pragmas.observed, pragmas.hidden
        program.observed, program.noise = pragmas.random, pragmas.noise
        for predicate, span in program.observed.items():
            anyone = tuple(Var(f"X{position}") for position in range(predicate.arity))
            program.clauses.append(Clause((Literal(predicate, anyone, span),), (), span, (None,)))
        for diagnostic in self._files.diagnostics + self._tables.diagnostics + pragmas.diagnostics:
            program.diagnostics.append(diagnostic)
            program.gaps.append(Gap(diagnostic.message, diagnostic.span, None))

    def _read_clauses(self) -> None:
        sections, statements = self._sections, self._statements
        for fact, span in sections.program.weighted_facts + sections.host.weighted_facts:
            statements.weighted_fact(fact, span)
        rules, declarations = self._set_aside(sections.program, is_host=False)
        host_rules, host_declarations = self._set_aside(sections.host, is_host=True)
        for written in rules + [written for written in host_rules if is_annotated(written.term)]:
            statements.clause(written, sections.program)
        called = {literal.predicate for c in self._program.clauses for literal in c.body}
        for predicate, written in declarations + host_declarations:
            if predicate in called:
                statements.clause(written, sections.program)
            else:
                statements.declaration(written)
        host_rules = [written for written in host_rules if not is_annotated(written.term)]
        host_rules = self._without_host_facts(host_rules)
        self._host = HostRules(host_rules, sections.has_learner_data)
        if host_rules:
            self._read_called(self._program.clauses)
        for written in host_rules:
            if changed := called.intersection(changed_predicates(written.term) or ()):
                message = f"this Prolog rule changes {code(min(changed))} while it runs"
                statements.give_up(UNSUPPORTED.at(written.span, message), written.span, changed)

    def _set_aside(
        self, section: Section, is_host: bool
    ) -> tuple[list[Written], list[tuple[Predicate, Written]]]:
        """The clauses and the declarations. Directives wait until the predicates are known."""
        rules, declarations = [], []
        for written in section.others:
            term = written.term
            if (
                isinstance(term, Compound)
                and term.name in (":-", "?-")
                and len(term.arguments) == 1
            ):
                if term.name == ":-":
                    self._directives.append((written, term.arguments[0], is_host))
            elif predicate := declared_name(term, self._sections.has_learner_data):
                declarations.append((predicate, written))
            else:
                rules.append(written)
        return rules, declarations

    def _without_host_facts(self, host_rules: list[Written]) -> list[Written]:
        others = []
        for written in host_rules:
            is_negative = isinstance(written.term, Compound) and written.term.name == NEGATIVE.name
            if is_fact(written.term) or (is_negative and self._sections.has_learner_data):
                self._statements.clause(written, self._sections.host)
            else:
                others.append(written)
        return others

    def _read_called(self, callers: Iterable[Clause]) -> None:
        """Read the host rules that these clauses need, and those that they need in turn."""
        clauses = self._program.clauses
        # A learner joins background clauses to those of the data. PITA keeps a block to itself.
        is_joined = self._sections.has_learner_data
        own = {h.predicate for c in clauses if c.probabilities or not is_joined for h in c.heads}
        pending = list(callers)
        for caller in pending:
            for literal in caller.body:
                for written in (
                    () if literal.predicate in own else self._host.take(literal.predicate)
                ):
                    known = len(clauses)
                    self._statements.clause(written, self._sections.host)
                    pending += clauses[known:]
        while self._host.for_one_example:
            written, called = self._host.for_one_example.pop()
            diagnostic = UNSUPPORTED.at(written.span, _ONLY_FACTS)
            self._statements.give_up(diagnostic, written.span, [called])

    def _read_examples(self) -> None:
        program, sections = self._program, self._sections
        for example in sections.examples.values():
            spans = [span for _, span in example.weighted_facts]
            for written in example.others:
                known = len(program.clauses)
                self._statements.clause(written, example)
                spans += [clause.span for clause in program.clauses[known:]]
                del program.clauses[known:]
            for span in spans:
                diagnostic = UNSUPPORTED.at(span, _ONLY_FACTS)
                self._statements.give_up(diagnostic, span, None)
        if program.signatures and sections.has_learner_data:
            declared = {signature.predicate for signature in program.signatures}
            split_by_key(sections.host, sections.examples, declared | self._in_clauses())

    def _read_directives(self) -> None:
        own = self._in_clauses() | self._with_facts().keys() | BUILTINS.keys()
        for written, goal, is_host in self._directives:
            self._program.written.append(written)
            if all(map(is_set_up, operands(goal, ","))):
                continue
            if found := self._statements.constraint(written, goal):
                constraint, auxiliaries = found
                calls = {lit.predicate for c in (constraint, *auxiliaries) for lit in c.body}
                if not is_host and not calls <= own:
                    self._read_called([constraint, *auxiliaries])
                    own |= self._in_clauses()
                if calls <= own | {clause.heads[0].predicate for clause in auxiliaries}:
                    self._program.clauses += auxiliaries
                    self._program.constraints.append(constraint)
                    continue
            changed = changed_predicates(written.term)
            changed = None if shares_coins(goal) else changed
            if not is_host or changed is None or own.intersection(changed):
                message = "Causelog does not run this directive"
                self._statements.give_up(
                    UNSUPPORTED.at(written.span, message), written.span, changed
                )
                self._opaque_directive = written.span

    def _mark_namesakes(self) -> None:
        """The main file is left out, since what it consults joins its module."""
        for written, goal, _ in self._directives:
            span = written.span
            is_module = declares_module(goal) and span.path != self._files.tried[0]
            if is_module and (
                shared := namesakes(span.path, self._program.clauses, self._sections)
            ):
                message = f"this module and another file each define their own {code(shared[0])}"
                self._statements.give_up(UNSUPPORTED.at(span, message), span, shared)

    def _assign_roles(self) -> None:
        program = self._program
        mentioned = [lit.predicate for c in program.constraints + program.calls for lit in c.body]
        declared = program.noise.keys() - program.default_noise.keys()
        program.roles = roles_of(program.clauses, self._with_facts(), mentioned, declared)
        program.roles |= {use.head: Role.RANDOM for use in program.default_noise.values()}
        asked = (lit.predicate for request in program.requests for lit in request.call.body)
        program.roles |= {p: Role.RANDOM for p in asked if p in program.value_positions}
        program.with_facts = set(self._with_facts())

    def _add_default_noise(self) -> None:
        program = self._program
        program.default_noise = default_noise(program)
        for coin, use in program.default_noise.items():
            program.noise[coin] = program.own_clauses(coin)[0].span
            program.roles[use.head] = Role.RANDOM

    def _drop_invalid_noise(self) -> None:
        program = self._program
        while invalid := {p: why for p in program.noise if (why := why_not_noise(program, p))}:
            for predicate, reason in invalid.items():
                span = program.noise.pop(predicate)
                if not self._files.diagnostics:  # Otherwise its fact may be what was not read.
                    message = f"{code(predicate)} {reason}, so it cannot be noise"
                    self._statements.give_up(INVALID_PRAGMA.at(span, message), span, None)
            self._assign_roles()

    def _drop_unknown_predicates(self, named: dict[Predicate, Span]) -> None:
        program = self._program
        random = [p for p, role in program.roles.items() if role is Role.RANDOM]
        random = [p for p in random if not isinstance(p, Quantity)] + [*program.value_positions]
        for predicate in [p for p in named if p not in random]:
            span = named.pop(predicate)
            if not self._files.diagnostics:  # Otherwise its clauses may be what was not read.
                message = why_not_random(predicate, random)
                self._statements.give_up(INVALID_PRAGMA.at(span, message), span, None)

    def _drop_random_constraints(self) -> None:
        program = self._program
        kept = []
        for constraint in program.constraints:
            if random := [lit for lit in constraint.body if program.can_vary(lit.predicate)]:
                message = "this constraint names a random atom, so it constrains nothing"
                note = (
                    "A constraint says which databases are legal. To rule worlds out, define an "
                    f"atom for them and give it as {code('evidence(..., false)')}."
                )
                program.diagnostics.append(
                    RANDOM_CONSTRAINT.at(random[0].span, message, notes=[note])
                )
            else:
                kept.append(constraint)
        program.constraints = kept

    def _mark_unsupported_calls(self) -> None:
        program = self._program
        undefined = {p for p, r in program.roles.items() if r is Role.EXTERNAL} - program.with_facts
        for index, clause in enumerate(program.clauses):
            for literal in clause.body:
                if reason := self._why_unreadable(literal, literal.predicate in undefined):
                    program.clauses[index] = clause._replace(is_understood=False)
                    heads = [head.predicate for head in clause.heads]
                    self._statements.give_up(
                        UNSUPPORTED.at(literal.span, reason), clause.span, heads
                    )
        if span := self._opaque_directive:
            reason = "a directive that Causelog does not run may define a predicate"
            program.gaps.append(Gap(reason, span, tuple(sorted(undefined))))
        unread = {clause.span for clause in program.clauses if not clause.is_understood}
        for written in program.written:
            if written.span in unread and (changed := changed_predicates(written.term)) != []:
                reason = "a clause changes the program while it runs"
                program.gaps.append(Gap(reason, written.span, tuple(changed) if changed else None))

    def _why_unreadable(self, literal: Literal, is_undefined: bool) -> Prose | None:
        if literal.collects and self._program.can_vary(literal.predicate):
            return "Causelog cannot list every solution that this random goal might have"
        return why_unsupported(literal.predicate) if is_undefined else None

    def _attach_tables(self) -> None:
        program, database = self._program, self._sections.program
        for table in self._tables.attached:
            program.tables.append(with_keys(table, program.roles, program.signatures, database))
        if any(table.keys for table in program.tables):
            self._assign_roles()

    def _place_facts(self) -> None:
        """A fact is a clause of probability 1, an observation, or part of the database."""
        program, sections = self._program, self._sections
        random = {predicate for predicate, role in program.roles.items() if role.can_vary}
        goals = (g for c in program.clauses + program.constraints + program.calls for g in c.body)
        collects = any(literal.collects for literal in goals)
        shared = Section()
        for section in sections.program, sections.host:
            for predicate, table in section.facts.items():
                role = program.roles.get(predicate, Role.EXTERNAL)
                # findall sees the order of facts among rules, which only a list of clauses keeps.
                is_clause = role.can_vary or (collects and role is Role.INTERNAL)
                is_observation = predicate in program.observed or (
                    section is sections.host and role.can_vary
                )
                if is_clause and not is_observation:
                    program.clauses += table.as_clauses(predicate)
                else:
                    shared.table(predicate).extend(table)
        for section in (shared, *sections.examples.values()) if collects else ():
            for table in section.facts.values():
                table.sort(self._files.order)
        has_examples = sections.has_learner_data or program.observed
        is_called = any(lit.predicate == NEGATIVE for c in program.clauses for lit in c.body)
        observed = random | ({NEGATIVE} if has_examples and not is_called else set())
        interpretations = self._read_interpretations()
        program.databases = databases_of(shared, sections.examples, observed, interpretations)

    def _read_interpretations(self) -> list[Interpretation]:
        reader = ExampleReader()
        for parsed, _, form in self._files.loaded:
            if form is Form.LFI_EXAMPLES:
                reader.read(self._files.sources[parsed.source.path], parsed)
        for span in reader.unread:
            self._statements.give_up(UNSUPPORTED.at(span, _ONLY_EVIDENCE), span, None)
        return reader.interpretations

    def _in_clauses(self) -> set[Predicate]:
        return {lit.predicate for c in self._program.clauses for lit in c.heads + c.body}

    def _with_facts(self) -> dict[Predicate, None]:
        return {predicate: None for section in self._sections for predicate in section.facts}
