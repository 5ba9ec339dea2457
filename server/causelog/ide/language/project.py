"""Files that share their predicates, and what is known about each predicate."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from causelog.explain.report import PredicateReport, Report
from causelog.ide.language.index import FileIndex, Passage
from causelog.ide.language.mentions import UNKNOWN_GOAL, Mention, Use
from causelog.ide.language.vocabulary import is_provided
from causelog.program.clauses import Role
from causelog.source import Span
from causelog.values import Predicate

_MODES = [Predicate(name, 2) for name in ("modeh", "modeb")]


class Occurrence(NamedTuple):
    """A mention, with the predicate that it means and its place in the file."""

    predicate: Predicate
    mention: Mention
    span: Span


class Project:
    """The files of the programs that one file is part of."""

    def __init__(self, files: Iterable[FileIndex], reports: list[Report]) -> None:
        self.files = list(dict.fromkeys(files))
        """The one that the user is in comes first."""
        self.reports = reports

    @cached_property
    def predicates(self) -> list[Predicate]:
        """The program's own, with those that it only calls."""
        mentioned = {self._unkeyed(p): None for file in self.files for p in file.uses}
        return [p for p in mentioned if p != UNKNOWN_GOAL and self.is_own(p)]

    def uses(self, predicate: Predicate) -> set[Use]:
        spellings = self._spellings(predicate)
        return {use for file in self.files for p in spellings for use in file.uses.get(p, ())}

    def is_defined(self, predicate: Predicate) -> bool:
        uses = self.uses(predicate)
        # A program that calls `do` or `neg` has taken the name for itself.
        is_taken = {Use.KEYWORD, Use.CALL} <= uses and predicate.name not in ("query", "evidence")
        return is_taken or any(use.defines for use in uses)

    def is_own(self, predicate: Predicate) -> bool:
        # These look like facts, and mark out a learner's data unless the program calls them.
        if predicate.name in ("begin", "end", "fold") and Use.CALL not in self.uses(predicate):
            return not is_provided(predicate)
        return self.is_defined(predicate) or not is_provided(predicate)

    def report(self, predicate: Predicate) -> PredicateReport | None:
        return next(
            (r.predicates[predicate] for r in self.reports if predicate in r.predicates), None
        )

    def role(self, predicate: Predicate) -> str | None:
        """The latest report's. Before there is one, the heads settle some roles."""
        if not self.is_own(predicate):
            return None
        if report := self.report(predicate):
            return report.role
        uses = self.uses(predicate)
        if Use.CHANCE in uses:
            return Role.RANDOM
        return Role.EXTERNAL if Use.FACT in uses and Use.RULE not in uses else None

    def namesakes(self, name: str) -> list[Predicate]:
        return sorted(predicate for predicate in self.predicates if predicate.name == name)

    def occurrences_in(self, file: FileIndex, passages: Iterable[Passage]) -> Iterator[Occurrence]:
        for passage in passages:
            for mention in passage.mentions:
                if predicate := self._meant(passage, mention):
                    yield Occurrence(predicate, mention, file.span(passage, mention))

    def occurrence_at(self, offset: int) -> Occurrence | None:
        file = self.files[0]
        near = self.occurrences_in(file, file.passages(offset, offset))
        touched = [found for found in near if found.span.start <= offset <= found.span.end]
        # Between a name and an operator, as in `a|=b`, the name is meant.
        return min(touched, key=lambda found: not self.is_own(found.predicate), default=None)

    def occurrences(
        self, predicate: Predicate, uses: Collection[Use] = tuple(Use), most: int | None = None
    ) -> Iterator[Occurrence]:
        """File by file, in order. `most` bounds the statements of each use in each file."""
        for file in self.files:
            numbers = {
                number
                for spelling in self._spellings(predicate)
                for use, statements in file.uses.get(spelling, {}).items()
                if use in uses
                for number in islice(file.numbers(statements), most)
            }
            found = self.occurrences_in(file, [*map(file.passage, numbers), *file.asides])
            wanted = (o for o in found if o.predicate == predicate and o.mention.use in uses)
            yield from sorted(wanted, key=lambda occurrence: occurrence.span)

    def _meant(self, passage: Passage, mention: Mention) -> Predicate | None:
        predicate = self._unkeyed(mention.predicate)
        if mention.within and self.is_defined(mention.within):
            return None
        # An open bracket has too few arguments so far, or has swallowed the next goals.
        is_open = (
            mention.arguments and mention.term and mention.term.end == passage.end - passage.start
        )
        if passage.is_broken and is_open and not self.uses(predicate):
            namesakes = self.namesakes(predicate.name)
            longer = (other for other in namesakes if other.arity > predicate.arity)
            return next(longer, namesakes[-1] if namesakes else predicate)
        return predicate

    def _unkeyed(self, predicate: Predicate) -> Predicate:
        return self._keyed.get(predicate, predicate)

    def _spellings(self, predicate: Predicate) -> list[Predicate]:
        longer = Predicate(predicate.name, predicate.arity + 1)
        return [predicate, longer] if longer in self._keyed else [predicate]

    @cached_property
    def _keyed(self) -> dict[Predicate, Predicate]:
        """A learner's data may give each declared predicate its mega-example as first argument."""
        declared = {
            mention.predicate
            for file in self.files
            for mode in _MODES
            for statement in file.uses.get(mode, {}).get(Use.KEYWORD, ())
            for mention in file.mentions_of(statement)
            if mention.within
        }
        keyed = {Predicate(name, arity + 1): Predicate(name, arity) for name, arity in declared}
        return {longer: predicate for longer, predicate in keyed.items() if longer not in declared}
