"""One snapshot of a program. Every interface shows the same one, so they cannot disagree."""

from causelog.analysis.disk import read_file
from causelog.analysis.snapshot import Snapshot

__all__ = ["Snapshot", "read_file"]
