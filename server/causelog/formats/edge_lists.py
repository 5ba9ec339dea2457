"""The ground graph with its verdicts, as text, JSON and DOT."""

from collections.abc import Iterator
from typing import NamedTuple

from causelog.prose import counted


class JudgedEdge(NamedTuple):
    """An edge between named variables, with its verdict."""

    cause: str
    effect: str
    forced: bool
    blocked: bool
    robust: bool | None
    """Whether it holds even if any variable may be hidden. `None` if that ran into a limit."""
    lines: list[int]
    evidence: str
    """What the observations say about it, or `none`."""

    @property
    def status(self) -> str:
        return "blocked" if self.blocked else "forced" if self.forced else "open"


class JudgedGraph(NamedTuple):
    """A graph of named variables, with the verdict on each edge."""

    nodes: list[str]
    """The observed variables."""
    edges: list[JudgedEdge]
    confounders: dict[str, list[str]]
    """Each hidden common cause, and the variables that it feeds."""


_DOT_STYLES = {"forced": "solid", "open": "dashed", "blocked": "dotted"}
_DOT_COLOURS = {"contradicted": ", color=red", "inconclusive": ", color=orange"}


def graph_as_json(graph: JudgedGraph) -> dict[str, object]:
    return {
        "nodes": graph.nodes,
        "edges": [edge._asdict() for edge in graph.edges],
        "confounders": [{"cause": name, "effects": fed} for name, fed in graph.confounders.items()],
    }


def text_lines(graph: JudgedGraph) -> Iterator[str]:
    nodes, edges, confounders = graph
    for edge in edges:
        lines = f"{'lines' if edge.lines[1:] else 'line'} {', '.join(map(str, edge.lines))}"
        remarks = (
            [lines] + ["robust"] * bool(edge.robust) + [edge.evidence] * (edge.evidence != "none")
        )
        yield f"{edge.status:7} {edge.cause} -> {edge.effect}  ({'; '.join(remarks)})"
    yield from (f"hidden  {name} -> {', '.join(fed)}" for name, fed in confounders.items())
    forced = sum(edge.forced for edge in edges)
    yield f"{counted(len(nodes), 'node')}, {counted(len(edges), 'edge')}, {forced:,} forced"


def dot_lines(graph: JudgedGraph) -> Iterator[str]:
    """Nodes get numbers, so a name is only ever the text of a label."""
    numbers = {name: number for number, name in enumerate([*graph.nodes, *graph.confounders])}
    yield "digraph causelog {"
    for name, number in numbers.items():
        label = name.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        yield f'  n{number} [label="{label}"{", color=gray" * (name in graph.confounders)}];'
    for edge in graph.edges:
        style = _DOT_STYLES[edge.status] + _DOT_COLOURS.get(edge.evidence, "")
        yield f"  n{numbers[edge.cause]} -> n{numbers[edge.effect]} [style={style}];"
    for name, fed in graph.confounders.items():
        yield from (f"  n{numbers[name]} -> n{numbers[effect]} [color=gray];" for effect in fed)
    yield "}"
