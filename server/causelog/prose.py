"""Sentences for users, with program text marked so that each medium can keep it inert."""

import re
from collections.abc import Iterable, Iterator

from causelog.source import Sources, Span

type Prose = str
"""A string that may hold `code` marks. Draw it with `plain` or `pieces`."""

_MARK = "\x02"
_LAYOUT = re.compile(r"[ \t]*[\r\n]\s*")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def code(text: object) -> Prose:
    """Mark program text. It cannot forge a mark, because control characters are dropped."""
    if not (shown := str(text)).isprintable():
        shown = _CONTROL.sub(" ", _LAYOUT.sub(" ", shown))
    return _MARK + shown + _MARK


def pieces(prose: Prose) -> Iterator[tuple[str, bool]]:
    """Each run of text, and whether it is code."""
    return ((run, index % 2 == 1) for index, run in enumerate(prose.split(_MARK)) if run)


def plain(prose: Prose) -> str:
    return prose.replace(_MARK, "")


def counted(count: int, singular: str, plural: str | None = None) -> Prose:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def listed(items: Iterable[Prose], conjunction: str = "and", most: int = 6) -> Prose:
    """Join as "a, b and c", counting the items past `most`."""
    words = list(items)
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentence(prose: Prose) -> Prose:
    return prose[0].upper() + prose[1:] + ("" if prose.endswith("?") else ".")


def line_in_words(sources: Sources, span: Span, seen_from: str | None = None) -> Prose:
    """A line, with its file unless that is the reader's own, by default the main one."""
    line = f"line {sources[span.path].position(span.start).line + 1}"
    is_here = span.path == (seen_from or next(iter(sources)))
    return line if is_here else f"{line} of {code(span.path)}"


def placed_sentence(reason: Prose, span: Span | None, sources: Sources) -> Prose:
    return sentence(reason if span is None else f"{line_in_words(sources, span)}: {reason}")


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that was most likely meant."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(word, list(known), n=1, cutoff=0.75)), None)


def did_you_mean(word: str, known: Iterable[str]) -> Prose:
    """The end of a sentence, or nothing."""
    meant = closest(word, known)
    return f"; did you mean {code(meant)}?" if meant else ""
