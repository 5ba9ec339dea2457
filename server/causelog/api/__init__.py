"""Causelog for Python programs. Its strings are plain text, and `docs/api.md` is its manual."""

from causelog.analysis.questions.answers import Answer
from causelog.api.files import formatted, import_network, load, loads, manual_page
from causelog.api.model import Model
from causelog.api.results import (
    Adjustment,
    Comparison,
    Edge,
    Effect,
    Fit,
    Graph,
    Independence,
    Report,
    Rival,
    Weight,
)
from causelog.api.text import plain
from causelog.inference.errors import QueryError
from causelog.limits import Cancelled, Limits, Watcher

__all__ = [
    "Adjustment",
    "Answer",
    "Cancelled",
    "Comparison",
    "Edge",
    "Effect",
    "Fit",
    "Graph",
    "Independence",
    "Limits",
    "Model",
    "QueryError",
    "Report",
    "Rival",
    "Watcher",
    "Weight",
    "formatted",
    "import_network",
    "load",
    "loads",
    "manual_page",
    "plain",
]
