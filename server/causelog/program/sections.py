"""Sorts statements by the part of the file they stand in: program, host Prolog or mega-example."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from causelog.facts.fact_tables import FactTable
from causelog.limits import Budget
from causelog.program.clauses import Clause, Literal, Request
from causelog.program.loading import LoadedFile
from causelog.program.plain_statements import (
    DECLARING_NAMES,
    ground_request,
    weighted_fact,
    weighted_rule,
)
from causelog.source import Span
from causelog.syntax import GroundRule
from causelog.syntax.terms import Compound, Constant, ListTerm, Term, Variable
from causelog.values import Predicate

_LEARNER_DIRECTIVES = {"sc", "lift", "lemur", "phil", "pascal"}
_BLOCKS = {"lpad", "plp", "in", "bg"}


class Written(NamedTuple):
    """A statement, or one clause of a learner's list."""

    term: Term
    span: Span
    origin: int
    """The offset that the term's own offsets count from."""
    is_conditional: bool = False
    """Whether it stands under a `:- if` that cannot be decided."""

    def place(self, term: Term) -> Span:
        return Span(self.span.path, self.origin + term.start, self.origin + term.end)


class Section:
    """The statements of one part of a file."""

    def __init__(self) -> None:
        self.facts: dict[Predicate, FactTable] = {}
        self.weighted: list[Clause] = []
        """The ground clauses with probabilities that needed no grammar."""
        self.requests: list[Request] = []
        """The same for ground queries and evidence."""
        self.others: list[Written] = []

    def table(self, predicate: Predicate) -> FactTable:
        if (table := self.facts.get(predicate)) is None:
            table = self.facts[predicate] = FactTable()
        return table

    def take(self, predicate: Predicate, table: FactTable) -> None:
        """The table may become this section's own, since a copy of a large one is dear."""
        if (own := self.facts.setdefault(predicate, table)) is not table:
            own.extend(table)

    def absorb(self, other: Section) -> None:
        for predicate, theirs in other.facts.items():
            self.take(predicate, theirs)
        self.weighted += other.weighted
        self.requests += other.requests
        self.others += other.others


class Sections:
    """All parts of a program's files."""

    def __init__(self, files: Iterable[LoadedFile], budget: Budget) -> None:
        self.program = Section()
        self.host = Section()
        """What stands outside the blocks of a cplint file, or outside a learner's mega-examples."""
        self.examples: dict[str, Section] = {}
        self.has_learner_data = self.has_blocks = self.has_clause_list = False
        for file in files:
            _FileSplitter(self, file).run(budget)

    def __iter__(self) -> Iterator[Section]:
        return iter((self.program, self.host, *self.examples.values()))

    def with_facts(self) -> dict[Predicate, None]:
        return {predicate: None for section in self for predicate in section.facts}


class _FileSplitter:
    def __init__(self, sections: Sections, file: LoadedFile) -> None:
        self._sections, self._file = sections, file
        self._outside = self._current = Section()
        self._has_host = False
        self._conditions: list[bool | None] = []

    def run(self, budget: Budget) -> None:
        parsed = self._file.parsed
        table, path = parsed.table, parsed.source.path
        for is_data, numbers in table.runs(DECLARING_NAMES):
            if is_data and not self._conditions:
                for predicate, own in table.by_predicate(numbers).items():
                    self._current.table(predicate).add_statements(parsed, own)
                continue
            for number in budget.checked(numbers):
                start = table.starts[number]
                span = tuple.__new__(Span, (path, start, start + table.lengths[number]))
                if self._conditions or not self._take_plain(number, span):
                    self._place(Written(table[number].term, span, start, None in self._conditions))
        (self._sections.host if self._has_host else self._sections.program).absorb(self._outside)

    def _take_plain(self, number: int, span: Span) -> bool:
        """Whether the statement could be taken without the grammar."""
        table, section = self._file.parsed.table, self._current
        row, weight = table.rows[number], table.probabilities[number]
        if (predicate := table.predicates[number]) is None:
            rule = table[number].plain
            if not isinstance(rule, GroundRule) or not (clause := weighted_rule(rule, span)):
                return False
            section.weighted.append(clause)
        elif predicate.name in DECLARING_NAMES:
            if not (request := ground_request(table.text, row, span)):
                return False
            section.requests.append(request)
        elif weight is not None and weight <= 1:
            section.weighted.append(weighted_fact(predicate, row, weight, span))
        else:
            return False
        return True

    def _place(self, written: Written) -> None:
        match written.term:
            case Compound(":-", (goal,)) if self._follow_condition(goal):
                pass
            case _ if False in self._conditions:
                pass
            case Compound(":-", (Constant(str(name)),)) if self._follow_block(name):
                pass
            case Compound("begin", (Compound("model", (key,)),)):
                self._sections.has_learner_data = True
                name = "".join(self._text(written.place(key)).split())
                self._current = self._sections.examples.setdefault(name, Section())
            case Compound("end", (Compound("model", (_,)),)):
                self._current = self._outside
            case Compound("in" | "bg" as block, (ListTerm() as clauses,)) if (
                self._has_host or self._file.is_data
            ):
                self._block(block).others += _listed_clauses(written, clauses)
            case (ListTerm() as clauses) | Compound("=", (Variable(), ListTerm() as clauses)):
                self._sections.has_clause_list = True
                self._current.others += _listed_clauses(written, clauses)
            case Constant("true"):  # The toplevel prints this between its answers.
                pass
            case _:
                self._current.others.append(written)

    def _text(self, span: Span) -> str:
        return self._file.parsed.source.text[span.start : span.end]

    def _follow_condition(self, goal: Term) -> bool:
        match goal:
            case Compound("if", (test,)):
                self._conditions.append(_decide(test))
            case Compound("elif", (_,)) if self._conditions:
                self._conditions[-1] = None
            case Constant("else") if self._conditions:
                taken = self._conditions[-1]
                self._conditions[-1] = None if taken is None else not taken
            case Constant("endif") if self._conditions:
                self._conditions.pop()
            case _:
                return False
        return True

    def _follow_block(self, directive: str) -> bool:
        edge, _, block = directive.partition("_")
        if directive in _LEARNER_DIRECTIVES:
            self._sections.has_learner_data = self._has_host = True
        elif edge == "begin" and block in _BLOCKS:
            self._sections.has_blocks = self._has_host = True
            self._current = self._block(block)
        elif edge == "end" and block in _BLOCKS:
            self._current = self._outside
        else:
            return False
        return True

    def _block(self, name: str) -> Section:
        is_starting_theory = name == "in" and self._file.is_data
        return Section() if is_starting_theory else self._sections.program


def _decide(test: Term) -> bool | None:
    match test:
        case Constant("true" | "false" | "fail" as value):
            return bool(value == "true")
    return None


def as_clauses(predicate: Predicate, table: FactTable) -> Iterator[Clause]:
    return (Clause((Literal(predicate, row, span),), (), span) for row, span in table)


def _listed_clauses(written: Written, clauses: ListTerm) -> list[Written]:
    items = clauses.items if clauses.tail is None else (*clauses.items, clauses.tail)
    return [written._replace(term=item, span=written.place(item)) for item in items]
