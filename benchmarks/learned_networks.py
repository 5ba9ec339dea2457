"""Samples the public networks, and learns programs from those samples by hill climbing."""

import os
from functools import cache
from pathlib import Path

import numpy as np

from causelog.analysis.disk import read_network_file
from causelog.fitting.structure.masks import ancestors, edges_of, mask_of, members
from causelog.fitting.structure.scores import FamilyFits, Sample
from causelog.formats.bif.reading import read_bif
from causelog.formats.network import NamedTable
from causelog.formats.tables import lines_of_network
from causelog.source import Source


@cache
def network(name):
    """Its variables are renamed v0, v1, ... and its states s0, s1, ..."""
    path = str(Path(os.environ["CAUSELOG_CORPUS"], "networks", f"{name}.bif.gz"))
    tables = read_bif(Source(path, read_network_file(path)))
    names = {old: f"v{number}" for number, old in enumerate(tables)}
    return {
        names[old]: NamedTable(
            _states(len(own.states)), tuple(map(names.get, own.parents)), own.rows
        )
        for old, own in tables.items()
    }


def program_of(tables):
    return "\n".join(lines_of_network(tables))


def graph_of(tables):
    return tuple(mask_of(int(parent[1:]) for parent in own.parents) for own in tables.values())


def sampled(tables, rows, seed):
    """The states, by variable and row."""
    random = np.random.default_rng(seed)

    @cache
    def column(name):
        setting = np.zeros(rows, int)
        for parent in tables[name].parents:
            setting = setting * len(tables[parent].states) + column(parent)
        limits = np.cumsum(tables[name].rows, axis=1)
        return (random.random((rows, 1)) * limits[setting, -1:] > limits[setting]).sum(axis=1)

    return np.array([column(name) for name in tables], np.int8)


def as_csv(codes):
    lines = [",".join(f"v{variable}" for variable in range(len(codes)))]
    states = np.array(_states(codes.max() + 1), object)
    return "\n".join([*lines, *map(",".join, states[codes.T].tolist()), ""])


def hill_climb(codes):
    """Adds, removes or reverses the edge that gains most BIC, from the empty graph on."""
    dense = np.array([np.unique(column, return_inverse=True)[1] for column in codes], np.int8)
    fits, size = FamilyFits(Sample(dense, np.ones(codes.shape[1]))), len(codes)

    def gains(parents, child):
        changed = [parents ^ (other != child) << other for other in range(size)]
        scores = np.array([fit.penalised(fits.sample.penalty) for fit in fits.of(child, changed)])
        return (scores - scores[child]).round(6)

    graph, random = [0] * size, np.random.default_rng(int(codes.sum()))
    gain = np.array([gains(0, child) for child in range(size)])
    while True:
        moves = [(gain[v, u], False, u, v) for v, u in np.argwhere(gain > 0).tolist()]
        moves += [(gain[v, u] + gain[u, v], True, u, v) for u, v in edges_of(graph)]
        gainful = [move for move in moves if move[0] > 1e-5]
        random.shuffle(gainful)  # The first edge between two variables gains as much either way.
        for _, reverses, u, v in sorted(gainful, key=lambda move: -move[0]):
            changed = list(graph)
            changed[v] ^= 1 << u
            changed[u] |= reverses << v
            if not any(ancestors(changed, end) >> end & 1 for end in (u, v)):
                break
        else:
            return tuple(graph)
        graph = changed
        gain[u], gain[v] = gains(graph[u], u), gains(graph[v], v)


def learned_program(graph, codes):
    """Each table has the frequencies of the sample, with half a row added to every count."""
    sizes, tables = np.maximum(codes.max(axis=1), 1).astype(int) + 1, {}
    for child, parents in enumerate(map(members, graph)):
        counts = np.full(sizes[[*parents, child]], 0.5)
        np.add.at(counts, tuple(codes[[*parents, child]]), 1)
        rows = (counts / counts.sum(axis=-1, keepdims=True)).reshape(-1, sizes[child]).round(6)
        names = tuple(f"v{parent}" for parent in parents)
        tables[f"v{child}"] = NamedTable(
            _states(sizes[child]), names, tuple(map(tuple, rows.tolist()))
        )
    return program_of(tables)


def _states(count):
    return tuple(f"s{state}" for state in range(count))
