"""A small causal graph as an SVG picture, with causes above their effects."""

from html import escape
from typing import NamedTuple

from causelog.formats.edge_lists import JudgedEdge, JudgedGraph
from causelog.graphs import strongly_connected

MOST_NODES = 80
_LETTER, _HEIGHT, _GAP, _ROW = 7.3, 26, 22, 80
_DASHES = {"forced": "none", "open": "6 4", "blocked": "2 4"}
_COLOURS = {"contradicted": "#d1242f", "inconclusive": "#bf8700"}
_INK = "#57606a"
_LEGEND = "solid: forced, dashed: open, dotted: no verdict"


class _Box(NamedTuple):
    x: float
    y: float
    width: float


def picture(graph: JudgedGraph) -> str | None:
    """`None` if it has too many nodes to be read."""
    causes: dict[str, list[str]] = {name: [] for name in (*graph.confounders, *graph.nodes)}
    if len(causes) > MOST_NODES:
        return None
    arrows = [(edge.cause, edge.effect, _style(edge)) for edge in graph.edges]
    hidden = f'stroke="{_INK}" stroke-opacity="0.5"'
    arrows += ((name, effect, hidden) for name, fed in graph.confounders.items() for effect in fed)
    for cause, effect, _ in arrows:
        causes[effect].append(cause)
    boxes = _layout(causes)
    width = (
        max([len(_LEGEND) * _LETTER, *(2 * abs(b.x) + b.width for b in boxes.values())]) + 4 * _GAP
    )
    height = max((box.y for box in boxes.values()), default=0) + _ROW
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-width / 2:.0f} {-_HEIGHT} {width:.0f} '
        f'{height}" width="{width:.0f}" font-family="monospace" font-size="12" '
        'text-anchor="middle" style="background: white; max-width: 100%">'
        '<marker id="causelog-head" markerWidth="8" '
        f'markerHeight="8" refX="8" refY="4" orient="auto"><path d="M0 0 8 4 0 8z" fill="{_INK}"/>'
        f"</marker>{''.join(_arrow(boxes[a], boxes[b], style) for a, b, style in arrows)}"
        f"{''.join(_label(name, box, name in graph.confounders) for name, box in boxes.items())}"
        f'<text y="{height - _HEIGHT - 10}" fill="{_INK}">{_LEGEND}</text></svg>'
    )


def _layout(causes: dict[str, list[str]]) -> dict[str, _Box]:
    """A node lies one row below its lowest cause, and near the middle of its causes."""
    depths: dict[str, int] = {}
    for name in (name for part in strongly_connected(causes) for name in part):
        depths[name] = 1 + max((depths.get(cause, -1) for cause in causes[name]), default=-1)
    for name in (
        name for name in causes if not causes[name]
    ):  # A root sits just above its effects.
        below = [depths[effect] for effect, own in causes.items() if name in own]
        depths[name] = min(below, default=1) - 1
    boxes: dict[str, _Box] = {}

    def middle(name: str) -> float:
        placed = [boxes[cause].x for cause in causes[name] if cause in boxes]
        return sum(placed) / len(placed) if placed else 0

    for depth in sorted(set(depths.values())):
        row = sorted((name for name in causes if depths[name] == depth), key=middle)
        widths = [len(name) * _LETTER + 16 for name in row]
        left = -(sum(widths) + _GAP * (len(row) - 1)) / 2
        for name, width in zip(row, widths, strict=True):
            boxes[name] = _Box(left + width / 2, depth * _ROW, width)
            left += width + _GAP
    return boxes


def _style(edge: JudgedEdge) -> str:
    return f'stroke="{_COLOURS.get(edge.evidence, _INK)}" stroke-dasharray="{_DASHES[edge.status]}"'


def _arrow(start: _Box, end: _Box, style: str) -> str:
    """One that skips a row or points up is bent, to pass beside what lies between."""
    side = 1 if end.y > start.y else -1
    top, bottom = start.y + side * _HEIGHT / 2, end.y - side * _HEIGHT / 2
    bend = 0 if end.y - start.y == _ROW else side * (_ROW / 2 + abs(end.y - start.y) / 4)
    through = f"{(start.x + end.x) / 2 + bend:.0f} {(top + bottom) / 2:.0f}"
    landing = end.x + max(min((start.x + bend - end.x) / 6, end.width / 3), -end.width / 3)
    path = f"M{start.x:.0f} {top:.0f}Q{through} {landing:.0f} {bottom:.0f}"
    return f'<path d="{path}" fill="none" {style} marker-end="url(#causelog-head)"/>'


def _label(name: str, box: _Box, is_hidden: bool) -> str:
    x, y, width = box
    fill = 'fill="white" stroke-dasharray="3 3"' if is_hidden else 'fill="#f6f8fa"'
    return (
        f'<rect x="{x - width / 2:.0f}" y="{y - _HEIGHT / 2:.0f}" width="{width:.0f}" '
        f'height="{_HEIGHT}" rx="6" stroke="{_INK}" {fill}/>'
        f'<text x="{x:.0f}" y="{y + 4}">{escape(name)}</text>'
    )
