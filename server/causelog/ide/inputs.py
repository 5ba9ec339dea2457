"""The files that an analysis reads, with stamps that tell when one has changed."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from causelog.analysis import read_file
from causelog.paths import identity

type Stamp = tuple[int, ...]


class Buffer(NamedTuple):
    """The text of an open file, saved or not."""

    text: str
    edition: int
    """No other text of any buffer has this number."""


class Inputs:
    """Open buffers, each under its file's `identity`, laid over the disk."""

    def __init__(self, buffers: Mapping[str, Buffer]) -> None:
        self._buffers = dict(buffers)

    def read(self, path: str) -> str:
        buffer = self._buffers.get(identity(path))
        return buffer.text if buffer else read_file(path)

    def stamp(self, path: str) -> Stamp:
        if buffer := self._buffers.get(identity(path)):
            return (buffer.edition,)
        try:
            status = os.stat(path)
        except OSError, ValueError:
            return ()
        return (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
