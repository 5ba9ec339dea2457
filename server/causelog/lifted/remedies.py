"""The natural constraints that might rule a witness out, and whether a database obeys them."""

from collections.abc import Iterator
from enum import Enum
from itertools import combinations, count
from typing import NamedTuple

from causelog.graphs import is_cyclic, strongly_connected
from causelog.lifted.theory import Theory, is_plain_data
from causelog.lifted.witnesses import Facts
from causelog.limits import Budget
from causelog.program.loading import Files
from causelog.program.program import Program
from causelog.program.reader import read_program
from causelog.program.sorts import Sort
from causelog.values import Predicate, Row, Value, show

_MOST_RELATIONS = 3


class RemedyKind(Enum):
    """What a constraint demands of a relation."""

    IRREFLEXIVE = "irreflexive"
    ACYCLIC = "acyclic"
    UNIQUE = "unique"


class BinaryRelation(NamedTuple):
    """Two arguments of a predicate."""

    predicate: Predicate
    start: int
    end: int

    def atom(self, start: str, end: str, others: str = "_") -> str:
        names = {self.start: start, self.end: end}
        arguments = (names.get(position, others) for position in range(self.predicate.arity))
        return f"{show(self.predicate.name)}({','.join(arguments)})"


class Restriction(NamedTuple):
    """A constraint that might rule a witness out."""

    kind: RemedyKind
    relations: tuple[BinaryRelation, ...]
    """Several are acyclic together, as `mother` and `father` are."""

    def lines(self, program: Program) -> list[str]:
        first = self.relations[0]
        if self.kind is RemedyKind.IRREFLEXIVE:
            return [f":- {first.atom('X', 'X')}."]
        if self.kind is RemedyKind.UNIQUE:
            return [f":- {first.atom('X', 'Y')}, {first.atom('X', 'Z')}, Y \\= Z."]
        stem = "_".join(relation.predicate.name for relation in self.relations)
        names = (f"{stem}_chain{n or ''}" for n in count())
        chain = show(next(name for name in names if Predicate(name, 2) not in program.roles))
        steps = [relation.atom("X", "Y") for relation in self.relations]
        return [
            *(f"{chain}(X,Y) :- {step}." for step in steps),
            *(f"{chain}(X,Z) :- {step}, {chain}(Y,Z)." for step in steps),
            f":- {chain}(X,X).",
        ]

    def is_obeyed(self, facts: dict[Predicate, list[Row]]) -> bool:
        successors: dict[Value, set[Value]] = {}
        for predicate, start, end in self.relations:
            for row in facts.get(predicate, ()):
                successors.setdefault(row[start], set()).add(row[end])
        if self.kind is RemedyKind.IRREFLEXIVE:
            return not any(start in ends for start, ends in successors.items())
        if self.kind is RemedyKind.UNIQUE:
            return all(len(ends) == 1 for ends in successors.values())
        return not any(is_cyclic(part, successors) for part in strongly_connected(successors))


Remedy = tuple[Restriction, ...]


def candidate_remedies(program: Program, witness: Facts) -> list[Remedy]:
    """Those that the witness breaks: single restrictions first, then pairs."""
    facts: dict[Predicate, list[Row]] = {}
    for predicate, row in witness:
        facts.setdefault(predicate, []).append(row)
    restrictions = list(_restrictions(program, facts))
    pairs = (pair for pair in combinations(restrictions, 2) if pair[0].kind is not pair[1].kind)
    remedies: list[Remedy] = [*zip(restrictions), *pairs]
    return [remedy for remedy in remedies if not all(r.is_obeyed(facts) for r in remedy)]


def with_remedy(program: Program, remedy: Remedy, budget: Budget) -> Theory:
    """The theory after the fix, read from the very text that the fix would add."""
    lines = [line for restriction in remedy for line in restriction.lines(program)]
    # A fact makes each predicate the file's own. The theory does not look at facts.
    facts = (relation.atom("a", "a", "a") + "." for own in remedy for relation in own.relations)
    text = "\n".join([*lines, *facts])
    return Theory(program, read_program(Files("", lambda _: text, (), budget, {})))


def _restrictions(program: Program, witness: dict[Predicate, list[Row]]) -> Iterator[Restriction]:
    called = {p: None for callees in program.dependencies.values() for p in callees}
    relations = [
        BinaryRelation(predicate, *positions)
        for predicate in called
        if is_plain_data(program, predicate)
        for positions in combinations(range(predicate.arity), 2)
    ]

    def sort_of(relation: BinaryRelation) -> Sort | None:
        start, end = (program.sorts.of((relation.predicate, i)) for i in relation[1:])
        return start if start is end else None

    used = [relation for relation in relations if relation.predicate in witness]
    for relation in sorted(used, key=lambda relation: not sort_of(relation))[:_MOST_RELATIONS]:
        if sort := sort_of(relation):
            yield Restriction(RemedyKind.IRREFLEXIVE, (relation,))
            yield Restriction(RemedyKind.ACYCLIC, (relation,))
            kin = tuple(other for other in relations if sort_of(other) is sort)
            if 1 < len(kin) <= _MOST_RELATIONS and relation == next(r for r in used if r in kin):
                yield Restriction(RemedyKind.ACYCLIC, kin)
        predicate, start, end = relation
        yield Restriction(RemedyKind.UNIQUE, (relation,))
        yield Restriction(RemedyKind.UNIQUE, (BinaryRelation(predicate, end, start),))
