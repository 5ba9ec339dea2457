"""A Bayesian network as other tools hold it: named variables, each with a full table."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.graphs import strongly_connected
from causelog.prose import Prose, code, listed, plain
from causelog.source import Span

INVALID_NETWORK = Check("invalid-network", Severity.ERROR)

MAX_CELLS = 2_000_000
"""In all tables of a network together, read or written."""

type TableRow = tuple[float, ...]


class NamedTable(NamedTuple):
    """One variable's distribution for each combination of its parents' states."""

    states: tuple[str, ...]
    parents: tuple[str, ...]
    rows: tuple[TableRow, ...]
    """The last parent changes fastest."""


type NamedNetwork = Mapping[str, NamedTable]
"""By the variable's name."""


class InvalidNetwork(ValueError):
    """A file that cannot be imported, with the place at fault."""

    def __init__(self, span: Span, message: Prose, check: Check = INVALID_NETWORK) -> None:
        super().__init__(plain(message))
        self.diagnostic: Diagnostic = check.at(span, message)


def require_acyclic(parents: Mapping[str, Collection[str]], places: Mapping[str, Span]) -> None:
    for group in strongly_connected(parents):
        if len(group) > 1 or group[0] in parents.get(group[0], ()):
            names = sorted(group, key=places.__getitem__)
            raise InvalidNetwork(
                places[names[-1]], f"a cycle runs through {listed(map(code, names))}"
            )
