"""The facts that a program is grounded on: one database, or one for each mega-example."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from causelog.facts.fact_tables import FactTable
from causelog.program.lfi import Interpretation
from causelog.program.sections import Section
from causelog.values import Predicate, Row, Value, atom_named_by, show

NEGATIVE = Predicate("neg", 1)
_EXAMPLE_WEIGHT = Predicate("prob", 1)


class Database(NamedTuple):
    """The facts and observations of one population."""

    name: str | None
    """The mega-example, if there are any."""
    facts: dict[Predicate, list[Row]]
    """With repeats, and in the engine's order if the program has a `findall` to see it."""
    observations: dict[Predicate, dict[Row, bool]]
    """What the data says about random atoms. It is no part of the ground program."""
    interpretations: Sequence[Interpretation] = ()
    """Several runs on these same facts. `observations` then only says which atoms they name."""


def split_by_key(
    shared: Section, examples: dict[str, Section], signatures: Collection[Predicate]
) -> None:
    """Move each fact that carries its mega-example as an extra first argument to that example."""

    def keyed(predicate: Predicate) -> Predicate | None:
        plain = Predicate(predicate.name, predicate.arity - 1)
        return plain if plain in signatures and predicate not in signatures else None

    def example(key: Value) -> Section:
        name = show(key)
        return examples.get(name) or examples.setdefault(name, Section())

    for predicate in list(shared.facts):
        if plain := keyed(predicate):
            for row, place in shared.facts.pop(predicate):
                example(row[0]).table(plain).add(row[1:], place)
    if NEGATIVE in shared.facts:
        negatives, shared.facts[NEGATIVE] = shared.facts[NEGATIVE], FactTable()
        for (atom,), place in negatives:
            if type(atom) is tuple and keyed(Predicate(atom[0], len(atom) - 1)):
                unkeyed = (atom[0], *atom[2:]) if atom[2:] else atom[0]
                example(atom[1]).table(NEGATIVE).add((unkeyed,), place)
            else:
                shared.facts[NEGATIVE].add((atom,), place)


def databases_of(
    shared: Section,
    examples: Mapping[str, Section],
    observed: Collection[Predicate],
    interpretations: Sequence[Interpretation],
) -> list[Database]:
    """`observed` are the predicates whose facts are observations, `neg/1` among them if so."""
    if not examples:
        database = _database(None, shared.facts.items(), observed)
        for interpretation in interpretations:
            for (predicate, row), value in interpretation.items():
                if predicate in observed:
                    database.observations.setdefault(predicate, {})[row] = value
        return [database._replace(interpretations=interpretations)]
    return [
        _database(
            name,
            [
                *shared.facts.items(),
                *((p, t) for p, t in own.facts.items() if p != _EXAMPLE_WEIGHT),
            ],
            observed,
        )
        for name, own in examples.items()
    ]


def _database(
    name: str | None, tables: Iterable[tuple[Predicate, FactTable]], observed: Collection[Predicate]
) -> Database:
    database = Database(name, {}, {})
    for predicate, table in tables:
        rows = table.rows
        if predicate not in observed:
            earlier = database.facts.get(predicate)
            database.facts[predicate] = earlier + rows if earlier else rows
        elif predicate != NEGATIVE:
            database.observations.setdefault(predicate, {}).update(dict.fromkeys(rows, True))
        else:
            for denied, row in (atom_named_by(atom) for (atom,) in rows):
                database.observations.setdefault(denied, {})[row] = False
    return database
