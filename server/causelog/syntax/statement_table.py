"""The statements of a text, with a column for each field."""

from array import array
from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import compress, count
from operator import and_, is_none, not_
from typing import Any

from causelog.syntax.facts import Fact
from causelog.syntax.statements import Statement
from causelog.values import Predicate, Row


class StatementTable:
    """A plain fact is only a cell in each column, until someone asks for its `Statement`.

    That object, with its text, would take twice the memory of all the rest.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.starts, self.lengths = array("i"), array("i")
        self.predicates: list[Predicate | None] = []
        """`None` for a statement that is no plain fact."""
        self.rows: list[Row] = []
        self.probabilities: list[float | None] = []
        self.made: list[Statement | None] = []

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, number: int) -> Statement:
        if (statement := self.made[number]) is None:
            start = self.starts[number]
            fields = self.predicates[number], self.rows[number], self.probabilities[number]
            text = self.text[start : start + self.lengths[number]]
            statement = self.made[number] = Statement(text, tuple.__new__(Fact, fields))
        return statement

    def all(self) -> list[Statement]:
        unmade = list(compress(count(), map(not_, self.made)))
        for number in unmade:
            _ = self[number]
        return self.made  # type: ignore[return-value]

    def besides_facts(self) -> Iterator[tuple[int, Statement]]:
        """Each with its start."""
        numbers = compress(count(), map(not_, self.predicates))
        return ((self.starts[number], self[number]) for number in numbers)

    def runs(self, excluded: Container[str]) -> Iterator[tuple[bool, range]]:
        """Adjacent statements that all are, or all are not, facts without a probability.

        Facts with an `excluded` name are not.
        """
        included = {p for p in set(self.predicates) if p and p.name not in excluded}
        are_included = map(included.__contains__, self.predicates)
        flags = bytes(map(and_, are_included, map(is_none, self.probabilities), strict=True))
        start = 0
        while start < len(flags):
            if (end := flags.find(not flags[start], start)) < 0:
                end = len(flags)
            yield bool(flags[start]), range(start, end)
            start = end

    def by_predicate(self, numbers: range) -> dict[Predicate, array[int]]:
        """For a run of facts."""
        groups: dict[Any, array[int]] = defaultdict(lambda: array("i"))
        for number in numbers:
            groups[self.predicates[number]].append(number)
        return groups

    def add(self, start: int, statement: Statement) -> None:
        """For one that is no plain fact."""
        self.starts.append(start)
        self.lengths.append(len(statement.text))
        self.predicates.append(None)
        self.rows.append(())
        self.probabilities.append(None)
        self.made.append(statement)

    def extend(self, other: StatementTable, part: slice, shift: int) -> None:
        """With statements of an earlier text, which stand so much further on in this one."""
        starts = other.starts[part]
        self.starts += array("i", [start + shift for start in starts]) if shift else starts
        self.lengths += other.lengths[part]
        self.predicates += other.predicates[part]
        self.rows += other.rows[part]
        self.probabilities += other.probabilities[part]
        self.made += other.made[part]
