"""Applies the levels that users choose for diagnostics. No level changes a verdict."""

from collections.abc import Iterable, Iterator, Mapping

from causelog.analysis.settings import INVALID_SETTING, OFF, why_invalid_level
from causelog.diagnostics import Diagnostic, Severity
from causelog.program.loading import Files
from causelog.source import Span


class Levels:
    """A pragma after code holds for its line. One on a line of its own holds for the program."""

    def __init__(self, project: Mapping[str, str], files: Files) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._sources = files.sources
        self._everywhere = dict(project)
        self._by_line: dict[tuple[str, int], dict[str, str]] = {}
        for name, argument, span in (p for file in files.loaded for p in file.parsed.pragmas):
            words = argument.replace(",", " ").split()
            if name == "ignore":
                self._choose(words or [""], OFF, span)
            elif name == "level":
                self._choose(words[:-1] or words or [""], "".join(words[1:][-1:]), span)

    def apply(self, diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
        for diagnostic in diagnostics:
            level = self._everywhere.get(diagnostic.code)
            if self._by_line:
                level = self._by_line.get(self._line(diagnostic.span), {}).get(
                    diagnostic.code, level
                )
            if level != OFF:
                yield diagnostic._replace(severity=Severity(level)) if level else diagnostic

    def _choose(self, codes: list[str], level: str, span: Span) -> None:
        source = self._sources[span.path]
        line, column = source.position(span.start)
        follows_code = source.line(line)[:column].strip("% \t\ufeff")
        chosen = (
            self._by_line.setdefault((span.path, line), {}) if follows_code else self._everywhere
        )
        for name in codes:
            if problem := why_invalid_level(name, level):
                self.diagnostics.append(INVALID_SETTING.at(span, problem))
            else:
                chosen[name] = level

    def _line(self, span: Span) -> tuple[str, int]:
        return span.path, self._sources[span.path].position(span.start).line
