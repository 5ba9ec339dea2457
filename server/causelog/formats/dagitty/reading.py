"""Reads a DAGitty graph, and checks that it is a causal diagram."""

import re
from itertools import product

from causelog.diagnostics import LIMIT_EXCEEDED
from causelog.formats.diagram import NamedDiagram
from causelog.formats.network import InvalidNetwork, require_acyclic
from causelog.formats.tokens import Cursor, Word
from causelog.limits import MAX_NESTING
from causelog.prose import code
from causelog.source import Source, Span

MAX_EDGES = 200_000

_TOKEN = re.compile(
    r"""[\s;]*+
    (?: "(?P<quoted>(?:\\"|[^"\r\n])*+)" | (?P<word>-?(?:[\w.]|[^\x00-\x7f\s])++)
      | (?P<sign> <-> | [@<]-[@>] | @-- | --@ | -> | <- | -- | . ) | (?P<end>\Z) )""",
    re.VERBOSE,
)
_DIRECTED_TYPES, _OTHER_TYPES = ("dag", "digraph"), ("graph", "pdag", "mag", "pag")
_ARROWS, _OPEN_EDGES = ("->", "<-", "<->"), ("--", "@->", "<-@", "@-@", "@--", "--@")
_ROLES = {
    **dict.fromkeys(("latent", "l", "unobserved", "u"), "latent"),
    **dict.fromkeys(("exposure", "source", "e"), "exposure"),
    **dict.fromkeys(("outcome", "target", "o"), "outcome"),
    **dict.fromkeys(("adjusted", "a"), "adjusted"),
    **dict.fromkeys(("selected", "s"), "selected"),
}
_HEADER = re.compile(
    rf"""\s*+(?:strict\s++)?({"|".join(_DIRECTED_TYPES + _OTHER_TYPES)})\b
    \s*+(?:[\w.]++|"[^"]*+")?\s*+\{{""",
    re.VERBOSE | re.IGNORECASE,
)


def is_dagitty(text: str) -> bool:
    return bool(_HEADER.match(text))


def read_dagitty(source: Source) -> NamedDiagram:
    """Raises `InvalidNetwork` at the first fault."""
    reader = _Reader(source)
    require_acyclic(reader.parents, reader.last_edge_at)
    return NamedDiagram(
        {name: tuple(parents) for name, parents in reader.parents.items()},
        tuple(reader.confounded),
        {role: tuple(names) for role, names in sorted(reader.roles.items())},
    )


class _Reader(Cursor):
    def __init__(self, source: Source) -> None:
        super().__init__(source, _TOKEN)
        self.parents: dict[str, dict[str, None]] = {}
        self.confounded: dict[tuple[str, str], None] = {}
        self.roles: dict[str, dict[str, None]] = {}
        self.last_edge_at: dict[str, Span] = {}
        self._edge_count = 0
        if not (header := _HEADER.match(source.text)):
            raise self.unexpected(code("dag {"))
        if header[1].lower() not in _DIRECTED_TYPES:
            message = (
                f"a {code(header[1])} stands for many causal diagrams; export one {code('dag')}"
            )
            raise InvalidNetwork(Span(source.path, *header.span(1)), message)
        self.jump_to(header.end())
        self._statements(depth=0)
        if self.kind != "end":
            raise self.unexpected("the end of the file")

    def _statements(self, depth: int) -> list[str]:
        """Up to the closing brace. Gives the variables that they name."""
        if depth > MAX_NESTING:
            message = f"braces are nested more than {MAX_NESTING} deep"
            raise InvalidNetwork(self.span, message, LIMIT_EXCEEDED)
        named: dict[str, None] = {}
        while not self.accept("}"):
            named |= dict.fromkeys(self._statement(depth))
        return list(named)

    def _statement(self, depth: int) -> list[str]:
        is_keyword = self.kind == "word" and self.text in ("graph", "node", "edge")
        word = self._identifier(f"a variable or {code('}')}") if not self.accept("{") else None
        if word and self.accept("="):
            self.name("a value")
            return []
        if is_keyword and self.text == "[":
            self._attributes()
            return []
        left = self._variable(word) if word else self._statements(depth + 1)
        named, has_edge = list(left), False
        while self.kind == "sign" and self.text in _ARROWS + _OPEN_EDGES:
            arrow = Word(self.text, self.span)
            self.advance()
            is_group = self.accept("{")
            right = self._statements(depth + 1) if is_group else self._variable(self._identifier())
            self._connect(left, arrow, right)
            left, has_edge = right, True
            named += right
        for attribute in self._attributes():
            if attribute in _ROLES and not has_edge:
                self.roles.setdefault(_ROLES[attribute], {}).update(dict.fromkeys(named))
        return named

    def _identifier(self, meaning: str = "a variable") -> Word:
        text, span = self.name(meaning)
        return Word(text.replace('\\"', '"'), span)

    def _variable(self, word: Word) -> list[str]:
        self.parents.setdefault(word.text, {})
        return [word.text]

    def _attributes(self) -> list[str]:
        keys = []
        if self.accept("["):
            while not self.accept("]"):
                keys.append(self.name(f"an attribute or {code(']')}").text)
                if self.accept("="):
                    self.name("a value")
                self.accept(",")
        return keys

    def _connect(self, left: list[str], arrow: Word, right: list[str]) -> None:
        if arrow.text in _OPEN_EDGES:
            message = f"a program needs a direction for each edge, and {code(arrow.text)} has none"
            raise InvalidNetwork(arrow.span, message)
        self._edge_count += len(left) * len(right)
        if self._edge_count > MAX_EDGES:
            message = f"the graph has more than {MAX_EDGES:,} edges"
            raise InvalidNetwork(arrow.span, message, LIMIT_EXCEEDED)
        for cause, effect in product(right, left) if arrow.text == "<-" else product(left, right):
            if cause == effect:
                raise InvalidNetwork(arrow.span, f"this edge joins {code(cause)} to itself")
            if arrow.text != "<->":
                self.parents[effect][cause] = None
                self.last_edge_at[effect] = arrow.span
            elif (effect, cause) not in self.confounded:
                self.confounded[cause, effect] = None
