"""Names as the strictest readers of BIF take them, and the property that keeps the real ones."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

NAMES_PROPERTY = "causelog_names"

_KEYWORDS = {
    "network",
    "variable",
    "probability",
    "property",
    "type",
    "discrete",
    "default",
    "table",
}
_INTEGER = re.compile(r"-?[0-9]+")
_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_SIGNS = str.maketrans({"<": "lt_", ">": "gt_", "=": "eq_", "+": "_plus"})


def identifiers(names: Iterable[str], *, are_states: bool) -> list[str]:
    """pyAgrum reads no quoted name, and takes a number only as a state."""

    def is_legal(name: str) -> bool:
        is_word = _WORD.fullmatch(name) and name not in _KEYWORDS
        return bool(is_word or (are_states and _INTEGER.fullmatch(name)))

    found = list(names)
    taken = set(filter(is_legal, found))
    for index, name in enumerate(found):
        if not is_legal(name):
            word = re.sub(r"[^A-Za-z0-9_.-]+", "_", name.translate(_SIGNS)).strip("_")
            candidate = word = word if is_legal(word) else "_" + word
            if candidate in taken:
                candidate = f"{word.replace('-', '_')}_{index}_"
            while candidate in taken:
                candidate += "_"
            taken.add(candidate)
            found[index] = candidate
    return found


def names_property(names: Iterable[str]) -> str:
    """The variable's name and then its states', with percent escapes."""
    return f'property {NAMES_PROPERTY} = "{" ".join(quote(name, safe="") for name in names)}";'


def names_in(statement: str) -> list[str] | None:
    """Those of a property that `names_property` wrote, given the text after its keyword."""
    match = re.fullmatch(rf'\s*{NAMES_PROPERTY}\s*=\s*"([^"]*)"\s*;', statement)
    return list(map(unquote, match[1].split(" "))) if match else None
