"""Turns another tool's network file into the text of a program."""

from collections.abc import Iterator

from causelog.diagnostics import LIMIT_EXCEEDED
from causelog.formats.bif.reading import read_bif
from causelog.formats.dagitty.reading import is_dagitty, read_dagitty
from causelog.formats.diagram import lines_of_diagram
from causelog.formats.network import InvalidNetwork
from causelog.formats.tables import lines_of_network
from causelog.source import Source, Span

MAX_PROGRAM_MEGABYTES = 32


def imported_program(source: Source) -> str:
    """Raises `InvalidNetwork`."""
    lines, size = [], 0
    for line in _lines(source):
        lines.append(line)
        if (size := size + len(line)) > MAX_PROGRAM_MEGABYTES << 20:
            message = f"its program would be larger than {MAX_PROGRAM_MEGABYTES} MB"
            raise InvalidNetwork(Span(source.path, 0, 0), message, LIMIT_EXCEEDED)
    return "\n".join(lines)


def _lines(source: Source) -> Iterator[str]:
    """The text tells the format, since DAGitty has no usual extension."""
    if is_dagitty(source.text) or source.path.endswith((".dag", ".dagitty")):
        return lines_of_diagram(read_dagitty(source))
    return lines_of_network(read_bif(source))
