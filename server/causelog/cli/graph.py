"""`causelog graph`"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from causelog.analysis import Snapshot
from causelog.causal.verification import Verification
from causelog.cli.arguments import (
    add_format,
    add_program,
)
from causelog.cli.inputs import chosen_example, open_program
from causelog.cli.machine_output import print_json
from causelog.cli.terminal import Terminal
from causelog.diagnostics import Severity
from causelog.prose import counted


class _Edge(NamedTuple):
    cause: str
    effect: str
    forced: bool
    blocked: bool
    lines: list[int]


def add_options(command: ArgumentParser) -> None:
    add_program(command)
    add_format(command, "json", "dot")


def run(options: Namespace) -> int:
    snapshot = open_program(options.path, options)
    verification = chosen_example(snapshot, options.example)
    errors = [d for d in snapshot.report.diagnostics if d.severity is Severity.ERROR]
    for error in errors:
        Terminal(sys.stderr, snapshot.sources).diagnostic(error)
    names = {node: verification.model.show(node) for node in verification.model.nodes}
    nodes, edges = list(names.values()), list(_edges(snapshot, verification, names))
    if options.format == "json":
        print_json({"nodes": nodes, "edges": [edge._asdict() for edge in edges]})
    else:
        lines = (_dot if options.format == "dot" else _text)(nodes, edges)
        sys.stdout.writelines(line + "\n" for line in lines)
    return 1 if errors else 0


def _edges(
    snapshot: Snapshot, verification: Verification, names: dict[int, str]
) -> Iterator[_Edge]:
    @cache
    def lines(clauses: tuple[int, ...]) -> list[int]:
        spans = (snapshot.program.clauses[index].span for index in clauses)
        return sorted({snapshot.sources[s.path].position(s.start).line + 1 for s in spans})

    for effect, causes in verification.model.parents.items():
        is_blocked = verification.blocks.of(effect) is not None
        for cause, clauses in causes.items():
            is_forced = verification.is_forced((cause, effect))
            yield _Edge(names[cause], names[effect], is_forced, is_blocked, lines(clauses))


def _text(nodes: list[str], edges: list[_Edge]) -> Iterator[str]:
    for edge in edges:
        status = "blocked" if edge.blocked else "forced" if edge.forced else "open"
        lines = f"{'lines' if edge.lines[1:] else 'line'} {', '.join(map(str, edge.lines))}"
        yield f"{status:7} {edge.cause} -> {edge.effect}  ({lines})"
    forced = sum(edge.forced for edge in edges)
    yield f"{counted(len(nodes), 'node')}, {counted(len(edges), 'edge')}, {forced:,} forced"


def _dot(nodes: list[str], edges: list[_Edge]) -> Iterator[str]:
    """Nodes get numbers, so a name is only ever the text of a label."""
    numbers = {name: number for number, name in enumerate(nodes)}
    yield "digraph causelog {"
    for name, number in numbers.items():
        label = name.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        yield f'  n{number} [label="{label}"];'
    for edge in edges:
        style = "dotted" if edge.blocked else "solid" if edge.forced else "dashed"
        yield f"  n{numbers[edge.cause]} -> n{numbers[edge.effect]} [style={style}];"
    yield "}"
