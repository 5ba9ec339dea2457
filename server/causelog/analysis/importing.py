"""Turns another tool's network file into the text of a program."""

from causelog.formats.bif.reading import read_bif
from causelog.formats.dagitty.reading import is_dagitty, read_dagitty
from causelog.formats.diagram import program_of_diagram
from causelog.formats.tables import program_of_network
from causelog.source import Source


def imported_program(source: Source) -> str:
    """Raises `InvalidNetwork`. The text tells the format, since DAGitty has no usual extension."""
    if is_dagitty(source.text) or source.path.endswith((".dag", ".dagitty")):
        return program_of_diagram(read_dagitty(source))
    return program_of_network(read_bif(source))
