"""Turns another tool's network file into the text of a program."""

from causelog.formats.bif.reading import read_bif
from causelog.formats.tables import program_of_network
from causelog.source import Source


def imported_program(source: Source) -> str:
    """Raises `InvalidNetwork`."""
    return program_of_network(read_bif(source))
