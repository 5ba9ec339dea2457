"""Writes a network as BIF."""

from collections.abc import Iterator
from itertools import product

from causelog.formats.bif.spelling import identifiers, names_property
from causelog.formats.network import NamedNetwork


def bif_lines(network: NamedNetwork) -> Iterator[str]:
    names = dict(zip(network, identifiers(network, are_states=False), strict=True))
    states = {name: identifiers(table.states, are_states=True) for name, table in network.items()}
    yield "network causelog {"
    yield "}"
    for name, table in network.items():
        yield f"variable {names[name]} {{"
        yield f"  type discrete [ {len(table.states)} ] {{ {', '.join(states[name])} }};"
        if (name, *table.states) != (names[name], *states[name]):
            yield "  " + names_property([name, *table.states])
        yield "}"
    for name, (_, parents, rows) in network.items():
        given = " | " + ", ".join(names[parent] for parent in parents) if parents else ""
        yield f"probability ( {names[name]}{given} ) {{"
        for condition, row in zip(product(*map(states.__getitem__, parents)), rows, strict=True):
            start = f"({', '.join(condition)})" if parents else "table"
            # Fifteen digits leave out the noise of binary fractions, as in 1 - 0.9.
            yield f"  {start} {', '.join(repr(float(f'{p:.15g}')) for p in row)};"
        yield "}"
