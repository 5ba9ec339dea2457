"""Conversion between offsets and an editor's positions, whose columns count encoded units."""

from enum import StrEnum

from causelog.source import Position, Source


class PositionEncoding(StrEnum):
    """The unit in which an editor counts columns."""

    UTF_8 = "utf-8"
    UTF_16 = "utf-16"
    UTF_32 = "utf-32"

    def position(self, source: Source, offset: int) -> Position:
        line, column = source.position(offset)
        return Position(line, self._width(source.text[offset - column : offset]))

    def offset(self, source: Source, position: Position) -> int:
        """A position past the end of its line, or of the text, means that end."""
        if position.line >= len(source.line_starts):
            return len(source.text)
        before = source.line(position.line)[: position.column]
        # No character is wider than four units, so this never cuts too much.
        while (excess := self._width(before) - position.column) > 0:
            before = before[: -max(1, excess // 4)]
        return source.line_starts[position.line] + len(before)

    def _width(self, text: str) -> int:
        if self is PositionEncoding.UTF_32 or text.isascii():
            return len(text)
        if self is PositionEncoding.UTF_8:
            return len(text.encode("utf-8", "surrogatepass"))
        return len(text.encode("utf-16-le", "surrogatepass")) // 2
