"""Refuses a text that is too much to read, in a fraction of the time that reading takes."""

import re
from itertools import islice

from causelog.limits import Limits, OverBudget
from causelog.syntax.facts import FACT
from causelog.syntax.ground_rules import GROUND_RULE
from causelog.syntax.tokens import FULL_STOP, skip_layout

_MEGABYTE = 1_000_000
_STOP = re.compile(FULL_STOP)


def check_size(text: str, limits: Limits, earlier: int = 0) -> None:
    """`earlier` clauses came from other files. A full stop counts even in a quote or comment."""
    if len(text) > limits.file_megabytes * _MEGABYTE:
        raise OverBudget(f"the file is larger than {limits.file_megabytes} MB", "file_megabytes")
    room = max(limits.clauses - earlier, 0)
    if text.count(".") > room and next(islice(_STOP.finditer(text), room, None), None):
        raise OverBudget(f"the program has more than {limits.clauses:,} clauses", "clauses")
    if _has_more_than_facts(text, limits.rule_megabytes * _MEGABYTE):
        reason = (
            f"the file has more than {limits.rule_megabytes} MB besides plain facts and comments"
        )
        raise OverBudget(reason, "rule_megabytes")


def _has_more_than_facts(text: str, room: int) -> bool:
    """Whether the grammar would have to read more than so many characters."""
    offset = 0
    while 0 <= room < len(text) - (offset := skip_layout(text, offset)):
        while fact := FACT.match(text, offset) or GROUND_RULE.match(text, offset):
            offset = fact.end()
        start = skip_layout(text, offset)
        if start == offset:
            stop = _STOP.search(text, start)
            offset = stop.end() if stop else len(text)
            room -= offset - start
    return room < 0
