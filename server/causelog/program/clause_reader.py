"""Reads the statements of all files, in the order that they depend on each other."""

from collections.abc import Iterable, Iterator

from causelog.diagnostics import UNSUPPORTED
from causelog.limits import Budget
from causelog.program.bodies import predicate_of
from causelog.program.builtins import BUILTINS
from causelog.program.clauses import Clause, Literal, Request, RequestKind
from causelog.program.databases import NEGATIVE, split_by_key
from causelog.program.declarations import declared_name
from causelog.program.directives import is_set_up, shares_coins
from causelog.program.dispatch import add_clause_table, add_dispatch
from causelog.program.engines import Engine, engine_of
from causelog.program.heads import is_annotated
from causelog.program.host import HostRules, is_fact
from causelog.program.library import choice_clauses
from causelog.program.loading import Files, Form
from causelog.program.modules import declares_module, namesakes
from causelog.program.patterns import Var
from causelog.program.pragmas import read_pragmas
from causelog.program.program import Gap, Program
from causelog.program.questions import questions_in
from causelog.program.roles import without_idle_weights
from causelog.program.sections import Section, Sections, Written
from causelog.program.statements import StatementReader, changed_predicates
from causelog.prose import code
from causelog.source import Span, text_at
from causelog.syntax.operators import STANDARD
from causelog.syntax.statements import read_statement
from causelog.syntax.terms import Compound, Term, operands
from causelog.values import Predicate

_ONLY_FACTS = "a mega-example can only hold plain facts"


