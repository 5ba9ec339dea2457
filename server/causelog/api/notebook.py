"""Tables for a notebook. Every cell is escaped, so a program's text stays text."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice

_MOST_ROWS = 60


def table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    shown = list(islice(rows, _MOST_ROWS + 1))
    shown[_MOST_ROWS:] = [["…"] * len(header)] * len(shown[_MOST_ROWS:])
    lines = [_row("th", header), *(_row("td", row) for row in shown)]
    title = f'<caption style="text-align: left">{escape(caption)}</caption>' * bool(caption)
    # Notebooks typeset what stands between dollar signs, unless it has one of these classes.
    return f'<table class="tex2jax_ignore mathjax_ignore">{title}{"".join(lines)}</table>'


def _row(tag: str, cells: Sequence[object]) -> str:
    texts = (f'<{tag} style="text-align: left">{escape(_text(cell))}</{tag}>' for cell in cells)
    return f"<tr>{''.join(texts)}</tr>"


def _text(cell: object) -> str:
    if isinstance(cell, tuple):
        return " to ".join(map(_text, cell))
    return "" if cell is None else f"{cell:.4g}" if isinstance(cell, float) else str(cell)
