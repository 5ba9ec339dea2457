"""The finitely many values that a search for a witness may use in each sort."""

from collections.abc import Iterator
from itertools import count, islice, product
from string import ascii_lowercase

from causelog.program.arithmetic import ARITHMETIC_COMPARISONS
from causelog.program.clauses import Clause, Role
from causelog.program.patterns import Var, is_ground, leaves, substitute, variables_in
from causelog.program.program import Program
from causelog.program.sorts import Sort
from causelog.values import Real, Value, show

_MOST_NAMED = 8
_MOST_TERMS = 16
_ARITHMETIC = {*ARITHMETIC_COMPARISONS, "is", "succ", "plus", "between"}


class Universe:
    """The sort `None` serves the variables that only occur inside terms and built-ins."""

    def __init__(self, program: Program, clauses: list[Clause], size: int) -> None:
        self._program, self._size = program, size
        self._numbers: dict[Sort | None, dict[Value, None]] = {}
        self._chances: set[Sort | None] = set()
        self._values: dict[Sort | None, list[Value]] = {}
        self._terms: dict[Sort | None, dict[Value, None]] = {}
        self.strangers: set[Value] = set()
        """The individuals that no clause names."""
        rules = [clause for clause in clauses if not clause.is_ground_fact]
        self._in_rules = {a for clause in rules for a in clause.patterns() if is_ground(a)}
        self.is_partial = False
        """Whether some sort lacks values that the program names."""
        for clause in rules:
            self._note_numbers(clause)
        # A witness is replayed on the whole program, so it must suit the other rules too.
        for clause in program.clauses:
            if clause.body:
                self._note_numbers(clause, takes_limits=False)
        for clause in rules:
            self._note_terms(clause)

    def of(self, sort: Sort | None) -> list[Value]:
        return list(dict.fromkeys([*self._atomic(sort), *self._terms.get(sort, ())]))

    def reaches(self, fact: Clause) -> bool:
        """Whether a rule could use one of the atoms of a ground fact."""
        sort_of = self._program.sorts.of
        return any(
            all(
                value in self._in_rules or value in self.of(sort_of((head.predicate, position)))
                for position, value in enumerate(head.arguments)
            )
            for head in fact.heads
        )

    def _atomic(self, sort: Sort | None) -> list[Value]:
        if sort not in self._values:
            if sort in self._chances:
                new: list[Value] = [Real(0.5)]
            elif sort in self._numbers:
                new = [*range(1, self._size + 1), *islice(self._numbers[sort], _MOST_NAMED)]
            else:
                new = list(islice(self._unused_names(sort), self._size))
                self.strangers.update(new)
            named = sorted(sort.named_values if sort else (), key=lambda v: v not in self._in_rules)
            self.is_partial |= len(named) > _MOST_NAMED
            self._values[sort] = new + named[:_MOST_NAMED]
        return self._values[sort]

    def _unused_names(self, sort: Sort | None) -> Iterator[str]:
        stem = sort and self._program.sorts.name(sort)
        if stem and show(stem) == stem:
            names = (f"{stem}{n}" for n in count(1))
        else:
            names = (f"{letter}{n or ''}" for n in count() for letter in ascii_lowercase)
        taken = self._program.named_constants
        return (name for name in names if name not in taken and name not in self.strangers)

    def _note_numbers(self, clause: Clause, takes_limits: bool = True) -> None:
        sorts = self._program.sorts
        for literal in clause.body:
            name = literal.predicate.name
            if self._program.roles[literal.predicate] is Role.BUILTIN and name in _ARITHMETIC:
                limits = [leaf for leaf, _ in leaves(literal.arguments) if type(leaf) is int]
                near = (
                    [n + step for n in limits for step in (0, 1, -1)]
                    if name != "is" and takes_limits
                    else []
                )
                for variable in variables_in(literal.arguments):
                    sort = sorts.of_variable(clause, variable)
                    self._numbers.setdefault(sort, {}).update(dict.fromkeys(near))
        for probability in clause.probabilities:
            for variable in variables_in([probability]):
                if sort := sorts.of_variable(clause, variable):
                    self._numbers.setdefault(sort, {})
                    if variable == probability:
                        self._chances.add(sort)

    def _note_terms(self, clause: Clause) -> None:
        """One layer of each compound term that a clause writes."""
        sorts = self._program.sorts
        for literal in clause.heads + clause.body:
            if self._program.roles[literal.predicate] is Role.BUILTIN:
                continue
            for position, argument in enumerate(literal.arguments):
                if type(argument) is not Var and not is_ground(argument):
                    variables = variables_in([argument])
                    ranges = [self._atomic(sorts.of_variable(clause, v)) for v in variables]
                    terms = self._terms.setdefault(sorts.of((literal.predicate, position)), {})
                    for row in islice(product(*ranges), max(_MOST_TERMS - len(terms), 0)):
                        terms[substitute(argument, dict(zip(variables, row, strict=True)))] = None
