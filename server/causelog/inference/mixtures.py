"""Runs the gates that hold continuous variables, on a batch of worlds at once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causelog.grounding.failures import EVALUATION_ERROR
from causelog.inference.circuits import Draw, Mixture
from causelog.inference.errors import UNANSWERABLE, QueryError
from causelog.inference.numerics import draw_from, passes
from causelog.inference.variables import two_values
from causelog.program.arithmetic import EvaluationError
from causelog.values import Value

type Numbers = NDArray[np.float64]
"""One for each world: NaN where the variable has no value."""


def packed(truths: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(truths, bitorder="little").tobytes(), "little")


def unpacked(bits: int, size: int) -> NDArray[np.bool_]:
    octets = np.frombuffer((bits & ((1 << size) - 1)).to_bytes(-(-size // 8), "little"), np.uint8)
    return np.unpackbits(octets, count=size, bitorder="little").view(np.bool_)


class MixtureRun:
    """Settles each member in the worlds whose causes are settled, so each takes its own order."""

    def __init__(
        self, gate: Mixture, inputs: Sequence[Any], size: int, generator: np.random.Generator
    ) -> None:
        self._members, self._inputs = gate.members, inputs
        self._size, self._generator, self._all = size, generator, (1 << size) - 1
        self._true, self._false = [0] * len(gate.members), [0] * len(gate.members)
        self._fired = [[0] * len(member) for member in gate.members]
        self._values: list[Numbers | None] = [None] * len(gate.members)

    def outputs(self, check: Callable[[], None]) -> list[Any]:
        """Where each member is true, then the values of each."""
        members = range(len(self._members))
        while sum(map(self._advance, members)) and not self._is_settled(members):
            check()
        rules = [rule for member in self._members for rule in member]
        if any(rule.denies for rule in rules) and not self._is_settled(members):
            draw = next(rule.draw for rule in rules if rule.draw)
            message = "a cycle through negation leaves some runs without an outcome"
            raise QueryError(UNANSWERABLE.at(draw.span, message))
        return [*self._true, *map(self._values_of, members)]

    def _is_settled(self, members: range) -> bool:
        return all(self._true[m] | self._false[m] == self._all for m in members)

    def _advance(self, member: int) -> bool:
        true, false, fired = self._true, self._false, self._fired[member]
        before, ruled_out = (true[member], false[member]), self._all
        for number, (guard, needs, denies, draw) in enumerate(self._members[member]):
            fires, fails = self._inputs[guard] & self._all, ~self._inputs[guard]
            for needed in needs:
                fires, fails = fires & true[needed], fails | false[needed]
            for denied in denies:
                fires, fails = fires & false[denied], fails | true[denied]
            if new := fires & ~fired[number]:
                true[member] |= self._apply(member, draw, new) if draw else new
                fired[number] |= new
            ruled_out &= fails | (fired[number] & ~true[member])
        false[member] = ruled_out
        return before != (true[member], false[member])

    def _apply(self, member: int, draw: Draw, worlds: int) -> int:
        """Draws a value or makes a test in these worlds. Returns where the member is then true."""
        if not draw.is_test and worlds & self._true[member]:
            worlds &= ~self._repeated(member, draw)
            if worlds & self._true[member]:
                raise two_values(draw.name, draw.span)
        is_all = worlds == self._all
        rows: Any = slice(None) if is_all else np.flatnonzero(unpacked(worlds, self._size))
        count = self._size if is_all else len(rows)
        known: dict[Value, Numbers] = {
            token: (self._inputs[place] if place >= 0 else self._values_of(~place))[rows]
            for token, place in draw.reads
        }
        try:
            if draw.is_test:
                holds = np.zeros(self._size, np.bool_)
                holds[rows] = passes(draw.term, known, count, self._generator)
                return packed(holds)
            values = draw_from(draw.term, known, count, self._generator)
        except EvaluationError as error:
            raise QueryError(EVALUATION_ERROR.at(draw.span, f"in one run {error}")) from None
        if is_all:
            self._values[member] = values
        else:
            self._values_of(member)[rows] = values
        return worlds

    def _repeated(self, member: int, draw: Draw) -> int:
        """Where another instance has already made this very draw."""
        worlds = 0
        for rule, fired in zip(self._members[member], self._fired[member], strict=True):
            if rule.draw and rule.draw.identity == draw.identity:
                worlds |= fired
        return worlds

    def _values_of(self, member: int) -> Any:
        is_variable = any(rule.draw and not rule.draw.is_test for rule in self._members[member])
        if self._values[member] is None and (is_variable or not self._members[member]):
            self._values[member] = np.full(self._size, np.nan)
        return self._values[member]
