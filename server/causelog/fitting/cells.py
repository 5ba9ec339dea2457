"""Gathers what tables and examples say about single atoms and variables into `Observations`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from causelog.fitting.observations import MISSING, Codes, Observations, Origin
from causelog.model.atoms import Atom
from causelog.model.causal_model import CausalModel, Node
from causelog.prose import Prose, code

type Rows = int | slice
type Cells = int | Codes


class ObservationBuilder:
    """Observations while they are gathered."""

    def __init__(self, model: CausalModel) -> None:
        self._model = model
        self._size = 0
        self._world: int | None = None
        self._origins: list[Origin] = []
        self._places = [np.empty((0, 2), np.int32)]
        self._counts: list[NDArray[np.float64]] = [np.empty(0)]
        self._states: list[tuple[Node, Rows, Cells]] = []
        self._values: list[tuple[Atom, Rows, Cells]] = []
        self._set: list[tuple[Node, int | NDArray[np.intp]]] = []
        self._impossible: dict[int, Prose] = {}

    def add_rows(
        self,
        origin: Origin,
        numbers: Sequence[int] | NDArray[np.int32],
        counts: NDArray[np.float64] | None = None,
    ) -> slice[int, int, None]:
        origins = np.full(len(numbers), len(self._origins))
        self._origins.append(origin)
        self._places.append(np.column_stack([origins, numbers]).astype(np.int32))
        self._counts.append(np.ones(len(numbers)) if counts is None else counts)
        self._size += len(numbers)
        return slice(self._size - len(numbers), self._size)

    def world(self, origin: Origin) -> int:
        """The one row that all tables of individuals describe together."""
        if self._world is None:
            self._world = self.add_rows(origin, [1]).start
        return self._world

    def observe_variable(self, node: Node, rows: Rows, states: Cells) -> None:
        self._states.append((node, rows, states))

    def observe_atom(self, atom: Atom, rows: Rows, truths: Cells) -> None:
        model = self._model
        if atom in model.constants:
            self.observe_certain(model.atoms.show(atom), model.constants[atom], rows, truths)
        elif model.node_of(atom) in model.members:
            self._values.append((atom, rows, truths))
        else:
            self._states.append((atom, rows, truths))

    def observe_certain(self, name: str, truth: bool, rows: Rows, truths: Cells) -> None:
        reason = f"{code(name)} is {'always' if truth else 'never'} true in this program"
        first = rows.start if isinstance(rows, slice) else rows
        for offset in np.flatnonzero(truths == int(not truth)).tolist():
            self._impossible.setdefault(first + offset, reason)

    def intervene(self, node: Node, rows: int | NDArray[np.intp]) -> None:
        self._set.append((node, rows))

    def build(self) -> Observations:
        model = self._model
        vertices = [node for node, _, _ in self._states]
        vertices += [model.node_of(atom) for atom, _, _ in self._values]
        positions = {vertex: position for position, vertex in enumerate(sorted(set(vertices)))}
        most_values = max(map(len, model.members.values()), default=1)
        codes = np.full((len(positions), self._size), MISSING, np.min_scalar_type(-most_values - 1))
        for node, rows, states in self._states:
            codes[positions[node], rows] = states
        truths: dict[Atom, Codes] = {}
        for atom, rows, cells in self._values:
            if atom not in truths:
                truths[atom] = np.full(self._size, MISSING, np.int8)
            truths[atom][rows] = cells
        denials: dict[Atom, NDArray[np.bool_]] = {}
        for node in dict.fromkeys(map(model.node_of, truths)):
            denials |= self._merge_values(node, codes[positions[node]], truths)
        interventions = {node: np.zeros(self._size, np.bool_) for node, _ in self._set}
        for node, chosen in self._set:
            interventions[node][chosen] = True
        codes.flags.writeable = False
        return Observations(
            positions,
            codes,
            np.concatenate(self._counts),
            interventions,
            denials,
            tuple(self._origins),
            np.concatenate(self._places),
            dict(sorted(self._impossible.items())),
        )

    def _merge_values(
        self, node: Node, column: Codes, truths: dict[Atom, Codes]
    ) -> dict[Atom, NDArray[np.bool_]]:
        """Fills in a variable's column from those of its atoms, and returns its denials."""
        atoms = self._model.atoms_of(node)
        seen = {number: truths[a] for number, a in enumerate(atoms, 1) if a in truths}
        is_clash = np.zeros(self._size, np.bool_)
        for number, cells in seen.items():
            is_clash |= (cells == 1) & (column != MISSING) & (column != number)
            column[cells == 1] = number
        if len(seen) == len(atoms):
            column[(column == MISSING) & np.all([c == 0 for c in seen.values()], axis=0)] = 0
        reason = f"it gives {code(self._model.show(node))} two values"
        self._impossible |= dict.fromkeys(np.flatnonzero(is_clash).tolist(), reason)
        denials = {atoms[n - 1]: (cells == 0) & (column == MISSING) for n, cells in seen.items()}
        return {atom: rows for atom, rows in denials.items() if rows.any()}
