"""The facts that a program is grounded on: one database, or one for each mega-example."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from causelog.program.sections import Section
from causelog.values import Predicate, Row, show

NEGATIVE = Predicate("neg", 1)
_EXAMPLE_WEIGHT = Predicate("prob", 1)


class Database(NamedTuple):
    name: str | None
    """The mega-example, if there are any."""
    facts: dict[Predicate, list[Row]]
    """In file order and with repeats, which `findall` can see."""
    observations: dict[Predicate, dict[Row, bool]]
    """What the data says about random atoms. It is no part of the ground program."""


def split_by_key(shared: Section, signatures: Collection[Predicate]) -> dict[str, Section]:
    """Take out the facts that carry their mega-example as an extra first argument."""
    examples: dict[str, Section] = {}

    def keyed(predicate: Predicate) -> Predicate | None:
        plain = Predicate(predicate.name, predicate.arity - 1)
        return plain if plain in signatures and predicate not in signatures else None

    def add(key: object, predicate: Predicate, row: Row) -> None:
        name = show(key)
        (examples.get(name) or examples.setdefault(name, Section())).table(predicate).rows.append(
            row
        )

    for predicate in list(shared.facts):
        if plain := keyed(predicate):
            for key, *row in shared.facts.pop(predicate).rows:
                add(key, plain, tuple(row))
    if NEGATIVE in shared.facts:
        unkeyed = []
        for (atom,) in shared.facts[NEGATIVE].rows:
            if type(atom) is tuple and keyed(Predicate(atom[0], len(atom) - 1)):
                add(atom[1], NEGATIVE, ((atom[0], *atom[2:]) if atom[2:] else atom[0],))
            else:
                unkeyed.append((atom,))
        shared.facts[NEGATIVE].rows = unkeyed
    return examples


def databases_of(
    shared: Mapping[Predicate, list[Row]],
    examples: Mapping[str, Section],
    observed: Collection[Predicate],
) -> list[Database]:
    """`observed` are the predicates whose facts are observations, `neg/1` among them if so."""
    if not examples:
        return [_database(None, shared.items(), observed)]
    return [
        _database(
            name,
            [*shared.items(), *((p, t.rows) for p, t in own.facts.items() if p != _EXAMPLE_WEIGHT)],
            observed,
        )
        for name, own in examples.items()
    ]


def _database(
    name: str | None, tables: Iterable[tuple[Predicate, list[Row]]], observed: Collection[Predicate]
) -> Database:
    database = Database(name, {}, {})
    for predicate, rows in tables:
        if predicate not in observed:
            earlier = database.facts.get(predicate)
            database.facts[predicate] = earlier + rows if earlier else rows
        elif predicate != NEGATIVE:
            database.observations.setdefault(predicate, {}).update(dict.fromkeys(rows, True))
        else:
            for (atom,) in rows:
                functor, *arguments = atom if type(atom) is tuple else (atom,)
                denied = database.observations.setdefault(Predicate(functor, len(arguments)), {})
                denied[tuple(arguments)] = False
    return database
