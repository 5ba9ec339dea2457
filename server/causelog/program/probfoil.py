"""Finds the learned clauses in a ProbFOIL log, which prints them without full stops."""

import re

from causelog.source import Source

_BANNER = re.compile(r"= (?:FINAL|INTERMEDIATE) THEORY =+\s*")
_NEXT_BANNER = re.compile(r"(?<=[\r\n])==")
_NO_COMMENT = re.compile(r"(?<![^\r\n])[^%\r\n][^\r\n]*")


def theory_lines(log: Source) -> Source | None:
    """The log as Prolog text with every clause at its old offset, or `None` for any other file."""
    banner = _BANNER.search(log.text)
    if not banner or not _is_whole_line(log, banner.start()):
        return None
    after = _NEXT_BANNER.search(log.text, banner.end())
    theory = log.text[banner.end() : after.start() if after else None]
    preamble = _NO_COMMENT.sub(lambda line: " " * len(line[0]), log.text[: banner.end()])
    return Source(log.path, preamble + "".join(map(_closed, theory.splitlines(True))))


def _is_whole_line(log: Source, offset: int) -> bool:
    """A program may quote the banner in a comment."""
    return log.line(log.position(offset).line).startswith("==")


def _closed(line: str) -> str:
    """The clause with a full stop. `:-` gives up its spaces, so the next line stays in place."""
    clause = line.rstrip()
    if not clause or clause.endswith("."):
        return line
    return (clause.replace(" :-", ":-", 1) + ".").ljust(len(clause)) + line[len(clause) :]