class ClauseReader:
    """Gives a program that has its clauses and declarations, but no roles or databases yet."""

    def __init__(self, files: Files, sections: Sections, budget: Budget) -> None:
        self._files, self._sections, self._budget = files, sections, budget
        self._written_pragmas = [p for file in files.loaded for p in file.parsed.pragmas]
        self._pragmas = read_pragmas(self._written_pragmas)
        self._engine = engine_of(files.tried[0], sections, self._annotated_texts())
        weighted = {f.parsed.source.path for f in files.loaded if f.form is Form.PROBFOIL_LOG}
        self.statements = StatementReader(sections, self._engine, self._pragmas.random, weighted)
        self.opaque_directive: Span | None = None
        """One that was not run, and may have defined a predicate."""
        self._constraints: list[Clause] = []
        self._directives: list[tuple[Written, Term, bool]] = []
        self._host = HostRules((), are_keyed=False)

    def read(self) -> Program:
        statements, sections, pragmas = self.statements, self._sections, self._pragmas
        self._read_pragmas()
        self._read_clauses()
        self._read_examples()
        if self._directives:
            self._read_directives()
        self._mark_namesakes()
        if self._engine is Engine.PROBLOG:
            add_clause_table(statements, sections)
        add_dispatch(statements, sections)
        choices = list(choice_clauses(statements.clauses))
        has_learner_files = sections.has_learner_data or sections.has_clause_list
        return Program(
            clauses=without_idle_weights(statements.clauses + choices, sections.with_facts()),
            constraints=self._constraints,
            requests=statements.requests,
            unread_requests=statements.unread_requests,
            questions=[q for source in self._files.sources.values() for q in questions_in(source)],
            signatures=statements.signatures,
            written=statements.written,
            engine=self._engine,
            is_learned=statements.has_learned_form or has_learner_files,
            pragmas=self._written_pragmas,
            observed=pragmas.random,
            declared_observed=pragmas.observed,
            hidden=pragmas.hidden,
            noise=pragmas.noise | {c.heads[0].predicate: c.span for c in choices},
            decisions=statements.decisions,
            distributions=statements.distributions,
        )

    def _annotated_texts(self) -> Iterator[str]:
        section, sources = self._sections.program, self._files.sources
        yield from (text_at(sources, clause.span) for clause in section.weighted)
        yield from (text_at(sources, w.span) for w in section.others if is_annotated(w.term))

    def _read_pragmas(self) -> None:
        statements = self.statements
        for predicate, span in self._pragmas.random.items():
            anyone = tuple(Var(f"X{position}") for position in range(predicate.arity))
            statements.clauses.append(
                Clause((Literal(predicate, anyone, span),), (), span, (None,))
            )
        for diagnostic in self._files.diagnostics + self._pragmas.diagnostics:
            statements.diagnostics.append(diagnostic)
            statements.gaps.append(Gap(diagnostic.message, diagnostic.span, None))

    def _read_clauses(self) -> None:
        sections, statements = self._sections, self.statements
        statements.clauses += sections.program.weighted + sections.host.weighted
        rules, declarations = self._set_aside(sections.program, is_host=False)
        host_rules, host_declarations = self._set_aside(sections.host, is_host=True)
        for written in rules + [written for written in host_rules if is_annotated(written.term)]:
            self._budget.check()
            statements.clause(written, sections.program)
        called = {literal.predicate for c in self.statements.clauses for literal in c.body}
        for predicate, written in declarations + host_declarations:
            self._budget.check()
            if predicate in called:
                statements.clause(written, sections.program)
            else:
                statements.declaration(written)
        self._read_requests(called)
        host_rules = [written for written in host_rules if not is_annotated(written.term)]
        host_rules = self._without_host_facts(host_rules)
        self._host = HostRules(host_rules, sections.has_learner_data)
        if host_rules:
            self._read_called(self.statements.clauses)
        for written in host_rules:
            if changed := called.intersection(changed_predicates(written.term) or ()):
                message = f"this Prolog rule changes {code(min(changed))} while it runs"
                statements.give_up(UNSUPPORTED.at(written.span, message), written.span, changed)

    def _read_requests(self, called: set[Predicate]) -> None:
        statements, program = self.statements, self._sections.program
        is_mixed = bool(statements.requests)
        requests = program.requests + self._sections.host.requests
        if any(predicate.name in tuple(RequestKind) for predicate in called):
            own = [(r, self._written(r)) for r in requests]
            for _, written in own:
                if predicate_of(written.term) in called:
                    statements.clause(written, program)
            requests = [r for r, written in own if predicate_of(written.term) not in called]
        statements.requests += requests
        if is_mixed or self._sections.host.requests or self._files.loaded[1:]:
            statements.requests.sort(key=lambda request: self._files.order(request.span))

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
                self.statements.clause(written, self._sections.host)
            else:
                others.append(written)
        return others

    def _read_called(self, callers: Iterable[Clause]) -> None:
        """Read the host rules that these clauses need, and those that they need in turn."""
        clauses = self.statements.clauses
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
                    self.statements.clause(written, self._sections.host)
                    pending += clauses[known:]
        while self._host.for_one_example:
            written, called = self._host.for_one_example.pop()
            diagnostic = UNSUPPORTED.at(written.span, _ONLY_FACTS)
            self.statements.give_up(diagnostic, written.span, [called])

    def _read_examples(self) -> None:
        statements, sections = self.statements, self._sections
        for example in sections.examples.values():
            spans = [clause.span for clause in example.weighted]
            for written in example.others + list(map(self._written, example.requests)):
                known = len(statements.clauses)
                statements.clause(written, example)
                spans += [clause.span for clause in statements.clauses[known:]]
                del statements.clauses[known:]
            for span in spans:
                diagnostic = UNSUPPORTED.at(span, _ONLY_FACTS)
                self.statements.give_up(diagnostic, span, None)
        if statements.signatures and sections.has_learner_data:
            declared = {signature.predicate for signature in statements.signatures}
            split_by_key(sections.host, sections.examples, declared | self._in_clauses())

    def _read_directives(self) -> None:
        own = self._in_clauses() | self._sections.with_facts().keys()
        own |= {predicate for predicate, builtin in BUILTINS.items() if not builtin.is_procedural}
        for written, goal, is_host in self._directives:
            self.statements.written.append(written)
            if all(map(is_set_up, operands(goal, ","))):
                continue
            if found := self.statements.constraint(written, goal):
                constraint, auxiliaries = found
                calls = {lit.predicate for c in (constraint, *auxiliaries) for lit in c.body}
                if not is_host and not calls <= own:
                    self._read_called([constraint, *auxiliaries])
                    own |= self._in_clauses()
                if calls <= own | {clause.heads[0].predicate for clause in auxiliaries}:
                    self.statements.clauses += auxiliaries
                    self._constraints.append(constraint)
                    continue
            changed = changed_predicates(written.term)
            changed = None if shares_coins(goal) else changed
            if not is_host or changed is None or own.intersection(changed):
                message = "Causelog does not run this directive"
                self.statements.give_up(
                    UNSUPPORTED.at(written.span, message), written.span, changed
                )
                self.opaque_directive = written.span

    def _mark_namesakes(self) -> None:
        """The main file is left out, since what it consults joins its module."""
        for written, goal, _ in self._directives:
            span = written.span
            is_module = declares_module(goal) and span.path != self._files.tried[0]
            if is_module and (
                shared := namesakes(span.path, self.statements.clauses, self._sections)
            ):
                message = f"this module and another file each define their own {code(shared[0])}"
                self.statements.give_up(UNSUPPORTED.at(span, message), span, shared)

    def _in_clauses(self) -> set[Predicate]:
        return {lit.predicate for c in self.statements.clauses for lit in c.heads + c.body}

    def _written(self, request: Request) -> Written:
        """For one that was read without the grammar, and turns out to be a fact."""
        term = read_statement(text_at(self._files.sources, request.span), 0, STANDARD).term
        return Written(term, request.span, request.span.start)
