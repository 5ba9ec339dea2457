"""The answer to a request that cannot be met."""

from typing import NamedTuple

from causelog.prose import Prose


class Refusal(NamedTuple):
    """Why there is no result."""

    reason: Prose
    """A whole sentence."""
