"""Keeps searches from one edit to the next: they depend on the data, and not on the clauses."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from causelog.fitting.structure.contest import Contest
    from causelog.fitting.structure.space import GraphSpace


class ContestMemory:
    """The searches that are kept between edits."""

    def __init__(self) -> None:
        self._earlier: dict[bytes, dict[GraphSpace, Contest]] = {}
        self._current: dict[bytes, dict[GraphSpace, Contest]] = {}

    def on_sample(self, digest: bytes) -> dict[GraphSpace, Contest]:
        """The caller adds to it."""
        return self._current.setdefault(digest, self._earlier.get(digest, {}))

    def forget_unused(self) -> None:
        self._earlier, self._current = self._current, {}
