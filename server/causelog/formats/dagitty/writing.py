"""Writes a causal diagram for dagitty.net and its R package."""

import re
from collections.abc import Iterator

from causelog.formats.diagram import NamedDiagram

_BARE_NAME = re.compile(r"[0-9A-Za-z_.]+")
# DAGitty cannot write a control character or a last backslash, and keeps two names to itself.
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f]|\\\Z")
_RESERVED = ("graph", "node")


def dagitty_lines(diagram: NamedDiagram) -> Iterator[str]:
    names = _identifiers(list(diagram.parents))
    roles: dict[str, list[str]] = {}
    for role, variables in diagram.roles.items():
        for variable in variables:
            roles.setdefault(variable, []).append(role)
    yield "dag {"
    for variable, name in names.items():
        yield f"{name} [{','.join(roles[variable])}]" if variable in roles else name
    for effect, causes in diagram.parents.items():
        yield from (f"{names[cause]} -> {names[effect]}" for cause in causes)
    yield from (f"{names[first]} <-> {names[second]}" for first, second in diagram.confounded)
    yield "}"


def _identifiers(variables: list[str]) -> dict[str, str]:
    identifiers, taken = {}, {*variables, *_RESERVED}
    for variable in variables:
        name = _UNWRITABLE.sub("_", variable)
        if name != variable or name in _RESERVED:
            while name in taken:
                name += "_"
            taken.add(name)
        is_bare = _BARE_NAME.fullmatch(name)
        identifiers[variable] = name if is_bare else '"' + name.replace('"', '\\"') + '"'
    return identifiers
