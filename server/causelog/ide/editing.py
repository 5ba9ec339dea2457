"""Edits to a source, and where they move the spans of the text before them."""

from causelog.source import Source, Span, common_ends


def edited(source: Source, start: int, end: int, replacement: str) -> Source:
    """The source after one edit. Only the edited lines are scanned for line breaks."""
    result = Source(source.path, source.text[:start] + replacement + source.text[end:])
    starts = source.line_starts
    growth = len(replacement) - (end - start)
    # The line before is scanned too, since its "\r" may join a new "\n".
    first = max(source.position(start).line - 1, 0)
    after = source.position(end).line + 1
    stop = starts[after] + growth if after < len(starts) else len(result.text)
    scanned = Source(source.path, result.text[starts[first] : stop]).line_starts
    result.line_starts = starts[:first]
    result.line_starts.fromlist([starts[first] + offset for offset in scanned])
    result.line_starts.fromlist([offset + growth for offset in starts[after + 1 :]])
    return result


class Drift:
    """Follows spans from an old text to a new one, taking all that differs as one edit."""

    def __init__(self, old: str, new: str) -> None:
        self._start, suffix = common_ends(old, new)
        self._end = len(old) - suffix
        self._growth = len(new) - len(old)

    def origin(self, offset: int) -> int:
        """Where an offset of the new text was. Text that is new was at the start of the edit."""
        is_after = offset >= self._end + self._growth
        return offset - self._growth if is_after else min(offset, self._start)

    def follow(self, span: Span) -> Span | None:
        """A span around the edit stretches. One that loses its start or its end is gone."""
        if span.end <= self._start:
            return span
        if span.start >= self._end:
            return Span(span.path, span.start + self._growth, span.end + self._growth)
        if span.start <= self._start and span.end >= self._end:
            end = span.end + self._growth
            return Span(span.path, span.start, end) if end > span.start else None
        return None
